# Compiles the C++ sources of each folder as one unit, which reads Arrow's headers once for them all.
# So two sources of one folder must not define the same private name.

function(scantoken_unify_targets directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    # A test links only those parts of it whose core folders it has.
    if(target STREQUAL test_support)
      continue()
    endif()
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^/.*\\.cc$")
    # Highway includes this file once for each instruction set.
    list(FILTER sources EXCLUDE REGEX "/kernels\\.cc$")
    foreach(source ${sources})
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    if(sources)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    endif()
  endforeach()
  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child ${children})
    scantoken_unify_targets(${child})
  endforeach()
endfunction()
