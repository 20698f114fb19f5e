/* Walks in a network that need no solver: nearest first by Dijkstra, and Euler's by Hierholzer. */
#include "assist/scenario/network.h"

struct label {
  int64_t distance;
  unsigned arc; /* the last of the way */
};

static int label_order(const void *a, const void *b, [[maybe_unused]] void *data) {
  const struct label *x = a;
  const struct label *y = b;
  if (x->distance != y->distance)
    return x->distance < y->distance ? -1 : 1;
  return (x->arc > y->arc) - (x->arc < y->arc);
}

struct walker {
  const struct network *network;
  GArray *walk;
  bool *is_wanted;           /* by arc */
  unsigned *came_by, *round; /* by node: how it was reached, and in which search */
  unsigned *unseen;          /* by node: no earlier arc of it is wanted */
};

/* Returns the node's first wanted arc, or the end of its arcs. */
static unsigned first_wanted(struct walker *walker, unsigned node) {
  unsigned *arc = &walker->unseen[node];
  while (*arc < walker->network->first_arcs[node + 1] && !walker->is_wanted[*arc])
    ++*arc;
  return *arc;
}

/* Extends the walk by the cheapest way that ends in a wanted arc, and returns that arc. */
static unsigned walk_to_nearest(struct walker *walker) {
  const struct network *network = walker->network;
  unsigned round = walker->walk->len;
  struct label label = {0, g_array_index(walker->walk, unsigned, round - 1)};
  unsigned start = network->arcs[label.arc].to;
  g_autoptr(GTree) queue = g_tree_new_full(label_order, NULL, g_free, NULL);
  for (;;) {
    unsigned node = network->arcs[label.arc].to;
    if (walker->round[node] != round) {
      walker->round[node] = round;
      walker->came_by[node] = label.arc;
      /* A wanted arc has to be paid for some time, so only the way to it counts. */
      label.arc = first_wanted(walker, node);
      if (label.arc < network->first_arcs[node + 1])
        break;
      for (unsigned a = network->first_arcs[node]; a < network->first_arcs[node + 1]; a++) {
        struct label next = {label.distance + network->arcs[a].cost, a};
        g_tree_insert(queue, g_memdup2(&next, sizeof next), NULL);
      }
    }
    label = *(const struct label *)g_tree_node_key(g_tree_node_first(queue));
    g_tree_remove(queue, &label);
  }
  for (unsigned arc = label.arc;; arc = walker->came_by[network->arcs[arc].from]) {
    g_array_insert_val(walker->walk, round, arc);
    if (network->arcs[arc].from == start)
      return label.arc;
  }
}

GArray *network_walk_nearest(const struct network *network, unsigned first) {
  g_autofree bool *is_wanted = g_new0(bool, network->arc_count);
  g_autofree unsigned *came_by = g_new0(unsigned, network->node_count);
  g_autofree unsigned *round = g_new0(unsigned, network->node_count);
  g_autofree unsigned *unseen =
      g_memdup2(network->first_arcs, network->node_count * sizeof *unseen);
  struct walker walker = {
      network, g_array_new(false, false, sizeof(unsigned)), is_wanted, came_by, round, unseen};
  g_array_append_val(walker.walk, first);
  unsigned wanted = 0;
  for (unsigned a = 0; a < network->arc_count; a++) {
    is_wanted[a] = network->arcs[a].is_required && a != first;
    wanted += is_wanted[a];
  }
  for (; wanted > 0; wanted--)
    is_wanted[walk_to_nearest(&walker)] = false;
  is_wanted[first] = true;
  unseen[network->arcs[first].from] = first;
  walk_to_nearest(&walker);
  return g_array_set_size(walker.walk, walker.walk->len - 1);
}

GArray *network_walk_uses(const struct network *network, unsigned *uses, unsigned start) {
  g_autofree unsigned *next = g_memdup2(network->first_arcs, network->node_count * sizeof *next);
  g_autoptr(GArray) trail = g_array_new(false, false, sizeof(unsigned));
  unsigned place = 0;
  for (unsigned a = 0; a < network->arc_count; a++)
    place += uses[a];
  GArray *walk = g_array_set_size(g_array_new(false, false, sizeof(unsigned)), place);
  for (unsigned node = start;;) {
    unsigned arc = next[node];
    if (arc < network->first_arcs[node + 1] && uses[arc] == 0) {
      next[node]++;
    } else if (arc < network->first_arcs[node + 1]) {
      uses[arc]--;
      g_array_append_val(trail, arc);
      node = network->arcs[arc].to;
    } else if (trail->len > 0) { /* at a dead end, the trail's last arc is the walk's last so far */
      arc = g_array_index(walk, unsigned, --place) = g_array_index(trail, unsigned, trail->len - 1);
      g_array_set_size(trail, trail->len - 1);
      node = network->arcs[arc].from;
    } else {
      return g_array_remove_range(walk, 0, place);
    }
  }
}
