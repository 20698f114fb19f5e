/* Distances in the flow graph, and vectors as edges. */
#include "assist/symbolic/aim.h"

#include "assist/symbolic/goals.h"
#include "model/decision.h"

struct aim aim_new(const struct function *function, GArray *edges) {
  uint32_t *distances = g_new(uint32_t, function->node_count);
  for (uint32_t n = 0; n < function->node_count; n++)
    distances[n] = FAR;
  distances[function->edges[g_array_index(edges, uint32_t, 0)].from] = 0;
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = false;
    for (uint32_t e = function->edge_count; e-- > 0;) {
      const struct flow_edge *edge = &function->edges[e];
      has_shrunk |= distances[edge->to] + 1 < distances[edge->from];
      distances[edge->from] = MIN(distances[edge->from], distances[edge->to] + 1);
    }
  }
  return (struct aim){function, edges, distances};
}

void aim_clear(struct aim *aim) {
  g_array_unref(aim->edges);
  g_free(aim->distances);
}

uint32_t aim_advance(const struct aim *aim, uint32_t matched, uint32_t edge) {
  if (matched == aim->edges->len)
    return matched;
  uint32_t next = g_array_index(aim->edges, uint32_t, matched);
  if (edge == next)
    return matched + 1;
  /* Another decision can lie inside a condition. */
  if (edge != NONE && aim->function->edges[edge].from != aim->function->edges[next].from)
    return matched;
  return edge == g_array_index(aim->edges, uint32_t, 0);
}

uint32_t aim_distance_after(const struct aim *aim, uint32_t matched, uint32_t edge) {
  matched = aim_advance(aim, matched, edge);
  if (matched > 0)
    return aim->edges->len - matched;
  return MIN(FAR,
             aim->edges->len + aim->distances[edge == NONE ? 0 : aim->function->edges[edge].to]);
}

struct search {
  const struct successors *successors;
  const char *partner;
  uint32_t condition;
  bool outcome; /* the partner's */
  char *values;
  bool *is_dead_end; /* by condition */
  GRand *random;
};

static bool complete(struct search *search, uint32_t at, bool has_passed) {
  if (is_decided(at))
    return has_passed && (!search->partner || (at == DECIDED_TRUE) != search->outcome);
  if (search->is_dead_end[at] || (at > search->condition && !has_passed))
    return false;
  char given = (char)(search->partner ? search->partner[at] : '-');
  bool value = g_rand_boolean(search->random);
  for (int turn = 0; turn < 2; turn++, value = !value) {
    search->values[at] = value ? 'T' : 'F';
    if ((given == '-' || (given == search->values[at]) != (at == search->condition)) &&
        complete(search, search->successors[at].after[value],
                 has_passed || at == search->condition))
      return true;
  }
  search->values[at] = '-';
  search->is_dead_end[at] = true;
  return false;
}

GArray *edges_of_vector(const struct function *function, uint32_t decision, uint32_t condition,
                        const char *partner, GRand *random) {
  uint32_t count = function->decisions[decision].condition_count, at = 0;
  g_autofree struct successors *successors = decision_successors(&function->decisions[decision]);
  g_autofree char *values = g_strnfill(count, '-');
  g_autofree bool *is_dead_end = g_new0(bool, count);
  while (partner && !is_decided(at))
    at = successors[at].after[partner[at] == 'T'];
  if (!complete(&(struct search){successors, partner, condition, at == DECIDED_TRUE, values,
                                 is_dead_end, random},
                0, false))
    return NULL;
  GArray *edges = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t c = 0; c < count; c++)
    for (uint32_t e = 0; values[c] != '-' && e < function->edge_count; e++) {
      const struct flow_edge *edge = &function->edges[e];
      if (edge->owner == decision && edge->part == c &&
          edge->kind == (values[c] == 'T' ? EDGE_TRUE : EDGE_FALSE)) {
        g_array_append_val(edges, e);
        break;
      }
    }
  return edges;
}
