scantoken_glob(sources *.cc)
add_executable(scantoken_cli ${sources})
target_include_directories(scantoken_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(scantoken_cli PRIVATE
  scantoken deps::arrow deps::cli11 deps::json Threads::Threads)
set_target_properties(scantoken_cli PROPERTIES OUTPUT_NAME scantoken)
