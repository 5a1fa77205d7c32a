# Finds what the library and the command need, as the targets deps::NAME.

find_package(Threads REQUIRED)

function(scantoken_import_library name header)
  find_path(SCANTOKEN_${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(deps::${name} INTERFACE IMPORTED)
  target_include_directories(deps::${name} INTERFACE ${SCANTOKEN_${name}_INCLUDE_DIR})
  if(ARGN)
    find_library(SCANTOKEN_${name}_LIBRARY NAMES ${ARGN} REQUIRED)
    target_link_libraries(deps::${name} INTERFACE ${SCANTOKEN_${name}_LIBRARY})
  endif()
endfunction()

scantoken_import_library(cli11 CLI/CLI.hpp)
scantoken_import_library(flatbuffers flatbuffers/flatbuffers.h)
scantoken_import_library(highway hwy/highway.h libhwy.a hwy)
scantoken_import_library(json nlohmann/json.hpp)
scantoken_import_library(roaring roaring/roaring.h libroaring.a roaring)
scantoken_import_library(xxhash xxhash.h libxxhash.a xxhash)

add_library(deps::arrow INTERFACE IMPORTED)
if(SCANTOKEN_ARROW_DIR)
  file(GLOB SCANTOKEN_ARROW_LIBRARIES ${SCANTOKEN_ARROW_DIR}/lib/*.so.*)
  target_include_directories(deps::arrow INTERFACE ${SCANTOKEN_ARROW_DIR}/include)
  target_link_libraries(deps::arrow INTERFACE ${SCANTOKEN_ARROW_LIBRARIES})
else()
  find_package(Arrow QUIET)
  if(NOT Arrow_FOUND OR Arrow_VERSION VERSION_LESS 27 OR Arrow_VERSION VERSION_GREATER_EQUAL 28)
    message(FATAL_ERROR "Arrow C++ 27 is not installed. Add it to CMAKE_PREFIX_PATH, or run "
      "scripts/fetch-arrow.sh 27.0.0 FOLDER and set SCANTOKEN_ARROW_DIR to that folder.")
  endif()
  find_package(Parquet REQUIRED)
  get_target_property(arrow_library Arrow::arrow_shared LOCATION)
  cmake_path(GET arrow_library PARENT_PATH arrow_folder)
  find_library(SCANTOKEN_ARROW_S3_LIBRARY arrow_s3 HINTS ${arrow_folder} REQUIRED)
  target_link_libraries(deps::arrow INTERFACE
    Parquet::parquet_shared ${SCANTOKEN_ARROW_S3_LIBRARY} Arrow::arrow_shared)
endif()
