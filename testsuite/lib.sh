# shellcheck shell=bash
# Sourced first by every shell test: moves to a new temporary folder and defines the assertions.
set -euo pipefail

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
STRUCTCOV=$BUILD/structcov
PLUGIN=${PLUGIN:-$BUILD/structcov.so}
TARGET_CC=${TARGET_CC:-gcc}
export ROOT BUILD STRUCTCOV PLUGIN TARGET_CC
export PATH=$BUILD:$PATH LC_ALL=C
# A sanitizer's status must differ from those that tests expect of the command.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export G_SLICE=always-malloc G_DEBUG=fatal-criticals
unset "${!STRUCTCOV_@}"

SCRATCH=$(mktemp -d)
trap '[[ -n ${KEEP:-} ]] && echo "kept $SCRATCH" || rm -rf "$SCRATCH"' EXIT
set -o errtrace
trap 'echo "${BASH_SOURCE[0]:-$0}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR
mkdir "$SCRATCH/work"
cd "$SCRATCH/work"

# fail MESSAGE: ends the test, naming the line of the test file that was running.
fail() {
  echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# skip REASON
skip() {
  echo "$*"
  exit 77
}

# require PROGRAM[=OLDEST-VERSION]...: skips the test unless all are installed.
require() {
  local program version
  for program; do
    command -v "${program%=*}" >/dev/null || skip "needs $program"
    [[ $program == *=* ]] || continue
    version=$("${program%=*}" --version | grep -oE '[0-9]+(\.[0-9]+)+' | sed -n 1p)
    printf '%s\n' "${program#*=}" "$version" | sort -VC || skip "needs $program, not $version"
  done
}

# enter FOLDER: moves to a new empty folder, so that a report sees nothing from earlier steps.
enter() {
  rm -rf "${SCRATCH:?}/work/$1"
  mkdir -p "$SCRATCH/work/$1"
  cd "$SCRATCH/work/$1"
}

# covcc ARGUMENT...: the compiler with the plugin.
covcc() {
  "$TARGET_CC" -fplugin="$PLUGIN" "$@"
}

is_sanitized() {
  [[ $PLUGIN != "$BUILD/structcov.so" ]]
}

# sample_size COUNT: the sanitized round, which is slower, repeats only half of a random sample.
sample_size() {
  if is_sanitized; then echo $((($1 + 1) / 2)); else echo "$1"; fi
}

compiler_major() {
  "$TARGET_CC" -dumpversion | cut -d. -f1
}

# build_and_run ARGUMENT...: ./program, without the sidecars and runs of earlier steps.
build_and_run() {
  rm -rf structcov-runs ./*.scov.xml
  covcc "$@" -o program
  ./program
}

# plugin_for COMPILER: builds the plugin for another compiler, once for all tests, and prints its path.
plugin_for() {
  local folder=${BUILD%/asan}/testsuite/plugins/${1##*/} # the sanitized round shares it
  mkdir -p "$folder"
  MAKEFLAGS='' flock "$folder" make -s -C "$ROOT" BUILD="$folder" TARGET_CC="$1" SANITIZE= \
    CFLAGS=-O0 CXXFLAGS=-O0 "$folder/structcov.so" >&2 && echo "$folder/structcov.so"
}

# assert_equal WANTED GOT [WHAT]
assert_equal() {
  [[ $1 == "$2" ]] || fail "${3:-value}: wanted '$1', got '$2'"
}

# assert_contains TEXT PART
assert_contains() {
  [[ $1 == *"$2"* ]] || fail "wanted '$2' in:"$'\n'"$1"
}

# assert_lacks TEXT PART
assert_lacks() {
  [[ $1 != *"$2"* ]] || fail "did not want '$2' in:"$'\n'"$1"
}

# assert_file PATH
assert_file() {
  [[ -e $1 ]] || fail "$1 is missing"
}

# assert_no_file PATH
assert_no_file() {
  [[ ! -e $1 ]] || fail "$1 should not exist"
}

# assert_same_files WANTED GOT
assert_same_files() {
  diff -u "$1" "$2" >&2 || fail "$2 differs from $1"
}

# assert_status STATUS COMMAND...: leaves what the command printed in $STDOUT and $STDERR.
assert_status() {
  local wanted=$1 status=0
  shift
  "$@" >"$SCRATCH/stdout" 2>"$SCRATCH/stderr" || status=$?
  STDOUT=$(<"$SCRATCH/stdout")
  STDERR=$(<"$SCRATCH/stderr")
  ((status == wanted)) || fail "wanted status $wanted, got $status from: $*"$'\n'"$STDOUT$STDERR"
}

# assert_figures REPORT.json FUNCTION CRITERION=COVERED/TOTAL...: FUNCTION "" means the totals.
assert_figures() {
  local report=$1 name=$2 got
  shift 2
  got=$(jq -r --arg name "$name" --arg wanted "$*" '
    if $name == "" then .totals else .functions[] | select(.name == $name).criteria end
    | [($wanted / " ")[] as $figure | ($figure / "=")[0] as $criterion | .[$criterion]
       | "\($criterion)=\(.covered)/\(.total)"] | join(" ")' "$report")
  assert_equal "$*" "$got" "${name:-total}"
}

# check_each FUNCTION ITEM...: tries every item, so that one failure does not hide the next.
check_each() {
  local check=$1 item failures=()
  shift
  for item; do
    # As a job it still stops at its first failing command, which it would not before "||".
    "$check" "$item" &
    wait $! || { echo "  in $item" >&2 && failures+=("${item##*/}"); }
  done
  ((${#failures[@]} == 0)) || fail "${#failures[@]} of $# failed: ${failures[*]}"
}
