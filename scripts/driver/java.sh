#!/usr/bin/env bash
# Builds the Java interop driver, and prints the command that runs it.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/java/maven.sh"

java_build
target=$JAVA_DIR/target
printf '%q ' env LC_ALL=C.UTF-8 java --add-opens=java.base/java.nio=ALL-UNNAMED \
  --enable-native-access=ALL-UNNAMED -Dscantoken.library.path="$PREFIX/lib" \
  -cp "$target/classes:$target/test-classes:$(cat "$target/classpath")"
echo org.scantoken.Driver
