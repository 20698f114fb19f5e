/* A greedy plan. The wanted paths form a tree for each node, and a walk keeps the places in those
   trees that its last edges match. It goes on along the longest match that still leads to something
   wanted, or else by the shortest way to a node where one begins. */
#include "report/test_paths.h"

/* Someone has to find inputs for a test path, so a long one takes on nothing new. */
#define MAX_LENGTH 100

#define INDEX(array, i) g_array_index(array, uint32_t, i)

struct branch {
  uint32_t parent, edge, first_child, sibling;
  uint32_t ending, below; /* wanted paths not yet toured: that end here, and here or further on */
};

struct planner {
  const struct function *function;
  uint32_t *first_edge; /* for each node, and one past the last */
  GArray *branches;     /* the first are the roots, by node */
  GArray *matches;      /* longest first */
  struct test_path walk;
  uint32_t node;
};

static struct branch *branch_at(const struct planner *planner, uint32_t index) {
  return &g_array_index(planner->branches, struct branch, index);
}

static uint32_t child_of(const struct planner *planner, uint32_t parent, uint32_t edge) {
  uint32_t child = branch_at(planner, parent)->first_child;
  while (child != NONE && branch_at(planner, child)->edge != edge)
    child = branch_at(planner, child)->sibling;
  return child;
}

static void add_wanted(struct planner *planner, const struct wanted_path *wanted) {
  uint32_t at = wanted->node;
  for (unsigned i = 0; i < wanted->edges->len; i++) {
    branch_at(planner, at)->below++;
    uint32_t edge = INDEX(wanted->edges, i), child = child_of(planner, at, edge);
    if (child == NONE) {
      struct branch added = {at, edge, NONE, branch_at(planner, at)->first_child, 0, 0};
      child = branch_at(planner, at)->first_child = planner->branches->len;
      g_array_append_val(planner->branches, added);
    }
    at = child;
  }
  branch_at(planner, at)->below++;
  branch_at(planner, at)->ending++;
}

static void arrive(struct planner *planner, uint32_t node) {
  planner->node = node;
  g_array_append_val(planner->matches, node);
  for (unsigned m = 0; m < planner->matches->len; m++) {
    uint32_t at = INDEX(planner->matches, m), toured = branch_at(planner, at)->ending;
    planner->walk.toured += toured;
    branch_at(planner, at)->ending = 0;
    for (; toured > 0 && at != NONE; at = branch_at(planner, at)->parent)
      branch_at(planner, at)->below -= toured;
  }
}

static void take(struct planner *planner, uint32_t edge) {
  unsigned kept = 0;
  for (unsigned m = 0; m < planner->matches->len; m++) {
    uint32_t child = child_of(planner, INDEX(planner->matches, m), edge);
    if (child != NONE)
      INDEX(planner->matches, kept++) = child;
  }
  g_array_set_size(planner->matches, kept);
  g_array_append_val(planner->walk.edges, edge);
  arrive(planner, planner->function->edges[edge].to);
}

static bool extend_match(struct planner *planner) {
  for (unsigned m = 0; m < planner->matches->len; m++)
    for (uint32_t child = branch_at(planner, INDEX(planner->matches, m))->first_child;
         child != NONE; child = branch_at(planner, child)->sibling)
      if (branch_at(planner, child)->below > 0) {
        take(planner, branch_at(planner, child)->edge);
        return true;
      }
  return false;
}

static bool begins_wanted(const struct planner *planner, uint32_t node) {
  return branch_at(planner, node)->below > 0;
}

static bool is_exit(const struct planner *planner, uint32_t node) {
  return planner->first_edge[node] == planner->first_edge[node + 1];
}

static void take_way_to(struct planner *planner, const uint32_t *reached_by, uint32_t node) {
  if (node == planner->node)
    return;
  take_way_to(planner, reached_by, planner->function->edges[reached_by[node]].from);
  take(planner, reached_by[node]);
}

/* Takes the shortest way to a node that is a goal, and returns whether there is one. */
static bool go_to_nearest(struct planner *planner,
                          bool (*is_goal)(const struct planner *, uint32_t)) {
  const struct function *function = planner->function;
  g_autofree uint32_t *queue = g_new(uint32_t, function->node_count);
  g_autofree uint32_t *reached_by = g_new0(uint32_t, function->node_count);
  g_autofree bool *is_queued = g_new0(bool, function->node_count);
  queue[0] = planner->node;
  is_queued[planner->node] = true;
  for (uint32_t next = 0, count = 1; next < count; next++) {
    uint32_t node = queue[next];
    if (is_goal(planner, node)) {
      take_way_to(planner, reached_by, node);
      return true;
    }
    for (uint32_t e = planner->first_edge[node]; e < planner->first_edge[node + 1]; e++) {
      uint32_t to = function->edges[e].to;
      if (!is_queued[to]) {
        is_queued[to] = true;
        reached_by[to] = e;
        queue[count++] = to;
      }
    }
  }
  return false;
}

static struct test_path plan_one(struct planner *planner) {
  planner->walk = (struct test_path){g_array_new(false, false, sizeof(uint32_t)), 0};
  g_array_set_size(planner->matches, 0);
  arrive(planner, 0);
  while ((planner->walk.toured == 0 || planner->walk.edges->len < MAX_LENGTH) &&
         (extend_match(planner) ||
          (!begins_wanted(planner, planner->node) && go_to_nearest(planner, begins_wanted))))
    continue;
  go_to_nearest(planner, is_exit);
  return planner->walk;
}

static void clear_test_path(void *path) { g_array_unref(((struct test_path *)path)->edges); }

GArray *plan_test_paths(const struct function *function, const GArray *wanted) {
  g_autofree uint32_t *first_edge = g_new0(uint32_t, function->node_count + 1UL);
  g_autoptr(GArray) branches = g_array_new(false, false, sizeof(struct branch));
  g_autoptr(GArray) matches = g_array_new(false, false, sizeof(uint32_t));
  struct planner planner = {function, first_edge, branches, matches, {0}, 0};
  for (uint32_t n = 0, e = 0; n < function->node_count; n++) {
    while (e < function->edge_count && function->edges[e].from == n)
      e++;
    first_edge[n + 1] = e;
    g_array_append_val(branches, ((struct branch){NONE, NONE, NONE, NONE, 0, 0}));
  }
  for (unsigned w = 0; w < wanted->len; w++)
    add_wanted(&planner, &g_array_index(wanted, struct wanted_path, w));

  GArray *plan = g_array_new(false, false, sizeof(struct test_path));
  g_array_set_clear_func(plan, clear_test_path);
  while (function->node_count > 0) {
    struct test_path path = plan_one(&planner);
    if (path.toured == 0) {
      clear_test_path(&path);
      break;
    }
    g_array_append_val(plan, path);
  }
  return plan;
}
