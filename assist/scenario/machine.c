/* Flattens a chart by sending, to each snapshot found, each event that its states listen for. */
#include "assist/scenario/machine.h"

#include "assist/scenario/interpreter.h"

#define MAX_STATES 10000
#define MAX_STEPS 50000
/* Transitions taken in all, as a step can take thousands that need no event. */
#define MAX_TAKEN 2000000

struct flattening {
  struct machine *machine;
  GPtrArray *snapshots;
  GHashTable *by_name; /* an index + 1 */
  GHashTable *taken;   /* struct transition * */
  size_t taken_count;
};

/* Takes the snapshot. */
static unsigned state_for(struct flattening *flattening, struct snapshot *snapshot) {
  struct machine *machine = flattening->machine;
  g_autofree char *name = snapshot_name(machine->chart, snapshot);
  unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(flattening->by_name, name));
  if (found) {
    snapshot_free(snapshot);
    return found - 1;
  }
  char *kept = g_string_chunk_insert(machine->strings, name);
  g_ptr_array_add(machine->states, kept);
  g_ptr_array_add(flattening->snapshots, snapshot);
  g_hash_table_insert(flattening->by_name, kept, GUINT_TO_POINTER(machine->states->len));
  return machine->states->len - 1;
}

static void add_new_words(GPtrArray *list, GHashTable *seen, char **words) {
  for (; *words; words++)
    if (g_hash_table_add(seen, *words))
      g_ptr_array_add(list, *words);
}

static void note_taken(struct flattening *flattening, const GPtrArray *taken) {
  flattening->taken_count += taken->len;
  for (unsigned t = 0; t < taken->len; t++)
    g_hash_table_add(flattening->taken, taken->pdata[t]);
}

static void add_steps(struct machine *machine, struct step step, const GPtrArray *taken) {
  g_autoptr(GPtrArray) cases = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) indices = g_string_new(NULL);
  for (unsigned t = 0; t < taken->len; t++) {
    const struct transition *transition = taken->pdata[t];
    step.time += transition->time;
    step.wait += transition->wait;
    step.is_required |= transition->is_required;
    add_new_words(cases, seen, transition->cases);
    g_string_append_printf(indices, " %u", transition->index);
  }
  if (cases->len == 0)
    g_ptr_array_add(cases, NULL);
  for (unsigned c = 0; c < cases->len; c++) {
    step.test_case = cases->pdata[c];
    g_autofree char *label = g_strjoin(":", step.event, step.test_case, NULL);
    g_autofree char *kind = g_strconcat(label, indices->str, NULL);
    step.label = g_string_chunk_insert_const(machine->strings, label);
    step.kind = g_string_chunk_insert_const(machine->strings, kind);
    g_array_append_val(machine->steps, step);
    machine->required_count += step.is_required;
  }
}

static bool expand(struct flattening *flattening, unsigned source, GError **error) {
  const struct chart *chart = flattening->machine->chart;
  const struct snapshot *snapshot = flattening->snapshots->pdata[source];
  g_autoptr(GPtrArray) events = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < snapshot->active->len; i++) {
    const struct state *state = chart_state(chart, g_array_index(snapshot->active, unsigned, i));
    for (unsigned t = 0; t < state->transitions->len; t++)
      add_new_words(events, seen,
                    ((const struct transition *)state->transitions->pdata[t])->events);
  }
  if (events->len > MAX_STEPS)
    return fail(error, "%s: '%.200s' listens for more than %d events; split the model", chart->path,
                (char *)flattening->machine->states->pdata[source], MAX_STEPS);
  for (unsigned e = 0; e < events->len; e++) {
    const char *event = events->pdata[e];
    if (chart_is_internal(chart, event))
      continue;
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    struct snapshot *next = snapshot_after(chart, snapshot, event, taken, error);
    if (!next)
      return false;
    struct step step = {.source = source, .target = state_for(flattening, next), .event = event};
    note_taken(flattening, taken);
    if (taken->len > 0)
      add_steps(flattening->machine, step, taken);
  }
  return true;
}

static bool explore(struct flattening *flattening, GError **error) {
  struct machine *machine = flattening->machine;
  g_autoptr(GPtrArray) taken = g_ptr_array_new();
  struct snapshot *start = snapshot_after(machine->chart, NULL, NULL, taken, error);
  if (!start)
    return false;
  state_for(flattening, start);
  note_taken(flattening, taken);
  for (unsigned state = 0; state < machine->states->len; state++) {
    g_array_append_val(machine->first_steps, machine->steps->len);
    if (!expand(flattening, state, error))
      return false;
    if (machine->states->len > MAX_STATES || machine->steps->len > MAX_STEPS ||
        flattening->taken_count > MAX_TAKEN)
      return fail(error,
                  "%s: state explosion: it flattens to more than %d states or %d transitions, and "
                  "got as far as '%.200s'; bound each counter with a cond, or split the model",
                  machine->chart->path, MAX_STATES, MAX_STEPS,
                  (char *)machine->states->pdata[machine->states->len - 1]);
  }
  g_array_append_val(machine->first_steps, machine->steps->len);
  return true;
}

struct machine *machine_flatten(const struct chart *chart, GError **error) {
  g_autoptr(Machine) machine = g_new(struct machine, 1);
  *machine = (struct machine){.chart = chart,
                              .states = g_ptr_array_new(),
                              .steps = g_array_new(false, false, sizeof(struct step)),
                              .first_steps = g_array_new(false, false, sizeof(unsigned)),
                              .unreachable = g_ptr_array_new(),
                              .strings = g_string_chunk_new(4096)};
  g_autoptr(GPtrArray) snapshots = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  if (!explore(&(struct flattening){machine, snapshots, by_name, taken, 0}, error))
    return NULL;
  for (unsigned t = 0; t < chart->transitions->len; t++) {
    struct transition *transition = chart->transitions->pdata[t];
    if (transition->is_required && !g_hash_table_contains(taken, transition) &&
        chart_state(chart, transition->source)->initial != transition)
      g_ptr_array_add(machine->unreachable, transition);
  }
  return g_steal_pointer(&machine);
}

void machine_free(struct machine *machine) {
  g_ptr_array_unref(machine->states);
  g_array_unref(machine->steps);
  g_array_unref(machine->first_steps);
  g_ptr_array_unref(machine->unreachable);
  g_string_chunk_free(machine->strings);
  g_free(machine);
}
