/* Groups blocks into the nodes of the source's flow graph.

   A system macro or the compiler can branch where the user wrote no decision. While the branches
   meet again and hold no statement, decision or definition, they are part of one node:

       y = MAX (a, b);      [ a > b ] --> [ a ] --> [ y = ... ]       one node
                                 +------> [ b ] -------^                                   */
#include "model/body.h"
#include "model/flow/graph.h"

struct grouping {
  struct graph *graph;
  GArray *blocks; /* becomes node_blocks */
  GArray *runs;
  /* While a node grows: */
  GArray *frontier;    /* blocks that the arcs followed so far lead to */
  uint32_t *arcs_into; /* for each block, how many of those arcs enter it */
};

#define INDEX(array, i) g_array_index(array, uint32_t, i)

static bool holds(const struct graph *graph, uint32_t block,
                  bool (*matches)(const struct instruction *)) {
  for (uint32_t i = graph->blocks[block].first; i <= graph->blocks[block].last; i++)
    if (matches(instruction_at(graph->code, i)))
      return true;
  return false;
}

static bool cannot_be_hidden(const struct instruction *instruction) {
  enum operation operation = instruction->operation;
  return operation == OP_STATEMENT || operation == OP_CLOSING_BRACE || operation == OP_ARM ||
         operation == OP_DEFINE || (operation > OP_JUMP && operation != OP_STOP) ||
         (operation == OP_LABEL && instruction->part == LABEL_ENTRY);
}

static bool is_code(const struct instruction *instruction) {
  enum operation operation = instruction->operation;
  return cannot_be_hidden(instruction) || operation == OP_STORE || operation == OP_USE ||
         (operation == OP_CALL && instruction->index != NONE);
}

static void take_block(struct grouping *grouping, uint32_t block, bool is_optional) {
  grouping->graph->blocks[block].node = grouping->runs->len;
  grouping->graph->blocks[block].is_optional = is_optional;
  g_array_append_val(grouping->blocks, block);
}

static void follow_arcs(struct grouping *grouping, uint32_t index) {
  const struct block *block = &grouping->graph->blocks[index];
  for (uint32_t a = block->first_arc; a < block->first_arc + block->arc_count; a++) {
    uint32_t to = grouping->graph->arcs[a].to;
    if (grouping->arcs_into[to]++ == 0)
      g_array_append_val(grouping->frontier, to);
  }
}

static bool is_entered_only_by_node(const struct grouping *grouping, uint32_t block) {
  return grouping->arcs_into[block] == grouping->graph->blocks[block].arrivals;
}

/* Takes the frontier's first block in the text that can be hidden, since a join comes last. */
static bool hide_another_block(struct grouping *grouping) {
  GArray *frontier = grouping->frontier;
  uint32_t best = NONE;
  for (uint32_t f = 0; f < frontier->len; f++) {
    uint32_t block = INDEX(frontier, f);
    if ((best == NONE || block < INDEX(frontier, best)) &&
        grouping->graph->blocks[block].node == NONE &&
        !holds(grouping->graph, block, cannot_be_hidden))
      best = f;
  }
  if (best == NONE)
    return false;
  uint32_t block = INDEX(frontier, best);
  g_array_remove_index_fast(frontier, best);
  take_block(grouping, block, true);
  follow_arcs(grouping, block);
  return true;
}

/* Extends the node past `last`. Returns the next block that every way through it runs, or NONE.
   Says whether all arcs that leave the node are one edge. */
static uint32_t extend_node(struct grouping *grouping, uint32_t last, bool *has_one_edge) {
  GArray *blocks = grouping->blocks, *frontier = grouping->frontier;
  uint32_t start = blocks->len, settled = start, next = NONE;
  follow_arcs(grouping, last);
  do {
    bool is_closed = frontier->len <= 1;
    for (uint32_t b = settled; b < blocks->len && is_closed; b++)
      is_closed = is_entered_only_by_node(grouping, INDEX(blocks, b));
    if (!is_closed)
      continue;
    settled = blocks->len;
    *has_one_edge = true;
    if (frontier->len == 1 && grouping->graph->blocks[INDEX(frontier, 0)].node == NONE &&
        is_entered_only_by_node(grouping, INDEX(frontier, 0)))
      next = INDEX(frontier, 0);
  } while (next == NONE && hide_another_block(grouping));

  for (uint32_t f = 0; f < frontier->len; f++)
    grouping->arcs_into[INDEX(frontier, f)] = 0;
  for (uint32_t b = start; b < blocks->len; b++) {
    grouping->arcs_into[INDEX(blocks, b)] = 0;
    if (b >= settled)
      grouping->graph->blocks[INDEX(blocks, b)].node = NONE;
  }
  g_array_set_size(frontier, 0);
  g_array_set_size(blocks, settled);
  return next;
}

/* A run of blocks that may become a node. */
struct run {
  struct span blocks;
  uint32_t last;     /* the last block that is not optional */
  bool has_one_edge; /* else one for each arc of `last` */
  uint32_t node;     /* NONE for a run without code, which just lies on an edge */
};

static void group_run(struct grouping *grouping, uint32_t head) {
  struct run run = {.blocks.first = grouping->blocks->len};
  for (uint32_t next = head; next != NONE;) {
    take_block(grouping, next, false);
    run.last = next;
    run.has_one_edge = false;
    next = ending_of(grouping->graph, next)->operation == OP_JUMP
               ? extend_node(grouping, next, &run.has_one_edge)
               : NONE;
  }
  run.blocks.end = grouping->blocks->len;
  g_array_append_val(grouping->runs, run);
}

/* An unreachable loop has no way in to start from, so blocks that only continue a run go last. */
static void group_runs(struct grouping *grouping) {
  const struct graph *graph = grouping->graph;
  g_autofree bool *continues_run = g_new0(bool, graph->block_count);
  for (uint32_t a = 0; a < graph->arc_count; a++) {
    const struct block *from = &graph->blocks[graph->arcs[a].from];
    if (from->is_kept && !from->is_live && from->arc_count == 1)
      continues_run[graph->arcs[a].to] = graph->blocks[graph->arcs[a].to].arrivals == 1;
  }
  for (unsigned pass = 0; pass < 2; pass++)
    for (uint32_t o = 0; o < graph->order_count; o++)
      if (graph->blocks[graph->order[o]].node == NONE && (pass || !continues_run[graph->order[o]]))
        group_run(grouping, graph->order[o]);
}

/* Returns the next arc after `previous` that leaves the run, or NONE. `position` is in its blocks.
 */
static uint32_t next_leaving_arc(const struct graph *graph, const struct run *run,
                                 uint32_t *position, uint32_t previous) {
  uint32_t head = graph->node_blocks[run->blocks.first];
  for (; *position < run->blocks.end; ++*position, previous = NONE) {
    const struct block *block = &graph->blocks[graph->node_blocks[*position]];
    uint32_t a = previous == NONE ? block->first_arc : previous + 1;
    for (; a < block->first_arc + block->arc_count; a++)
      if (graph->arcs[a].to == head || graph->blocks[graph->arcs[a].to].node != block->node)
        return a;
  }
  return NONE;
}

/* Returns the run that the one edge of a run without code leads to, or NONE if it is a node. */
static uint32_t passes_on_to(const struct graph *graph, const struct run *run) {
  for (uint32_t b = run->blocks.first; b < run->blocks.end; b++)
    if (holds(graph, graph->node_blocks[b], is_code))
      return NONE;
  uint32_t position = run->blocks.first, arc = next_leaving_arc(graph, run, &position, NONE);
  return run->has_one_edge && arc != NONE ? graph->blocks[graph->arcs[arc].to].node : NONE;
}

/* Returns for each run the run that is the next node, and numbers the nodes. */
static uint32_t *number_nodes(struct graph *graph, struct run *runs, uint32_t count) {
  uint32_t *destination = g_new(uint32_t, count);
  for (uint32_t r = 0; r < count; r++)
    destination[r] = r;
  for (uint32_t r = 0; r < count; r++) {
    uint32_t next = passes_on_to(graph, &runs[r]);
    while (next != NONE && destination[next] != next)
      next = destination[next];
    if (next != NONE)
      destination[r] = next;
    runs[r].node = destination[r] == r ? graph->node_count++ : NONE;
  }
  for (uint32_t r = 0; r < count; r++)
    while (destination[destination[r]] != destination[r])
      destination[r] = destination[destination[r]];
  return destination;
}

static struct flow_edge edge_for_arc(const struct graph *graph, uint32_t arc) {
  const struct instruction *ending = ending_of(graph, graph->arcs[arc].from);
  struct flow_edge edge = {.kind = EDGE_JUMP, .taken = FACT_NEVER};
  if (ending->operation == OP_TEST) {
    edge.kind = arc == ending->first_target ? EDGE_FALSE : EDGE_TRUE;
    edge.owner = ending->index;
    edge.part = ending->part;
  } else if (ending->operation == OP_SWITCH) {
    edge.kind = EDGE_CASE;
    edge.owner = ending->index;
    edge.part = g_array_index(graph->code->targets, struct target, arc).case_index;
  }
  return edge;
}

static struct node describe_node(const struct graph *graph, struct span blocks,
                                 struct place otherwise) {
  struct node node = {.visited = FACT_NEVER};
  for (uint32_t b = blocks.first; b < blocks.end; b++) {
    const struct block *block = &graph->blocks[graph->node_blocks[b]];
    for (uint32_t i = block->first; i <= block->last; i++) {
      struct place at = instruction_at(graph->code, i)->at;
      if (node.at.line == 0)
        node.at = at;
      if (at.source == node.at.source)
        node.last_line = MAX(node.last_line, at.line);
    }
  }
  if (node.at.line == 0)
    node = (struct node){otherwise, otherwise.line, FACT_NEVER};
  return node;
}

static void add_nodes_and_edges(struct graph *graph, struct run *runs, uint32_t count,
                                struct place function_at) {
  g_autofree uint32_t *destination = number_nodes(graph, runs, count);
  GArray *edges = g_array_new(false, false, sizeof(struct flow_edge));
  graph->nodes = g_new(struct node, graph->node_count);
  graph->blocks_of = g_new(struct span, graph->node_count);
  graph->edges_from = g_new(struct span, graph->node_count);
  for (const struct run *run = runs; run != runs + count; run++) {
    if (run->node == NONE)
      continue;
    uint32_t first_edge = edges->len, position = run->blocks.first;
    for (uint32_t a = NONE; (a = next_leaving_arc(graph, run, &position, a)) != NONE;) {
      struct flow_edge edge = edge_for_arc(graph, a);
      edge.from = run->node;
      edge.to = runs[destination[graph->blocks[graph->arcs[a].to].node]].node;
      if (!run->has_one_edge || edges->len == first_edge)
        g_array_append_val(edges, edge);
      graph->arcs[a].edge = edges->len - 1;
    }
    graph->nodes[run->node] = describe_node(graph, run->blocks, function_at);
    graph->blocks_of[run->node] = run->blocks;
    graph->edges_from[run->node] = (struct span){first_edge, edges->len};
  }
  graph->edges = take_elements(edges, &graph->edge_count);
}

static void group_incoming_edges(struct graph *graph) {
  graph->incoming = g_new(uint32_t, graph->edge_count);
  graph->incoming_of = g_new0(struct span, graph->node_count);
  for (uint32_t e = 0; e < graph->edge_count; e++)
    graph->incoming_of[graph->edges[e].to].end++;
  for (uint32_t n = 0, first = 0; n < graph->node_count; n++) {
    uint32_t count = graph->incoming_of[n].end;
    graph->incoming_of[n] = (struct span){first, first};
    first += count;
  }
  for (uint32_t e = 0; e < graph->edge_count; e++)
    graph->incoming[graph->incoming_of[graph->edges[e].to].end++] = e;
}

void find_nodes(struct graph *graph, struct function *function) {
  g_autoptr(GArray) runs = g_array_new(false, false, sizeof(struct run));
  g_autoptr(GArray) frontier = g_array_new(false, false, sizeof(uint32_t));
  g_autofree uint32_t *arcs_into = g_new0(uint32_t, graph->block_count);
  struct grouping grouping = {graph, g_array_new(false, false, sizeof(uint32_t)), runs, frontier,
                              arcs_into};
  group_runs(&grouping);
  graph->node_blocks = (void *)g_array_free(grouping.blocks, false);

  /* Up to here a block's node was the index of its run. */
  add_nodes_and_edges(graph, (struct run *)runs->data, runs->len, function->at);
  for (uint32_t o = 0; o < graph->order_count; o++) {
    struct block *block = &graph->blocks[graph->order[o]];
    block->node = g_array_index(runs, struct run, block->node).node;
  }
  group_incoming_edges(graph);
  function->nodes = graph->nodes;
  function->node_count = graph->node_count;
  function->edges = graph->edges;
  function->edge_count = graph->edge_count;
}
