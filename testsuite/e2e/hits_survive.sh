#!/bin/bash
# Hits survive however a process starts, runs and ends.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/runs/lib.sh
. "$ROOT/testsuite/data/runs/lib.sh"

ulimit -c 0
covcc -O2 -I"$ROOT/runtime" "$DATA/steps.c" -o steps -pthread -ldl

# after STATUS FINISHED "HITS" STEP...
after() {
  rm -rf structcov-runs
  assert_status "$1" ./steps "${@:4}"
  assert_hit "$3"
  assert_equal "$2" "$(jq '.runs[].finished' <<<"$STDOUT")" finished
}
after 134 false a a abort b
after 139 false a a segv b
after 137 false a a kill b
after 0 false a a _exit b
after 0 false a a exec /bin/true b
after 0 false "a b" a exec ./steps b
after 0 true "a b c" a fork b
after 0 true "handler thread" thread signal
after 0 true "a b" a chdir b

# Runs share files, unless they overlap.
rm -r structcov-runs
for _ in {1..100}; do ./steps a; done
assert_equal 1 "$(count_runs structcov-runs)" "files after serial runs"
for i in {1..8}; do ./steps touch "ready$i" await go "$( ((i == 5)) && echo b)" & done
for i in {1..8}; do await "ready$i"; done
touch go
wait
assert_equal 8 "$(count_runs structcov-runs)" "files after parallel runs"
assert_hit "a b"

enter early
cat >early.c <<'C'
#include <signal.h>
static void hit_target(void) {}
static void (*hit_resolver(void))(void) { return hit_target; }
void indirect(void) __attribute__((ifunc("hit_resolver")));
__attribute__((constructor(101))) static void hit_constructor(void) {}
__attribute__((destructor(101))) static void hit_destructor(void) { raise(SIGKILL); }
static void hit_preinit(void) {}
__attribute__((used, section(".preinit_array"))) static void (*preinit)(void) = hit_preinit;
int main(void) { indirect(); }
C
covcc early.c -o early
assert_status 137 ./early
assert_hit "constructor destructor preinit resolver target"

# Vector sets, filled before the runtime starts, add up over runs that share a file.
enter sets
conditions=$(for i in {0..19}; do printf '(v >> %d & 1 || v >> %d & 1) && ' $((2 * i)) $((2 * i + 1)); done)
cat >sets.c <<C
#include <stdlib.h>
int wide(unsigned long long v) { return ${conditions% && }; }
static void early(int argc, char **argv) { wide(strtoull(argv[argc - 1], 0, 16)); }
__attribute__((used, section(".preinit_array"))) static void (*preinit)(int, char **) = early;
int main(void) { return 0; }
C
covcc sets.c -o sets
for v in 5555555555 5555555554 5555555556; do ./sets $v; done
structcov report --format=json -o report.json
assert_figures report.json wide mcdc=2/40

# The runtime calls none of the program's own functions.
enter own_names
cat >own.c <<'C'
#define TRAP(name) int name(void) { __builtin_trap(); }
TRAP(open) TRAP(close) TRAP(write) TRAP(mmap) TRAP(getenv) TRAP(strlen) TRAP(memcpy) TRAP(memset)
static int text_add(void) { return 0; }
int hit_main(void) { return text_add(); }
int main(void) { return hit_main(); }
C
covcc -fno-builtin own.c -o own
./own
assert_hit main
