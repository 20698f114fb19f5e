/* Follows recorded events through a machine. */
#ifndef ASSIST_SCENARIO_REPLAY_H
#define ASSIST_SCENARIO_REPLAY_H

#include "assist/scenario/machine.h"

/* Reports the steps that the tests under `paths` covered, and where each first does not conform.
   Returns the exit status: not met if one does not conform, or coverage is below `minimum`. */
int replay_report(GString *output, const struct machine *machine, char *const *paths,
                  double minimum, GError **error);

/* Gives each kind of step that those runs took the median of its measured times, in seconds. */
bool replay_measure_times(struct machine *machine, char *const *paths, GError **error);

#endif
