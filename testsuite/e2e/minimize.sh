#!/bin/bash
# minimize keeps every figure, with as few tests as trying each subset finds.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
require jq

cat >door.c <<'END'
static int opened;
static void door(const char *v) {
  if ((v[0] == 'T' || v[1] == 'T') && (v[2] == 'T' || v[3] == 'T'))
    opened++;
}
int main(int argc, char **argv) {
  while (*++argv)
    door(*argv);
  return 0;
}
END
covcc -fplugin-arg-structcov-criteria=all -c door.c
covcc door.o -o door

# record NAME VECTOR...
record() { STRUCTCOV_DIR=runs/$1 structcov run --test "$1" -- ./door "${@:2}"; }

# covered FILTER TEST...
covered() {
  local tests=("${@:2}")
  structcov report --format=json door.scov.xml "${tests[@]/#/runs/}" 2>/dev/null | jq -c ".totals | $1"
}

# The two vectors of a pair come from two tests.
for vector in TFTF TFFT TFFF FTTF FTFT FTFF FFFF; do record "$vector" "$vector"; done
mapfile -t all < <(ls runs)
assert_status 0 structcov minimize --criteria MCDC
assert_contains "$STDERR" "5 of 7 tests"
assert_contains "$STDERR" "no smaller choice exists"
for limit in 10 0; do
  assert_status 0 structcov minimize --time-limit "$limit"
  mapfile -t chosen <<<"$STDOUT"
  assert_equal "$(covered . "${all[@]}")" "$(covered . "${chosen[@]}")"
done
assert_contains "$STDERR" "the time limit was reached"

# Every subset of a random suite.
vectors=("${all[@]}")
for seed in 1 2; do
  RANDOM=$seed
  rm -r runs
  names=(a b c d e)
  for name in "${names[@]}"; do
    words=()
    for ((n = RANDOM % 2; n >= 0; n--)); do words+=("${vectors[RANDOM % 7]}"); done
    STRUCTCOV_DIR=runs/$name structcov run --test "$name" -- ./door "${words[@]}"
  done
  for ((subset = 31; subset > 0; subset--)); do
    tests=()
    for t in "${!names[@]}"; do ((subset >> t & 1)) && tests+=("runs/${names[t]}"); done
    echo "${#tests[@]}"
    structcov report --format=json door.scov.xml "${tests[@]}" 2>/dev/null
  done >subsets.json
  for criterion in mcdc mcdc-masking all-du-paths; do
    fewest=$(jq -s --arg c "$criterion" '.[1].totals[$c] as $whole
      | [range(0; length; 2) as $i | select(.[$i + 1].totals[$c] == $whole) | .[$i]] | min' subsets.json)
    assert_status 0 structcov minimize --criteria "$criterion"
    assert_contains "$STDERR" ": $fewest of 5 tests"
  done
done

# A failed test and a run without a name are no candidates.
rm -r runs
record "both (2)" TFTF FFFF
record open TFTF
record shut FFFF
STRUCTCOV_DIR=runs/failed structcov run --test failed -- sh -c './door TFTF FFFF; exit 1' || true
STRUCTCOV_DIR=runs/unnamed ./door TFTF FFFF
assert_status 0 structcov minimize --criteria branch --format=ctest
assert_equal '^both \(2\)$' "$STDOUT"
assert_contains "$STDERR" "left out 1 failed"
# Durations differ from run to run, so only the figures are certain.
assert_status 0 structcov minimize --criteria branch --quickest
assert_contains "$STDERR" "no quicker choice exists"
mapfile -t chosen <<<"$STDOUT"
assert_equal "$(covered .branch open shut)" "$(covered .branch "${chosen[@]}")"

# A pair may need one vector from a run without a name.
rm -r runs
record first TFTF
record second FTTF
STRUCTCOV_DIR=runs/unnamed ./door TFFF
assert_status 0 structcov minimize --criteria mcdc
assert_equal first "$STDOUT"

assert_status 2 structcov minimize --criteria nonsense
assert_contains "$STDERR" "unknown criterion 'nonsense'"
assert_status 2 structcov minimize --time-limit -1
assert_status 2 structcov minimize door.scov.xml runs/unnamed
assert_contains "$STDERR" "no run of a named test"
