#!/bin/bash
# The plugin's arguments choose what is measured, and a wrong one stops the build.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

mkdir -p src tests
cat >src/lib.h <<'C'
static inline int both(int a, int b) { return a && b; }
C
cat >tests/main.c <<'C'
#include "../src/lib.h"
volatile int sink;
int forks(int v) {
  if (sink) sink++;
  if (sink) sink++;
  return v;
}
#ifdef __STRUCTCOV__
__attribute__((no_structcov))
#endif
int spared(int a) { return a ? 1 : 0; }
int main(void) { return both(0, 0) + forks(0) + spared(0); }
C

# measure ARGUMENT...: builds with these plugin arguments, runs, and leaves report.json.
measure() {
  rm -rf structcov-runs
  covcc "${@/#/-fplugin-arg-structcov-}" tests/main.c -o program
  ./program
  structcov report --format=json -o report.json
}
functions() { jq -r '[.functions[].name] | sort | join(" ")' report.json; }
unmeasured() {
  jq --arg name "$1" --arg criterion "$2" \
    '.functions[] | select(.name == $name).criteria[$criterion].unmeasured' report.json
}

measure
assert_equal "both forks main spared" "$(functions)"
assert_figures report.json spared function=0/1 statement=0/1 mcdc=0/1 all-uses=0/2
assert_equal 2 "$(unmeasured spared all-uses)"
assert_equal 0 "$(unmeasured forks all-du-paths)"

measure criteria=MCDC,branch
assert_equal false "$(jq '.totals | has("all-uses")' report.json)"
assert_figures report.json forks mcdc=0/2 edge=2/6

# v has four du-paths to its one use; sink has more, to nine pairs.
measure du-path-limit=3
assert_equal 10 "$(unmeasured forks all-du-paths)"
assert_figures report.json forks all-uses=3/10
measure du-path-limit=4
assert_equal 9 "$(unmeasured forks all-du-paths)"

for argument in exclude=tests exclude=./tests/ 'exclude=nothing,*/main.c' include=src 'include=*.h'; do
  measure "$argument"
  assert_equal both "$(functions)" "$argument"
done
measure exclude=ests
assert_equal "both forks main spared" "$(functions)"

refuses() {
  assert_status 1 covcc "-fplugin-arg-structcov-$1" -c tests/main.c
  assert_contains "$STDERR" "$2"
  assert_no_file main.scov.xml
}
refuses colour=red "criteria, include, exclude, du-path-limit"
refuses criteria=mdcc "mcdc-masking"
refuses criteria "needs a value"
refuses du-path-limit=0 "from 1 to"
