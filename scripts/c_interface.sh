# shellcheck shell=bash
# Describes the C interface, for recording and for checking it. Source it after lib.sh.

HEADER=$ROOT/capi/include/scantoken/scantoken.h

# typed_library OUT: builds a library of the header's functions with empty bodies. abidiff reads types
# from debugging information, and the real library's would show the C++ behind every handle.
typed_library() {
  need_packages g++ abigail-tools
  sed -zE 's/(\nSTK_API [^;]*);/\1 {}/g' "$HEADER" |
    cc -x c - -g -w -shared -fPIC -I "$ROOT/capi/include" -o "$1" \
      -Wl,-soname,libscantoken.so.1,--version-script="$ROOT/capi/exports.map"
}

# Programs have these compiled in, so no ABI tool sees them change.
list_constants() {
  cc -E -dM -I "$ROOT/capi/include" "$HEADER" |
    sed -nE '/ STK_(API|VERSION_NUMBER) /d; s/^#define (STK_)/\1/p' | LC_ALL=C sort
}
