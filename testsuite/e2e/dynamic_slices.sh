#!/bin/bash
# A dynamic slice holds exactly the lines that reached a value in the named tests.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

tracecc() { covcc -fplugin-arg-structcov-trace=on -I"$ROOT/runtime" "$@"; }

# A comment at the end of a line names it.
point() { grep -Hn "// $1\$" ./*.c | cut -d: -f1,2; }

# assert_slice "NAME..." DIRECTION NAME[:VARIABLE] TEST...: of the named lines, these are inside.
assert_slice() {
  local wanted=$1 direction=$2 name=${3%%:*} variable=${3#"${3%%:*}"} tests=("${@:4}") got
  structcov slice "--$direction" "$(point "$name")$variable" "${tests[@]/#/--test=}" \
    --format=json >slice.json
  got=$(jq -r '.lines[] | "\(.file) \(.line)"' slice.json | while read -r file line; do
    sed -n "${line}s|.*// ||p" "$file"
  done | sort | xargs)
  assert_equal "$(xargs -n1 <<<"$wanted" | sort | xargs)" "$got" "$direction slice of $3"
}

exact() {
  enter "exact$1"
  cp "$ROOT"/testsuite/data/dynamic/*.c .
  tracecc "$1" -fchecking -pthread main.c other.c -o program
  structcov run --test short -- ./program
  structcov run --test long -- ./program more
  assert_slice "a1 element" backward element short
  assert_slice "a2 element" backward element long
  assert_slice "a1 a2 element" backward element short long
  assert_slice "a1 element" forward a1 short
  assert_slice "a1" forward a1 long
  assert_slice "aim store pointed" backward pointed short
  assert_slice "y copy pass swap-x swap-out member" backward member short
  assert_slice "high copy-bits bit-field" backward bit-field short
  assert_slice "b2 memcpy realloc moved" backward moved short
  assert_slice "memset cleared" backward cleared short
  assert_slice "t0 strcpy string" backward string short
  assert_slice "start test then decided" backward decided long
  assert_slice "initial decided" backward decided short
  assert_slice "u first-call twice both" backward both:first short
  assert_slice "code jump-call longjmp setjmp landed" backward landed short
  assert_slice "shared worker joined" backward joined short
  assert_slice "extra va-call va-arg variadic" backward variadic short
}
check_each exact -O0 -O2

# Figures do not change, and an ordinary build has no tracer.
enter figures
cp "$ROOT"/testsuite/data/dynamic/*.c .
for build in covcc tracecc; do
  mkdir "$build"
  "$build" -fplugin-arg-structcov-criteria=all -pthread main.c other.c -o "$build/program"
  structcov run --test short -- "$build/program"
  structcov report --format=json "$build" | jq '[.totals, .functions[].criteria]' >"$build.json"
done
assert_same_files covcc.json tracecc.json
assert_lacks "$(nm covcc/program)" __structcov_trace
assert_status 2 structcov slice --backward "$(point element)" --test short covcc
assert_contains "$STDERR" "has no trace"
assert_status 2 structcov slice --backward "$(point element)" --test other tracecc
assert_contains "$STDERR" "no run of this build is named 'other'"
assert_status 2 structcov slice --backward "$(point 'then')" --test short tracecc
assert_contains "$STDERR" "nothing is computed"

# A new attempt replaces the trace, and damage is refused by name.
structcov run --test short -- tracecc/program
traces=(tracecc/structcov-runs/*.scov-trace)
assert_equal 1 "${#traces[@]}" traces
truncate -s 100 "${traces[0]}"
assert_status 2 structcov slice --backward "$(point element)" --test short tracecc
assert_contains "$STDERR" "${traces[0]} is damaged"

# Tests in one process, through a library, up to a crash.
enter named
cat >library.c <<'EOF'
int level;
void raise_by(int step) {
  level += step; // raise
}
EOF
cat >main.c <<'EOF'
#include "structcov.h"
extern int level;
void raise_by(int step);
int main(void) {
  level = 1; // set-up
  for (int t = 0; t < 2; t++) {
    STRUCTCOV_BEGIN_TEST(t ? "second" : "first");
    if (t)
      raise_by(2); // call
    volatile int seen = level; // seen
    if (seen == 3)
      __builtin_trap();
    STRUCTCOV_END_TEST(1);
  }
}
EOF
tracecc -shared -fPIC library.c -o library.so
tracecc main.c ./library.so -o program
assert_status 132 structcov run --test all -- ./program
assert_slice "set-up seen" backward seen first
assert_slice "set-up call raise seen" backward seen second

# The limit.
enter limit
cat >main.c <<'EOF'
int main(void) {
  int sum = 0;
  for (int i = 0; i < 100000; i++)
    sum += i % 2; // sum
  return sum != 50000; // end
}
EOF
covcc -fplugin-arg-structcov-trace=1 main.c -o program
structcov run --test long -- ./program
assert_equal 1048576 "$(stat -c %s structcov-runs/*.scov-trace)" "size of the trace"
assert_status 0 structcov slice --backward "$(point sum)" --test long
assert_contains "$STDOUT" "INCOMPLETE: a trace reached its limit of 1 MiB"
assert_status 2 structcov slice --backward "$(point end)" --test long
assert_contains "$STDERR" "reached its limit of 1 MiB"
assert_status 1 covcc -fplugin-arg-structcov-trace=huge -c main.c
assert_contains "$STDERR" "from 1 to 2048 MiB"
