/* Runs a function on the inputs' present values, while it keeps each value as a formula over them.
   An input comes into being when the code first reads it. An address is an object's number in the
   upper bits and an offset in the lower. */
#ifndef ASSIST_SYMBOLIC_MACHINE_H
#define ASSIST_SYMBOLIC_MACHINE_H

#include "assist/symbolic/inputs.h"
#include "assist/symbolic/operations.h"
#include "assist/symbolic/search.h"

enum choice_kind {
  CHOICE_OWN,    /* a branch of the function itself */
  CHOICE_CALLEE, /* any other branch */
  CHOICE_VALUE,  /* an address or a size was fixed at its present value */
  CHOICE_NEED    /* an assumption, or what defined behaviour needs */
};

struct choice {
  enum choice_kind kind;
  formula held;  /* what was true here */
  formula other; /* what would make the run go `other_way`; constant if no input can */
  uint32_t statement, way, other_way;
  uint32_t edge_count;           /* how many the run had taken */
  uint32_t own_edge, other_edge; /* or NONE */
};

/* A test's calls, of which one may be repeated. */
struct sequence {
  uint32_t calls, repeated, repeats;
};

struct trace {
  GArray *choices, *edges;
  GHashTable *begun;      /* the set of the STATEMENT_BEGIN marks reached */
  GPtrArray *inputs;      /* struct input *: those that were read */
  struct test_case *test; /* NULL if the run failed */
  formula unmet;          /* the need that it failed at, or NULL */
  bool has_static_state;
  struct unsupported unsupported;
};

struct trace *machine_run(const struct search_request *request, struct inputs_table *inputs,
                          struct sequence sequence);
void trace_free(struct trace *trace);

/* The rest is for the machine's own parts. */

enum object_kind {
  OBJECT_LOCAL,   /* or allocated: it holds nothing at first */
  OBJECT_STATIC,  /* it holds its initialiser, or zeros */
  OBJECT_INPUT,   /* it holds inputs */
  OBJECT_FUNCTION /* a symbol, or a stub for a pointer */
};

struct object {
  enum object_kind kind;
  uint32_t number, type, symbol, initial;
  uint64_t size, used; /* in bytes */
  struct input_place root;
  struct input *pointer; /* the input that it was made for, or NULL */
  uint32_t in_test;      /* its index among the test's objects */
  bool is_read_only;
  GHashTable *cells;
};

struct spot {
  struct object *object; /* NULL once the run has failed */
  uint64_t bit;
};

struct machine {
  const struct search_request *request;
  const struct program *program;
  struct inputs_table *inputs;
  struct formulas *pool;
  struct trace *trace;
  struct test_case *test;
  GPtrArray *objects;
  GHashTable *named;       /* a static symbol, a string or a pointer input -> struct object * */
  GHashTable *held;        /* the set of the choices' formulas */
  GHashTable *occurrences; /* the first struct input * of a result or volatile -> a count */
  GHashTable *set;         /* the inputs that the test has settings for */
  uint32_t pointer_width, offset_width;
  uint32_t call, statement, steps, depth;
  bool has_failed, must_restart;
};

/* machine_memory.c */
struct object *object_new(struct machine *m, enum object_kind kind, uint32_t type, uint64_t size);
void object_free(void *object);
struct object *static_object(struct machine *m, uint32_t expression);
struct object *global_object(struct machine *m, uint32_t symbol);
struct object *object_at(const struct machine *m, formula address);
formula address_of(const struct machine *m, const struct object *object);
formula without_null(struct machine *m, formula pointer);
bool need_inside(struct machine *m, formula address, uint64_t size);
struct spot spot_at(struct machine *m, formula address, uint64_t size);
formula load(struct machine *m, struct spot spot, uint32_t type, bool is_bit_field);
formula load_byte(struct machine *m, struct spot spot);
void store(struct machine *m, struct spot spot, formula bits);
void copy_bytes(struct machine *m, struct spot to, struct spot from, uint64_t size);

/* machine_inputs.c */
formula take_input(struct machine *m, struct input_place place);
formula take_next(struct machine *m, struct input_place place);
/* At the entry for NULL; else those about this result or read of a volatile. */
void meet_assumptions(struct machine *m, const struct input_place *occurrence);
void relate_pointers(struct machine *m, enum program_operator operation, formula left,
                     formula right);

/* machine_library.c: runs a function that has no code in the unit. Returns its result, or NULL. */
formula call_external(struct machine *m, const struct object *callee, uint32_t result_type,
                      const struct operand *arguments, uint32_t count);

/* machine.c: each of these records a choice, and returns which way the present values go. */
bool need(struct machine *m, formula truth);
bool decide(struct machine *m, formula truth);
uint64_t fix_value(struct machine *m, formula value);
void note_unsupported(struct machine *m, const char *what);

#endif
