/* Threads that take the next index until none is left. */
#include "report/parallel.h"

#include <stdatomic.h>

#include "report/progress.h"

struct batch {
  parallel_task *task;
  void *data;
  unsigned count;
  atomic_uint next;
  GError **errors;
  struct step_progress *progress;
};

static void *work(void *data) {
  struct batch *batch = data;
  for (unsigned index; (index = batch->next++) < batch->count;) {
    if (!batch->task(index, batch->data, &batch->errors[index]))
      batch->next = batch->count;
    step_advance(batch->progress);
  }
  return NULL;
}

bool parallel_for(unsigned count, parallel_task *task, void *data, GError **error) {
  return parallel_step(NULL, count, task, data, error);
}

bool parallel_step(const char *step, unsigned count, parallel_task *task, void *data,
                   GError **error) {
  g_autofree GError **errors = g_new0(GError *, count);
  g_autoptr(StepProgress) progress = step ? step_begin(step, count) : NULL;
  struct batch batch = {task, data, count, 0, errors, progress};
  g_autoptr(GPtrArray) threads = g_ptr_array_new();
  for (unsigned i = 1; i < MIN(count, g_get_num_processors()); i++) {
    GThread *thread = g_thread_try_new(NULL, work, &batch, NULL);
    if (thread)
      g_ptr_array_add(threads, thread);
  }
  work(&batch);
  for (unsigned i = 0; i < threads->len; i++)
    g_thread_join(threads->pdata[i]);

  bool is_ok = true;
  for (unsigned i = 0; i < count; i++) {
    if (errors[i] && is_ok) {
      g_propagate_error(error, g_steal_pointer(&errors[i]));
      is_ok = false;
    }
    g_clear_error(&errors[i]);
  }
  return is_ok;
}
