#!/bin/bash
# Generated tests build the data that the code needs, and no candidate leaves anything for the next.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

for level in -O0 -O2; do
  enter "structures$level"
  cp "$ROOT/testsuite/data/generate/structures.c" .
  covcc $level -c structures.c
  assert_status 0 structcov generate -o suite --criterion=mcdc --budget=4
  assert_contains "$STDOUT" 'In all: 24 open, 24 covered'
  assert_equal "" "$STDERR"
  make -s -C suite check >log
  structcov report --format=json -o report.json suite
  assert_figures report.json "" mcdc=24/24
  assert_contains "$(<suite/tests.csv)" 'input,malloc() call 1,0'
done

# Only what an earlier candidate left, or where the objects lie, could reach a return of 1.
enter leftovers
cat >state.c <<'C'
static long large[20000];
int counts(void) { static int calls; if (++calls > 9000) return 1; return 0; }
int threads(void) { static _Thread_local int calls; if (++calls > 9000) return 1; return 0; }
int far(void) { static char page[9000]; if (++*(short *)&page[8998] > 9000) return 1; return large[0]; }
int orders(char *a, char *b) { if ((long)a - (long)b > 4096 && b) return 1; return 0; }
C
covcc -c state.c
assert_status 0 structcov generate -o suite --criterion=exit --no-solver --budget=2
assert_lacks "$STDOUT" dropped
make -s -C suite check >log
structcov report --format=json -o report.json suite
for name in counts threads far orders; do
  assert_figures report.json "$name" exit=1/2
done

enter interrupted
mkdir temporary
covcc -c ../leftovers/state.c
TMPDIR=$PWD/temporary "$STRUCTCOV" generate -o suite --budget=600 &
until compgen -G 'temporary/*/units/state/harness' >/dev/null; do sleep 0.05; done
kill $!
wait $! || true
for ((tries = 0; tries < 200; tries++)); do
  [[ $(ls -A temporary) ]] || break
  sleep 0.05
done
assert_equal "" "$(ls -A temporary)"
assert_no_file suite

if (($(compiler_major) >= 16)); then
  enter c23
  covcc -O2 -c "$ROOT/testsuite/data/generate/c23.c"
  assert_status 0 structcov generate -o suite --criterion=mcdc
  assert_contains "$STDOUT" 'In all: 15 open, 14 covered, 1 infeasible, 0 unknown'
  assert_status 0 make -C suite check
else
  echo "skipped C23: the compiler lacks it"
fi

# GCC 16 makes this a shift of a signed short, and a sum that is checked is no plain call.
enter narrowed
cat >frame.c <<'END'
int is_request(const unsigned char *d, int *sum) {
  unsigned short id = d[2] << 8 | d[3];
  switch (d[1]) {
  case 0x22:
    return d[0] == 3 && id * 7 == 0xf190 * 7 && !__builtin_add_overflow(*sum, id, sum) && *sum * 3LL == 6000000003;
  }
  return 0;
}
END
covcc -c frame.c
assert_status 0 structcov generate -o suite --criterion=mcdc --budget=2
assert_contains "$STDOUT" 'In all: 4 open, 4 covered'
assert_lacks "$STDOUT" 'not supported'

enter readers
covcc -c "$ROOT/testsuite/data/generate/readers.c"
assert_status 0 structcov generate -o suite --criterion=mcdc --budget=4 \
  --function={decodes,has_tables,is_calibrated,is_verbose,reopens,reads_word,is_setting,is_in_cell}
assert_contains "$STDOUT" 'In all: 22 open, 22 covered'
assert_status 0 make -C suite check
