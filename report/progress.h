/* Shows on a terminal how far a long step has come. */
#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include <glib.h>

/* The parts of a step that counts its work in percent. */
enum { STEP_PERCENT = 100 };

/* Begins a step of `count` parts; for one part, only its name shows. Returns NULL, which
   step_advance takes too, if there are none, if stderr is no terminal, or within another step. */
struct step_progress *step_begin(const char *name, unsigned count);

/* Counts one part as done. Any thread may call it. */
void step_advance(struct step_progress *progress);

/* Counts parts as done until there are this many. Only for a step that has one thread. */
void step_reach(struct step_progress *progress, unsigned done);

/* Erases the line for a message; the next update shows it again. */
void step_make_way(void);

/* Erases what was shown, and frees `progress`. */
void step_end(struct step_progress *progress);

typedef struct step_progress StepProgress;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepProgress, step_end)

/* Shows the name of a step without parts, until the block ends. */
#define SHOW_STEP(name) [[maybe_unused]] g_autoptr(StepProgress) shown_step = step_begin(name, 1)

#endif
