#!/bin/bash
# explain tells each gap once, in the terms of the source, and its advice closes the gap.
# shellcheck disable=SC2016 # the backquotes are part of the output
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cp "$ROOT/testsuite/data/release.c" .
covcc release.c -o release
assert_status 0 structcov explain release.c
assert_equal 2 "$(grep -c 'the entry' <<<"$STDOUT")" 'functions that never ran'
assert_lacks "$STDOUT" need

./release c
structcov run --test coasting -- ./release c
structcov run --test skidding -- ./release s
for target in should_release release.c release.c:2 "$PWD/release.c:2:7:"; do
  assert_status 0 structcov explain "$target"
  assert_contains "$STDOUT" 'release.c:2:7: MC/DC 2/3 in should_release
    if ((slip > 20 || speed > 200) && pedal)
  `speed > 200` is not shown to decide the outcome
    have  slip > 20: F   speed > 200: F   pedal: -   → F   (test "coasting")
    need  slip > 20: F   speed > 200: T   pedal: T   → T'
done
assert_contains "$STDOUT" 'need  `slip > 20` false (line 2), `speed > 200` true (line 2)'
assert_equal 'release.c:3: no gaps' "$(structcov explain release.c:3)"
assert_equal 'release.c:6: no obligations' "$(structcov explain release.c:6)"
assert_contains "$(structcov explain --criterion=condition should_release)" \
  'the condition `speed > 200` being true'
structcov run --test fast -- ./release f
assert_equal 'should_release: no gaps' "$(structcov explain --criterion=mcdc should_release)"
assert_status 2 structcov explain no_such_function
assert_status 2 structcov explain

enter other_gaps
cat >gaps.c <<'EOF'
#define DEBUG 0
int log_it(int level) { return level; }
int choose(int a, int b) {
  int result = 7;
  result = a && (DEBUG || b);
  switch (a) {
  case 3:
    log_it(a);
    return log_it(b);
  }
  do {
  } while (0);
  return result;
}
int main(void) { return choose(0, 0); }
EOF
covcc gaps.c -o gaps
./gaps
assert_status 0 structcov explain choose
assert_contains "$STDOUT" 'need  a: T   DEBUG: F   b: T   → T'
assert_contains "$STDOUT" 'it is constant, so no test can show it'
assert_contains "$STDOUT" '`case 3` of `switch (a)`'
assert_contains "$STDOUT" 'gaps.c:8:5: not covered in choose: this statement and the next 1, to line 9'
assert_lacks "$STDOUT" 'the call of'
assert_contains "$STDOUT" 'note: `result`: dead definition'
assert_contains "$STDOUT" 'note: `0`: constant decision'
assert_equal 2 "$(structcov explain --criterion=call choose | grep -c 'the call of `log_it`')"

# The vectors of so wide a decision come from its set, and not from a list.
enter wide
{
  printf 'int wide(const char *v) { return 1 == v[0]'
  for ((i = 1; i < 40; i++)); do printf ' && (v[%d] || v[%d])' $((2 * i)) $((2 * i + 1)); done
  echo '; }'
  echo 'int main(void) { char v[80]; __builtin_memset(v, 1, 80); return !wide(v); }'
} >wide.c
covcc wide.c -o wide
assert_contains "$(<"$(echo ./*.scov.xml)")" set-capacity
structcov run --test 'all ones' -- ./wide
assert_status 0 structcov explain --criterion=mcdc wide
assert_contains "$STDOUT" 'MC/DC 0/79'
assert_equal 40 "$(grep -c 'have .*→ T   (test "all ones")' <<<"$STDOUT")" 'vectors to pair with'

# A justified MC/DC gap does not stand for the branch, which is still open and is told once.
enter justified
printf 'int main(int n, char **v) {\n  if (n > 0)\n    n++;\n  return !v;\n}\n' >main.c
covcc main.c -o main
./main
structcov justify main.c:2 --criterion=mcdc --category=defensive --reason=Guard --author=Developer \
  --approver=Reviewer
assert_status 0 structcov explain main.c
assert_equal 1 "$(grep -c '^main.c:2:.*not covered' <<<"$STDOUT")" 'gaps on line 2'
assert_contains "$STDOUT" 'the decision `n > 0` being false'

# The suggested command works from where explain ran, whatever told that where to look.
enter suggested
mkdir -- "-the build's" 'the settings'
cp ../justified/main.c "./-the build's"
(cd "./-the build's" && covcc main.c -o main && ./main)
echo 'version = 1' >'the settings/structcov.ini'
where=('--project=the settings/structcov.ini' -- main.c "-the build's")
suggested=$(structcov explain "${where[@]}" | tail -n 1)
assert_contains "$suggested" " ./'-the build'\\''s' --project='the settings/structcov.ini' "
eval "${suggested% --category*} --category=defensive --reason=Guard --author=Developer"
assert_contains "$(<'the settings/structcov.justifications')" 'reason = Guard'
