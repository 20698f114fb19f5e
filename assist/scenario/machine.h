/* A chart, flattened: its reachable snapshots, and a step for each event and test case. */
#ifndef ASSIST_SCENARIO_MACHINE_H
#define ASSIST_SCENARIO_MACHINE_H

#include "assist/scenario/chart.h"

struct step {
  unsigned source, target;
  const char *event;
  const char *test_case; /* or NULL */
  const char *label;     /* "event" or "event:case" */
  const char *kind;      /* the same pointer for steps with the same label and transitions */
  cost time, wait;
  bool is_required;
};

struct machine {
  const struct chart *chart;
  GPtrArray *states;      /* const char *: their names. Scenarios start in the first */
  GArray *steps;          /* struct step, by source */
  GArray *first_steps;    /* unsigned: by state, and one more for the end */
  GPtrArray *unreachable; /* struct transition *: the required ones that no step takes */
  unsigned required_count;
  GStringChunk *strings;
};

/* Returns NULL with an error past the limits on states and steps. The chart must outlive it. */
struct machine *machine_flatten(const struct chart *chart, GError **error);
void machine_free(struct machine *machine);

static inline struct step *machine_step(const struct machine *machine, unsigned index) {
  return &g_array_index(machine->steps, struct step, index);
}

static inline unsigned machine_first_step(const struct machine *machine, unsigned state) {
  return g_array_index(machine->first_steps, unsigned, state);
}

typedef struct machine Machine;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

#endif
