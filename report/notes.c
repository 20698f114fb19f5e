/* Collects constant decisions and conditions, dead definitions and approximate variables. */
#include "report/notes.h"

static const struct {
  const char *name, *meaning;
} kinds[NOTE_KIND_COUNT] = {
    {"constant-decision", "constant decision, which is no obligation"},
    {"constant-condition", "constant condition, which stays in the total"},
    {"dead-definition", "dead definition, which is no obligation"},
    {"approximate-pairs", "array or union, whose pairs are approximate"},
};

const char *note_name(enum note_kind kind) { return kinds[kind].name; }
const char *note_meaning(enum note_kind kind) { return kinds[kind].meaning; }

static void add(GArray *notes, enum note_kind kind, struct place at, const char *text) {
  struct note note = {kind, at, text};
  g_array_append_val(notes, note);
}

GArray *notes_of(const struct function *function) {
  GArray *notes = g_array_new(false, false, sizeof(struct note));
  for (uint32_t d = 0; d < function->decision_count; d++) {
    const struct decision *decision = &function->decisions[d];
    if (decision->is_constant)
      add(notes, NOTE_CONSTANT_DECISION, decision->at, decision->text);
    for (uint32_t c = 0; c < decision->condition_count; c++)
      if (decision->conditions[c].is_constant)
        add(notes, NOTE_CONSTANT_CONDITION, decision->conditions[c].at,
            decision->conditions[c].text);
  }
  for (uint32_t v = 0; v < function->variable_count; v++) {
    const struct variable *variable = &function->variables[v];
    for (uint32_t d = 0; d < variable->definition_count; d++)
      if (variable->definitions[d].is_dead)
        add(notes, NOTE_DEAD_DEFINITION, variable->definitions[d].at, variable->name);
    if (variable->is_approximate && variable->pair_count > 0)
      add(notes, NOTE_APPROXIMATE_PAIRS, variable->definitions[variable->pairs[0].definition].at,
          variable->name);
  }
  return notes;
}
