/* Which functions a change reaches, from each unit's preprocessed text before and after it.

     enum { LIMIT = 20 }  -->  int table[] = {LIMIT}  -->  int speed(void) { return table[0]; }

   A test that entered none of these functions ran the same code on the same data as it would now.
   So a measured function passes nothing on to its callers, unless its signature has changed. */
#ifndef ASSIST_SUITE_REACH_H
#define ASSIST_SUITE_REACH_H

#include "assist/suite/entities.h"
#include "model/unit.h"
#include "report/status.h"

struct compared_unit {
  const char *path;
  const struct unit *old; /* NULL for a new unit */
  char *texts[2];         /* before and after */
  GHashTable *reached;    /* the interned names of its measured functions that the change reaches */

  /* Private. */
  struct entities *entities[2];
  GHashTable *names; /* those whose meaning has changed */
  GHashTable *affected, *passed_on;
};

/* Fills in each unit's `reached`, and adds to the set `shared` each changed name that other code
   can link to. Returns false, with the reason as the error, if the change can reach any test. */
bool reach_functions(struct compared_unit *units, unsigned count, GHashTable *shared, GError **why);
void compared_unit_clear(struct compared_unit *unit);

#endif
