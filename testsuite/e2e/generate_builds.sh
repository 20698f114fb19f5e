#!/bin/bash
# Generated tests count for a unit that is built with UBSan, or with newlib's declarations.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# UBSan evaluates a divisor before its dividend. The twins have the same fingerprint.
cat >ratio.c <<'C'
int ratio(int a, int b) { return (a ? 8 : 4) / (b > 2 ? 2 : 1); }
static int first(int a) { return a > 7 ? 1 : 2; }
static int twin(int a) { return a > 7 ? 1 : 2; }
int both(int a) { return first(a) + twin(a); }
C
for flags in -O0 -fsanitize=undefined -fsanitize=address,undefined; do
  enter "build$flags"
  covcc "$flags" -c ../ratio.c
  assert_status 0 structcov generate -o suite --budget=1
  assert_lacks "$STDOUT" 'unknown: '
  make -s -C suite check >log
  structcov report --format=json -o report.json
  assert_lacks "$(structcov report)" variant
  assert_figures report.json ratio mcdc=2/2
  assert_figures report.json twin mcdc=1/1
  cd ..
done

enter newlib
cat >library.h <<'C'
#pragma GCC system_header
extern const char _ctype_[];
extern struct _reent { int _errno; } *_impure_ptr;
int *__errno(void);
C
cat >digit.c <<'C'
#include "library.h"
int digit(unsigned char c) {
  if (c == '7' && _ctype_[c + 1] == 4)
    return *__errno() = _impure_ptr->_errno;
  return -1;
}
C
covcc -c digit.c
assert_status 0 structcov generate -o suite --budget=0.4
make -s -C suite check >log
structcov report --format=json -o report.json
assert_figures report.json digit exit=2/2
assert_contains "$(<suite/tests.csv)" ',-1'
