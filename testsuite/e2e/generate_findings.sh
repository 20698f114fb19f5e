#!/bin/bash
# An input that goes wrong is a finding, and earns nothing.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
[[ $("$TARGET_CC" -dumpmachine) == x86_64-* ]] || skip "needs x86-64"

cp "$ROOT/testsuite/data/generate/faults.c" .
touch precious
covcc -DPRECIOUS="\"$PWD/precious\"" -c faults.c
assert_status 0 structcov generate -o suite --budget=0.4
assert_contains "$STDOUT" 'faults.c:5: finding in overflow: signed overflow, with x = 2147483647'
assert_contains "$STDOUT" 'faults.c:6: finding in stray: stack-buffer-overflow, with i = 4'
assert_contains "$STDOUT" 'finding in hang: no return within the limit, with x = 77'
assert_contains "$STDOUT" 'finding in asserts: a call of __assert_fail, with x = 9'
assert_contains "$STDOUT" 'finding in unset: a way that depends on uninitialised memory, with x = 3'
assert_contains "$STDOUT" 'finding in unlinks: a system call, with x = 5'
assert_contains "$STDOUT" 'faults.c:18: in varies: not supported: a variable number of arguments'
make -s -C suite check >log
assert_file precious
structcov report --format=json -o report.json suite
for name in overflow stray hang asserts unset unlinks; do
  assert_figures report.json "$name" exit=1/2
done

# A test must not rest on where its objects happen to lie.
enter apart
echo 'int is_long(const char *start, const char *end) { return end - start > 40 && *start == 7; }' >span.c
covcc -c span.c
assert_status 0 structcov generate -o suite --criterion=mcdc --budget=1
assert_contains "$STDOUT" 'finding in is_long: a subtraction of pointers into different objects'
assert_contains "$STDOUT" 'In all: 2 open, 2 covered'
assert_lacks "$(<suite/span_tests.h)" object2

# Nor on a number that is read as a pointer, and meets the sanitizer's own memory.
enter wild
cat >list.c <<'END'
struct list { int count, room; struct { const char *kind, *name; } items[]; };
int is_plain(const struct list *list) {
  for (int i = 0; i < list->count; i++)
    if (list->items[i].kind[0] == 72 || list->items[i].kind[1])
      return 0;
  return 1;
}
extern int level;
int is_wild(unsigned address) { return address > 0x7fff8000 && level == *(char *)(unsigned long)address; }
END
covcc -c list.c
assert_status 0 structcov generate -o suite --criterion=mcdc --budget=0.5
assert_contains "$STDOUT" 'is_plain: 3 open, 3 covered'
assert_lacks "$STDOUT" dropped
