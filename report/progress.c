/* One line on stderr, which each update overwrites. */
#include "report/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
enum { UPDATE_INTERVAL = G_USEC_PER_SEC / 10 };

struct step_progress {
  const char *name;
  unsigned done, count;
  gint64 next_update;
  GMutex lock;
};

static atomic_flag is_line_taken = ATOMIC_FLAG_INIT;

static void show(struct step_progress *progress) {
  (void)fprintf(stderr, ERASE_LINE "%s: %u of %u", progress->name, progress->done, progress->count);
  progress->next_update = g_get_monotonic_time() + UPDATE_INTERVAL;
}

struct step_progress *step_begin(const char *name, unsigned count) {
  if (count == 0 || !isatty(STDERR_FILENO) || atomic_flag_test_and_set(&is_line_taken))
    return NULL;
  struct step_progress *progress = g_new(struct step_progress, 1);
  *progress = (struct step_progress){.name = name, .count = count};
  g_mutex_init(&progress->lock);
  show(progress);
  return progress;
}

void step_advance(struct step_progress *progress) {
  if (!progress)
    return;
  g_mutex_lock(&progress->lock);
  progress->done++;
  if (progress->done == progress->count || g_get_monotonic_time() >= progress->next_update)
    show(progress);
  g_mutex_unlock(&progress->lock);
}

void step_end(struct step_progress *progress) {
  (void)fputs(ERASE_LINE, stderr);
  atomic_flag_clear(&is_line_taken);
  g_mutex_clear(&progress->lock);
  g_free(progress);
}
