/* Carries probes forward to where they must be stored: a trap, a call, or an arc into a join. Those
   at the start of a join go back into its arcs, which mostly have a store already. */
#include "model/probes/joining.h"
#include "model/body.h"

#include <stdlib.h>

/* Each side of a branch lists the probes carried into it, so their number is bounded. */
#define MAX_CARRIED 48

struct joiner {
  struct unit *unit;
  GHashTable *probe_of_group; /* GBytes of ascending probes -> joint probe */
  GArray *joints;             /* struct joint */
};

/* The probes that ran since the last call; the first `stored` need no other store. */
struct trail {
  uint32_t probes[2 * MAX_CARRIED];
  uint32_t count, stored;
};

struct pass {
  struct joiner *joiner;
  const struct optimised_function *function;
  uint32_t *arrivals;
  uint32_t *moved; /* for each block, how many of its first items go into its arcs */
  GArray *stores;
};

struct joiner *joiner_new(struct unit *unit) {
  struct joiner *joiner = g_new(struct joiner, 1);
  *joiner = (struct joiner){
      unit, g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
      g_array_new(false, false, sizeof(struct joint))};
  return joiner;
}

void joiner_finish(struct joiner *joiner) {
  joiner->unit->joints = take_elements(joiner->joints, &joiner->unit->joint_count);
  g_hash_table_unref(joiner->probe_of_group);
  g_free(joiner);
}

static int compare_probes(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static uint32_t probe_for_group(struct joiner *joiner, uint32_t *probes, uint32_t count) {
  if (count == 1)
    return probes[0];
  qsort(probes, count, sizeof *probes, compare_probes);
  g_autoptr(GBytes) group = g_bytes_new(probes, count * sizeof *probes);
  void *known = g_hash_table_lookup(joiner->probe_of_group, group);
  if (known)
    return GPOINTER_TO_UINT(known);
  uint32_t joint = joiner->unit->probe_count++;
  g_hash_table_insert(joiner->probe_of_group, g_steal_pointer(&group), GUINT_TO_POINTER(joint));
  for (uint32_t p = 0; p < count; p++)
    g_array_append_val(joiner->joints, ((struct joint){joint, probes[p]}));
  return joint;
}

static void store_trail(struct pass *pass, struct trail *trail, struct store where) {
  if (trail->count > trail->stored) {
    where.probe =
        probe_for_group(pass->joiner, trail->probes + trail->stored, trail->count - trail->stored);
    g_array_append_val(pass->stores, where);
  }
  if (trail->count >= MAX_CARRIED)
    trail->count = 0;
  trail->stored = trail->count;
}

static void add_to_trail(struct pass *pass, struct trail *trail, uint32_t probe,
                         struct store where) {
  for (uint32_t p = 0; p < trail->count; p++)
    if (trail->probes[p] == probe)
      return;
  trail->probes[trail->count++] = probe;
  if (trail->count - trail->stored == MAX_CARRIED)
    store_trail(pass, trail, where);
}

static void follow_block(struct pass *pass, uint32_t index, struct trail trail);

static void follow_arc(struct pass *pass, uint32_t arc, struct trail trail) {
  uint32_t to = pass->function->arcs[arc];
  if (pass->arrivals[to] == 1) {
    follow_block(pass, to, trail);
    return;
  }
  struct store where = {.item = NONE, .arc = arc};
  const uint32_t *items = pass->function->items + pass->function->blocks[to].first_item;
  for (uint32_t i = 0; i < pass->moved[to]; i++)
    add_to_trail(pass, &trail, items[i], where);
  store_trail(pass, &trail, where);
}

static void follow_block(struct pass *pass, uint32_t index, struct trail trail) {
  const struct optimised_block *block = &pass->function->blocks[index];
  for (uint32_t i = pass->moved[index]; i < block->item_count; i++) {
    struct store where = {.item = block->first_item + i};
    uint32_t item = pass->function->items[where.item];
    if (item < ITEM_TRAP)
      add_to_trail(pass, &trail, item, where);
    else
      store_trail(pass, &trail, where);
    if (item == ITEM_CALL)
      trail.count = trail.stored = 0;
  }
  for (uint32_t a = block->first_arc; a < block->first_arc + block->arc_count; a++)
    follow_arc(pass, a, trail);
}

/* Probes that lead up to a branch stay, to be carried into the stores after it. */
static uint32_t count_movable(const struct optimised_function *function,
                              const struct optimised_block *block) {
  uint32_t count = 0;
  while (count < block->item_count && function->items[block->first_item + count] < ITEM_TRAP)
    count++;
  return count == block->item_count && block->arc_count > 1 ? 0 : count;
}

GArray *join_probes(struct joiner *joiner, const struct optimised_function *function) {
  g_autofree uint32_t *arrivals = g_new0(uint32_t, function->block_count);
  g_autofree uint32_t *moved = g_new0(uint32_t, function->block_count);
  struct pass pass = {joiner, function, arrivals, moved,
                      g_array_new(false, false, sizeof(struct store))};
  for (uint32_t b = 0; b < function->block_count; b++) {
    const struct optimised_block *block = &function->blocks[b];
    arrivals[b] += block->is_entry ? 2 : 0;
    for (uint32_t a = block->first_arc; a < block->first_arc + block->arc_count; a++)
      arrivals[function->arcs[a]]++;
  }
  for (uint32_t b = 0; b < function->block_count; b++)
    if (arrivals[b] > 1 && !function->blocks[b].is_entry)
      moved[b] = count_movable(function, &function->blocks[b]);
  for (uint32_t b = 0; b < function->block_count; b++)
    if (arrivals[b] > 1)
      follow_block(&pass, b, (struct trail){0});
  return pass.stores;
}
