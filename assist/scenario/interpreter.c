/* One macrostep of a chart. Sets of states are ascending arrays, which is the order of entry. */
#include "assist/scenario/interpreter.h"

#define MAX_MICROSTEPS 10000
#define AT(set, index) g_array_index(set, unsigned, index)

struct run {
  const struct chart *chart;
  struct snapshot *now;
  GQueue internal_events; /* char * */
  GError **error;
};

/* What a microstep enters. */
struct entry {
  GArray *states;
  GPtrArray *defaults; /* struct transition *: the initial and history transitions taken */
};

static GArray *set_new(void) { return g_array_new(false, false, sizeof(unsigned)); }

static unsigned place_in(const GArray *set, unsigned state) {
  unsigned place = set->len;
  while (place > 0 && AT(set, place - 1) >= state)
    place--;
  return place;
}

static bool set_has_between(const GArray *set, unsigned first, unsigned end) {
  unsigned place = place_in(set, first);
  return place < set->len && AT(set, place) < end;
}

static void set_add(GArray *set, unsigned state) {
  if (!set_has_between(set, state, state + 1))
    g_array_insert_val(set, place_in(set, state), state);
}

static const struct state *state_at(const struct run *run, unsigned index) {
  return chart_state(run->chart, index);
}

static bool is_leaf(const struct state *state) {
  return state->kind == ATOMIC || state->kind == FINAL;
}

static int32_t evaluate(struct run *run, const struct expression *expression, unsigned line) {
  int32_t value = 0;
  if (!expression_evaluate(expression, (const int32_t *)run->now->counters->data, run->now->active,
                           &value) &&
      !*run->error)
    fail(run->error, "%s:%u: this value passes 32 bits or divides by zero; bound it with a cond",
         run->chart->path, line);
  return value;
}

static void execute(struct run *run, const GPtrArray *actions) {
  for (unsigned a = 0; a < actions->len; a++) {
    const struct action *action = actions->pdata[a];
    if (action->event)
      g_queue_push_tail(&run->internal_events, g_strdup(action->event));
    else if (action->condition)
      execute(run,
              evaluate(run, action->condition, action->line) ? action->then : action->otherwise);
    else if (run->chart->is_guarding[action->counter])
      g_array_index(run->now->counters, int32_t, action->counter) =
          evaluate(run, action->value, action->line);
  }
}

/* Adds the states that targets stand for: a history gives way to its memory or its default. */
static void resolve(const struct run *run, const GArray *targets, GArray *states,
                    GPtrArray *defaults) {
  for (unsigned t = 0; t < targets->len; t++) {
    const struct state *target = state_at(run, AT(targets, t));
    bool is_remembered = false;
    for (unsigned m = 0; m < run->now->memories->len; m++) {
      struct memory memory = g_array_index(run->now->memories, struct memory, m);
      if (memory.history == AT(targets, t)) {
        set_add(states, memory.state);
        is_remembered = true;
      }
    }
    if (!is_history(target)) {
      set_add(states, AT(targets, t));
    } else if (!is_remembered) {
      if (defaults)
        g_ptr_array_add(defaults, target->initial);
      resolve(run, target->initial->targets, states, defaults);
    }
  }
}

/* Returns the state inside which a transition with targets exits and enters. */
static unsigned domain_of(const struct run *run, const struct transition *transition) {
  g_autoptr(GArray) targets = set_new();
  resolve(run, transition->targets, targets, NULL);
  unsigned domain =
      transition->is_internal ? transition->source : state_at(run, transition->source)->parent;
  while (domain != 0 && !(state_at(run, domain)->kind == COMPOUND &&
                          is_descendant(run->chart, AT(targets, 0), domain) &&
                          is_descendant(run->chart, AT(targets, targets->len - 1), domain)))
    domain = state_at(run, domain)->parent;
  return domain;
}

/* Domains are active, so two transitions exit a common state if one's domain holds the other's. */
static bool are_in_conflict(const struct run *run, const struct transition *a,
                            const struct transition *b) {
  if (a->targets->len == 0 || b->targets->len == 0)
    return false;
  unsigned x = domain_of(run, a);
  unsigned y = domain_of(run, b);
  return x == y || is_descendant(run->chart, MAX(x, y), MIN(x, y));
}

/* In a conflict the earlier transition wins, unless the later one starts inside its source. */
static void admit(const struct run *run, GPtrArray *selected, struct transition *transition) {
  for (unsigned i = 0; i < selected->len; i++) {
    const struct transition *other = selected->pdata[i];
    if (are_in_conflict(run, transition, other) &&
        !is_descendant(run->chart, transition->source, other->source))
      return;
  }
  for (unsigned i = selected->len; i-- > 0;)
    if (are_in_conflict(run, transition, selected->pdata[i]))
      g_ptr_array_remove_index(selected, i);
  g_ptr_array_add(selected, transition);
}

static struct transition *first_enabled(struct run *run, unsigned state, const char *event) {
  for (; state != 0; state = state_at(run, state)->parent) {
    const GPtrArray *transitions = state_at(run, state)->transitions;
    for (unsigned t = 0; t < transitions->len; t++) {
      struct transition *transition = transitions->pdata[t];
      bool matches = !event && !transition->events[0];
      for (char **descriptor = transition->events; event && *descriptor; descriptor++)
        matches |= descriptor_matches(*descriptor, event);
      if (matches &&
          (!transition->condition || evaluate(run, transition->condition, transition->line)))
        return transition;
    }
  }
  return NULL;
}

/* A NULL event selects eventless transitions. */
static GPtrArray *select_transitions(struct run *run, const char *event) {
  g_autoptr(GPtrArray) enabled = g_ptr_array_new();
  GPtrArray *selected = g_ptr_array_new();
  for (unsigned i = 0; i < run->now->active->len; i++) {
    unsigned state = AT(run->now->active, i);
    struct transition *transition =
        is_leaf(state_at(run, state)) ? first_enabled(run, state, event) : NULL;
    if (transition && !g_ptr_array_find(enabled, transition, NULL)) {
      g_ptr_array_add(enabled, transition);
      admit(run, selected, transition);
    }
  }
  return selected;
}

static void remember(struct run *run, unsigned history) {
  GArray *memories = run->now->memories;
  unsigned place = 0;
  while (place < memories->len && g_array_index(memories, struct memory, place).history <= history)
    if (g_array_index(memories, struct memory, place).history == history)
      g_array_remove_index(memories, place);
    else
      place++;
  unsigned parent = state_at(run, history)->parent;
  for (unsigned i = 0; i < run->now->active->len; i++) {
    struct memory memory = {history, AT(run->now->active, i)};
    const struct state *state = state_at(run, memory.state);
    if (state_at(run, history)->kind == DEEP_HISTORY
            ? is_leaf(state) && is_descendant(run->chart, memory.state, parent)
            : state->parent == parent)
      g_array_insert_val(memories, place++, memory);
  }
}

static void exit_states(struct run *run, const GPtrArray *transitions) {
  GArray *active = run->now->active;
  g_autoptr(GArray) exits = set_new();
  for (unsigned t = 0; t < transitions->len; t++) {
    const struct transition *transition = transitions->pdata[t];
    if (transition->targets->len == 0)
      continue;
    unsigned domain = domain_of(run, transition);
    for (unsigned i = 0; i < active->len; i++)
      if (is_descendant(run->chart, AT(active, i), domain))
        set_add(exits, AT(active, i));
  }
  for (unsigned i = 0; i < exits->len; i++)
    for (unsigned child = AT(exits, i) + 1; child < state_at(run, AT(exits, i))->end;
         child = state_at(run, child)->end)
      if (is_history(state_at(run, child)))
        remember(run, child);
  for (unsigned i = exits->len; i-- > 0;) {
    execute(run, state_at(run, AT(exits, i))->on_exit);
    g_array_remove_index(active, place_in(active, AT(exits, i)));
  }
}

/* Adds the targets, and their ancestors inside `domain`. */
static void add_targets(const struct run *run, const GArray *targets, unsigned domain,
                        struct entry *entry) {
  g_autoptr(GArray) states = set_new();
  resolve(run, targets, states, entry->defaults);
  for (unsigned i = 0; i < states->len; i++)
    for (unsigned state = AT(states, i); state > domain; state = state_at(run, state)->parent)
      set_add(entry->states, state);
}

/* What this adds comes later in the set, and so is completed in its turn. */
static void add_default_descendants(const struct run *run, struct entry *entry) {
  for (unsigned i = 0; i < entry->states->len; i++) {
    unsigned index = AT(entry->states, i);
    const struct state *state = state_at(run, index);
    if (state->kind == COMPOUND && !set_has_between(entry->states, index + 1, state->end)) {
      g_ptr_array_add(entry->defaults, state->initial);
      add_targets(run, state->initial->targets, index, entry);
    }
    for (unsigned child = index + 1; state->kind == PARALLEL && child < state->end;
         child = state_at(run, child)->end)
      if (!is_history(state_at(run, child)))
        set_add(entry->states, child);
  }
}

static bool is_done(const struct run *run, unsigned index) {
  const struct state *state = state_at(run, index);
  for (unsigned child = index + 1; child < state->end; child = state_at(run, child)->end) {
    if (state->kind == PARALLEL && !is_history(state_at(run, child)) && !is_done(run, child))
      return false;
    if (state_at(run, child)->kind == FINAL && set_has_between(run->now->active, child, child + 1))
      return true;
  }
  return state->kind == PARALLEL;
}

static void raise_done(struct run *run, unsigned state) {
  g_queue_push_tail(&run->internal_events,
                    g_strconcat("done.state.", state_at(run, state)->id, NULL));
}

static void enter_states(struct run *run, const GPtrArray *transitions) {
  g_autoptr(GArray) states = set_new();
  g_autoptr(GPtrArray) defaults = g_ptr_array_new();
  struct entry entry = {states, defaults};
  for (unsigned t = 0; t < transitions->len; t++) {
    const struct transition *transition = transitions->pdata[t];
    if (transition->targets->len > 0)
      add_targets(run, transition->targets, domain_of(run, transition), &entry);
  }
  add_default_descendants(run, &entry);
  for (unsigned i = 0; i < states->len; i++) {
    const struct state *state = state_at(run, AT(states, i));
    set_add(run->now->active, AT(states, i));
    execute(run, state->on_entry);
    for (unsigned d = 0; d < defaults->len; d++) {
      const struct transition *taken = defaults->pdata[d];
      const struct state *source = state_at(run, taken->source);
      if ((is_history(source) ? source->parent : taken->source) == AT(states, i))
        execute(run, taken->actions);
    }
    if (state->kind != FINAL || state->parent == 0)
      continue;
    raise_done(run, state->parent);
    unsigned grandparent = state_at(run, state->parent)->parent;
    if (state_at(run, grandparent)->kind == PARALLEL && is_done(run, grandparent))
      raise_done(run, grandparent);
  }
}

static void take(struct run *run, GPtrArray *transitions, GPtrArray *taken) {
  exit_states(run, transitions);
  for (unsigned t = 0; t < transitions->len; t++)
    execute(run, ((const struct transition *)transitions->pdata[t])->actions);
  enter_states(run, transitions);
  g_ptr_array_extend_and_steal(taken, transitions);
}

static void come_to_rest(struct run *run, GPtrArray *taken) {
  while (!*run->error && !snapshot_is_final(run->chart, run->now)) {
    GPtrArray *transitions = select_transitions(run, NULL);
    if (transitions->len == 0) {
      g_ptr_array_unref(transitions);
      g_autofree char *event = g_queue_pop_head(&run->internal_events);
      if (!event)
        return;
      transitions = select_transitions(run, event);
    }
    take(run, transitions, taken);
    if (taken->len > MAX_MICROSTEPS && !*run->error)
      fail(run->error, "%s:%u: this transition is in a loop that needs no event; give it one",
           run->chart->path, ((const struct transition *)taken->pdata[taken->len - 1])->line);
  }
}

/* Leaving the parent will overwrite these, and keeping them would only multiply the snapshots. */
static void forget_dead_memories(struct run *run) {
  for (unsigned m = run->now->memories->len; m-- > 0;) {
    const struct state *history =
        state_at(run, g_array_index(run->now->memories, struct memory, m).history);
    if (snapshot_is_final(run->chart, run->now) ||
        (!history->is_read_from_inside &&
         set_has_between(run->now->active, history->parent, history->parent + 1)))
      g_array_remove_index(run->now->memories, m);
  }
}

struct snapshot *snapshot_after(const struct chart *chart, const struct snapshot *before,
                                const char *event, GPtrArray *taken, GError **error) {
  struct run run = {chart, g_new(struct snapshot, 1), G_QUEUE_INIT, error};
  if (before) {
    *run.now = (struct snapshot){g_array_copy(before->active), g_array_copy(before->memories),
                                 g_array_copy(before->counters)};
    take(&run, select_transitions(&run, event), taken);
  } else {
    *run.now = (struct snapshot){set_new(), g_array_new(false, false, sizeof(struct memory)),
                                 g_array_new(false, true, sizeof(int32_t))};
    g_array_set_size(run.now->counters, chart->counters->len);
    execute(&run, chart->setup);
    g_autoptr(GPtrArray) start = g_ptr_array_new();
    g_ptr_array_add(start, chart_state(chart, 0)->initial);
    enter_states(&run, start);
  }
  come_to_rest(&run, taken);
  forget_dead_memories(&run);
  g_queue_clear_full(&run.internal_events, g_free);
  if (*error)
    g_clear_pointer(&run.now, snapshot_free);
  return run.now;
}

void snapshot_free(struct snapshot *snapshot) {
  g_array_unref(snapshot->active);
  g_array_unref(snapshot->memories);
  g_array_unref(snapshot->counters);
  g_free(snapshot);
}

bool snapshot_is_final(const struct chart *chart, const struct snapshot *snapshot) {
  return chart_state(chart, AT(snapshot->active, 0))->kind == FINAL;
}

char *snapshot_name(const struct chart *chart, const struct snapshot *snapshot) {
  GString *name = g_string_new(NULL);
  for (unsigned i = 0; i < snapshot->active->len; i++) {
    const struct state *state = chart_state(chart, AT(snapshot->active, i));
    if (is_leaf(state))
      g_string_append_printf(name, "%s%s", name->len ? "+" : "", state->id);
  }
  size_t states_end = name->len;
  for (unsigned c = 0; c < chart->counters->len; c++)
    if (chart->is_guarding[c])
      g_string_append_printf(name, " %s=%d", (char *)chart->counters->pdata[c],
                             g_array_index(snapshot->counters, int32_t, c));
  for (unsigned m = 0; m < snapshot->memories->len; m++) {
    const struct memory *memory = &g_array_index(snapshot->memories, struct memory, m);
    if (m == 0 || memory[-1].history != memory->history)
      g_string_append_printf(name, " %s=", chart_state(chart, memory->history)->id);
    else
      g_string_append_c(name, '+');
    g_string_append(name, chart_state(chart, memory->state)->id);
  }
  if (name->len > states_end)
    g_string_append_c(g_string_insert_c(name, (gssize)states_end + 1, '['), ']');
  return g_string_free(name, false);
}
