/* Builds a chart from its document: first the states and counters, and then what names them.
   Reading goes on after a mistake, and the first one is reported. */
#include "assist/scenario/chart.h"

#include <math.h>
#include <string.h>

#include "assist/scenario/document.h"

#define STATE_ELEMENTS "state parallel final history"
#define MAX_TIME 1000000

struct reader {
  struct chart *chart;
  GPtrArray *elements;                 /* xmlNode *, by state */
  GHashTable *state_ids, *counter_ids; /* an index + 1 */
  GPtrArray *assignments;              /* struct action * */
  GError **error;
};

bool descriptor_matches(const char *descriptor, const char *event) {
  size_t length = strlen(descriptor);
  return g_str_equal(descriptor, "*") ||
         (strncmp(descriptor, event, length) == 0 && (!event[length] || event[length] == '.'));
}

bool chart_is_internal(const struct chart *chart, const char *event) {
  return descriptor_matches("done.state", event) || g_hash_table_contains(chart->raised, event);
}

static void action_free(void *data) {
  struct action *action = data;
  g_free(action->event);
  expression_free(action->value);
  expression_free(action->condition);
  g_clear_pointer(&action->then, g_ptr_array_unref);
  g_clear_pointer(&action->otherwise, g_ptr_array_unref);
  g_free(action);
}

static GPtrArray *actions_new(void) { return g_ptr_array_new_with_free_func(action_free); }

static void transition_free(void *data) {
  struct transition *transition = data;
  g_strfreev(transition->events);
  g_strfreev(transition->cases);
  expression_free(transition->condition);
  g_array_unref(transition->targets);
  g_ptr_array_unref(transition->actions);
  g_free(transition);
}

static void state_free(void *data) {
  struct state *state = data;
  g_free(state->id);
  g_ptr_array_unref(state->transitions);
  g_ptr_array_unref(state->on_entry);
  g_ptr_array_unref(state->on_exit);
  g_free(state);
}

void chart_free(struct chart *chart) {
  g_free(chart->path);
  g_ptr_array_unref(chart->states);
  g_ptr_array_unref(chart->transitions);
  g_ptr_array_unref(chart->counters);
  g_ptr_array_unref(chart->setup);
  g_hash_table_unref(chart->raised);
  g_free(chart->is_guarding);
  g_free(chart);
}

/* Tells whether an attribute has the value `second`. It may be missing, or else `first`. */
static bool read_choice(struct reader *reader, const xmlNode *element, const char *name,
                        const char *first, const char *second) {
  g_autofree char *text = element_text(element, name);
  bool is_second = text && g_ascii_strcasecmp(text, second) == 0;
  if (text && !is_second && g_ascii_strcasecmp(text, first) != 0)
    element_fail(reader->error, element, "'%s' is %s or %s, not '%s'", name, first, second, text);
  return is_second;
}

static cost read_cost(struct reader *reader, const xmlNode *element, const char *name, cost usual) {
  g_autofree char *text = element_text(element, name);
  if (!text)
    return usual;
  char *end;
  double value = g_ascii_strtod(text, &end);
  if (end != text && !*end && value >= 0 && value <= MAX_TIME)
    return llround(value * COST_UNIT);
  element_fail(reader->error, element, "'%s' is a number such as 2.5, from 0 to %d, not '%s'", name,
               MAX_TIME, text);
  return 0;
}

static char *declare(struct reader *reader, const xmlNode *element, GHashTable *ids,
                     unsigned index) {
  char *id = element_text(element, "id");
  if (id && xmlValidateNMToken(BAD_CAST id, 0) != 0)
    element_fail(reader->error, element, "the id '%s' must be one word", id);
  id = id ? id : g_strdup_printf("#%u", index);
  if (!g_hash_table_insert(ids, id, GUINT_TO_POINTER(index + 1)))
    element_fail(reader->error, element, "the id '%s' is used twice", id);
  return id;
}

static int find_name(const char *name, bool is_state, void *data) {
  const struct reader *reader = data;
  GHashTable *ids = is_state ? reader->state_ids : reader->counter_ids;
  return GPOINTER_TO_INT(g_hash_table_lookup(ids, name)) - 1;
}

static void add_state(struct reader *reader, xmlNode *element, unsigned parent) {
  struct chart *chart = reader->chart;
  unsigned index = chart->states->len;
  struct state *state = g_new(struct state, 1);
  *state = (struct state){.id = declare(reader, element, reader->state_ids, index),
                          .kind = element_is(element, "final") ? FINAL : ATOMIC,
                          .parent = parent,
                          .transitions = g_ptr_array_new(),
                          .on_entry = actions_new(),
                          .on_exit = actions_new()};
  g_ptr_array_add(chart->states, state);
  g_ptr_array_add(reader->elements, element);
  if (element_is(element, "history"))
    state->kind =
        read_choice(reader, element, "type", "shallow", "deep") ? DEEP_HISTORY : SHALLOW_HISTORY;
  FOR_EACH_CHILD (child, element) {
    if (element_is(child, "state parallel final"))
      state->kind = element_is(element, "parallel") ? PARALLEL : COMPOUND;
    if (element_is(child, STATE_ELEMENTS))
      add_state(reader, child, index);
    if (element_is(child, "datamodel"))
      FOR_EACH_CHILD (data, child)
        g_ptr_array_add(chart->counters,
                        declare(reader, data, reader->counter_ids, chart->counters->len));
  }
  state->end = chart->states->len;
}

static struct expression *read_expression(struct reader *reader, const xmlNode *element,
                                          const char *name) {
  g_autofree char *text = element_text(element, name);
  g_autoptr(GError) error = NULL;
  struct expression *expression = text ? expression_parse(text, find_name, reader, &error) : NULL;
  if (error)
    element_fail(reader->error, element, "%s", error->message);
  else if (!text && !element_is(element, "transition"))
    element_fail(reader->error, element, "<%s> needs the attribute '%s'", element->name, name);
  if (g_str_equal(name, "cond"))
    expression_mark_counters(expression, reader->chart->is_guarding);
  return expression;
}

static struct action *add_action(GPtrArray *actions, const xmlNode *element) {
  struct action *action = g_new0(struct action, 1);
  action->line = (unsigned)xmlGetLineNo(element);
  g_ptr_array_add(actions, action);
  return action;
}

static void read_assignment(struct reader *reader, const xmlNode *element, const char *attribute,
                            GPtrArray *actions) {
  g_autofree char *name = element_text(element, attribute);
  int counter = find_name(name ? name : "", false, reader);
  if (counter < 0) {
    element_fail(reader->error, element, "'%s' must name a counter from <data>", attribute);
    return;
  }
  struct action *action = add_action(actions, element);
  action->counter = (unsigned)counter;
  action->value = read_expression(reader, element, "expr");
  g_ptr_array_add(reader->assignments, action);
}

static struct action *add_choice(struct reader *reader, const xmlNode *element,
                                 GPtrArray *actions) {
  struct action *choice = add_action(actions, element);
  choice->condition = read_expression(reader, element, "cond");
  choice->then = actions_new();
  choice->otherwise = actions_new();
  return choice;
}

/* `choice` is the <if> that the element is, if it is one. */
static void read_actions(struct reader *reader, xmlNode *element, GPtrArray *actions,
                         struct action *choice) {
  FOR_EACH_CHILD (child, element) {
    if (element_is(child, "assign")) {
      read_assignment(reader, child, "location", actions);
    } else if (element_is(child, "raise")) {
      char *event = add_action(actions, child)->event = element_text(child, "event");
      if (event)
        g_hash_table_add(reader->chart->raised, event);
      else
        element_fail(reader->error, child, "<raise> needs the attribute 'event'");
    } else if (element_is(child, "if")) {
      struct action *inner = add_choice(reader, child, actions);
      read_actions(reader, child, inner->then, inner);
    } else if (element_is(child, "elseif else") && !choice) {
      element_fail(reader->error, child, "<%s> cannot follow <else>", child->name);
    } else if (element_is(child, "elseif else") && choice) {
      actions = choice->otherwise;
      choice = element_is(child, "else") ? NULL : add_choice(reader, child, actions);
      actions = choice ? choice->then : actions;
    }
  }
}

/* Two states can be active together if their ways from the root part at a parallel state. */
static bool are_concurrent(const struct chart *chart, unsigned a, unsigned b) {
  unsigned common = MIN(a, b);
  while (common != 0 && !is_descendant(chart, MAX(a, b), common))
    common = chart_state(chart, common)->parent;
  return a != b && common != MIN(a, b) && chart_state(chart, common)->kind == PARALLEL;
}

static struct transition *add_transition(struct reader *reader, const xmlNode *element,
                                         unsigned source, const char *target_attribute) {
  struct transition *transition = g_new(struct transition, 1);
  *transition = (struct transition){.index = reader->chart->transitions->len,
                                    .line = (unsigned)xmlGetLineNo(element),
                                    .source = source,
                                    .events = element_words(element, "event"),
                                    .cases = element_words(element, "cases"),
                                    .targets = g_array_new(false, false, sizeof(unsigned)),
                                    .actions = actions_new()};
  g_ptr_array_add(reader->chart->transitions, transition);
  g_auto(GStrv) targets = element_words(element, target_attribute);
  for (char **id = targets; *id; id++) {
    int target = find_name(*id, true, reader);
    if (target <= 0) {
      element_fail(reader->error, element, "no state has the id '%s'", *id);
      break;
    }
    for (unsigned i = 0; i < transition->targets->len; i++)
      if (!are_concurrent(reader->chart, g_array_index(transition->targets, unsigned, i),
                          (unsigned)target))
        element_fail(reader->error, element, "'%s' cannot be active with the other targets", *id);
    g_array_append_val(transition->targets, target);
    struct state *state = chart_state(reader->chart, (unsigned)target);
    state->is_read_from_inside |= (source == state->parent && element_is(element, "transition") &&
                                   !element_is(element->parent, "initial")) ||
                                  is_descendant(reader->chart, source, state->parent) ||
                                  is_history(chart_state(reader->chart, source));
  }
  return transition;
}

static struct transition *read_transition(struct reader *reader, xmlNode *element,
                                          unsigned source) {
  struct transition *transition = add_transition(reader, element, source, "target");
  for (char **event = transition->events; *event; event++)
    if (g_str_has_suffix(*event, ".*") || g_str_has_suffix(*event, "."))
      *strrchr(*event, '.') = '\0';
  transition->condition = read_expression(reader, element, "cond");
  transition->is_internal = read_choice(reader, element, "type", "external", "internal");
  transition->is_required = !read_choice(reader, element, "required", "true", "false");
  transition->time = read_cost(reader, element, "time", COST_UNIT);
  transition->wait = read_cost(reader, element, "wait", 0);
  read_actions(reader, element, transition->actions, NULL);
  return transition;
}

static void check_initial(struct reader *reader, const xmlNode *element, unsigned index) {
  const struct chart *chart = reader->chart;
  const struct state *state = chart_state(chart, index);
  const struct transition *initial = state->initial;
  unsigned scope = is_history(state) ? state->parent : index;
  bool is_valid = initial && initial->targets->len > 0 && !initial->condition && !*initial->events;
  for (unsigned i = 0; is_valid && i < initial->targets->len; i++) {
    unsigned target = g_array_index(initial->targets, unsigned, i);
    const struct state *other = chart_state(chart, target);
    is_valid = is_descendant(chart, target, scope) &&
               !(is_history(state) && is_history(other) && other->parent == scope);
  }
  if (!is_valid)
    element_fail(reader->error, element,
                 "<%s> needs a default transition, without event or cond, to a state inside %s",
                 element->name, is_history(state) ? "its parent" : "it");
}

static void read_initial(struct reader *reader, xmlNode *element, unsigned index) {
  struct state *state = chart_state(reader->chart, index);
  if (state->initial || xmlChildElementCount(element) != 1)
    element_fail(reader->error, element, "<%s> needs one default transition", element->name);
  else
    state->initial = read_transition(reader, xmlFirstElementChild(element), index);
}

static void read_state(struct reader *reader, xmlNode *element, unsigned index) {
  struct state *state = chart_state(reader->chart, index);
  if (xmlHasNsProp(element, BAD_CAST "initial", NULL))
    state->initial = add_transition(reader, element, index, "initial");
  if (is_history(state))
    read_initial(reader, element, index);
  FOR_EACH_CHILD (child, element) {
    if (element_is(child, "initial"))
      read_initial(reader, child, index);
    else if (element_is(child, "transition") && !is_history(state))
      g_ptr_array_add(state->transitions, read_transition(reader, child, index));
    else if (element_is(child, "onentry onexit"))
      read_actions(reader, child, element_is(child, "onexit") ? state->on_exit : state->on_entry,
                   NULL);
    else if (element_is(child, "datamodel"))
      FOR_EACH_CHILD (data, child)
        read_assignment(reader, data, "id", reader->chart->setup);
  }
  if (state->kind == COMPOUND && !state->initial) {
    unsigned first = index + 1;
    while (is_history(chart_state(reader->chart, first)))
      first++;
    state->initial = add_transition(reader, element, index, "initial");
    g_array_append_val(state->initial->targets, first);
  }
  if (state->initial || index == 0)
    check_initial(reader, element, index);
}

static void read_root(struct reader *reader, xmlNode *root) {
  struct chart *chart = reader->chart;
  if (read_choice(reader, root, "binding", "early", "late"))
    element_fail(reader->error, root, "binding=\"late\" is not supported");
  chart->reset = read_cost(reader, root, "reset", 0);
  add_state(reader, root, 0);
  chart->is_guarding = g_new0(bool, chart->counters->len + 1UL);
  for (unsigned s = 0; s < chart->states->len; s++)
    read_state(reader, reader->elements->pdata[s], s);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (unsigned a = 0; a < reader->assignments->len; a++) {
      const struct action *action = reader->assignments->pdata[a];
      if (chart->is_guarding[action->counter])
        has_grown |= expression_mark_counters(action->value, chart->is_guarding);
    }
  }
}

struct chart *chart_read(const char *path, GError **error) {
  xmlDoc *document = scxml_read(path, error);
  if (!document)
    return NULL;
  g_autoptr(Chart) chart = g_new(struct chart, 1);
  *chart = (struct chart){.path = g_strdup(path),
                          .states = g_ptr_array_new_with_free_func(state_free),
                          .transitions = g_ptr_array_new_with_free_func(transition_free),
                          .counters = g_ptr_array_new_with_free_func(g_free),
                          .setup = actions_new(),
                          .raised = g_hash_table_new(g_str_hash, g_str_equal)};
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  g_autoptr(GPtrArray) assignments = g_ptr_array_new();
  g_autoptr(GHashTable) state_ids = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) counter_ids = g_hash_table_new(g_str_hash, g_str_equal);
  read_root(&(struct reader){chart, elements, state_ids, counter_ids, assignments, error},
            xmlDocGetRootElement(document));
  xmlFreeDoc(document);
  return *error ? NULL : g_steal_pointer(&chart);
}
