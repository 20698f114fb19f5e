/* Runs a function on the inputs' present values, while it keeps each value as a formula over them.
   An input comes into being when the code first reads it. An address is an object's number in the
   upper bits and an offset in the lower.

   Since every value is a formula, the machine can change an input halfway through a run, as long as
   the choices so far still hold. It does that to avoid a fault, or where a guide asks for it. */
#ifndef ASSIST_SYMBOLIC_MACHINE_H
#define ASSIST_SYMBOLIC_MACHINE_H

#include "assist/symbolic/guide.h"
#include "assist/symbolic/inversion.h"
#include "assist/symbolic/operations.h"
#include "assist/symbolic/search.h"

struct trace {
  struct path *path;
  GHashTable *begun;      /* the set of the STATEMENT_BEGIN marks reached */
  struct test_case *test; /* NULL if the run failed */
  bool has_static_state, has_own_static_state;
  struct unsupported unsupported;
};

/* `guide` may be NULL. */
struct trace *machine_run(const struct search_request *request, struct inverter *inverter,
                          struct sequence sequence, struct guide *guide);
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
  uint64_t size;           /* in bytes */
  formula allocated_size;  /* or NULL if it is not on the heap */
  int64_t low, high;       /* the bytes that were used; only a pointer input's can start below 0 */
  struct input_place root; /* of its inputs */
  struct input_place output; /* of what a stub wrote here, from its `bit` up to output_end */
  uint64_t output_end;
  struct input *pointer; /* the input that it was made for, or NULL */
  uint32_t in_test;      /* its index among the test's objects */
  bool is_read_only, is_freed;
  struct cell *page; /* of what it holds: the one last used, which `pages` then lacks */
  uint64_t page_number;
  GHashTable *pages;
};

/* Bits before an object's start wrap around. */
struct spot {
  struct object *object; /* NULL once the run has failed */
  uint64_t bit;
};

/* A choice that has some input in it. */
struct use {
  formula held;
  uint32_t earlier; /* 1 + the index of the input's use before, or 0 */
};

struct machine {
  const struct search_request *request;
  const struct program *program;
  struct inputs_table *inputs;
  struct inverter *inverter;
  struct formulas *pool;
  struct guide *guide;
  struct trace *trace;
  struct path *path;
  GPtrArray *objects;
  GPtrArray *taken;        /* struct input *: those that were read */
  GHashTable *named;       /* a static symbol, a string or a pointer input -> struct object * */
  GHashTable *held;        /* the set of the choices' formulas */
  GArray *uses;            /* struct use */
  GHashTable *occurrences; /* a stub's number -> how often it was called */
  uint32_t pointer_width, offset_width;
  uint32_t call, statement, site, depth, most_steps;
  struct cause cause; /* of what the statement has read */
  bool has_failed, must_restart;
  bool has_left; /* it "failed" only in that it called a stub such as exit */
};

/* A local has a value if it is a scalar whose address is not taken, and else an object. */
struct local {
  union {
    formula value;
    struct object *object;
  };
  struct cause cause;
};

struct frame {
  struct machine *m;
  uint32_t function;
  struct items symbols; /* among which its locals lie */
  struct local *locals;
  bool is_own;          /* of the function under test */
  bool takes_address;   /* so an index may be one past the end */
  struct cause control; /* of its last branch, if no input could change that */
  formula result;
  struct spot result_spot;   /* where a struct result goes */
  formula further_arguments; /* their address, in a function with a variable number */
};

/* machine_choices.c: each of these records a choice, and returns which way the run goes. */
bool need(struct machine *m, formula truth);
bool decide(struct machine *m, formula truth);
bool decide_alike(struct machine *m, formula are_equal); /* for each byte of a comparison */
uint64_t fix_value(struct machine *m, formula value);
uint32_t choose_way(struct frame *frame, formula subject, float gap);

/* Of the causes that a statement reads or is, these keep one at random. */
void read_cause(struct machine *m, struct cause cause);
void pass_assignment(struct frame *frame);

bool is_fixed_value(struct machine *m, formula value);

/* Tries to change the inputs so that `wanted` holds as well as the choices so far. */
bool steer(struct machine *m, formula wanted);

/* Whether the guide has a say by now. */
bool is_guided(const struct machine *m);

/* machine_statements.c */
struct frame frame_new(struct machine *m, uint32_t function, bool is_own);
void run_body(struct frame *frame); /* also ends the frame */
void note_unsupported(struct machine *m, const char *what);

/* machine_expressions.c */
formula value_of(struct frame *frame, uint32_t expression);
struct spot spot_of(struct frame *frame, uint32_t expression);
struct object *local_object(struct frame *frame, uint32_t symbol);
void set_local(struct frame *frame, uint32_t symbol, formula value);
void assign(struct frame *frame, uint32_t expression, formula value); /* zero for NULL */

/* machine_objects.c */
struct object *object_new(struct machine *m, enum object_kind kind, uint32_t type, uint64_t size);
void object_free(void *object);
struct object *static_object(struct machine *m, uint32_t expression);
struct object *global_object(struct machine *m, uint32_t symbol);
struct object *object_at(const struct machine *m, formula address);
formula address_of(const struct machine *m, const struct object *object);
formula without_null(struct machine *m, formula pointer);
bool need_inside(struct machine *m, formula address, uint64_t size);
struct spot spot_at(struct machine *m, formula address, uint64_t size);

/* machine_memory.c */
formula load(struct machine *m, struct spot spot, uint32_t type, bool is_bit_field);
formula load_byte(struct machine *m, struct spot spot);
void store(struct machine *m, struct spot spot, formula bits);
bool is_cleared(struct machine *m, struct spot spot, uint32_t width);
void forget_object(struct object *object);
void forget_bytes(struct machine *m, struct spot spot, uint64_t size);
void copy_bytes(struct machine *m, struct spot to, struct spot from, uint64_t size);

/* machine_inputs.c */
formula take_input(struct machine *m, struct input_place place);
struct object *object_for(struct machine *m, struct input *pointer);
/* Returns the input whose object a pointer input points into, and sets how many bytes. */
struct input *owner_of(struct machine *m, struct input *pointer, formula *offset);
/* At the entry for NULL; else those about this result. */
void meet_assumptions(struct machine *m, const struct input_place *occurrence);
void relate_pointers(struct machine *m, enum program_operator operation, formula left,
                     formula right);

/* machine_test.c: writes the inputs that were read as a test. */
struct test_case *test_of_run(struct machine *m);

/* machine_stubs.c: runs a function that has no code in the unit. Returns its result, or NULL. */
formula call_external(struct machine *m, const struct object *callee,
                      const struct operand *arguments, uint32_t count);
bool is_stub(const struct machine *m, uint32_t symbol);
/* Counts a call of a stub, and returns the place of its result. */
struct input_place next_result(struct machine *m, const struct object *callee);

/* machine_library.c: the same for a function that stays real in tests. */
formula call_library(struct machine *m, const struct object *callee,
                     const struct operand *arguments, uint32_t count);

#endif
