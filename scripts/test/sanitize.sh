#!/usr/bin/env bash
# The GoogleTest and cmocka programs, under AddressSanitizer and UndefinedBehaviorSanitizer.
source "$(dirname "$0")/../lib.sh"

folder=$ROOT/build/sanitize
flags="-O0 -DNDEBUG -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all"
configure "$folder" -DCMAKE_{C,CXX}_FLAGS_RELEASE="$flags"
ninja -C "$folder" -j "$JOBS" native_tests

# With the system's allocator, the sanitizer sees the bounds of Arrow's buffers too.
export ARROW_DEFAULT_MEMORY_POOL=system UBSAN_OPTIONS=print_stacktrace=1
run_ctest "$folder"
