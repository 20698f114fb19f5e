#!/bin/bash
# With --runner, tests are found and run on a simulated Cortex-M3, without CUnit.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/firmware/lib.sh
. "$ROOT/testsuite/data/firmware/lib.sh"

cat >motor.c <<'C'
int read_current(void);
static int limit = 40;
int trips(char armed, long speed) {
  static int calls;
  return ++calls == 2 && armed > 200 && (speed == 123456 || read_current() > limit);
}
int next(int x) { return x == 0x7fffffff ? x + read_current() + 1 > 0 : 0; }
C
armcc -fplugin-arg-structcov-probes=bits -c motor.c
assert_status 2 structcov generate -o suite
assert_contains "$STDERR" --runner
# Once installed, the two programs are in different folders, and each starts the other.
install -D -t "$SCRATCH/bin" "$STRUCTCOV"
install -D -t "$SCRATCH/libexec/structcov" "$BUILD/structcov-assist"
assert_status 0 "$SCRATCH/bin/structcov" generate -o suite --budget=3 --putchar=board_write_byte \
  --link="-nostdlib -T '$BOARD/board.ld' '$BOARD/board.c' -lc -lgcc" \
  --runner='qemu-system-arm -machine mps2-an385 -display none -no-reboot -serial stdio -kernel {}'
assert_contains "$STDOUT" 'finding in next: signed overflow'
make -s -C suite check >log
structcov report --format=json -o report.json
assert_figures report.json trips mcdc=4/4
