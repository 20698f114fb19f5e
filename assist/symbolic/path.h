/* One run of the machine: its inputs, and the choices that they led to. */
#ifndef ASSIST_SYMBOLIC_PATH_H
#define ASSIST_SYMBOLIC_PATH_H

#include "assist/symbolic/inputs.h"

enum choice_kind {
  CHOICE_OWN,    /* a branch of the function itself */
  CHOICE_CALLEE, /* any other branch */
  CHOICE_INSIDE, /* a test inside a library function, or whether two pointers share an object */
  CHOICE_VALUE,  /* an address or a size was fixed at its present value */
  CHOICE_NEED    /* an assumption, or what defined behaviour needs */
};

/* An assignment that a value comes from, where another could have run in its place. */
struct cause {
  uint32_t statement; /* 1 + its index, or 0 if there is none */
  uint32_t site;
};

struct choice {
  enum choice_kind kind;
  formula subject; /* the index of a switch; else what is true on way 1 */
  formula held;    /* what was true here, or just `true` if earlier choices said so already */
  uint32_t statement, way;
  uint32_t site;       /* the statement of the function itself that it lies in or under */
  uint32_t edge_count; /* how many the run had taken */
  struct cause cause;  /* of its operands */
  float gap;           /* between them */
};

/* A test's calls, of which one may be repeated. */
struct sequence {
  uint32_t calls, repeated, repeats;
};

struct path {
  GArray *choices; /* struct choice */
  GArray *edges;   /* uint32_t: those of the function itself, with NONE after each call */
  GArray *values;  /* struct value */
  struct sequence sequence;
  uint32_t steps;
  formula unmet;      /* the need that it failed at, or NULL */
  struct cause cause; /* of what it last read */
  bool has_ended;
};

struct value {
  formula variable;
  uint64_t bits;
};

struct path *path_new(struct sequence sequence);
struct path *path_ref(struct path *path);
void path_unref(void *path); /* or NULL */

/* Gives the inputs the values of a path, or for NULL their usual ones. */
void path_restore(struct inputs_table *inputs, const struct path *path);

static inline const struct choice *choice_at(const struct path *path, uint32_t index) {
  return &g_array_index(path->choices, struct choice, index);
}

/* Whether some input could make it go another way. */
static inline bool is_open_choice(const struct choice *choice) {
  return choice->kind != CHOICE_NEED && choice->held->kind != F_CONSTANT;
}

uint32_t way_count(const struct program *program, const struct choice *choice);

/* Returns what sends the choice that way. */
formula truth_of_way(const struct inputs_table *inputs, const struct choice *choice, uint32_t way);

/* Returns the function's own edge that lies that way, or NONE. */
uint32_t edge_of_way(const struct program *program, const struct choice *choice, uint32_t way);

#endif
