scantoken_glob(sources *.cc)
add_library(scantoken SHARED ${sources})
target_include_directories(scantoken PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(scantoken PRIVATE core_client)
target_compile_definitions(scantoken PRIVATE
  SCANTOKEN_VERSION="${PROJECT_VERSION}"
  SCANTOKEN_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
  SCANTOKEN_VERSION_MINOR=${PROJECT_VERSION_MINOR}
  SCANTOKEN_VERSION_PATCH=${PROJECT_VERSION_PATCH})

# nodelete: batches hold release callbacks into the library, so dlclose must not unmap it.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(scantoken PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
# A sanitizer's own symbols come from the program.
if(NOT SCANTOKEN_SANITIZE)
  target_link_options(scantoken PRIVATE LINKER:-z,defs)
endif()
set_target_properties(scantoken PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${exports})
