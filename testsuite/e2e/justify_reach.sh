#!/bin/bash
# A justification reaches the obligations that it names, and no others.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit
require jq

why=(--category=defensive --reason='The caller checks it' --author=author)
approved=("${why[@]}" --approver=reviewer)

# assert_tally CRITERION COVERED+JUSTIFIED/TOTAL
assert_tally() {
  assert_equal "$2" "$(structcov report --format=json 2>/dev/null |
    jq -r --arg c "$1" '.totals[$c] | "\(.covered)+\(.justified)/\(.total)"')" "$1"
}

enter namesakes
for name in one two; do
  echo "static int same(int a) { return 0 || a; } int $name(void) { return same(0); }" >$name.c
done
echo 'int one(void), two(void); int main(void) { return one() + two(); }' >main.c
build_and_run one.c two.c main.c
structcov justify one.c:same@mcdc.0.1.0 "${approved[@]}"
assert_tally mcdc 0+1/4
structcov justify two.c --rule=constant-conditions "${approved[@]}"
assert_tally mcdc 0+2/4

# An approved rule counts although the obligation also has an entry that is not approved.
structcov justify two.c:same@mcdc.0.1.0 "${why[@]}"
assert_tally mcdc 0+2/4
structcov justify two.c:same --rule=function "${approved[@]}"
assert_tally mcdc 0+3/4

assert_status 2 structcov check --min mcdc=0 --proposals missing
assert_contains "$STDERR" 'missing is not a folder'
rm structcov.justifications
mkdir proposals
assert_status 0 structcov check --min mcdc=0 --proposals proposals
echo nonsense >proposals/proposed.justifications
assert_status 2 structcov check --min mcdc=0 --proposals proposals
assert_contains "$STDERR" proposed.justifications:1:

# Of the open edges, a constant bars only the one that it cannot take.
enter edges
cat >edges.c <<'EOF'
int edges(int a) {
  switch (a) { case 1: return 1; }
  if (0 || a) return 2;
  if (1 && a) return 3;
  return 0;
}
int main(void) { return edges(0); }
EOF
build_and_run edges.c
structcov justify . --rule=constant-conditions "${approved[@]}"
assert_equal 2 "$(structcov report --format=json | jq .totals.edge.justified)"

# Two variants have the same tokens and graph. What one covers stays covered.
enter variants
echo 'static int flow(int a) { int v = 0; touch(&v); return a ? v : 0; }' >flow.h
echo -e 'void touch(int *);\n#include "flow.h"\nint one(void) { return flow(0); }' >one.c
echo -e 'void touch(const int *);\n#include "flow.h"\nint two(void) { return flow(0) + flow(1); }' >two.c
echo 'void touch(int *p) {} int one(void), two(void); int main(void) { return one() + two(); }' >main.c
build_and_run one.c two.c main.c
assert_tally mcdc 1+0/2
structcov justify flow --criterion=mcdc "${approved[@]}"
assert_tally mcdc 1+1/2

# A call through a pointer, unmeasured du-paths, and couplings with a measured and an unmeasured write.
enter kinds
cat >kinds.c <<'EOF'
int level;
void set(int to) { level = to; }
__attribute__((no_structcov)) void reset(void) { level = 0; }
int get(int (*source)(void), int a) { if (a) a = source(); return a + level; }
int main(void) { return 0; }
EOF
flags=(-fplugin-arg-structcov-criteria=all -fplugin-arg-structcov-du-path-limit=1)
build_and_run "${flags[@]}" kinds.c
structcov justify get --rule=sidetrips "${approved[@]}"
assert_equal 0 "$(structcov report --format=json | jq '.totals["all-du-paths"].justified')"
for criterion in call all-du-paths coupling; do
  structcov justify . --all --criterion=$criterion "${approved[@]}" >/dev/null
  assert_status 0 structcov check --min $criterion=100
done
assert_tally coupling 0+2/2
sed -i 's/level = to/level = -to/' kinds.c
build_and_run "${flags[@]}" kinds.c
assert_tally coupling 0+1/2
