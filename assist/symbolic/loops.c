/* A depth-first search: a jump to a statement that is still on its stack closes a loop. */
#include "assist/symbolic/loops.h"

struct visit {
  uint32_t statement, next_way;
  bool is_open;
  GSList *sources, *closers; /* struct visit *: all that lead here, and those that jump back */
};

static void free_visit(void *data) {
  struct visit *visit = data;
  g_slist_free(visit->sources);
  g_slist_free(visit->closers);
  g_free(visit);
}

static uint32_t successor(const struct program *program, uint32_t statement, uint32_t way,
                          bool stops_at_edges) {
  const struct program_statement *s = &program->statements[statement];
  if (way < s->jumps.count)
    return program->jumps[s->jumps.first + way].to;
  bool goes_on = s->kind == STATEMENT_EDGE ? !stops_at_edges
                                           : s->kind < STATEMENT_GOTO || s->kind > STATEMENT_RETURN;
  return goes_on && way == s->jumps.count ? statement + 1 : NONE;
}

static void add_body(struct loops *loops, const struct visit *head, uint32_t start) {
  GHashTable *body = g_hash_table_new(NULL, NULL);
  g_hash_table_add(body, GUINT_TO_POINTER(head->statement));
  for (GSList *waiting = g_slist_copy(head->closers); waiting;) {
    const struct visit *member = waiting->data;
    waiting = g_slist_delete_link(waiting, waiting);
    if (!g_hash_table_add(body, GUINT_TO_POINTER(member->statement)))
      continue;
    if (member->statement == start)
      loops->tangle = head->statement;
    waiting = g_slist_concat(g_slist_copy(member->sources), waiting);
  }
  g_hash_table_insert(loops->bodies, GUINT_TO_POINTER(head->statement), body);
}

static struct visit *open_visit(GHashTable *visits, GPtrArray *stack, uint32_t statement) {
  struct visit *visit = g_new0(struct visit, 1);
  visit->statement = statement;
  visit->is_open = true;
  g_hash_table_insert(visits, GUINT_TO_POINTER(statement), visit);
  g_ptr_array_add(stack, visit);
  return visit;
}

struct loops loops_find(const struct program *program, uint32_t start, bool stops_at_edges) {
  g_autoptr(GHashTable) visits = g_hash_table_new_full(NULL, NULL, NULL, free_visit);
  g_autoptr(GPtrArray) stack = g_ptr_array_new(), finished = g_ptr_array_new();
  open_visit(visits, stack, start);
  while (stack->len > 0) {
    struct visit *top = stack->pdata[stack->len - 1];
    uint32_t to = successor(program, top->statement, top->next_way++, stops_at_edges);
    if (to == NONE) {
      top->is_open = false;
      g_ptr_array_add(finished, g_ptr_array_steal_index(stack, stack->len - 1));
      continue;
    }
    struct visit *next = g_hash_table_lookup(visits, GUINT_TO_POINTER(to));
    if (!next)
      next = open_visit(visits, stack, to);
    else if (next->is_open)
      next->closers = g_slist_prepend(next->closers, top);
    next->sources = g_slist_prepend(next->sources, top);
  }
  struct loops loops = {g_array_new(false, false, sizeof(uint32_t)),
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
                        NONE};
  for (guint f = finished->len; f-- > 0;) {
    const struct visit *visit = finished->pdata[f];
    g_array_append_val(loops.order, visit->statement);
    if (visit->closers)
      add_body(&loops, visit, start);
  }
  return loops;
}

void loops_clear(struct loops *loops) {
  g_array_unref(loops->order);
  g_hash_table_unref(loops->bodies);
}
