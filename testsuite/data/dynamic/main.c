/* Each function has one kind of dependence. A comment at the end of a line names it. */
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

struct pair { int x, y; };
struct pair swap(struct pair from);
int twice(int value, int unused), pick(int count, ...);
void jump(int code), *work(void *unused);
extern jmp_buf landing;
extern int input, output;
volatile int seen;

static void elements(int index) {
  int a[3];
  a[0] = 5; // a0
  a[1] = 6; // a1
  a[2] = 7; // a2
  seen = a[index]; // element
}

static void pointers(void) {
  int left = 1; // left
  int right = 2; // right
  int *p = &left; // first-aim
  p = &right; // aim
  *p = 3; // store
  left = 4; // later
  seen = right; // pointed
}

static void copies(void) {
  struct pair a, b, c;
  a.x = 1; // x
  a.y = 2; // y
  b = a; // copy
  c = swap(b); // pass
  seen = c.x; // member
  struct { unsigned low : 3, high : 7; } bits, others;
  bits.high = 9; // high
  bits.low = 1; // low
  others = bits; // copy-bits
  seen = others.high; // bit-field
}

static void library(size_t count) {
  int b[4], *heap = malloc(sizeof b);
  b[1] = 1; // b1
  b[2] = 2; // b2
  memcpy(heap, b, count * sizeof *b); // memcpy
  heap = realloc(heap, 1 << 20); // realloc
  seen = heap[2]; // moved
  free(heap);
  memset(b, 0, count * sizeof *b); // memset
  seen = b[2]; // cleared
  char text[3] = "", same[3];
  text[0] = 'a'; // t0
  text[1] = 'b'; // t1
  strcpy(same, text); // strcpy
  seen = same[0]; // string
}

static void control(int count) {
  int limit = 1; // start
  int result = 0; // initial
  if (count > limit) // test
    result = 1; // then
  if (count > 5) // unrelated
    seen = 0;
  seen = result; // decided
}

static void calls(void) {
  int u = 1; // u
  int v = 2; // v
  int first = twice(u, v); // first-call
  int second = twice(v, u); // second-call
  seen = first + second; // both
  int extra = 3; // extra
  int picked = pick(1, extra); // va-call
  seen = picked; // variadic
}

static void jumps(void) {
  if (setjmp(landing) == 4) { // setjmp
    seen = 1; // landed
    return;
  }
  int code = 4; // code
  jump(code); // jump-call
}

static void threads(void) {
  pthread_t thread;
  input = 1; // shared
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  seen = output; // joined
}

int main(int argc, char **argv) {
  elements(argc);
  pointers();
  copies();
  library(4);
  control(argc);
  calls();
  jumps();
  threads();
}
