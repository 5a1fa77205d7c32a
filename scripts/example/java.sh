#!/usr/bin/env bash
# Builds the Java binding, and runs its example.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/java/maven.sh"

java_build
# The JVM decodes its arguments by the locale.
export LC_ALL=C.UTF-8
exec java "${QUICK_JVM[@]}" --enable-native-access=ALL-UNNAMED -cp "$JAVA_DIR/target/classes" \
  "$JAVA_DIR/example/src/main/java/example/Example.java" "$@"
