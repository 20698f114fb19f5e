#!/bin/bash
# structcov locate scores lines by the formulas, and vectors, pairs and slices each narrow them.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >fee.c <<'EOF'
int count;
int fee(int age, int member) {
  int price = 10;
  count++;
  if (age < 18 || member)
    price = 5;
  if (age > 65) {
    count += 2;
    price = 4;
  }
  return price;
}
EOF
cat >main.c <<'EOF'
#include <stdlib.h>
int fee(int age, int member);
int main(int argc, char **argv) {
  int got = fee(atoi(argv[1]), atoi(argv[2]));
  return got != atoi(argv[3]);
}
EOF
covcc -fplugin-arg-structcov-trace=on -fplugin-arg-structcov-include=fee.c fee.c main.c -o fee

# attempt NAME AGE MEMBER PRICE
attempt() { structcov run --test "$1" -- ./fee "${@:2}" || true; }

# scores OPTION...: prints LINE=SUSPICION in thousandths, in order.
scores() {
  structcov locate --format=json "$@" |
    jq -r '[.lines[] | "\(.line)=\(.suspicion * 1000 | round)"] | join(" ")'
}

attempt child 10 0 5
attempt adult 30 0 10
attempt member 30 1 5
assert_status 2 structcov locate
assert_contains "$STDERR" "no test of this build failed"

# Line 9 is wrong. Line 8 runs in the same tests, but does not reach the result.
attempt senior 70 0 3
assert_equal "8=1000 9=1000 3=500 4=500 5=500 7=500 11=500 6=0" "$(scores --statements --no-slices)"
assert_equal "8=2000 9=2000 3=333 4=333 5=333 7=333 11=333 6=0" \
  "$(scores --statements --no-slices --formula=DStar)"
assert_equal "4=1000 7=1000 8=1000 9=1000 11=1000 5=707 3=500 6=0" "$(scores --no-slices)"
narrowed="7=1000 9=1000 11=1000 4=500 8=500 5=354 3=250 6=0"
assert_equal "$narrowed" "$(scores)"
assert_equal "$narrowed" "$(scores --wrong=main.c:5:got)"
assert_contains "$(scores --wrong=fee.c:8:count)" "4=1000 7=1000 8=1000 9=500"
assert_status 0 structcov locate --top=3
assert_contains "$STDOUT" "1 failed (1 with a trace), 3 passed"
assert_contains "$STDOUT" "price from line 9 to 11"
assert_contains "$STDOUT" "and 4 more lines"

# Only a test's latest attempt counts. Now only a vector tells the failed test from the others.
attempt senior 70 0 4
attempt member 30 1 7
assert_equal "5 vector FT 2" "$(structcov locate --format=json |
  jq -r '"\(.lines[0].line) \(.lines[0].reason) \(.lines[1].rank)"')"

assert_status 2 structcov locate --wrong=fee.c:9
assert_contains "$STDERR" "no failed test has a trace that reaches fee.c:9"
assert_status 2 structcov locate --formula=guess
assert_contains "$STDERR" "ochiai or dstar"

# More failed tests share a trace than one sweep takes, and each keeps its own slice.
enter shared
cat >main.c <<'EOF'
#include <stdio.h>
#include <structcov.h>
int fee(int age, int member);
int main(void) {
  for (int t = 0; t < 40; t++) {
    char name[16];
    snprintf(name, sizeof name, "t%d", t);
    STRUCTCOV_BEGIN_TEST(name);
    int got = fee(t < 7 ? 70 : 10, 0);
    STRUCTCOV_END_TEST(got == 0);
  }
}
EOF
cp ../fee.c .
covcc -I"$ROOT/runtime" -fplugin-arg-structcov-{trace=on,include=fee.c} fee.c main.c -o fee
./fee
assert_equal "6=33 8=0 9=7 11=40" "$(structcov locate --wrong=main.c:9:got --format=json | jq -r '
  [.lines | sort_by(.line)[] | select(.line | IN(6, 8, 9, 11)) | "\(.line)=\(.slices)"] | join(" ")')"
