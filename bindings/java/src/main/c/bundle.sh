#!/usr/bin/env bash
# bundle.sh JAVA_HOME TARGET PLATFORM: builds the JNI glue against the library that pkg-config
# finds, and puts both among the classes in TARGET, with a list of the files.
set -euo pipefail

here=$(dirname "$0")
out=$2/classes/org/scantoken/native/$3
if ! pkg-config --exists 'scantoken >= 1.0.0'; then
  echo "scantoken 1.0.0 or later is not installed: run './dev install PREFIX'," \
    "and put PREFIX/lib/pkgconfig in PKG_CONFIG_PATH" >&2
  exit 1
fi
# shellcheck disable=SC2162  # pkg-config escapes spaces with backslashes.
read prefix < <(pkg-config --variable=prefix scantoken)

inputs=("$here"/* "$prefix"/lib/libscantoken.so.1 "$prefix"/include/scantoken/*)
state=$(stat -Lc '%n %y' "${inputs[@]}" && cat "$2/jni/org_scantoken_Native.h")
[[ -f $out/files.txt && $(cat "$2/jni/state" 2>/dev/null) == "$state" ]] && exit

rm -rf "$out"
mkdir -p "$out" "$2/classes/META-INF"
# The header from javac makes the compiler check each signature. Symbols bind lazily, so that an
# older library loads and can be asked for its version.
"${CC:-cc}" -std=gnu11 -O2 -Wall -Wextra -shared -fPIC -fvisibility=hidden \
  -I"$1/include" -I"$1/include/linux" -I"$prefix/include" \
  -include "$2/jni/org_scantoken_Native.h" "$here"/*.c \
  -L"$prefix/lib" -lscantoken -Wl,-rpath,\$ORIGIN,-z,lazy,-z,nodelete,-z,defs \
  -o "$out/libscantoken_jni.so"
cp -L "$prefix/lib/libscantoken.so.1" "$out"
[[ ! -d $prefix/lib/scantoken ]] || cp -RL "$prefix/lib/scantoken" "$out"
licenses=$prefix/share/doc/scantoken/licenses
[[ ! -d $licenses ]] || cp -RL "$licenses" "$2/classes/META-INF"
find "$out" -type f ! -name files.txt -printf '%P\n' | sort >"$out/files.txt"
echo "$state" >"$2/jni/state"
