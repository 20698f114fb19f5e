/* Replays tests against a machine, for their coverage or their times. */
#include "assist/scenario/replay.h"

#include <string.h>

#include "assist/events/recorded.h"

/* One recorded event that the machine took. */
struct move {
  const struct step *step;
  bool is_exact; /* false if the event did not say which of the test cases it was */
  uint64_t time;
};

struct trace {
  GArray *moves;
  unsigned state;      /* where it ended */
  const char *refused; /* the event that does not conform, or NULL */
};

/* Leaves out the ":case" of a recorded name, unless the descriptor has the colon too. */
static bool name_matches(const char *descriptor, const char *name) {
  g_autofree char *event = g_strndup(name, strcspn(name, ":"));
  return descriptor_matches(descriptor, name) || descriptor_matches(descriptor, event);
}

/* Returns the descriptors of the events that a test can send. */
static GHashTable *vocabulary_of(const struct chart *chart) {
  GHashTable *descriptors = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned t = 0; t < chart->transitions->len; t++)
    for (char **event = ((struct transition *)chart->transitions->pdata[t])->events; *event;
         event++)
      if (!chart_is_internal(chart, *event))
        g_hash_table_add(descriptors, *event);
  return descriptors;
}

static bool is_event(const char *name, const void *data) {
  GHashTable *descriptors = (GHashTable *)data;
  g_autofree char *prefix = g_strdup(name);
  for (size_t end = strlen(name); end > 0; end--)
    if (strchr(".:", name[end])) {
      prefix[end] = '\0';
      if (g_hash_table_contains(descriptors, prefix))
        return true;
    }
  return g_hash_table_contains(descriptors, "*");
}

/* The longest descriptor that matches selects the same transitions as the event itself. */
static struct move find_move(const struct machine *machine, unsigned state, const char *name) {
  struct move best = {0};
  size_t best_rank = 0;
  for (unsigned s = machine_first_step(machine, state); s < machine_first_step(machine, state + 1);
       s++) {
    const struct step *step = machine_step(machine, s);
    const char *colon = strrchr(name, ':');
    bool is_exact = !step->test_case || (colon && g_str_equal(colon + 1, step->test_case));
    size_t rank = 2 * (g_str_equal(step->event, "*") ? 0 : strlen(step->event)) + is_exact + 1;
    if (rank > best_rank && name_matches(step->event, name)) {
      best = (struct move){step, is_exact, 0};
      best_rank = rank;
    }
  }
  return best;
}

/* Events that the model does not know are passed over: a log may serve several models. */
static struct trace follow(const struct machine *machine, GHashTable *vocabulary,
                           const struct recording *recording) {
  struct trace trace = {g_array_new(false, false, sizeof(struct move)), 0, NULL};
  for (unsigned e = 0; e < recording->events->len && !trace.refused; e++) {
    const struct recorded_event *event =
        &g_array_index(recording->events, struct recorded_event, e);
    if (!is_event(event->name, vocabulary))
      continue;
    struct move move = find_move(machine, trace.state, event->name);
    move.time = event->time;
    if (move.step) {
      g_array_append_val(trace.moves, move);
      trace.state = move.step->target;
    } else {
      trace.refused = event->name;
    }
  }
  return trace;
}

static void append_refusal(GString *output, const struct machine *machine,
                           const struct trace *trace) {
  g_string_append_printf(output, "step %u does not conform: '%s' in state %s, which takes",
                         trace->moves->len + 1, trace->refused,
                         (char *)machine->states->pdata[trace->state]);
  unsigned first = machine_first_step(machine, trace->state);
  unsigned end = machine_first_step(machine, trace->state + 1);
  for (unsigned s = first; s < end; s++)
    g_string_append_printf(output, "%s %s", s > first ? "," : "", machine_step(machine, s)->label);
  g_string_append(output, first == end ? " no event" : "");
}

/* Returns the share of the required transitions that are covered, in percent. */
static double append_coverage(GString *output, const struct machine *machine, GHashTable *covered) {
  unsigned count = 0;
  g_string_append_c(output, '\n');
  for (unsigned s = 0; s < machine->steps->len; s++) {
    const struct step *step = machine_step(machine, s);
    bool is_covered = g_hash_table_contains(covered, step);
    if (step->is_required)
      g_string_append_printf(output, "%s  %s --%s--> %s\n", is_covered ? "covered" : "MISSING",
                             (char *)machine->states->pdata[step->source], step->label,
                             (char *)machine->states->pdata[step->target]);
    count += step->is_required && is_covered;
  }
  unsigned total = machine->required_count + machine->unreachable->len;
  g_string_append_printf(output, "\nRequired transitions covered: %u/%u\n", count, total);
  return total ? 100.0 * count / total : 100;
}

int replay_report(GString *output, const struct machine *machine, char *const *paths,
                  double minimum, GError **error) {
  g_autoptr(GHashTable) vocabulary = vocabulary_of(machine->chart);
  g_autoptr(GPtrArray) recordings = recordings_load(paths, is_event, vocabulary, error);
  if (!recordings)
    return STATUS_BAD_INPUT;
  g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
  bool all_conform = true;
  for (unsigned r = 0; r < recordings->len; r++) {
    const struct recording *recording = recordings->pdata[r];
    struct trace trace = follow(machine, vocabulary, recording);
    g_string_append_printf(output, "%s: ", recording->test);
    if (trace.refused)
      append_refusal(output, machine, &trace);
    else
      g_string_append_printf(output, "conforms; steps: %u", trace.moves->len);
    g_string_append(output, recording->counts ? "\n" : "; it did not pass, and covers nothing\n");
    for (unsigned m = 0; recording->counts && m < trace.moves->len; m++)
      if (g_array_index(trace.moves, struct move, m).is_exact)
        g_hash_table_add(covered, (void *)g_array_index(trace.moves, struct move, m).step);
    all_conform &= !trace.refused;
    g_array_unref(trace.moves);
  }
  bool is_enough = append_coverage(output, machine, covered) >= minimum;
  if (!is_enough)
    g_string_append_printf(output, "That is below %g%%.\n", minimum);
  return all_conform && is_enough ? STATUS_SUCCESS : STATUS_GATE_NOT_MET;
}

/* A step lasts from its event to the next, so the last one of a test has no time. */
static void add_samples(GHashTable *samples, const GArray *moves) {
  for (unsigned m = 0; m + 1 < moves->len; m++) {
    const struct move *move = &g_array_index(moves, struct move, m);
    if (!move->is_exact)
      continue;
    GArray *times = g_hash_table_lookup(samples, move->step->kind);
    if (!times) {
      times = g_array_new(false, false, sizeof(cost));
      g_hash_table_insert(samples, (void *)move->step->kind, times);
    }
    static_assert(COST_UNIT == G_USEC_PER_SEC);
    cost time = (cost)(move[1].time - move->time);
    g_array_append_val(times, time);
  }
}

static int cost_order(const void *a, const void *b) {
  return (*(const cost *)a > *(const cost *)b) - (*(const cost *)a < *(const cost *)b);
}

static void sort_times([[maybe_unused]] void *kind, void *times, [[maybe_unused]] void *data) {
  g_array_sort(times, cost_order);
}

bool replay_measure_times(struct machine *machine, char *const *paths, GError **error) {
  g_autoptr(GHashTable) vocabulary = vocabulary_of(machine->chart);
  g_autoptr(GPtrArray) recordings = recordings_load(paths, is_event, vocabulary, error);
  if (!recordings)
    return false;
  g_autoptr(GHashTable) samples =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  for (unsigned r = 0; r < recordings->len; r++) {
    const struct recording *recording = recordings->pdata[r];
    if (!recording->has_times)
      return fail(error, "%s: a table has no times; give --times the folder of recorded runs",
                  recording->test);
    struct trace trace = follow(machine, vocabulary, recording);
    if (recording->counts)
      add_samples(samples, trace.moves);
    g_array_unref(trace.moves);
  }
  g_hash_table_foreach(samples, sort_times, NULL);
  unsigned measured = 0;
  for (unsigned s = 0; s < machine->steps->len; s++) {
    struct step *step = machine_step(machine, s);
    const GArray *times = g_hash_table_lookup(samples, step->kind);
    if (!times)
      continue;
    cost median = g_array_index(times, cost, times->len / 2);
    step->wait = MIN(step->wait, median); /* the person's part is in what was measured */
    step->time = median - step->wait;
    measured++;
  }
  print_message("%u of %u transitions have measured times; the others keep the model's", measured,
                machine->steps->len);
  return true;
}
