/* Solves the cover as an integer program.

   x[t] is 1 if test t is chosen. A need with one way asks for sum(x over a side) >= 1 on each side.
   With several, each way has a y >= 0 that neither of its sums is below, and sum(y) >= 1. */
#include "assist/suite/cover.h"

#include <glpk.h>
#include <math.h>
#include <string.h>

#include "report/number_order.h"
#include "report/progress.h"

/* A bound may be too high by the solver's tolerance. */
#define TOLERANCE 1e-6

struct cover {
  int64_t *costs;
  uint32_t test_count;
  GPtrArray *sides; /* GBytes * of tests, each once */
  GPtrArray *needs; /* GBytes * of sides, two for each way; each once */
  GHashTable *side_indexes, *need_indexes;
};

struct numbers {
  const uint32_t *at;
  size_t count;
};

static struct numbers numbers_at(const GPtrArray *lists, unsigned index) {
  gsize size;
  const uint32_t *at = g_bytes_get_data(lists->pdata[index], &size);
  return (struct numbers){at, size / sizeof *at};
}

struct cover *cover_new(const int64_t *costs, uint32_t test_count) {
  struct cover *cover = g_new(struct cover, 1);
  *cover = (struct cover){g_memdup2(costs, test_count * sizeof *costs),
                          test_count,
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                          g_hash_table_new(g_bytes_hash, g_bytes_equal),
                          g_hash_table_new(g_bytes_hash, g_bytes_equal)};
  return cover;
}

void cover_free(struct cover *cover) {
  g_hash_table_unref(cover->side_indexes);
  g_hash_table_unref(cover->need_indexes);
  g_ptr_array_unref(cover->sides);
  g_ptr_array_unref(cover->needs);
  g_free(cover->costs);
  g_free(cover);
}

static uint32_t intern(GPtrArray *lists, GHashTable *indexes, const void *numbers, size_t count) {
  g_autoptr(GBytes) list = g_bytes_new(numbers, count * sizeof(uint32_t));
  void *index;
  if (g_hash_table_lookup_extended(indexes, list, NULL, &index))
    return GPOINTER_TO_UINT(index);
  g_hash_table_insert(indexes, list, GUINT_TO_POINTER(lists->len));
  g_ptr_array_add(lists, g_steal_pointer(&list));
  return lists->len - 1;
}

void cover_add_need(struct cover *cover, const struct way *ways, unsigned way_count) {
  g_autofree uint32_t *sides = g_new(uint32_t, 2UL * way_count);
  for (unsigned s = 0; s < 2 * way_count; s++) {
    const GArray *tests = ways[s / 2].sides[s % 2];
    sides[s] = intern(cover->sides, cover->side_indexes, tests->data, tests->len);
  }
  intern(cover->needs, cover->need_indexes, sides, 2UL * way_count);
}

static bool has_chosen(const struct cover *cover, uint32_t side, const bool *is_chosen) {
  struct numbers tests = numbers_at(cover->sides, side);
  for (size_t t = 0; t < tests.count; t++)
    if (is_chosen[tests.at[t]])
      return true;
  return false;
}

static bool meets_all(const struct cover *cover, const bool *is_chosen) {
  for (unsigned n = 0; n < cover->needs->len; n++) {
    struct numbers sides = numbers_at(cover->needs, n);
    bool is_met = false;
    for (size_t s = 0; !is_met && s < sides.count; s += 2)
      is_met = has_chosen(cover, sides.at[s], is_chosen) &&
               has_chosen(cover, sides.at[s + 1], is_chosen);
    if (!is_met)
      return false;
  }
  return true;
}

static int by_worth(const void *left, const void *right, void *data) {
  const double *worth = data;
  double a = worth[*(const uint32_t *)left];
  double b = worth[*(const uint32_t *)right];
  return ORDER(a, b);
}

/* Drops each chosen test that can be spared, from the least worth up. Returns the rest's cost. */
static int64_t drop_spare(const struct cover *cover, const double *worth, bool *is_chosen) {
  g_autofree uint32_t *order = g_new(uint32_t, cover->test_count);
  for (uint32_t t = 0; t < cover->test_count; t++)
    order[t] = t;
  g_qsort_with_data(order, (int)cover->test_count, sizeof *order, by_worth, (void *)worth);
  int64_t cost = 0;
  for (const uint32_t *t = order; t < order + cover->test_count; t++) {
    if (!is_chosen[*t])
      continue;
    is_chosen[*t] = false;
    is_chosen[*t] = !meets_all(cover, is_chosen);
    cost += is_chosen[*t] ? cover->costs[*t] : 0;
  }
  return cost;
}

/* Adds sum(x over the side) >= y, or >= 1 if the column `y` is 0. GLPK counts from 1. */
static void add_side_row(glp_prob *problem, struct numbers tests, int y) {
  g_autofree int *columns = g_new0(int, tests.count + 2);
  g_autofree double *factors = g_new0(double, tests.count + 2);
  for (size_t t = 0; t < tests.count; t++) {
    columns[t + 1] = (int)tests.at[t] + 1;
    factors[t + 1] = 1;
  }
  columns[tests.count + 1] = y;
  factors[tests.count + 1] = -1;
  int row = glp_add_rows(problem, 1);
  glp_set_mat_row(problem, row, (int)tests.count + (y != 0), columns, factors);
  glp_set_row_bnds(problem, row, GLP_LO, y == 0, 0);
}

static void add_ways(glp_prob *problem, const struct cover *cover, struct numbers sides) {
  size_t way_count = sides.count / 2;
  int first = glp_add_cols(problem, (int)way_count);
  g_autofree uint32_t *ys = g_new0(uint32_t, way_count);
  for (size_t w = 0; w < way_count; w++) {
    int y = first + (int)w;
    ys[w] = (uint32_t)y - 1;
    glp_set_col_bnds(problem, y, GLP_DB, 0, 1);
    add_side_row(problem, numbers_at(cover->sides, sides.at[2 * w]), y);
    add_side_row(problem, numbers_at(cover->sides, sides.at[2 * w + 1]), y);
  }
  add_side_row(problem, (struct numbers){ys, way_count}, 0);
}

static glp_prob *problem_of(const struct cover *cover) {
  glp_prob *problem = glp_create_prob();
  glp_add_cols(problem, (int)cover->test_count);
  for (uint32_t t = 0; t < cover->test_count; t++) {
    glp_set_col_kind(problem, (int)t + 1, GLP_BV);
    glp_set_obj_coef(problem, (int)t + 1, (double)cover->costs[t]);
  }
  g_autofree bool *has_row = g_new0(bool, cover->sides->len);
  for (unsigned n = 0; n < cover->needs->len; n++) {
    struct numbers sides = numbers_at(cover->needs, n);
    if (sides.count > 2)
      add_ways(problem, cover, sides);
    for (size_t s = 0; sides.count == 2 && s < 2; s++) {
      if (!has_row[sides.at[s]])
        add_side_row(problem, numbers_at(cover->sides, sides.at[s]), 0);
      has_row[sides.at[s]] = true;
    }
  }
  return problem;
}

static void note_bound(glp_tree *tree, void *data) {
  double *bound = data;
  int best = glp_ios_reason(tree) == GLP_ISELECT ? glp_ios_best_node(tree) : 0;
  if (best)
    *bound = fmax(*bound, glp_ios_node_bound(tree, best));
}

static bool relax(glp_prob *problem, int milliseconds) {
  glp_smcp settings;
  glp_init_smcp(&settings);
  settings.msg_lev = GLP_MSG_OFF;
  settings.meth = GLP_DUALP;
  settings.tm_lim = milliseconds;
  return milliseconds > 0 && glp_simplex(problem, &settings) == 0 &&
         glp_get_status(problem) == GLP_OPT;
}

/* Replaces the choice if the search finds a better one, and raises its bound. */
static void search(glp_prob *problem, const struct cover *cover, const double *worth,
                   int milliseconds, struct choice *choice) {
  double bound = glp_get_obj_val(problem);
  glp_iocp settings;
  glp_init_iocp(&settings);
  settings.msg_lev = GLP_MSG_OFF;
  settings.tm_lim = MAX(milliseconds, 0);
  settings.cb_func = note_bound;
  settings.cb_info = &bound;
  glp_intopt(problem, &settings);
  int status = glp_mip_status(problem);
  g_autofree bool *found = g_new0(bool, cover->test_count);
  for (uint32_t t = 0; t < cover->test_count; t++)
    found[t] = lround(glp_mip_col_val(problem, (int)t + 1)) == 1;
  bool is_found = (status == GLP_OPT || status == GLP_FEAS) && meets_all(cover, found);
  int64_t cost = is_found ? drop_spare(cover, worth, found) : INT64_MAX;
  if (cost < choice->cost) {
    memcpy(choice->is_chosen, found, cover->test_count * sizeof *found);
    choice->cost = cost;
  }
  int64_t proved = (int64_t)ceil(bound * (1 - TOLERANCE));
  choice->bound = is_found && status == GLP_OPT ? choice->cost : MIN(proved, choice->cost);
}

struct choice cover_solve(const struct cover *cover, int milliseconds) {
  struct choice choice = {g_new0(bool, cover->test_count), 0, 0};
  if (cover->needs->len == 0)
    return choice;
  SHOW_STEP("searching");
  int64_t start = g_get_monotonic_time();
  glp_prob *problem = problem_of(cover);
  bool is_relaxed = relax(problem, milliseconds);
  g_autofree double *worth = g_new0(double, cover->test_count);
  for (uint32_t t = 0; t < cover->test_count; t++) {
    choice.is_chosen[t] = true;
    worth[t] = is_relaxed ? glp_get_col_prim(problem, (int)t + 1) : 0;
    worth[t] += TOLERANCE / (double)cover->costs[t];
  }
  choice.cost = drop_spare(cover, worth, choice.is_chosen);
  int spent = (int)((g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND);
  if (is_relaxed)
    search(problem, cover, worth, milliseconds - spent, &choice);
  glp_delete_prob(problem);
  glp_free_env();
  return choice;
}
