/* Compares units entity by entity, and follows changed names through all of them. */
#include "assist/suite/reach.h"

#include <string.h>

#include "report/sources.h"

#define SHOWN_HEAD 60

enum version { BEFORE, AFTER };

void compared_unit_clear(struct compared_unit *unit) {
  for (enum version v = BEFORE; v <= AFTER; v++) {
    g_free(unit->texts[v]);
    g_clear_pointer(&unit->entities[v], entities_free);
  }
  g_clear_pointer(&unit->reached, g_hash_table_unref);
  g_clear_pointer(&unit->names, g_hash_table_unref);
  g_clear_pointer(&unit->affected, g_hash_table_unref);
  g_clear_pointer(&unit->passed_on, g_hash_table_unref);
}

static bool give_up(const struct compared_unit *unit, const struct entity *entity,
                    const char *clause, GError **why) {
  g_autofree char *name = shown_name(unit->path);
  g_autofree char *head = g_strchomp(g_strndup(entity->head, SHOWN_HEAD));
  return fail(why, "the change reaches `%s` in %s, which %s", head, name, clause);
}

/* Its value changes with edits that leave the preprocessed text as it was. */
static bool asks_for_line(const char *text) { return strstr(text, "__builtin_LINE"); }

static bool is_function(const struct entity *entity) { return entity->item->kind == ITEM_FUNCTION; }

static bool has_any(GHashTable *set, const GPtrArray *names) {
  for (unsigned n = 0; n < names->len; n++)
    if (g_hash_table_contains(set, names->pdata[n]))
      return true;
  return false;
}

static bool is_measured(const struct unit *unit, const char *name) {
  for (uint32_t f = 0; unit && f < unit->function_count; f++)
    if (g_str_equal(unit->functions[f].name, name))
      return !unit->functions[f].is_opaque && unit->functions[f].entered < FACT_UNMEASURED;
  return false;
}

/* Whatever names the entity is affected too. */
static void pass_on(struct compared_unit *unit, const struct entity *entity, GHashTable *shared) {
  g_hash_table_add(unit->passed_on, (void *)entity);
  for (unsigned n = 0; n < entity->names->len; n++) {
    g_hash_table_add(unit->names, entity->names->pdata[n]);
    if (entity->is_shared && !g_str_equal(entity->names->pdata[n], "main"))
      g_hash_table_add(shared, entity->names->pdata[n]);
  }
}

static bool affect(struct compared_unit *unit, const struct entity *entity, enum version version,
                   GHashTable *shared, GError **why) {
  if (!g_hash_table_add(unit->affected, (void *)entity))
    return true;
  if (entity->acts_unnamed || entity->names->len == 0)
    return give_up(unit, entity, "may act where nothing names it", why);
  if (!is_function(entity)) {
    pass_on(unit, entity, shared);
  } else if (is_measured(unit->old, entity->names->pdata[0])) {
    g_hash_table_add(unit->reached, entity->names->pdata[0]);
  } else {
    if (version == BEFORE && entity->is_shared)
      return give_up(unit, entity, "is outside the measured scope", why);
    pass_on(unit, entity, shared);
  }
  return true;
}

/* What acts unnamed may act on what follows it, so that is part of each entity's identity. */
static GPtrArray *identities(const struct entities *entities) {
  GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
  unsigned before = 0;
  for (unsigned e = 0; e < entities->all->len; e++) {
    const struct entity *entity = entities->all->pdata[e];
    const char *tokens = entity->item->tokens->str;
    bool is_placed = entity->acts_unnamed && (is_function(entity) || entity->is_initialised ||
                                              entity->item->kind == ITEM_DIRECTIVE);
    g_ptr_array_add(keys, g_strdup_printf("%u %s", before, tokens));
    before += is_placed;
  }
  return keys;
}

static bool has_same_signature(const struct entities *entities, const struct entity *like) {
  for (unsigned e = 0; e < entities->all->len; e++) {
    const struct entity *entity = entities->all->pdata[e];
    if (is_function(entity) && entity->names->len > 0 &&
        entity->names->pdata[0] == like->names->pdata[0])
      return g_str_equal(entity->head, like->head);
  }
  return false;
}

static bool seed_entity(struct compared_unit *unit, const struct entity *entity,
                        enum version version, GHashTable *shared, GError **why) {
  if (!affect(unit, entity, version, shared, why))
    return false;
  if (is_function(entity) && !has_same_signature(unit->entities[!version], entity))
    pass_on(unit, entity, shared);
  return true;
}

/* Affects the entities of one version that the other lacks. */
static bool seed(struct compared_unit *unit, enum version version, GHashTable *shared,
                 GError **why) {
  g_autoptr(GPtrArray) own = identities(unit->entities[version]);
  g_autoptr(GPtrArray) others = identities(unit->entities[!version]);
  g_autoptr(GHashTable) matches = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned e = 0; e < others->len; e++)
    g_hash_table_add(matches, others->pdata[e]);
  for (unsigned e = 0; e < own->len; e++)
    if ((!g_hash_table_contains(matches, own->pdata[e]) || asks_for_line(own->pdata[e])) &&
        !seed_entity(unit, unit->entities[version]->all->pdata[e], version, shared, why))
      return false;
  return true;
}

static gboolean is_mentioned(void *name, [[maybe_unused]] void *value, void *text) {
  return strstr(text, name) != NULL;
}

static void read_entities(struct compared_unit *unit) {
  for (enum version v = BEFORE; v <= AFTER; v++)
    unit->entities[v] = entities_of(unit->texts[v]);
}

static bool follow(struct compared_unit *unit, const struct entity *entity, enum version version,
                   GHashTable *shared, GError **why) {
  if (g_hash_table_contains(unit->passed_on, entity))
    return true;
  const GPtrArray *used = entity->item->used;
  if ((has_any(unit->names, used) || has_any(shared, used)) &&
      !affect(unit, entity, version, shared, why))
    return false;
  if (is_function(entity) && has_any(unit->names, entity->used_in_head))
    pass_on(unit, entity, shared);
  return true;
}

static bool spread(struct compared_unit *unit, GHashTable *shared, GError **why) {
  if (!unit->entities[BEFORE] && !g_hash_table_find(shared, is_mentioned, unit->texts[BEFORE]))
    return true;
  if (!unit->entities[BEFORE])
    read_entities(unit);
  for (unsigned known = G_MAXUINT; known != g_hash_table_size(unit->passed_on);) {
    known = g_hash_table_size(unit->passed_on);
    for (enum version v = BEFORE; v <= AFTER; v++)
      for (unsigned e = 0; e < unit->entities[v]->all->len; e++)
        if (!follow(unit, unit->entities[v]->all->pdata[e], v, shared, why))
          return false;
  }
  return true;
}

/* How the affected entities of all units stand to each name. */
struct linkage {
  GHashTable *defined[2]; /* as a function that other units can call */
  GHashTable *used;       /* by something that does not declare it */
};

static void note_linkage(const struct linkage *linkage, const struct entity *entity,
                         enum version version) {
  if (is_function(entity) && entity->is_shared)
    g_hash_table_add(linkage->defined[version], entity->names->pdata[0]);
  for (unsigned n = 0; n < entity->item->used->len; n++)
    if (!g_ptr_array_find(entity->names, entity->item->used->pdata[n], NULL))
      g_hash_table_add(linkage->used, entity->item->used->pdata[n]);
}

static bool is_declared(const struct entities *entities, const void *name) {
  for (unsigned e = 0; e < entities->all->len; e++)
    if (g_ptr_array_find(((const struct entity *)entities->all->pdata[e])->names, name, NULL))
      return true;
  return false;
}

/* A library may call a new `malloc`, or read `opterr`, without any measured code naming them. */
static bool check_linkage(const struct compared_unit *unit, const struct linkage *linkage,
                          const struct entity *entity, enum version version, GError **why) {
  const void *name = entity->names->pdata[0];
  if (entity->is_shared && entity->is_initialised && !has_any(linkage->used, entity->names))
    return give_up(unit, entity, "only code outside the measured scope can use", why);
  if (version == AFTER && is_function(entity) && entity->is_shared &&
      !g_hash_table_contains(linkage->defined[BEFORE], name) &&
      is_declared(unit->entities[BEFORE], name))
    return give_up(unit, entity, "may replace a library's function", why);
  return true;
}

static bool check_libraries(const struct compared_unit *units, unsigned count, GError **why) {
  g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) after = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  struct linkage linkage = {{before, after}, used};
  for (int is_checking = 0; is_checking <= 1; is_checking++)
    for (const struct compared_unit *unit = units; unit < units + count; unit++)
      for (enum version v = BEFORE; unit->entities[BEFORE] && v <= AFTER; v++)
        for (unsigned e = 0; e < unit->entities[v]->all->len; e++) {
          const struct entity *entity = unit->entities[v]->all->pdata[e];
          if (!g_hash_table_contains(unit->affected, entity))
            continue;
          if (!is_checking)
            note_linkage(&linkage, entity, v);
          else if (!check_linkage(unit, &linkage, entity, v, why))
            return false;
        }
  return true;
}

bool reach_functions(struct compared_unit *units, unsigned count, GHashTable *shared,
                     GError **why) {
  for (struct compared_unit *unit = units; unit < units + count; unit++) {
    unit->reached = g_hash_table_new(NULL, NULL);
    unit->names = g_hash_table_new(NULL, NULL);
    unit->affected = g_hash_table_new(NULL, NULL);
    unit->passed_on = g_hash_table_new(NULL, NULL);
    if (g_str_equal(unit->texts[BEFORE], unit->texts[AFTER]) && !asks_for_line(unit->texts[AFTER]))
      continue;
    read_entities(unit);
    if (!seed(unit, BEFORE, shared, why) || !seed(unit, AFTER, shared, why))
      return false;
  }
  for (unsigned known = G_MAXUINT; known != g_hash_table_size(shared);) {
    known = g_hash_table_size(shared);
    for (unsigned u = 0; u < count; u++)
      if (!spread(&units[u], shared, why))
        return false;
  }
  return check_libraries(units, count, why);
}
