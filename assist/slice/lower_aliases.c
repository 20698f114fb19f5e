/* Follows aliases. A variable and its aliases become one object. A function's alias stays apart
   and gains its target's definitions, since many handlers may be weak aliases of one default. */
#include "assist/slice/lowering.h"

/* Returns 0 if no unit has the target of a weak reference. */
static uint32_t target_of(const struct lowering *lowering, const struct program_alias *alias) {
  const char *name = program_text(lowering->program, alias->target_name);
  return alias->target != NONE
             ? lowering->objects[alias->target]
             : GPOINTER_TO_UINT(g_hash_table_lookup(lowering->code->public_objects, name));
}

static uint32_t merged(GHashTable *merged_into, uint32_t object) {
  for (void *into; (into = g_hash_table_lookup(merged_into, GUINT_TO_POINTER(object)));)
    object = GPOINTER_TO_UINT(into);
  return object;
}

/* Another unit may replace a weak alias, so a write by one name may spare the other's value. */
static void merge_variable(struct object *alias, struct object *target, bool may_be_replaced) {
  target->bits = MAX(target->bits, alias->bits);
  target->is_constant &= alias->is_constant;
  target->is_public |= alias->is_public;
  target->is_many |= alias->is_many || may_be_replaced;
}

static uint32_t last_definition(const struct code *code, uint32_t routine) {
  while (ROUTINE(code, routine)->rival != NONE)
    routine = ROUTINE(code, routine)->rival;
  return routine;
}

/* Returns whether the alias gained any. */
static bool share_definitions(struct code *code, struct object *alias, struct object *target) {
  if (target->body == NONE)
    return false;
  target->is_public |= alias->is_public;
  if (alias->body == NONE)
    alias->body = target->body;
  else if (last_definition(code, alias->body) != last_definition(code, target->body))
    ROUTINE(code, last_definition(code, alias->body))->rival = target->body;
  else
    return false;
  return true;
}

/* An ifunc stays a function of the outside, which may then call what the resolver returns. */
static bool link_alias(const struct lowering *lowering, const struct program_alias *alias,
                       GHashTable *merged_into) {
  struct code *code = lowering->code;
  uint32_t from = merged(merged_into, lowering->objects[alias->symbol]);
  uint32_t to = merged(merged_into, target_of(lowering, alias));
  if (to == 0 || to == from || alias->is_indirect)
    return false;
  if (OBJECT(code, from)->is_function)
    return share_definitions(code, OBJECT(code, from), OBJECT(code, to));
  const struct program_symbol *symbol = &lowering->program->symbols[alias->symbol];
  merge_variable(OBJECT(code, from), OBJECT(code, to), symbol->is_weak && symbol->is_public);
  return g_hash_table_insert(merged_into, GUINT_TO_POINTER(from), GUINT_TO_POINTER(to));
}

void link_aliases(struct lowering *lowerings, unsigned count) {
  g_autoptr(GHashTable) merged_into = g_hash_table_new(NULL, NULL);
  for (bool has_changed = true; has_changed;) { /* a target may be an alias too */
    has_changed = false;
    for (const struct lowering *unit = lowerings; unit < lowerings + count; unit++)
      for (size_t a = 0; a < unit->program->aliases_count; a++)
        has_changed |= link_alias(unit, &unit->program->aliases[a], merged_into);
  }
  for (const struct lowering *unit = lowerings; unit < lowerings + count; unit++)
    for (size_t s = 0; s < unit->program->symbols_count; s++)
      unit->objects[s] = merged(merged_into, unit->objects[s]);
}
