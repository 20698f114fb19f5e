/* The variable that stands for each input. A proof and a search that share them can pass on values.
 */
#ifndef ASSIST_SYMBOLIC_INPUTS_H
#define ASSIST_SYMBOLIC_INPUTS_H

#include "assist/symbolic/layout.h"
#include "assist/symbolic/solver.h"

struct input {
  struct input_place place; /* a ROOT_OBJECT's index is the variable of the pointer to it */
  uint32_t call;            /* of the test's sequence */
  bool is_pointer;
  uint32_t width;
  formula variable; /* to a search, a pointer's is 0 for null, or 1 + its offset in its object */
  formula tie;      /* a pointer's: 0, or 1 + the variable of another whose object it shares */

  /* In the run in hand: */
  bool is_taken;
  uint32_t last_use; /* 1 + the index of the last choice's struct use, or 0 */
};

struct inputs_table {
  const struct program *program;
  struct formulas *pool;
  struct solver *solver;
  GHashTable *by_place;
  GPtrArray *by_variable;    /* with gaps */
  GHashTable *table_entries; /* a hash of a read from a constant table -> its formula */
  bool *is_parameter_target; /* by type; NULL until it is needed */
  uint32_t byte;             /* a type of one byte, or NONE */
};

struct inputs_table *inputs_table_new(const struct program *program);
void inputs_table_free(struct inputs_table *table);

/* Returns the input, which is made if it is new. */
struct input *input_at(struct inputs_table *table, const struct input_place *place, uint32_t call);

/* These return NULL unless the number or formula is that of an input's variable. */
static inline struct input *input_numbered(const struct inputs_table *table, uint64_t variable) {
  return variable < table->by_variable->len ? table->by_variable->pdata[variable] : NULL;
}

static inline struct input *input_of(const struct inputs_table *table, formula variable) {
  return variable->kind == F_VARIABLE ? input_numbered(table, variable->number) : NULL;
}

/* Returns the bits at the last of `count` places, each of which lies where the one before points.
 */
typedef formula place_reader(const struct input_place *places, uint32_t count, void *data);

struct assumption;

/* Returns the truth of an assumption for one occurrence of its stub result or volatile. */
formula assumption_truth(const struct assumption *assumption, struct formulas *pool,
                         uint32_t occurrence, place_reader *read, void *data);

/* Whether it names a stub result or volatile with this root. */
bool assumption_repeats_for(const struct assumption *assumption, const struct input_place *place);

#endif
