/* Finds a way to give a variable another value. A branch on a flag, a count or a callee's result
   depends on no input, but on which assignment ran last:

       found = 0;          the cause
       if (a == b)         where the run has to turn off
         found = 1;        a rival of the cause, to pass through
       if (found)          the branch that went astray                                       */
#ifndef ASSIST_SYMBOLIC_DETOURS_H
#define ASSIST_SYMBOLIC_DETOURS_H

#include "assist/symbolic/path.h"

struct detour {
  uint32_t via;      /* the statement to pass through, or NONE */
  uint32_t function; /* that it is in */
  uint32_t site;     /* as in a choice */
  uint32_t choice, way;
  const uint16_t *distances; /* to `via`, from each statement of the function */
};

struct detours *detours_new(struct inputs_table *inputs, GRand *random);
void detours_free(struct detours *detours);

/* Whether another statement may assign what this one does. */
bool has_rivals(const struct detours *detours, uint32_t statement);

/* Picks a rival of `cause` that the path could have gone to before choice `end`. The result lasts
   until the next call. */
struct detour detour_for(struct detours *detours, const struct path *path, uint32_t end,
                         uint32_t cause);

/* Returns the shortest way of a choice in the detour's function, or NONE if none leads there. */
uint32_t way_of_detour(const struct program *program, const struct detour *detour,
                       const struct choice *choice);

#endif
