/* The linked program, reduced to what dependences come from: actions that read and write objects,
   and constraints on where pointers point. Each stage fills in its own members.

     exports --lower.c--> code --points_to.c--> --cells.c--> --build.c--> graph  */
#ifndef ASSIST_SLICE_CODE_H
#define ASSIST_SLICE_CODE_H

#include "assist/slice/graph.h"
#include "assist/slice/number_sets.h"

/* Offsets and sizes are in bits. */
#define ANYWHERE INT64_MIN /* an offset that is not known */
#define ENDLESS (INT64_MAX / 4)

enum {
  OBJECT_OUTSIDE, /* all state beyond the program; it points to whatever has escaped there */
  OBJECT_LITERAL, /* every string literal */
  OBJECT_EXPOSED  /* points to whatever had its address converted to an integer */
};

/* A variable, a function, or all that one call allocates. */
struct object {
  const char *name; /* "" if the source has none for it */
  const struct program *program;
  uint32_t type;
  struct span at; /* of its definition, if its storage is static */
  int64_t bits;
  uint32_t owner; /* the routine in whose frame it lies, or NONE */
  uint32_t body;  /* a function's first definition, or NONE */
  bool is_function, is_constant, is_public, is_defined, is_system;
  bool is_many;   /* it stands for several at once, so no write replaces its value */
  bool is_shared; /* more than one activation can reach it */
  set_id points_to;
  struct items cells;
};

enum access_mode {
  ACCESS_READ,
  ACCESS_NAME, /* only its address is taken, but a slice may begin at it */
  ACCESS_WRITE,
  ACCESS_MAY_WRITE
};

struct access {
  const char *name; /* the one that the source has here, which may be an alias; or NULL */
  uint32_t object;
  bool is_indirect; /* it is of what the object points to */
  bool is_volatile;
  enum access_mode mode;
  int64_t offset, bits;
  uint32_t footprint;
};

enum action_kind {
  ACTION_PLAIN,
  ACTION_CONDITION,
  ACTION_JUMP,     /* one that the source has */
  ACTION_CALL,     /* of routines */
  ACTION_EXTERNAL, /* a call of a function that is not in the program */
  ACTION_LANDING,  /* the same, of one like setjmp */
  ACTION_RESUME    /* follows a call, unless that exits or jumps away */
};

struct action {
  enum action_kind kind;
  struct span at;
  struct items accesses, jumps;
  bool goes_on;       /* to the next action */
  bool may_halt;      /* an ACTION_RESUME's call may not return */
  bool is_impossible; /* under the assumptions */
  uint32_t call;      /* an ACTION_CALL's */
  uint32_t callee;    /* the object of an external function */
};

struct call_site {
  uint32_t caller;
  uint32_t pointer, result; /* objects */
  struct items arguments;   /* objects */
  bool is_direct;
  set_id callees; /* routines */
};

/* A function's definition. Its first action is the entry, and its last the exit. */
struct routine {
  uint32_t object;
  uint32_t rival; /* another definition with the same name, or NONE */
  struct span at;
  struct items actions;
  struct items parameters; /* in code->parameters; if it is variadic, the last has all the rest */
  uint32_t result;         /* an object */
  bool is_variadic;
  bool is_irregular; /* its actions do not show all its control flow */
  bool is_main;
  bool is_root;     /* something outside may call it at any time */
  bool is_callback; /* an external function may call it */
  bool is_recursive, may_halt;
  set_id callees;
  set_id touched, written; /* shared cells, with those of its callees */
};

enum constraint_kind {
  CONSTRAINT_ADDRESS, /*  to = &from + offset */
  CONSTRAINT_COPY,    /*  to = from + offset */
  CONSTRAINT_LOAD,    /*  to = *from */
  CONSTRAINT_STORE    /* *to = from */
};

struct constraint {
  enum constraint_kind kind;
  uint32_t to, from; /* objects */
  int64_t offset;
};

/* A member of a points-to set. */
struct target {
  uint32_t object;
  int64_t offset;
};

/* A part of an object that no access divides. */
struct cell {
  uint32_t object;
  int64_t from, to;
  bool is_unordered; /* any of its writes may reach any of its reads */
};

/* The cells that some accesses may touch. */
struct footprint {
  GArray *ordered;  /* uint32_t */
  set_id shared;    /* whether ordered or not */
  int64_t from, to; /* what a write certainly replaces, if it is of one object */
};

/* The routine that a pointer to an external function calls. */
#define ROUTINE_OUTSIDE 0

#define CODE_ARRAYS(X)                                                                             \
  X(struct object, objects)                                                                        \
  X(struct access, accesses)                                                                       \
  X(struct action, actions)                                                                        \
  X(uint32_t, jumps)                                                                               \
  X(struct call_site, calls)                                                                       \
  X(uint32_t, parameters)                                                                          \
  X(struct routine, routines)                                                                      \
  X(struct constraint, constraints)                                                                \
  X(struct target, targets)                                                                        \
  X(struct cell, cells)                                                                            \
  X(struct footprint, footprints)

struct code {
#define DECLARE_ARRAY(type, name) GArray *name;
  CODE_ARRAYS(DECLARE_ARRAY)
#undef DECLARE_ARRAY
  const struct graph_options *options;
  struct number_sets *sets;
  GHashTable *public_objects; /* link name -> object */
  GPtrArray *unknown;         /* const char *: functions that may use every public name */
  bool has_asm, has_landing;
};

#define ITEM(array, type, index) (&g_array_index(array, type, index))
#define OBJECT(code, index) ITEM((code)->objects, struct object, index)
#define ACCESS(code, index) ITEM((code)->accesses, struct access, index)
#define ACTION(code, index) ITEM((code)->actions, struct action, index)
#define CALL(code, index) ITEM((code)->calls, struct call_site, index)
#define ROUTINE(code, index) ITEM((code)->routines, struct routine, index)
#define TARGET(code, index) ITEM((code)->targets, struct target, index)
#define CELL(code, index) ITEM((code)->cells, struct cell, index)
#define FOOTPRINT(code, index) ITEM((code)->footprints, struct footprint, index)
#define NUMBER(array, index) g_array_index(array, uint32_t, index)
#define FOR_ITEMS(index, items)                                                                    \
  for (uint32_t index = (items).first; (index) < (items).first + (items).count; (index)++)

/* Appends an item, and returns its index. */
static inline uint32_t append(GArray *array, const void *item) {
  return g_array_append_vals(array, item, 1)->len - 1;
}

static inline GArray *numbers_new(void) { return g_array_new(false, true, sizeof(uint32_t)); }

/* The units must outlive the result. */
struct code *code_lower(const struct exported_unit *units, unsigned count,
                        const struct graph_options *options);
void lowered_code_free(struct code *code);

/* Finds where each object may point, what each call may call, and which routines are roots. */
void solve_points_to(struct code *code);

/* Divides the objects into cells, and finds those of each access and routine. */
void find_cells(struct code *code);

/* Returns a name such as "config.mode", to free with g_free. */
char *cell_name(const struct code *code, uint32_t cell);

#endif
