#!/bin/bash
# An integrity build checks rules at each definition, and the command fails on what they find.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >brake.c <<'EOF'
#include <string.h>
enum mode { OFF, ON, LAST };
struct state { int spare; unsigned gear : 3; enum mode mode; double gain; } state;
int speed;
void poke(int *where, int value);
static int clamp(int value, struct state *s) {
  int low = 10;
  int high = value;
  if (s)
    s->gain = value / 100.0;
  return low + high;
}
int main(int argc, char **argv) {
  int big = argc > 1 ? 300 : 20;
  speed = big;
  state.spare = 1;
  speed = 0;
  poke(&speed, big);
  poke(&state.spare, big);
  memcpy(&speed, &big, argc > 0 ? sizeof big : 0);
  state.gear = argc + 4;
  state = (struct state){.mode = argc};
  clamp(big, &state);
  return clamp(argc > 1 ? 5 : 10, NULL) == 0;
}
EOF
cat >poke.c <<'EOF'
extern int speed;
void poke(int *where, int value) { *where = value; }
EOF
printf '\xef\xbb\xbf' >rules
printf '%s\r\n' '# Limits' 'speed in 0..250 # km/h' '' 'state.gear <= 5;' 'state.mode < LAST' \
  'clamp: low <= high' 'clamp : value / (value - 20) != 1' 'clamp: s->gain in 0.0..1.5' >>rules

checkcc() { covcc -fchecking -fplugin-arg-structcov-integrity=rules "$@"; }

for level in -O0 -O2; do
  rm -rf structcov-runs
  checkcc "$level" brake.c poke.c -o brake
  structcov run --test slow -- ./brake
  assert_status 0 structcov integrity rules
  assert_equal "rules: 6 held, 0 broken, 0 never checked" "$STDOUT"
  structcov run --test fast -- ./brake fast
  assert_status 1 structcov integrity rules
  diff -u - "$SCRATCH/stdout" <<'EOF'
brake.c:6: `clamp: value / (value - 20) != 1` is broken in test "fast"
brake.c:8: `clamp: low <= high` is broken in test "fast"
brake.c:10: `clamp: s->gain in 0.0..1.5` is broken in test "fast"
brake.c:15: `speed in 0..250` is broken in test "fast"
brake.c:20: `speed in 0..250` is broken in test "fast"
brake.c:21: `state.gear <= 5` is broken in test "fast"
brake.c:22: `state.mode < LAST` is broken in test "fast"
poke.c:2: `speed in 0..250` is broken in test "fast"
rules: 0 held, 6 broken, 0 never checked
EOF
done

# The figures are those of an ordinary build.
structcov report --format=json | jq .totals >checked.json
rm -r structcov-runs
covcc -O2 brake.c poke.c -o brake
structcov run --test slow -- ./brake
structcov run --test fast -- ./brake fast
structcov report --format=json | jq .totals >plain.json
assert_same_files plain.json checked.json
assert_status 1 structcov integrity rules
assert_contains "$STDOUT" "0 held, 0 broken, 6 never checked"

# A later attempt withdraws a violation; a misspelt name fails.
checkcc -fplugin-arg-structcov-trace=on brake.c poke.c -o brake
structcov run --test fast -- ./brake fast
structcov run --test fast -- ./brake
assert_status 0 structcov integrity rules
echo 'sped > 0' >>rules
checkcc brake.c poke.c -o brake
./brake fast
assert_status 1 structcov integrity rules
assert_contains "$STDOUT" "rules:9: \`sped > 0\` was never checked"
assert_contains "$STDOUT" "is broken in a run without a name"

echo 'speed = 3' >rules
assert_status 1 checkcc -c brake.c
assert_contains "$STDERR" "rules:1: in 'speed = 3': expected '=='"
echo '# nothing' >rules
assert_status 2 structcov integrity rules
assert_contains "$STDERR" "has no rule"
