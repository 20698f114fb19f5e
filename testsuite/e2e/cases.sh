#!/bin/bash
# Each file in cases/ exits 0, earns the figures in its "// expect FUNCTION mcdc=3/4 ..." lines,
# and earns the same at every optimisation level. Arguments choose other files.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

check_case() {
  local case=$1 level name figures
  grep -q '^// expect ' "$case" || fail "no expect line"
  for level in -O0 -O2 -Os; do
    enter "level$level"
    covcc "$level" -fchecking "$case" -o case
    assert_status 0 ./case
    structcov report --format=json | jq -S '{functions: [.functions[] | {name, criteria}]}' >../"$level.json"
    assert_same_files ../-O0.json ../"$level.json"
  done
  while read -r name figures; do
    # shellcheck disable=SC2086
    assert_figures ../-O0.json "$name" $figures
  done < <(sed -n 's|^// expect ||p' "$case")
}

if (($# == 0)); then
  set -- "$ROOT"/testsuite/cases/*.c
  (($(compiler_major) < 16)) || set -- "$@" "$ROOT/testsuite/data/builds/c2y.c"
fi
check_each check_case "$@"
