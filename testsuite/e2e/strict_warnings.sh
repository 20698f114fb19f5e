#!/bin/bash
# Code that builds under strict warnings still does with the plugin, in every dialect of C.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

check_dialect() {
  local level flags=(-std="$1" -Wall -Wextra -Wconversion -Wpedantic -Werror)
  for level in -O0 -O2; do
    enter program
    assert_status 0 "$TARGET_CC" "${flags[@]}" "$level" -c "$ROOT/testsuite/data/strict.c"
    assert_status 0 covcc "${flags[@]}" "$level" "$ROOT/testsuite/data/strict.c" -o strict
    assert_equal "" "$STDERR" "the compiler's messages"
    assert_status 0 ./strict
    structcov report --format=json -o report.json
    assert_figures report.json is_digit mcdc=2/2
  done
}

# Every spelling of a year is the same dialect; the compiler says which years it has.
mapfile -t dialects < <("$TARGET_CC" --help=c | grep -oE -- '-std=(c|gnu)[0-9][0-9a-z] ' |
  grep -vE '9x|1x|18|90' | cut -d = -f 2 | tr -d ' ')
assert_contains "${dialects[*]}" c89
check_each check_dialect "${dialects[@]}"
