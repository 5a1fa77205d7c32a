add_library(core_dependencies INTERFACE)
target_include_directories(core_dependencies INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(core_dependencies INTERFACE
  schema deps::arrow deps::highway deps::json deps::roaring deps::xxhash
  Threads::Threads ${CMAKE_DL_LIBS})

# Makes the library core_<folder>, which may use the libraries named after it.
function(scantoken_core_library folder)
  scantoken_glob(sources ${folder}/*.cc)
  add_library(core_${folder} STATIC ${sources})
  target_link_libraries(core_${folder} PUBLIC ${ARGN})
endfunction()

scantoken_core_library(base core_dependencies)
scantoken_core_library(io core_base)
scantoken_core_library(filter core_io)
scantoken_core_library(source core_filter)
scantoken_core_library(token core_source)
scantoken_core_library(columnar core_token)
scantoken_core_library(files core_columnar)
scantoken_core_library(tablets core_columnar)
scantoken_core_library(client core_files core_tablets)
