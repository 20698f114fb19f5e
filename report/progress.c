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

static atomic_bool is_line_taken;

static void show(struct step_progress *progress) {
  if (progress->count == 1)
    (void)fprintf(stderr, ERASE_LINE "%s", progress->name);
  else
    (void)fprintf(stderr, ERASE_LINE "%s: %u of %u", progress->name, progress->done,
                  progress->count);
  progress->next_update = g_get_monotonic_time() + UPDATE_INTERVAL;
}

struct step_progress *step_begin(const char *name, unsigned count) {
  if (count == 0 || !isatty(STDERR_FILENO) || atomic_exchange(&is_line_taken, true))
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

void step_reach(struct step_progress *progress, unsigned done) {
  while (progress && progress->done < MIN(done, progress->count))
    step_advance(progress);
}

void step_make_way(void) {
  if (is_line_taken)
    (void)fputs(ERASE_LINE, stderr);
}

void step_end(struct step_progress *progress) {
  step_make_way();
  is_line_taken = false;
  g_mutex_clear(&progress->lock);
  g_free(progress);
}
