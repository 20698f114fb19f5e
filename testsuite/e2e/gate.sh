#!/bin/bash
# The gate passes only when it has seen enough.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

assert_status 2 structcov check --min mcdc=0

cat >both.c <<'EOF'
int both(int a, int b, int c) { return a && b && c; }
int main(void) { return both(0, 0, 0) + both(1, 0, 0) + !both(1, 1, 1); }
EOF
covcc both.c -o both
assert_status 1 structcov check --min mcdc=0
assert_contains "$STDOUT" 'no runs'
./both

assert_status 0 structcov check --min mcdc=66.6666 --min Statement=100%
assert_contains "$STDOUT" '2/3 (66.6%)'
assert_status 1 structcov check --min mcdc=66.6667 --min statement=100
assert_contains "$STDOUT" 'both.c:1:50: not covered'
assert_status 2 structcov check
for threshold in mcdc mcdc= mcdc=101 mcdc=-1 mcdc=nan mcdc=66,6 mdcd=1; do
  assert_status 2 structcov check --min $threshold
done

# Nothing to cover passes only beside something that is covered.
assert_status 1 structcov check --min branch=100
assert_contains "$STDOUT" 'no obligations'
assert_status 0 structcov check --min branch=100 --min function=100

enter without_data_flow
covcc -fplugin-arg-structcov-criteria=mcdc ../both.c -o both
./both
assert_status 1 structcov check --min all-uses=0 --min function=100
assert_contains "$STDOUT" 'no unit measures it'
assert_lacks "$(structcov report)" all-uses

enter past_the_limit
covcc -fplugin-arg-structcov-du-path-limit=1 "$ROOT/testsuite/cases/average.c" -o average
./average >/dev/null
assert_status 0 structcov check --min all-uses=1
assert_status 1 structcov check --min all-du-paths=0
assert_contains "$STDOUT" 'too many du-paths'
