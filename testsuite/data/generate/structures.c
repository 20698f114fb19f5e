/* Code whose inputs have to be built step by step: linked data, the heap, buffers and text. */
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int allocates(unsigned count) {
  char *first = malloc(8), *second = calloc(count & 7, 4);
  int both = first && second;
  free(first);
  free(second);
  return both;
}

struct node { struct node *next; int key; };
int releases(struct node *list) {
  int found = 0;
  while (list) {
    struct node *next = list->next;
    found += list->key == 31337 && next;
    free(list);
    list = next;
  }
  return found;
}

struct port { int (*read)(void *buffer, int size); };
int receives(struct port *port, char *frame) {
  frame[0] = 0;
  return port->read(frame, 8) == 8 && memcmp(frame, "\x7eHELLO", 6) == 0 && frame[7] == 'x';
}

struct base { int kind; };
struct derived { struct base base; long pad[4]; long secret; };
int downcasts(struct base *object) {
  return object->kind == 7001 && ((struct derived *)object)->secret == 0x123456789;
}

int looks_back(const long *payload) { return payload[-1] == 987654321 && payload[0] == -55555; }

int classifies(const char *text) {
  return isdigit(text[0]) && isupper(text[1]) && tolower(text[2]) == 'q' && strrchr(text, '~');
}

static long total(int count, ...) {
  va_list terms;
  long sum = 0;
  va_start(terms, count);
  while (count-- > 0)
    sum += va_arg(terms, int);
  va_end(terms);
  return sum;
}
int adds(int a, int b) { return total(2, a, b) == 1234567 && total(1, a) == 7654321; }

void leaves(unsigned code) {
  if (code * 40503u == 0x9e37u * 77777u)
    exit(1);
}

enum { HALT = 201, LOAD = 17, COMPARE = 99, JUMP = 140 };
struct instruction { unsigned char code; int first, second; };
struct cell { unsigned flags; long value; struct cell *link; };
struct machine { struct instruction *program; struct cell *cells; int steps; };
int interprets(struct machine *m) {
  for (struct instruction *i = m->program;; i++) {
    struct cell *cell = &m->cells[i->first];
    switch (i->code) {
    case LOAD:
      if (cell->flags & 0x400 && cell->link->link->value == 424242)
        m->steps++;
      break;
    case COMPARE:
      if (cell->value > m->cells[i->second].value + 100000 && cell->link->flags == 0xbeef)
        m->steps++;
      break;
    case JUMP:
      i = &m->program[i->second];
      break;
    case HALT:
      return m->steps;
    }
  }
}
