find_package(GTest REQUIRED)
scantoken_import_library(cmocka cmocka.h cmocka)

# Test code takes longer to optimize than to run.
set(unoptimized -O0)

# A test runs at the root of the repository, where it finds schema/ and its data.
function(scantoken_add_test target)
  add_test(NAME ${target} COMMAND ${target} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE ${unoptimized})
  add_dependencies(native_tests ${target})
endfunction()
add_custom_target(native_tests)

# Support code may use any core folder that the test which calls it links.
scantoken_glob(sources support/*.cc)
add_library(test_support STATIC ${sources})
target_compile_options(test_support PRIVATE ${unoptimized})
target_link_libraries(test_support PUBLIC core_base GTest::gtest)

# tests/core/<folder> is the GoogleTest program test_<folder>.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/core core/*)
foreach(folder ${folders})
  scantoken_glob(sources core/${folder}/*.cc)
  if(NOT sources)
    continue()
  endif()
  set(library core_${folder})
  if(NOT TARGET ${library})
    set(library core_client)
  endif()
  add_executable(test_${folder} ${sources})
  # The C++ library comes first, or mold takes std::string from unrelated support code.
  target_link_libraries(test_${folder} PRIVATE stdc++ test_support ${library} GTest::gtest_main)
  scantoken_add_test(test_${folder})
endforeach()

# tests/capi/<name>_test.c is the cmocka program capi_<name>_test; the other files are shared.
scantoken_glob(programs capi/*_test.c)
scantoken_glob(helpers capi/*.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
add_custom_target(test_capi)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(capi_${name} ${program} ${helpers})
  target_include_directories(capi_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(capi_${name} PRIVATE scantoken test_support deps::cmocka m)
  scantoken_add_test(capi_${name})
  add_dependencies(test_capi capi_${name})
endforeach()

# tests/bench/<name>.cc is the program bench_<name>.
scantoken_glob(programs bench/*.cc)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(bench_${name} ${program})
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(bench_${name} PRIVATE scantoken deps::arrow Threads::Threads)
endforeach()

add_subdirectory(fuzz)

# C's side of the cross-language tests.
add_executable(interop_driver interop/driver.c interop/ipc_file.cc)
target_include_directories(interop_driver PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(interop_driver PRIVATE scantoken deps::arrow)

add_subdirectory(threads)

# The fault sweeps spend their time in test code, so here optimizing pays.
if(NOT SCANTOKEN_SANITIZE)
  scantoken_glob(sources core/faults/*.cc)
  set_source_files_properties(${sources} support/fault_file_system.cc support/memory_disk.cc
                              PROPERTIES COMPILE_OPTIONS -O1)
endif()
