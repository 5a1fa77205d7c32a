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
VENV=$CACHE/venv
PREFIX=$ROOT/build/prefix

say() { echo "dev: $*" >&2; }

die() {
  say "$*"
  exit 1
}

# skip REASON: ends a script that cannot run here. In CI everything must run, so there it fails.
skip() {
  [[ -z ${CI:-} ]] || die "cannot skip in CI: $*"
  say "skipped: $*"
  exit 0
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

need_jdk() { command -v javac >/dev/null || need_packages default-jdk-headless; }

need_build_tools() {
  need_packages g++ cmake ninja-build ccache mold pkg-config python3-pip python3-venv \
    flatbuffers-compiler libflatbuffers-dev libcli11-dev libcmocka-dev libgtest-dev libhwy-dev \
    libroaring-dev libxxhash-dev nlohmann-json3-dev
}

need_sanitizers() { need_packages clang-19 libclang-rt-19-dev llvm-19; }

# need_clang_tidy: sets TIDY to its command.
need_clang_tidy() {
  # The newer one does not walk system headers, which halves its time. Not every system has it.
  TIDY=clang-tidy-22
  need_packages "$TIDY" || { TIDY=clang-tidy-19 && need_packages "$TIDY"; }
}

# configure FOLDER [CMAKE_OPTION...]: sets up the machine and a build folder.
configure() {
  need_build_tools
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

build_instrumented_unlocked() {
  local folder=$ROOT/build/$1 sanitizers=$1
  # With libFuzzer's counters, the fuzzers need no build of their own.
  [[ $1 != address ]] || sanitizers=address,undefined,fuzzer-no-link
  need_sanitizers
  # Optimizing takes longer than the tests gain from it.
  configure "$folder" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DSCANTOKEN_SANITIZE="$sanitizers" \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE="${SCANTOKEN_OPTIMIZE:--O0} -DNDEBUG -D_GLIBCXX_ASSERTIONS"
  ninja -C "$folder" -j "$JOBS" "${@:2}" >&2
}

# build_instrumented address|thread TARGET...: builds with that sanitizer, in build/address or
# build/thread, and sets up the environment for running the result.
build_instrumented() {
  locked "$ROOT/build/$1.lock" build_instrumented_unlocked "$@"
  # With the system's allocator, a sanitizer sees Arrow's buffers too.
  export ARROW_DEFAULT_MEMORY_POOL=system UBSAN_OPTIONS=print_stacktrace=1
}

make_venv() {
  local requirements=$ROOT/scripts/requirements.txt
  cmp -s "$requirements" "$VENV/requirements.txt" && return
  say "installing the Python tools in $VENV"
  need_packages python3-venv
  [[ -x $VENV/bin/pip ]] || python3 -m venv "$VENV"
  "$VENV/bin/pip" install --quiet --disable-pip-version-check -r "$requirements" >&2
  cp "$requirements" "$VENV"
}

# need_python: puts Python, with the tools of scripts/requirements.txt, first on PATH.
need_python() {
  locked "$VENV.lock" make_venv
  export PATH=$VENV/bin:$PATH
}

stage_unlocked() {
  build_unlocked scantoken scantoken_cli
  local state
  state=$(cd "$ROOT" && stat -Lc '%n %y' "$BUILD"/{lib/libscantoken.so,bin/scantoken} \
    capi/include/scantoken/* pkgconfig/* cmake/*)
  [[ -d $PREFIX && $(cat "$PREFIX.state" 2>/dev/null) == "$state" ]] && return
  cmake --install "$BUILD" --prefix "$PREFIX" >/dev/null
  echo "$state" >"$PREFIX.state"
}

# stage: builds, installs into $PREFIX, and points pkg-config and the tests there.
stage() {
  locked "$BUILD.lock" stage_unlocked
  export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  export SCANTOKEN_PREFIX=$PREFIX SCANTOKEN_BIN=$PREFIX/bin/scantoken
}

# select_files REGEX [PATH...]: sets FILES to the project's files under the paths (by default, all)
# whose names from the root match, and enters the root. Fails if there are none.
select_files() {
  local file
  FILES=()
  while IFS= read -r -d '' file; do
    [[ $file =~ $1 && -f $ROOT/$file ]] && FILES+=("$file")
  done < <(list_files "${@:2}")
  cd "$ROOT"
  ((${#FILES[@]}))
}

list_files() {
  (($#)) || set -- "$ROOT"
  local paths
  mapfile -t paths < <(realpath --relative-to="$ROOT" "$@")
  if [[ -e $ROOT/.git ]]; then
    git -C "$ROOT" ls-files -z --cached --others --exclude-standard -- "${paths[@]}"
  else
    (cd "$ROOT" && find "${paths[@]}" \( -path ./build -o -name target \) -prune -o -print0) |
      sed -z 's|^\./||'
  fi
}

# keeps_all FILE: fails unless standard input, a listing of an interface, has every line of FILE.
keeps_all() {
  local released lost
  released=$(LC_ALL=C sort -u "$1")
  [[ -n $released ]] || die "the baseline $1 is empty"
  lost=$(LC_ALL=C comm -13 <(LC_ALL=C sort -u) <(echo "$released"))
  [[ -z $lost ]] || die "released, but now changed or gone (see docs/compatibility.md):"$'\n'"$lost"
}

keeps_baseline() { keeps_all "$ROOT/compat/$1"; }

# run_each FOLDER [ARGUMENT...]: runs every script in scripts/FOLDER; fails at the end if any did.
run_each() {
  local script failed=()
  for script in "$ROOT/scripts/$1"/*.sh; do
    [[ ! -f $script ]] || bash "$script" "${@:2}" || failed+=("$(basename "$script" .sh)")
  done
  ((${#failed[@]} == 0)) || die "$1 failed: ${failed[*]}"
}

# run_one FOLDER NAME [ARGUMENT...]: runs scripts/FOLDER/NAME.sh.
run_one() {
  [[ -f $ROOT/scripts/$1/$2.sh ]] || die "no $1 named '$2'; choose from: $(names_in "$1" | xargs)"
  bash "$ROOT/scripts/$1/$2.sh" "${@:3}"
}

names_in() { basename -a -s .sh "$ROOT/scripts/$1"/*.sh; }

run_ctest() {
  ctest --test-dir "$1" --parallel "$JOBS" --output-on-failure --no-tests=error --timeout 1200
}
