/* Plans on random graphs are walks from entry to exit that contain every reachable wanted path. */
#include "report/test_paths.h"
#include "testsuite/unit/harness.h"

#include <string.h>

enum { GRAPHS = 3000, MAX_NODES = 12, MAX_SUCCESSORS = 3, MAX_WANTED = 40, MAX_EDGES = 6 };

static uint32_t below(uint32_t bound) { return (uint32_t)g_random_int_range(0, (gint32)bound); }

static bool reaches(const struct function *graph, uint32_t from, uint32_t nodes) {
  uint32_t reached = 1U << from;
  for (uint32_t round = 0; round < graph->node_count; round++)
    for (uint32_t e = 0; e < graph->edge_count; e++)
      reached |= (reached >> graph->edges[e].from & 1) << graph->edges[e].to;
  return reached & nodes;
}

static struct wanted_path random_path(const struct function *graph) {
  struct wanted_path path = {below(graph->node_count), g_array_new(false, false, sizeof(uint32_t))};
  uint32_t node = path.node;
  for (uint32_t tries = below(MAX_EDGES) * graph->edge_count; tries > 0; tries--) {
    uint32_t edge = below(graph->edge_count);
    if (graph->edges[edge].from == node) {
      g_array_append_val(path.edges, edge);
      node = graph->edges[edge].to;
    }
  }
  return path;
}

static bool plan_contains(const struct function *graph, const GArray *plan,
                          struct wanted_path path) {
  for (unsigned p = 0; p < plan->len; p++) {
    const GArray *walk = g_array_index(plan, struct test_path, p).edges;
    const uint32_t *edges = (const void *)walk->data;
    for (unsigned i = 0; i + path.edges->len <= walk->len; i++)
      if ((i ? graph->edges[edges[i - 1]].to : 0) == path.node &&
          (path.edges->len == 0 ||
           memcmp(edges + i, path.edges->data, path.edges->len * sizeof *edges) == 0))
        return true;
  }
  return false;
}

static void check_walk(const struct function *graph, const GArray *walk, uint32_t exits) {
  uint32_t node = 0;
  for (unsigned i = 0; i < walk->len; i++) {
    struct flow_edge edge = graph->edges[g_array_index(walk, uint32_t, i)];
    CU_ASSERT_EQUAL(edge.from, node);
    node = edge.to;
  }
  CU_ASSERT(exits >> node & 1 || !reaches(graph, node, exits));
}

static void check_plan(const struct function *graph, uint32_t exits) {
  g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(struct wanted_path));
  for (uint32_t count = below(MAX_WANTED); count > 0; count--) {
    struct wanted_path path = random_path(graph);
    g_array_append_val(wanted, path);
  }
  g_autoptr(GArray) plan = plan_test_paths(graph, wanted);
  uint32_t claimed = 0, reachable = 0;
  for (unsigned p = 0; p < plan->len; p++) {
    check_walk(graph, g_array_index(plan, struct test_path, p).edges, exits);
    claimed += g_array_index(plan, struct test_path, p).toured;
  }
  for (unsigned w = 0; w < wanted->len; w++) {
    struct wanted_path path = g_array_index(wanted, struct wanted_path, w);
    bool is_reachable = reaches(graph, 0, 1U << path.node);
    CU_ASSERT_EQUAL(plan_contains(graph, plan, path), is_reachable);
    reachable += is_reachable;
    g_array_unref(path.edges);
  }
  CU_ASSERT_EQUAL(claimed, reachable);
}

static void test_random_graphs(void) {
  g_random_set_seed(1);
  for (unsigned i = 0; i < GRAPHS; i++) {
    struct flow_edge edges[MAX_NODES * MAX_SUCCESSORS];
    struct function graph = {.edges = edges, .node_count = 2 + below(MAX_NODES - 1)};
    uint32_t exits = 0;
    for (uint32_t node = 0; node < graph.node_count; node++) {
      uint32_t successors = below(MAX_SUCCESSORS + 1);
      exits |= (uint32_t)(successors == 0) << node;
      for (; successors > 0; successors--)
        edges[graph.edge_count++] =
            (struct flow_edge){.from = node, .to = 1 + below(graph.node_count - 1)};
    }
    check_plan(&graph, exits);
  }
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_random_graphs), CU_TEST_INFO_NULL};
