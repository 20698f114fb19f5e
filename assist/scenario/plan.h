/* The scenarios that cover a machine's required steps. */
#ifndef ASSIST_SCENARIO_PLAN_H
#define ASSIST_SCENARIO_PLAN_H

#include "assist/scenario/machine.h"

enum method {
  METHOD_CHEAPEST,
  METHOD_NEAREST,     /* always on to the nearest required step */
  METHOD_FEWEST_STEPS /* a transition tour that is blind to costs; a reset is a step */
};

struct plan {
  const struct machine *machine;
  GPtrArray *scenarios; /* GPtrArray * of struct step * */
  cost total, lower_bound;
};

/* The search ends after about `seconds` worth of steps, whatever the clock says. */
struct plan *plan_scenarios(const struct machine *machine, enum method method, double seconds);
void plan_free(struct plan *plan);

typedef struct plan Plan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

#endif
