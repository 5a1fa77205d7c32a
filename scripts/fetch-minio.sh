#!/usr/bin/env bash
# Prints the path of a MinIO server for tests and benchmarks, installing one if need be.
# Prints nothing where none can be had.
source "$(dirname "$0")/lib.sh"

version=2025.01.20.14.49.07
folder=$CACHE/minio-$version

install_minio() {
  [[ -x $folder/bin/minio ]] && return
  command -v micromamba >/dev/null || return 0
  say "installing MinIO in $folder"
  micromamba create --quiet --yes --prefix "$folder" --channel conda-forge \
    "minio-server=$version" >&2
}

locked "$CACHE/minio.lock" install_minio
[[ ! -x $folder/bin/minio ]] || echo "$folder/bin/minio"
