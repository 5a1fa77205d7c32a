#!/usr/bin/env bash
# The Java binding on JDK 17 and 25, and a project outside the checkout that depends on it.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/java/maven.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# find_java VERSION: prints a java of that version, installing it if need be. Fails if it cannot.
find_java() {
  local release conda=$CACHE/jdk-$1
  for release in /usr/lib/jvm/*/release "$conda/lib/jvm/release"; do
    if grep -qs "^JAVA_VERSION=\"$1[.\"]" "$release"; then
      echo "${release%release}bin/java"
      return
    fi
  done
  [[ -z ${2:-} ]] || return 1
  if apt-cache show "openjdk-$1-jre-headless" &>/dev/null; then
    need_packages "openjdk-$1-jre-headless"
  elif command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$conda" --channel conda-forge "openjdk=$1" >&2
  fi
  find_java "$1" installed
}

# junit VERSION [MAVEN_OPTION...]
junit() {
  local java
  java=$(find_java "$1") || skip "no JDK $1 is installed, and neither apt nor micromamba has one"
  say "JUnit on JDK $1"
  if ! maven surefire:test -Djvm="$java" "${@:2}" 2>"$work/log"; then
    cat "$work/log" >&2
    exit 1
  fi
  # -Xcheck:jni only warns. Arrow's own glue draws some warnings, so look for ours.
  if grep -iA1 warning "$work/log" | grep -B1 -e 'org.scantoken.Native' -e 'handler modified'; then
    die "-Xcheck:jni found faults"
  fi
}

# A repository apart from the user's, so that the binding can only come from the step under test.
repository=$CACHE/maven-outside
outside() {
  MAVEN_OPTS="${QUICK_JVM[*]} ${MAVEN_OPTS:-}" \
    mvn --batch-mode --quiet -Dmaven.repo.local="$repository" "$@" >&2 </dev/null
}

from_package() {
  bash "$ROOT/scripts/package/java.sh" "$work"
  local jars=("$work"/java/*.jar)
  outside install:install-file -Dfile="${jars[0]}" -DpomFile="${jars[0]%.jar}.pom"
}

# The repository holds the working tree, so that uncommitted changes are tested too.
from_git() {
  select_files '^bindings/java/'
  git init --quiet "$work/origin"
  cp --parents "${FILES[@]}" "$work/origin"
  git -C "$work/origin" add .
  git -C "$work/origin" -c user.name=test -c user.email=test@localhost commit --quiet -m Snapshot
  git clone --quiet "file://$work/origin" "$work/clone"
  cd "$work/clone"
  outside -f bindings/java -Dmaven.test.skip install
}

# new_project INSTALLER: builds a copy of the example, and runs it with no variables set.
new_project() {
  say "a new Maven project, $1"
  local project=$work/$1 example rows
  rm -rf "$repository/org/scantoken"
  cd "$work"
  "$1"
  cp -R "$JAVA_DIR/example" "$project"
  cd "$project"
  outside compile dependency:build-classpath -Dmdep.outputFile=classpath
  example=(env -i "$(command -v java)" "${QUICK_JVM[@]}" -cp "target/classes:$(cat classpath)")
  example+=(example.Example)
  rows=$("${example[@]}" plan "$work/table" 'id > 58' | "${example[@]}" count)
  [[ $rows == 42 ]] || die "the example counted $rows rows, not 42"
}

java_build
junit 17

(echo id && seq 100) >"$work/ids.csv"
echo '{"columns": [{"name": "id", "type": "int64"}], "primary_key": ["id"]}' >"$work/spec.json"
"$SCANTOKEN_BIN" create "$work/table" --spec "$work/spec.json" >/dev/null
"$SCANTOKEN_BIN" write "$work/table" "$work/ids.csv" >/dev/null
locked "$repository.lock" new_project from_package
locked "$repository.lock" new_project from_git

junit 25 -DexcludedGroups=slow
