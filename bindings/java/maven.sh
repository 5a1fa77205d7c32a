# shellcheck shell=bash
# What the scripts that build the Java binding share. Source it after scripts/lib.sh.

JAVA_DIR=$ROOT/bindings/java
# For programs that end before the optimizing compiler would pay.
QUICK_JVM=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1)
LIST_CLASSPATH=(dependency:build-classpath -Dmdep.outputFile=target/classpath)

need_maven() {
  need_jdk
  command -v mvn >/dev/null || need_packages maven
}

# maven ARGUMENT...: runs Maven on the binding, one run at a time.
maven() {
  need_maven
  MAVEN_OPTS="${QUICK_JVM[*]} ${MAVEN_OPTS:-}" locked "$ROOT/build/java.lock" \
    mvn --batch-mode -Dorg.slf4j.simpleLogger.defaultLogLevel=warn \
    --file "$JAVA_DIR/pom.xml" "$@" >&2 </dev/null
}

# if_changed PROJECT FILE COMMAND...: runs the command, unless the Maven project and one more file
# are as they were when it last succeeded.
if_changed() {
  local stamp=$1/target/built state
  state=$(find "$1"/{pom.xml,src} "$2" -type f -printf '%p %T@\n')
  [[ $(cat "$stamp" 2>/dev/null) == "$state" ]] && return
  "${@:3}"
  echo "$state" >"$stamp"
}

# java_build: compiles the binding, with the staged library, into $JAVA_DIR/target/classes, and the
# tests beside it. Their dependencies are listed in target/classpath. Does nothing if that is done.
java_build() {
  stage
  locked "$ROOT/build/java-build.lock" if_changed "$JAVA_DIR" "$PREFIX.state" \
    maven test-compile "${LIST_CLASSPATH[@]}"
}

# java_jar [GOAL]: builds the jar, or runs a later goal such as install, and sets JAVA_JAR.
java_jar() {
  stage
  maven -Dmaven.test.skip "${1:-package}"
  # shellcheck disable=SC2034  # For the caller.
  JAVA_JAR=$JAVA_DIR/target/scantoken-$(pkg-config --modversion scantoken).jar
}

# list_api FOLDER: lists the public interface of one package's compiled classes.
list_api() {
  javap -protected -constants "$1"/*.class | awk -f "$JAVA_DIR/api.awk" | LC_ALL=C sort -u
}
