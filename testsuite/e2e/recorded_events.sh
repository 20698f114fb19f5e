#!/bin/bash
# Events recorded in real runs: their order, their tests, crashes and old builds.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >steps.c <<'END'
#include <signal.h>
#include <string.h>
#include <unistd.h>
#include "structcov.h"
static void entered(void) {}
int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    if (!strcmp(argv[i], "entered")) entered();
    else if (!strcmp(argv[i], "kill")) raise(SIGKILL);
    else if (!strcmp(argv[i], "sleep")) usleep(200000);
    else if (!strcmp(argv[i], "begin")) STRUCTCOV_BEGIN_TEST(argv[++i]);
    else if (!strcmp(argv[i], "end")) STRUCTCOV_END_TEST(1);
    else structcov_event(argv[i]);
  return 0;
}
END
printf '#include "structcov.h"\nvoid other(void) { structcov_event("other"); }\n' >other.c
printf '#include "structcov.h"\nint quiet(void) { return 0; }\n' >quiet.c
build() { covcc -I"$ROOT/runtime" -O2 "$@" steps.c other.c -o steps; }
assert_measured() {
  assert_status 0 structcov sequence --events a,b,entered --strength 2 --measure
  assert_contains "$STDOUT" ": $1/6 orderings"
  assert_contains "$STDOUT" "in $2 test"
}

"$TARGET_CC" -I"$ROOT/runtime" -Wall -Werror steps.c -o plain
./plain a b
assert_no_file structcov-runs
covcc -I"$ROOT/runtime" -c quiet.c
assert_lacks "$(nm quiet.o)" event
rm quiet.*

build -fplugin-arg-structcov-events=entered
# Separate processes are separate tests, and a crash loses nothing.
./steps a
./steps b unrelated
assert_measured 0 2
assert_status 137 ./steps a entered kill
assert_measured 1 3
# Only a test's latest attempt counts, and only if it passed.
structcov run --test t -- ./steps entered b a
assert_measured 4 4
structcov run --test t -- sh -c './steps b; ./steps a'
assert_measured 2 4
assert_status 137 structcov run --test t -- ./steps b a kill
assert_measured 1 3
assert_contains "$STDERR" "test 't' is left out"
./steps begin one b end begin two a b end
assert_measured 2 5
cp -r structcov-runs copy
assert_measured 2 5
rm -r copy

# Runs of another build earn nothing.
echo 'int changed;' >>steps.c
build -flto -fplugin-arg-structcov-events=entered
assert_status 2 structcov sequence --events a,b --strength 2 --measure
assert_contains "$STDERR" "no events of the current build"
./steps entered sleep a b
assert_measured 3 1

cat >model.scxml <<'END'
<scxml xmlns:s="urn:structcov:scenario">
  <state id="x"><transition event="entered" target="y" s:time="0"/></state>
  <state id="y"><transition event="a"/><transition event="b" s:time="77"/></state>
</scxml>
END
assert_status 0 structcov scenario model.scxml --times . --format=json
assert_contains "$STDERR" "2 of 3 transitions"
assert_equal '[true,77]' "$(jq -c '.scenarios[0].steps | [.[0].time >= 0.2,
  (.[] | select(.event == "b").time)]' <<<"$STDOUT")"
assert_status 0 structcov scenario model.scxml --replay --min 100
assert_status 137 structcov run --test wrong -- ./steps entered a entered kill
assert_status 1 structcov scenario model.scxml --replay
assert_contains "$STDOUT" "test 'wrong': step 3 does not conform: 'entered' in state y"

logs=(structcov-runs/*.scov-events)
truncate -s -1 "${logs[0]}"
assert_status 2 structcov scenario model.scxml --replay
assert_contains "$STDERR" "${logs[0]} is damaged"

EXAMPLE_FOLDER=$SCRATCH/work assert_status 0 "$ROOT/examples/laptop/run"
assert_contains "$STDOUT" "cannot open the printer's port"
assert_contains "$STDOUT" $'Missing orderings'
EXAMPLE_FOLDER=$SCRATCH/work assert_status 0 "$ROOT/examples/media-player/run"
assert_contains "$STDOUT" "which is the least possible"
assert_contains "$STDOUT" "covered: 12/12"
