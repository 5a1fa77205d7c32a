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
target_include_directories(deps::arrow INTERFACE ${SCANTOKEN_ARROW_DIR}/include)
foreach(name parquet arrow_s3 arrow)
  target_link_libraries(deps::arrow INTERFACE ${SCANTOKEN_ARROW_DIR}/lib/lib${name}.so.2700)
endforeach()
