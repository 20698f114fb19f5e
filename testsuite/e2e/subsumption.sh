#!/bin/bash
# The averaging loop earns the figures in docs/subsumption.md, and has the textbook tables.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

echo 'void average(void); int main(void) { average(); }' >main.c
"$TARGET_CC" -c main.c
covcc -fplugin-arg-structcov-criteria=all "$ROOT/examples/average/average.c" main.o -o average
column=3
for input in '-1' '5 -1' '5 7 -1'; do
  ./average <<<"$input" >/dev/null
  structcov report --format=json -o report.json
  mapfile -t figures < <(tr -d '` ' <"$ROOT/docs/subsumption.md" |
    awk -F '|' -v column=$column '$3 ~ /^[0-9]+\// { print $2 "=" $column }')
  assert_equal 7 "${#figures[@]}" "rows of figures"
  assert_figures report.json average "${figures[@]}"
  column=$((column + 1))
done

assert_status 0 structcov check --min edge-pair=100 --min prime-path=71
assert_status 1 structcov check --min prime-path=72
assert_status 1 structcov check --min path=0

tables=$(structcov explain --def-use average | tr -s ' ')
assert_contains "$tables" '7 15-16 total, count total, count, data 2'
assert_contains "$tables" 'count 1 p-use 3T 1 2T 3T 4 open'
assert_equal $((15 + 15)) "$(grep -c ' covered$' <<<"$tables")" "covered pairs and du-paths"
assert_equal $((4 + 6)) "$(grep -c ' open$' <<<"$tables")" "open pairs and du-paths"
