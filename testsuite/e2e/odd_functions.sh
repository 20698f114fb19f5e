#!/bin/bash
# Functions that are hard to tell apart, to place or to measure each stay in the total.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit
require jq

# assert_listed FILTER WANTED: the jq filter's value for each function.
assert_listed() {
  assert_equal "$2" "$(structcov report --format=json | jq -c "[.functions[] | $1]")"
}

# One macro defines two functions at one place, and two files are shown under one name.
enter places
echo -e '#define TWO int b(void) { return 0; } int a(void) { return 0; }\nTWO' >main.c
echo 'int main(void) { return a(); }' >>main.c
echo 'static int same(void) { return 0; }' | tee $'\xff.c' >'\xFF.c'
build_and_run main.c $'\xff.c' '\xFF.c'
assert_listed .name '["same","same","a","b","main"]'

# One unit has two copies of a nested function, and each is its own.
enter nested
echo 'int inner(void) { return 0; }' >inner.h
printf 'int %s(void) {\n#include "inner.h"\nreturn inner(); }\n' unused main >main.c
build_and_run main.c
assert_listed 'select(.variant) | .criteria.function.covered' '[0,1]'
assert_lacks "$(structcov explain main.c)" inner.h

# The same tokens have another graph where a callee does not return.
enter graphs
echo 'static int step(int a) { if (a) stop(); return a; }' >step.h
echo -e 'void stop(void);\n#include "step.h"\nint main(void) { return step(0); }' >main.c
echo -e '_Noreturn void stop(void);\n#include "step.h"' >other.c
echo 'void stop(void) {}' >stop.c
build_and_run main.c other.c stop.c
assert_listed 'select(.name == "step").variant' '[1,2]'

# Two folders became one after the build, so their functions are one.
enter linked
mkdir a b
echo 'static int shared(void) { return 0; }' | tee a/shared.h >b/shared.h
echo -e '#include "a/shared.h"\nint main(void) { return shared(); }' >main.c
echo '#include "b/shared.h"' >other.c
build_and_run main.c other.c
assert_listed .name '["shared","shared","main"]'
rm -r b && ln -s a b
assert_listed .name '["shared","main"]'

# An object wins over an outdated sidecar, although a file that only #line names has no text.
enter generated
echo -e '#line 1 "grammar.y"\nint old(void) { return 0; }' >parser.c
covcc -c parser.c
mv parser.scov.xml outdated
sed -i s/old/new/ parser.c
covcc -c parser.c
cp outdated parser.scov.xml
assert_listed .name '["new"]'

# GCC 12 gives no columns on a very long line.
enter wide
printf 'int main(void) { return 0; }\n%5000s int far(void) { return 0; }\n' '' >wide.c
build_and_run wide.c
assert_status 1 structcov check --min function=100
[[ $STDOUT =~ wide.c:2:(5006:)?" not covered" ]] || fail "the place is wrong in: $STDOUT"

# Without a function, no level is met.
enter empty
echo 'int main(void) { return 0; }' >main.c
build_and_run -fplugin-arg-structcov-exclude=main.c main.c
assert_status 1 structcov check --asil A
assert_status 2 structcov check --asil ''

# 2^13 vectors and more go into a set. Only the first operand of each pair is shown here.
enter vectors
cat >main.c <<EOF
int all(const char *v) { return $(printf '(v[%d] & 1 || v[%d] & 2) && ' {0..12}{,}) v[13]; }
int main(void) {
  char v[] = "11111111111111";
  for (int i = 0; i < 13; i++) v[i] = 0, all(v), v[i] = 1;
  return !all(v);
}
EOF
build_and_run -fplugin-arg-structcov-criteria=mcdc main.c
assert_listed 'select(.name == "all").criteria.mcdc | .covered, .total' '[13,27]'

# Syntax that the model does not know leaves one unmeasured obligation under every criterion.
enter opaque
echo 'int count; void add(int a) { __transaction_atomic { if (a) count++; } }' >add.c
covcc -fgnu-tm -c add.c
assert_listed '.criteria[] | [.unmeasured, .total] == [1, 1] | select(not)' '[]'
assert_listed .criteria.mcdc.unmeasured '[1]'

# The loop always runs, so only a sidetrip tours a du-path of `kept`. With 2,048 of them, and many
# nodes in the loop, there are too many states to follow sidetrips.
enter states
for choices in 1 11; do
  cat >main.c <<EOF
int step(void) { static int steps; return steps++ < 30; }
int main(void) {
  int kept = 0;
  $(seq -f 'if (step() == %g) step();' $choices)
  while (step()) { $(seq -f 'if (step() == %g) step();' 20) }
  return kept;
}
EOF
  build_and_run -fplugin-arg-structcov-criteria=sidetrip main.c
  structcov report --format=json --tour=sidetrip -o report.json
  assert_figures report.json main all-du-paths=$((choices == 1))/$((1 << choices))
done
