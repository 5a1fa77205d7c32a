#!/usr/bin/env bash
# Puts the Java binding's jar, which carries the library, and its pom in the folder given.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/java/maven.sh"

java_jar package
name=$(basename "$JAVA_JAR" .jar)
mkdir -p "$1/java"
cp "$JAVA_JAR" "$1/java/$name.jar"
cp "$JAVA_DIR/pom.xml" "$1/java/$name.pom"
