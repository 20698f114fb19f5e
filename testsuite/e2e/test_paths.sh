#!/bin/bash
# Following the outcomes that explain --paths proposes closes the gaps, and the path limit holds.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >walk.c <<'END'
int next(void);
int walk(void) {
  int sum = 0;
  if (next()) goto inside;
  while (next()) {
    if (next() && next()) sum++;
  inside:
    if (next()) break;
    sum += 2;
  }
  return sum;
}
END
cat >main.c <<'END'
int walk(void);
static char **outcome;
int next(void) { return **++outcome == 't'; }
int main(int argc, char **argv) { outcome = argv; walk(); return outcome != argv + argc - 1; }
END
"$TARGET_CC" -c main.c
covcc -fplugin-arg-structcov-criteria=all walk.c main.o -o walk
for criterion in edge edge-pair prime-path all-uses all-du-paths; do
  rm -rf structcov-runs
  structcov explain --paths walk --criterion=$criterion 2>/dev/null |
    awk '/test path/ && NR > 2 { print "" } /^    / { printf "%s ", $2 } END { print "" }' |
    sed 's/ $//' | xargs -L 1 ./walk
  assert_status 0 structcov check --min $criterion=100
done

enter limit
{
  echo 'int main(int x, char **argv) {'
  printf 'if (x & %s) x++;\n' $(seq 200)
  echo 'return 0; }'
} >many.c
covcc -fplugin-arg-structcov-criteria=all many.c -o many
./many
structcov report --format=json -o report.json
assert_figures report.json main prime-path=0/1 path=0/1
assert_equal 1 "$(jq '.totals["prime-path"].unmeasured' report.json)"
