/* Groups operations into nodes, each a longest straight run of code, and turns traces into walks.
 */
#include "testsuite/reference/functions/graph.h"

static bool is_code(const struct op *op) { return op->opcode >= OP_CODE; }

static bool branches(const struct op *op) {
  return op->opcode == OP_TEST || op->opcode == OP_SWITCH;
}

static struct op *first_code_from(struct op *op) {
  while (!is_code(op))
    op = op->next[0];
  return op;
}

/* Returns, by operation, whether control can only come to it straight from one other. */
static bool *find_continuations(const GPtrArray *ops) {
  g_autofree unsigned *ways_in = g_new0(unsigned, ops->len);
  bool *continues = g_new0(bool, ops->len);
  ways_in[first_code_from(ops->pdata[0])->index]++;
  for (unsigned i = 0; i < ops->len; i++) {
    const struct op *op = ops->pdata[i];
    for (unsigned j = 0; is_code(op) && j < op->next_count; j++) {
      unsigned next = first_code_from(op->next[j])->index;
      continues[next] = ++ways_in[next] == 1 && !branches(op);
    }
  }
  return continues;
}

static void add_block(struct graph *graph, struct op *op, const bool *continues) {
  struct block *block = g_new(struct block, 1);
  *block = (struct block){.index = graph->blocks->len, .ops = g_ptr_array_new()};
  g_ptr_array_add(graph->blocks, block);
  do {
    g_ptr_array_add(block->ops, op);
    graph->block_of[op->index] = block;
    op = op->next_count ? first_code_from(op->next[0]) : NULL;
  } while (op && continues[op->index] && !graph->block_of[op->index]);
}

static void add_blocks(struct graph *graph) {
  const GPtrArray *ops = graph->routine->ops;
  g_autofree bool *continues = find_continuations(ops);
  add_block(graph, first_code_from(ops->pdata[0]), continues);
  /* The second round finds unreachable loops that nothing enters. */
  for (unsigned round = 0; round < 2; round++)
    for (unsigned i = 0; i < ops->len; i++)
      if (is_code(ops->pdata[i]) && !graph->block_of[i] && (round || !continues[i]))
        add_block(graph, ops->pdata[i], continues);
}

static void add_edges(struct graph *graph, struct block *block) {
  const struct op *last = block->ops->pdata[block->ops->len - 1];
  block->first_edge = graph->edges->len;
  block->edge_count = last->next_count;
  for (unsigned i = 0; i < last->next_count; i++) {
    struct arc edge = {block, graph->block_of[first_code_from(last->next[i])->index]};
    g_array_append_val(graph->edges, edge);
  }
}

bool starts_block(const struct graph *graph, const struct op *op) {
  return is_code(op) && graph->block_of[op->index]->ops->pdata[0] == op;
}

static GArray *walk_of(const struct graph *graph, const GArray *trace) {
  GArray *walk = g_array_new(FALSE, FALSE, sizeof(unsigned));
  const struct event *previous = NULL;
  for (unsigned i = 0; i < trace->len; i++) {
    const struct event *event = &g_array_index(trace, struct event, i);
    if (previous && starts_block(graph, event->op)) {
      unsigned edge = graph->block_of[previous->op->index]->first_edge + previous->successor;
      g_array_append_val(walk, edge);
    }
    if (is_code(event->op))
      previous = event;
  }
  return walk;
}

static void block_free(void *block) {
  g_ptr_array_unref(((struct block *)block)->ops);
  g_free(block);
}

struct graph *graph_new(const struct routine *routine) {
  struct graph *graph = g_new(struct graph, 1);
  *graph = (struct graph){
      .routine = routine,
      .blocks = g_ptr_array_new_with_free_func(block_free),
      .edges = g_array_new(FALSE, FALSE, sizeof(struct arc)),
      .block_of = g_new0(struct block *, routine->ops->len),
      .walks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
  };
  add_blocks(graph);
  for (unsigned i = 0; i < graph->blocks->len; i++)
    add_edges(graph, graph->blocks->pdata[i]);
  for (unsigned i = 0; i < routine->activations->len; i++)
    g_ptr_array_add(graph->walks, walk_of(graph, routine->activations->pdata[i]));
  return graph;
}

void graph_free(struct graph *graph) {
  g_ptr_array_unref(graph->blocks);
  g_array_unref(graph->edges);
  g_free(graph->block_of);
  g_ptr_array_unref(graph->walks);
  g_free(graph);
}
