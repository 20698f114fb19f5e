/* Runs a chart by the algorithm in appendix D of the SCXML recommendation. */
#ifndef ASSIST_SCENARIO_INTERPRETER_H
#define ASSIST_SCENARIO_INTERPRETER_H

#include "assist/scenario/chart.h"

/* All that decides how a chart behaves from here on. */
struct snapshot {
  GArray *active;   /* unsigned, ascending */
  GArray *memories; /* struct memory, ascending */
  GArray *counters; /* int32_t; 0 for those that guard nothing */
};

struct memory {
  unsigned history, state;
};

/* Sends an event, and runs until the chart is at rest; with no snapshot and no event, starts it.
   Adds the struct transition * that it takes to `taken`, which stays empty if the event is ignored.
   Returns the new snapshot, or NULL with an error if it never rests or a value overflows. */
struct snapshot *snapshot_after(const struct chart *chart, const struct snapshot *before,
                                const char *event, GPtrArray *taken, GError **error);
void snapshot_free(struct snapshot *snapshot);

/* Returns a name that no other snapshot has, such as "playing+loud [tries=1]". */
char *snapshot_name(const struct chart *chart, const struct snapshot *snapshot);

/* Tells whether the chart has reached a final state of its root, and so takes no more events. */
bool snapshot_is_final(const struct chart *chart, const struct snapshot *snapshot);

#endif
