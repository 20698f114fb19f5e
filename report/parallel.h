/* Spreads independent tasks over the machine's cores. */
#ifndef REPORT_PARALLEL_H
#define REPORT_PARALLEL_H

#include "report/status.h"

typedef bool parallel_task(unsigned index, void *data, GError **error);

/* Runs `task` for each index below `count`. If some fail, returns false with the error of the
   lowest index, so that the message does not depend on timing. */
bool parallel_for(unsigned count, parallel_task *task, void *data, GError **error);

/* The same, and shows its progress under the name `step`. */
bool parallel_step(const char *step, unsigned count, parallel_task *task, void *data,
                   GError **error);

#endif
