cmake_minimum_required(VERSION 3.22)
project(scantoken VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Plans table scans into tokens that any process reads as Arrow batches")

option(SCANTOKEN_BUILD_TESTS "Build the tests and benchmarks" ON)
set(SCANTOKEN_ARROW_DIR "" CACHE PATH
    "A private Arrow made by scripts/fetch-arrow.sh; empty to use an installed Arrow")
set(SCANTOKEN_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Designated initializers leave fields out on purpose, and GCC 12's -Wrestrict misreads std::string.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
add_link_options(LINKER:--as-needed)
if(SCANTOKEN_SANITIZE)
  add_compile_options(-fsanitize=${SCANTOKEN_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SCANTOKEN_SANITIZE})
endif()

include(cmake/Dependencies.cmake)

# Sets `variable` to the files that match, and configures again when that list changes.
macro(scantoken_glob variable)
  file(GLOB_RECURSE ${variable} CONFIGURE_DEPENDS ${ARGN})
endmacro()

add_subdirectory(schema)
add_subdirectory(core)
add_subdirectory(capi)
add_subdirectory(cli)
if(SCANTOKEN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)

include(cmake/Unity.cmake)
scantoken_unify_targets(capi)
scantoken_unify_targets(cli)
if(SCANTOKEN_BUILD_TESTS)
  scantoken_unify_targets(tests)
endif()
# Optimizing a whole folder of the core again would make every edit slow.
if(SCANTOKEN_SANITIZE)
  scantoken_unify_targets(core)
endif()
