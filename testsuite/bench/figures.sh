# shellcheck shell=bash
# Collects figures, as lines of MEASURE PROGRAM VARIANT VALUE, and prints them as tables.

record() {
  echo "$*" >>"$WORK/figures"
}

# record_race MEASURE PROGRAM ROUNDS -- VARIANT.out COMMAND... [-- VARIANT.out COMMAND...]...
# Records the elapsed time as MEASURE, and the peak memory as MEASURE-memory.
record_race() {
  local output elapsed memory
  race "${@:3}" >race.times
  while read -r output elapsed _ memory; do
    record "$1" "$2" "${output%.out}" "$elapsed"
    record "$1-memory" "$2" "${output%.out}" "$memory"
  done <race.times
}

tabulate() {
  awk -v measure="$1" -v title="$2" -v columns="${*:3}" -f "$ROOT/testsuite/bench/table.awk" \
    "$WORK/figures"
}

# table MEASURE TITLE COLUMN...: a column is a variant, or a ratio such as gcov/gcc.
table() {
  echo
  tabulate "$@"
}

# mean MEASURE COLUMN: prints the column's geometric mean.
mean() {
  tabulate "$1" "" "$2" | tail -n 1
}

# worst MEASURE COLUMN: prints the column's greatest value.
worst() {
  tabulate "$1" "" "$2" | sed '$d' | sort -g | tail -n 1
}

# share OURS PEER...: of ratios to a plain build, what ours adds over what the best peer adds.
share() {
  local best
  best=$(printf '%s\n' "${@:2}" | sort -g | sed -n 1p)
  awk -v ours="$1" -v peer="$best" 'BEGIN { print (peer > 1 ? (ours - 1) / (peer - 1) : "none") }'
}

# verdict TARGET FIGURE LIMIT
verdict() {
  awk -v target="$1" -v figure="$2" -v limit="$3" 'BEGIN {
    if (figure !~ /^-?[0-9]/) printf "| %s | too noisy | %s | unknown |\n", target, limit
    else printf "| %s | %.2f | %s | %s |\n", target, figure, limit, figure <= limit ? "yes" : "**no**"
  }' >>"$WORK/verdicts"
}

print_verdicts() {
  printf '\n| Target | Measured | At most | Met |\n|---|---|---|---|\n'
  cat "$WORK/verdicts"
}
