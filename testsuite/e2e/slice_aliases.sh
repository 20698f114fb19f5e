#!/bin/bash
# A slice follows each kind of second name for a variable or a function.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

export XDG_CACHE_HOME=$SCRATCH/cache
cat >a.c <<'END'
int speed, unrelated, spare, level, limit;
extern int velocity __attribute__((alias("speed")));
extern int pace __attribute__((alias("velocity")));
static int hidden;
extern int shown __attribute__((alias("hidden")));
extern int replaced __attribute__((weak, alias("spare")));
#pragma weak height = level
static int twice(int value) {
  return 2 * value;
}
int doubled(int value) __attribute__((alias("twice")));
void set(void) {
  speed = 1;
  hidden = 2;
  unrelated = 3;
  level = 4;
  limit = 5;
}
END
cat >b.c <<'END'
extern int pace, shown, height, spare;
int replaced;
static int bound __attribute__((weakref("limit")));
int doubled(int value);
void set(void);
int main(void) {
  int sum;
  set();
  sum = pace;
  sum = shown;
  sum = height;
  sum = bound;
  sum = doubled(3);
  spare = 6;
  replaced = 7;
  sum = spare;
  return sum - 6;
}
END
covcc a.c b.c -o program
./program

lines() {
  structcov slice --format=json "$@" | jq -r '[.lines[] | .file[:1] + "\(.line)"] | join(" ")'
}
assert_equal "a12 a13 b6 b8 b9" "$(lines --backward b.c:9:pace)" "an alias of an alias"
assert_equal "a12 a14 b6 b8 b10" "$(lines --backward b.c:10:shown)" "an alias of a static"
assert_equal "a1 a12 a16 b6 b8 b11" "$(lines --backward b.c:11)" "#pragma weak, which may be replaced"
assert_equal "a12 a17 b6 b8 b12" "$(lines --backward b.c:12)" "a weak reference"
assert_equal "a8 a9 b6 b13" "$(lines --backward b.c:13)" "a function"
assert_contains "$(lines --backward b.c:16)" b14
assert_equal "a13 b9" "$(lines --forward a.c:13:speed)"
assert_lacks "$(structcov slice --backward b.c:13)" "no unit defines"

enter indirect
cat >c.c <<'END'
static int fast(void) {
  return 0;
}
static int (*choose(void))(void) { return fast; }
int work(void) __attribute__((ifunc("choose")));
int main(void) {
  return work();
}
END
covcc -c c.c
assert_contains "$(lines --backward c.c:7)" c2
