/* C89 that is free of warnings, often only because GCC folds its expressions or follows its flow. */
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b) do { int held = (a); (a) = (b); (b) = held; } while (0)

enum colour { RED, GREEN };
struct flags { unsigned ready : 1, busy : 1; };

static int is_digit(char c) { return c >= '0' && c <= '9'; }
static unsigned char narrow(int a, int b) { return a && b ? 200 : 100; }
static int is_below(int a, unsigned b) { return (a > 0 ? 1 : 2) < b; }
static unsigned distance(unsigned a, unsigned b) { return LARGER(a, b) - (a < b ? a : b); }
static void set(struct flags *flags, int a, int b) { flags->ready = a && b; flags->busy = !a || b; }
static float half(int a) { return a ? 0.5f : 1; }
static const char *name(int a) { return a ? "yes" : NULL; }

static int set_only_if_used(int a) {
  int value;
  if (a)
    value = rand() % 1;
  if (a)
    return value;
  return 0;
}

static int ends_in_every_arm(enum colour colour) {
  switch (colour) {
  case RED:
    return 1;
  case GREEN:
  default:
    exit(EXIT_FAILURE);
  }
}

static int never_falls_out(int a) {
  while (1) {
    if (a++ > 3)
      return a;
  }
}

static int falls_through(int a) {
  int sum = 0;
  switch (a) {
  case 0:
    sum++;
    /* fall through */
  case 1:
    sum++;
    break;
  }
  return sum;
}

int main(void) {
  char buffer[sizeof(int) > 2 ? 32 : 16];
  int a = 1, b = 2, i;
  struct flags flags;
  SWAP(a, b);
  set(&flags, a, b);
  for (i = 0; i < 3 && !isspace(a); i++)
    sprintf(buffer, i == 1 ? "%d item" : "%d items", i);
  assert(is_digit(buffer[0]));
  if (is_digit('!') || is_digit('a') || narrow(a, b) != 200 || !is_below(a, 2))
    goto failed;
  if (distance(3, 5) != 2 || !flags.ready || half(a) > 0.6f || !name(a))
    goto failed;
  return set_only_if_used(a) + ends_in_every_arm(RED) + never_falls_out(a) + falls_through(0) - 8;
failed:
  return EXIT_FAILURE;
}
