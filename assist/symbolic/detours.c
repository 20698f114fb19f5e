/* Lists the assignments by what they assign, and measures the distances to them. */
#include "assist/symbolic/detours.h"

enum { OUT_OF_REACH = UINT16_MAX, FARTHEST_CHOICE = 400, MOST_KEPT = 256 };

struct detours {
  const struct program *program;
  struct formulas *pool;
  GRand *random;
  GHashTable *writers;   /* a key and a function -> GArray of statements */
  GHashTable *distances; /* a statement -> uint16_t[] */
  uint32_t *function_of; /* by statement */
  bool *has_rivals;      /* by statement */
};

/* Whatever a pointer leads to is told apart only by its kind and size. */
static size_t key_of_type(const struct program_type *type) {
  return mix(mix(EXPRESSION_POINTEE, type->kind), type->size);
}

static size_t key_of_result(const struct program *program, uint32_t result) {
  const struct program_expression *e = &program->expressions[result];
  if (e->kind == EXPRESSION_ELEMENT)
    return key_of_result(program, e->base);
  return e->kind == EXPRESSION_SYMBOL || e->kind == EXPRESSION_MEMBER
             ? mix(e->kind, e->index)
             : key_of_type(&program->types[e->type]);
}

static GArray *writers_of(const struct detours *detours, size_t key, uint32_t function) {
  return g_hash_table_lookup(detours->writers, GSIZE_TO_POINTER(mix(key, function)));
}

static bool is_private(const struct program *program, uint32_t result) {
  const struct program_expression *e = &program->expressions[result];
  return e->kind == EXPRESSION_SYMBOL && !is_static(&program->symbols[e->index]) &&
         !program->symbols[e->index].is_address_taken;
}

/* `counts` is by symbol. */
static void list_writers(struct detours *detours, uint32_t function, uint32_t *counts) {
  const struct program *program = detours->program;
  struct items code = program->functions[function].statements;
  for (uint32_t s = code.first; s < code.first + code.count; s++) {
    uint32_t result = program->statements[s].result;
    detours->function_of[s] = function;
    if (result != NONE && is_private(program, result))
      counts[program->expressions[result].index]++;
  }
  for (uint32_t s = code.first; s < code.first + code.count; s++) {
    uint32_t result = program->statements[s].result;
    detours->has_rivals[s] = result != NONE && (!is_private(program, result) ||
                                                counts[program->expressions[result].index] > 1);
    if (!detours->has_rivals[s])
      continue;
    size_t key = key_of_result(program, result);
    GArray *writers = writers_of(detours, key, function);
    if (!writers) {
      writers = g_array_new(false, false, sizeof(uint32_t));
      g_hash_table_insert(detours->writers, GSIZE_TO_POINTER(mix(key, function)), writers);
    }
    g_array_append_val(writers, s);
  }
}

struct detours *detours_new(struct inputs_table *inputs, GRand *random) {
  const struct program *program = inputs->program;
  struct detours *detours = g_new(struct detours, 1);
  *detours =
      (struct detours){program,
                       inputs->pool,
                       random,
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                       g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       g_new(uint32_t, program->statements_count),
                       g_new(bool, program->statements_count)};
  g_autofree uint32_t *counts = g_new0(uint32_t, program->symbols_count);
  for (uint32_t f = 0; f < program->functions_count; f++)
    list_writers(detours, f, counts);
  inputs->pool->work += 2 * program->statements_count;
  return detours;
}

void detours_free(struct detours *detours) {
  g_hash_table_unref(detours->writers);
  g_hash_table_unref(detours->distances);
  g_free(detours->function_of);
  g_free(detours->has_rivals);
  g_free(detours);
}

bool has_rivals(const struct detours *detours, uint32_t statement) {
  return detours->has_rivals[statement];
}

/* In branches. */
static const uint16_t *distances_to(struct detours *detours, uint32_t via) {
  const struct program *program = detours->program;
  uint16_t *distances = g_hash_table_lookup(detours->distances, GUINT_TO_POINTER(via));
  if (distances)
    return distances;
  if (g_hash_table_size(detours->distances) == MOST_KEPT)
    g_hash_table_remove_all(detours->distances);
  struct items code = program->functions[detours->function_of[via]].statements;
  distances = g_new(uint16_t, code.count);
  for (uint32_t s = 0; s < code.count; s++)
    distances[s] = code.first + s == via ? 0 : OUT_OF_REACH;
  for (bool has_shrunk = true; has_shrunk; detours->pool->work += code.count / 4) {
    has_shrunk = false;
    for (uint32_t s = code.count - 1; s-- > 0;) {
      const struct program_statement *statement = &program->statements[code.first + s];
      struct items jumps = statement->jumps;
      int least =
          jumps.count > 0 || statement->kind == STATEMENT_RETURN ? OUT_OF_REACH : distances[s + 1];
      for (uint32_t j = 0; j < jumps.count; j++)
        least = MIN(least,
                    distances[program->jumps[jumps.first + j].to - code.first] + (jumps.count > 1));
      has_shrunk |= least < distances[s];
      distances[s] = (uint16_t)MIN(distances[s], least);
    }
  }
  g_hash_table_insert(detours->distances, GUINT_TO_POINTER(via), distances);
  return distances;
}

uint32_t way_of_detour(const struct program *program, const struct detour *detour,
                       const struct choice *choice) {
  struct items ways = program->statements[choice->statement].jumps;
  uint32_t first = program->functions[detour->function].statements.first, best = NONE;
  uint16_t least = OUT_OF_REACH;
  for (uint32_t turn = 0; turn < ways.count; turn++) {
    uint32_t way = (choice->way + turn) % ways.count;
    uint16_t distance = detour->distances[program->jumps[ways.first + way].to - first];
    best = distance < least ? way : best;
    least = MIN(least, distance);
  }
  return best;
}

static bool is_open_branch(const struct choice *choice) {
  return choice->kind <= CHOICE_CALLEE && is_open_choice(choice);
}

/* Each function that has rivals is as likely as another. */
static uint32_t pick_rival(struct detours *detours, const struct path *path, uint32_t end,
                           uint32_t cause) {
  const struct program *program = detours->program;
  uint32_t result = program->statements[cause].result, picked = NONE;
  const size_t keys[] = {key_of_result(program, result), key_of_type(type_of(program, result))};
  bool is_pointed_at = program->expressions[result].kind == EXPRESSION_SYMBOL &&
                       program->symbols[program->expressions[result].index].is_address_taken;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  int count = 0;
  for (uint32_t c = end; c-- > 0 && end - c < FARTHEST_CHOICE; detours->pool->work++) {
    uint32_t function = detours->function_of[choice_at(path, c)->statement];
    if (!is_open_branch(choice_at(path, c)) || !g_hash_table_add(seen, GUINT_TO_POINTER(function)))
      continue;
    for (int k = 0; k <= is_pointed_at; k++) {
      const GArray *writers = writers_of(detours, keys[k], function);
      uint32_t rival = writers
                           ? g_array_index(writers, uint32_t,
                                           g_rand_int_range(detours->random, 0, (int)writers->len))
                           : cause;
      if (writers && (rival != cause || writers->len > 1) &&
          g_rand_int_range(detours->random, 0, ++count) == 0)
        picked = rival;
    }
  }
  return picked;
}

struct detour detour_for(struct detours *detours, const struct path *path, uint32_t end,
                         uint32_t cause) {
  uint32_t via = pick_rival(detours, path, end, cause);
  if (via == NONE)
    return (struct detour){.via = NONE};
  struct detour detour = {NONE, detours->function_of[via], .distances = distances_to(detours, via)};
  double total = 0;
  for (uint32_t c = end, rank = 0; c-- > 0 && end - c < FARTHEST_CHOICE; detours->pool->work++) {
    const struct choice *choice = choice_at(path, c);
    if (!is_open_branch(choice) || detours->function_of[choice->statement] != detour.function)
      continue;
    uint32_t way = way_of_detour(detours->program, &detour, choice);
    if (way == NONE || way == choice->way)
      continue;
    double weight = 1.0 / ++rank;
    total += weight;
    if (g_rand_double(detours->random) * total <= weight)
      detour = (struct detour){via, detour.function, choice->site, c, way, detour.distances};
  }
  return detour;
}
