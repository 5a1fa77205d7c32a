add_library(schema INTERFACE)
target_include_directories(schema SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(schema INTERFACE deps::flatbuffers)

find_program(SCANTOKEN_FLATC flatc REQUIRED)
scantoken_glob(schemas *.fbs)
set(folder ${PROJECT_BINARY_DIR}/generated/schema)
file(MAKE_DIRECTORY ${folder})

# Schemas include each other, so any change runs flatc again, but only a header
# whose text differs is replaced and so compiled again.
foreach(schema ${schemas})
  cmake_path(GET schema STEM name)
  add_custom_command(
    OUTPUT ${folder}/${name}_generated.h
    COMMAND ${SCANTOKEN_FLATC} --cpp --scoped-enums --reflect-types
      -I ${CMAKE_CURRENT_SOURCE_DIR} ${schema}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${name}_generated.h ${folder}
    DEPENDS ${schemas}
    COMMENT "Generating schema/${name}_generated.h"
    VERBATIM)
  list(APPEND headers ${folder}/${name}_generated.h)
endforeach()

add_custom_target(schema_headers DEPENDS ${headers})
add_dependencies(schema schema_headers)
