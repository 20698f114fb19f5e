#!/bin/bash
# Generated tests find a name for whatever a unit declares, and pass wherever they are loaded.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >names.c <<'END'
inline int standard(int x) { return x > 3 ? 1 : 2; }
extern inline __attribute__((gnu_inline)) int traditional(int x) { return x > 4 ? 1 : 2; }
int inlines(int i) { return standard(i) == 1 && traditional(i) == 1; }

extern _Thread_local int own;
int threads(int i) {
  extern _Thread_local int hidden;
  return own == i + 1 && hidden == 5;
}

static int mode;
struct settings { int level; };
int macros(struct settings *s) { return mode == 7 && s->level == 2; }
#define mode 3
#define level 4
#define settings 5

int local_types(int i) {
  typedef short small;
  typedef float real;
  enum state { OFF, ON };
  extern small measure(real);
  extern enum state poll_state(enum state *);
  enum state last = OFF;
  return measure(1) == i + 1 && poll_state(&last) == ON && last;
}
int in_parameters(enum { LOW, HIGH } e) { return e == HIGH ? 1 : 2; }

int first __asm__("shared");
extern int second __asm__("shared");
int labels(int i) { return i ? first : second; }
END
for level in -O0 -O2; do
  covcc -w $level -c names.c
  assert_status 0 structcov generate -o suite --criterion=mcdc --budget=1 names.scov.xml
  assert_contains "$STDOUT" 'In all: 13 open, 13 covered'
  assert_status 0 make -C suite check
done

if [[ $("$TARGET_CC" -dumpmachine) == x86_64-* ]]; then
  enter register
  echo 'register long kept __asm__("r12"); int f(int i) { return i > 2 ? kept != 0 || i : 0; }' >f.c
  covcc -c f.c
  assert_status 0 structcov generate -o suite --criterion=branch --budget=0.3
fi

enter addresses
echo 'int slot(void *p) { return p ? (int)((unsigned long)p >> 12 & 0xfffff) : -1; }' >slot.c
covcc -c slot.c
assert_status 0 structcov generate -o suite --budget=0.5
for _ in 1 2 3 4 5; do
  assert_status 0 make -C suite check
done
