# shellcheck shell=bash
# What ./dev and the scripts share. Source it; it stops the script at the first error.
# Everything here reports on standard error, so that standard output carries only results.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
CACHE=${SCANTOKEN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/scantoken}
BUILD=$ROOT/build/release
JOBS=${SCANTOKEN_JOBS:-$(nproc)}
ARROW_VERSION=27.0.0
ARROW_DIR=$CACHE/arrow-$ARROW_VERSION

say() { echo "dev: $*" >&2; }

die() {
  say "$*"
  exit 1
}

# locked FILE COMMAND...: runs a command or function while no other process holds FILE.
locked() {
  mkdir -p "$(dirname "$1")"
  (
    flock 9
    "${@:2}" 9>&-
  ) 9>"$1"
}

# need_packages NAME...: installs the Debian or Ubuntu packages that are missing.
need_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  say "installing ${missing[*]}"
  locked "$CACHE/apt.lock" "${sudo[@]}" apt-get update -qq >&2 </dev/null
  locked "$CACHE/apt.lock" "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure FOLDER [CMAKE_OPTION...]: sets up the machine and a build folder.
configure() {
  need_packages g++ cmake ninja-build ccache pkg-config patchelf python3-pip python3-venv \
    flatbuffers-compiler libflatbuffers-dev libcli11-dev libcmocka-dev libgtest-dev libhwy-dev \
    libroaring-dev libxxhash-dev nlohmann-json3-dev
  [[ -d $ARROW_DIR ]] ||
    locked "$CACHE/arrow.lock" "$ROOT/scripts/fetch-arrow.sh" "$ARROW_VERSION" "$ARROW_DIR" >&2

  # Paths under the checkout are hashed as relative ones, so all checkouts share one cache.
  local launcher="env;CCACHE_DIR=$CACHE/ccache;CCACHE_BASEDIR=$ROOT;CCACHE_NOHASHDIR=1"
  launcher+=";CCACHE_MAXSIZE=10G;CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime;ccache"
  local linker=
  if command -v mold >/dev/null && (($(g++ -dumpversion) >= 12)); then
    linker=-fuse-ld=mold
  elif command -v ld.lld >/dev/null; then
    linker=-fuse-ld=lld
  fi
  local options=(
    -G Ninja -S "$ROOT" -B "$1" -DSCANTOKEN_ARROW_DIR="$ARROW_DIR"
    -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_{C,CXX}_COMPILER_LAUNCHER="$launcher"
    -DCMAKE_{EXE,SHARED}_LINKER_FLAGS="$linker" "${@:2}"
  )
  if [[ $(cat "$1/options" 2>/dev/null) != "${options[*]}" ]]; then
    cmake --log-level=WARNING "${options[@]}" >&2
    echo "${options[*]}" >"$1/options"
  fi
}

build_unlocked() {
  configure "$BUILD"
  ninja -C "$BUILD" -j "$JOBS" "$@" >&2
}

# build [TARGET...]: builds in $BUILD; everything when no target is named.
build() { locked "$BUILD.lock" build_unlocked "$@"; }
