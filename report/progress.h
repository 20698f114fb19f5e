/* Shows on a terminal how far a long step has come. */
#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include <glib.h>

/* Begins a step of `count` parts. Returns NULL, which step_advance takes too, if there are none, if
   stderr is no terminal, or within another step. */
struct step_progress *step_begin(const char *name, unsigned count);

/* Counts one part as done. Any thread may call it. */
void step_advance(struct step_progress *progress);

/* Erases what was shown, and frees `progress`. */
void step_end(struct step_progress *progress);

typedef struct step_progress StepProgress;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepProgress, step_end)

#endif
