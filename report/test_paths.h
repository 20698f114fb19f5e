/* Plans walks through a flow graph, from its entry, that contain some given paths. */
#ifndef REPORT_TEST_PATHS_H
#define REPORT_TEST_PATHS_H

#include "model/unit.h"

/* Edges that are to be taken in a row, from a node. With none, the node is to be visited. */
struct wanted_path {
  uint32_t node;
  GArray *edges;
};

struct test_path {
  GArray *edges;
  uint32_t toured; /* how many of the wanted paths it is the first to contain */
};

/* Returns few struct test_path that between them contain every wanted path that the entry leads to.
   Each ends at an exit if it can reach one. */
GArray *plan_test_paths(const struct function *function, const GArray *wanted);

#endif
