/* Guesses first, by propagation and from the constants in the formula: that is quicker than the
   solver, copes with floats, and gives values that a reader recognises. */
#include "assist/symbolic/inversion.h"

#include "assist/symbolic/propagation.h"

enum { SOLVER_EFFORT = 150000, MOST_VARIABLES = 6, MOST_CONSTANTS = 8, RANDOM_GUESSES = 40 };
/* A larger query is hardly ever solved, and takes seconds whatever its effort. */
enum { MOST_GATES = 25000 };
/* Queries that find nothing may take only a part of the search. */
enum { SHARE_IN_VAIN = 6, FREE_WORK = 4000000 };

struct inverter inverter_new(struct inputs_table *inputs, uint32_t seed) {
  return (struct inverter){
      inputs, g_rand_new_with_seed(seed),
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
      g_hash_table_new(NULL, NULL), 0};
}

void inverter_clear(struct inverter *inverter) {
  g_rand_free(inverter->random);
  g_hash_table_unref(inverter->leaves);
  g_hash_table_unref(inverter->hopeless);
}

const GPtrArray *leaves_of(struct inverter *inverter, formula f) {
  GPtrArray *leaves = g_hash_table_lookup(inverter->leaves, f);
  if (!leaves) {
    leaves = g_ptr_array_new();
    inverter->inputs->pool->work += 12;
    f_leaves(inverter->inputs->pool, &f, 1, leaves);
    g_hash_table_insert(inverter->leaves, f, leaves);
  }
  return leaves;
}

static void add_variables(const GPtrArray *leaves, GHashTable *set, GPtrArray *variables) {
  for (guint l = 0; l < leaves->len; l++)
    if (((formula)leaves->pdata[l])->kind == F_VARIABLE && g_hash_table_add(set, leaves->pdata[l]))
      g_ptr_array_add(variables, leaves->pdata[l]);
}

/* Adds the choices that share a variable with the query, directly or through others. */
static void add_related(struct inverter *inverter, const GArray *choices, uint32_t count,
                        GPtrArray *query, GPtrArray *variables) {
  g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);
  g_autofree bool *is_added = g_new0(bool, count + 1UL);
  add_variables(leaves_of(inverter, query->pdata[0]), set, variables);
  for (guint before = 0; before < variables->len;) {
    before = variables->len;
    for (uint32_t c = count; c-- > 0;) {
      formula held = g_array_index(choices, struct choice, c).held;
      const GPtrArray *leaves = leaves_of(inverter, held);
      inverter->inputs->pool->work += 1 + leaves->len / 2;
      for (guint l = 0; !is_added[c] && l < leaves->len; l++) {
        is_added[c] = g_hash_table_contains(set, leaves->pdata[l]);
        if (is_added[c]) {
          g_ptr_array_add(query, held);
          add_variables(leaves, set, variables);
        }
      }
    }
  }
}

static bool all_hold(struct formulas *pool, const GPtrArray *query) {
  for (guint q = 0; q < query->len; q++)
    if (!f_evaluate(pool, query->pdata[q]))
      return false;
  return true;
}

static bool try_value(struct formulas *pool, const GPtrArray *query, formula variable,
                      uint64_t value) {
  uint64_t before = variable->value;
  f_assign(pool, variable, value);
  if (all_hold(pool, query))
    return true;
  f_assign(pool, variable, before);
  return false;
}

static bool is_float(const struct inverter *inverter, formula variable) {
  const struct input *input = input_of(inverter->inputs, variable);
  return input && inverter->inputs->program->types[input->place.type].kind == TYPE_KIND_FLOAT;
}

static bool try_near(struct inverter *inverter, const GPtrArray *query, formula variable,
                     formula other) {
  struct formulas *pool = inverter->inputs->pool;
  uint64_t value = other->value;
  bool is_real = is_float(inverter, variable);
  if (is_real && other->width < 32)
    return false;
  for (int step = 0; step < 3; step++) {
    int change = step == 2 ? -1 : step;
    if (try_value(pool, query, variable,
                  is_real ? float_bits(float_value(value, other->width) + change, variable->width)
                          : (uint64_t)signed_value(value, other->width) + (uint64_t)change))
      return true;
  }
  return false;
}

static uint64_t random_value(struct inverter *inverter, formula variable) {
  GRand *random = inverter->random;
  int64_t size = g_rand_int(random) >> g_rand_int_range(random, 12, 32);
  int64_t value = g_rand_int_range(random, 0, 4) ? size : -size;
  return is_float(inverter, variable)
             ? float_bits((double)value / (g_rand_boolean(random) ? 1 : 64), variable->width)
             : (uint64_t)value;
}

/* Tries each value of a byte, which then leaves nothing for the solver. */
static bool count_up(struct inverter *inverter, const GPtrArray *query, formula variable) {
  for (uint64_t value = 0; value <= mask_of(MIN(variable->width, 8)); value++)
    if (try_value(inverter->inputs->pool, query, variable, value))
      return true;
  return false;
}

static bool guess(struct inverter *inverter, const GPtrArray *query, int random_guesses) {
  struct formulas *pool = inverter->inputs->pool;
  const GPtrArray *leaves = leaves_of(inverter, query->pdata[0]);
  unsigned tried = 0;
  for (guint v = leaves->len; v-- > 0 && tried < MOST_VARIABLES;) {
    formula variable = leaves->pdata[v];
    if (variable->kind != F_VARIABLE)
      continue;
    tried++;
    if (try_near(inverter, query, variable, f_constant(pool, 64, 0)))
      return true;
    for (guint c = 0; c < MIN(leaves->len, MOST_CONSTANTS); c++)
      if (try_near(inverter, query, variable, leaves->pdata[leaves->len - 1 - c]))
        return true;
    for (int r = 0; r < random_guesses * (is_float(inverter, variable) ? 4 : 1); r++)
      if (try_value(pool, query, variable, random_value(inverter, variable)))
        return true;
  }
  return false;
}

/* Moves several floats at once, and keeps a change while the earlier choices still hold. */
static bool wander(struct inverter *inverter, const GPtrArray *query, const GPtrArray *variables) {
  enum { STEPS = 400 };
  struct formulas *pool = inverter->inputs->pool;
  g_autoptr(GPtrArray) earlier = g_ptr_array_copy((GPtrArray *)query, NULL, NULL);
  formula wanted = g_ptr_array_steal_index(earlier, 0);
  for (int step = 0; step < STEPS; step++) {
    formula variable = variables->pdata[g_rand_int_range(inverter->random, 0, (int)variables->len)];
    if (!is_float(inverter, variable) && step > STEPS / 8)
      continue;
    if (try_value(pool, earlier, variable, random_value(inverter, variable)) &&
        f_evaluate(pool, wanted))
      return true;
  }
  return false;
}

bool adjust(struct inverter *inverter, const GPtrArray *formulas) {
  enum { FEW_GUESSES = 2 };
  const GPtrArray *leaves = leaves_of(inverter, formulas->pdata[0]);
  formula only = NULL;
  bool has_float = false;
  unsigned count = 0;
  for (guint l = 0; l < leaves->len; l++)
    if (((formula)leaves->pdata[l])->kind == F_VARIABLE) {
      only = count++ == 0 ? leaves->pdata[l] : NULL;
      has_float |= is_float(inverter, leaves->pdata[l]);
    }
  if ((has_float && guess(inverter, formulas, FEW_GUESSES)) ||
      propagate(inverter->inputs->pool, inverter->random, formulas, leaves))
    return true;
  /* Propagation seldom finds an entry of a table. */
  return only && only->width <= 8 && leaves->len > MOST_CONSTANTS &&
         count_up(inverter, formulas, only);
}

static bool solve(struct inverter *inverter, const GPtrArray *query) {
  uint64_t hash = 0;
  for (guint q = 0; q < query->len; q++)
    hash = mix(hash, (uintptr_t)query->pdata[q]);
  if (g_hash_table_contains(inverter->hopeless, GSIZE_TO_POINTER(hash)) ||
      solver_size(inverter->inputs->solver, query) > MOST_GATES)
    return false;
  uint64_t before = inverter->inputs->pool->work;
  if (inverter->work_in_vain > before / SHARE_IN_VAIN + FREE_WORK)
    return false;
  if (solver_check(inverter->inputs->solver, query, SOLVER_EFFORT, NULL) == SOLUTION_POSSIBLE)
    return true;
  inverter->work_in_vain += inverter->inputs->pool->work - before;
  g_hash_table_add(inverter->hopeless, GSIZE_TO_POINTER(hash));
  return false;
}

bool invert(struct inverter *inverter, const struct path *path, uint32_t count, formula wanted,
            bool asks_solver) {
  struct formulas *pool = inverter->inputs->pool;
  g_autoptr(GPtrArray) query = g_ptr_array_new(), variables = g_ptr_array_new();
  g_ptr_array_add(query, wanted);
  add_related(inverter, path->choices, count, query, variables);
  if (variables->len == 0 || g_ptr_array_find(query, f_not(pool, wanted), NULL))
    return false;
  if (adjust(inverter, query) || propagate(pool, inverter->random, query, variables))
    return true;
  if (!asks_solver)
    return false;
  if (guess(inverter, query, RANDOM_GUESSES) || count_up(inverter, query, variables->pdata[0]))
    return true;
  if (variables->len == 1 && ((formula)variables->pdata[0])->width <= 8)
    return false;
  g_autofree uint64_t *before = g_new(uint64_t, variables->len);
  for (guint v = 0; v < variables->len; v++)
    before[v] = ((formula)variables->pdata[v])->value;
  if (!wander(inverter, query, variables) && !solve(inverter, query))
    return false;
  for (guint v = 0; v < variables->len; v++)
    if (((formula)variables->pdata[v])->value != before[v] &&
        !try_value(pool, query, variables->pdata[v], before[v]))
      try_value(pool, query, variables->pdata[v], 1);
  return true;
}
