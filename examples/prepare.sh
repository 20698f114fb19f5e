# shellcheck shell=bash
# Sourced with an example's name: moves to a new copy of it, and defines `show` and `compile`.
set -euo pipefail

examples=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
build=$(realpath -m "${BUILD:-$examples/../build}")
# shellcheck disable=SC2034
compile=("${TARGET_CC:-gcc}" -O2 -fplugin="${PLUGIN:-$build/structcov.so}" -I"$examples/../runtime")

show() {
  echo "\$ $*"
  "$@"
}

folder=${EXAMPLE_FOLDER:-$build/examples}/$1
rm -rf "$folder"
mkdir -p "$folder"
cp "$examples/$1"/* "$folder"
show cd "$folder"
PATH=$build:$PATH
