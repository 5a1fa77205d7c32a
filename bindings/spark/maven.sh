# shellcheck shell=bash
# What the scripts that build the Spark connector share. Source it after scripts/lib.sh.
source "$ROOT/bindings/java/maven.sh"

SPARK_DIR=$ROOT/bindings/spark
# shellcheck disable=SC2034  # For the caller.
SPARK_JAR=$SPARK_DIR/target/scantoken-spark.jar

# spark_maven ARGUMENT...: runs Maven on the connector.
spark_maven() { JAVA_DIR=$SPARK_DIR maven "$@"; }

# spark_build: makes $SPARK_JAR with the staged library, and compiles the tests. Their dependencies
# are listed in target/classpath. Does nothing if that is done.
spark_build() {
  java_build
  locked "$ROOT/build/spark-build.lock" if_changed "$SPARK_DIR" "$JAVA_DIR/target/built" \
    spark_package
}

spark_package() {
  # Maven would leave behind what the Java binding no longer has.
  rm -rf "$SPARK_DIR/target/classes"
  spark_maven -DskipTests package "${LIST_CLASSPATH[@]}"
}
