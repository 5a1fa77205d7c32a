# <name>_fuzzer.cc is the program fuzz_<name>; the other files are shared. The programs link only
# in the build of scripts/test/fuzz.sh. In any other they just get the flags that lint needs.
scantoken_glob(programs *_fuzzer.cc)
scantoken_glob(helpers *.cc)
list(FILTER helpers EXCLUDE REGEX "_fuzzer\\.cc$")
add_library(fuzz_support STATIC EXCLUDE_FROM_ALL
  ${helpers} ../core/columnar/parquet/samples.cc ../core/files_scan/tables.cc)
target_link_libraries(fuzz_support PUBLIC test_support core_client)
target_compile_options(fuzz_support PUBLIC ${unoptimized})
# See fixed_world.h.
target_link_options(fuzz_support INTERFACE
  LINKER:--wrap=fsync,--wrap=getentropy,--wrap=_ZNSt6chrono3_V212system_clock3nowEv)

add_custom_target(fuzzers)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  string(REGEX REPLACE "(.*)_fuzzer" "fuzz_\\1" target ${name})
  add_executable(${target} EXCLUDE_FROM_ALL ${program})
  target_link_libraries(${target} PRIVATE fuzz_support)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer LINKER:--undefined=LLVMFuzzerInitialize)
  add_dependencies(fuzzers ${target})
endforeach()

# See manifest_fuzzer.cc.
target_link_options(fuzz_manifest PRIVATE
  LINKER:--wrap=_ZN9scantoken8ChecksumESt17basic_string_viewIcSt11char_traitsIcEEm)
