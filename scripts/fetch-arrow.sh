#!/usr/bin/env bash
# Usage: fetch-arrow.sh VERSION FOLDER
# Unpacks the C++ headers, libraries and licence notices of a pyarrow wheel into FOLDER.
source "$(dirname "$0")/lib.sh"

version=$1 folder=$2
[[ -d $folder ]] && exit
mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$work"' EXIT

say "fetching Arrow $version"
python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
  --python-version 3.11 --dest "$work" "pyarrow==$version"
python3 -m zipfile -e "$work"/*.whl "$work/wheel"

mkdir -p "$work/arrow/lib"
mv "$work/wheel/pyarrow/include" "$work"/wheel/*.dist-info/licenses "$work/arrow"
mv "$work"/wheel/pyarrow/lib{arrow,arrow_s3,parquet}.so.* "$work/arrow/lib"
mv "$work/arrow" "$folder"
