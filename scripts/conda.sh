# shellcheck shell=bash
# What the scripts that install a compiler from conda-forge share.

# conda_compiler install|path PREFIX PROGRAM PACKAGE...: an empty PREFIX is a folder in build/.
conda_compiler() {
  local name=${0##*/}
  local prefix=${2:-$(realpath "$(dirname "$0")/..")/build/$name}
  case $1 in
  path) echo "$prefix/bin/$3" ;;
  install)
    [[ ! -x $prefix/bin/$3 ]] || return 0
    if ! command -v micromamba >/dev/null; then
      echo "scripts/$name: micromamba is not installed, so what needs this compiler cannot run" >&2
      return 1
    fi
    micromamba create -qy -p "$prefix" --override-channels -c conda-forge "${@:4}"
    ;;
  *) echo "usage: scripts/$name install|path" >&2 && return 2 ;;
  esac
}
