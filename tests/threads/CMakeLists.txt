# scripts/test/threads.sh builds this with ThreadSanitizer. It sees only the C ABI.
scantoken_glob(sources *.cc)
add_executable(test_threads EXCLUDE_FROM_ALL ${sources})
target_include_directories(test_threads PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_threads PRIVATE scantoken deps::arrow GTest::gtest_main)
