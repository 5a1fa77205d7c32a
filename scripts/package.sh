#!/usr/bin/env bash
# Packs the installed tree, with every binding under share/scantoken, into one relocatable archive
# in the folder given.
source "$(dirname "$0")/lib.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build scantoken scantoken_cli
cmake --install "$BUILD" --prefix "$work/tree" >/dev/null
mkdir -p "$work/tree/share/scantoken" "$1"
run_each package "$work/tree/share/scantoken" >&2

version=$(pkg-config --modversion "$work/tree/lib/pkgconfig/scantoken.pc")
name=scantoken-$version-linux-$(uname -m)
mv "$work/tree" "$work/$name"
tar --create --gzip --sort=name --owner=0 --group=0 --file "$1/$name.tar.gz" -C "$work" "$name"
echo "$1/$name.tar.gz"
