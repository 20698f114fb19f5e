/* Cuts code into blocks, and finds which of them matter. */
#include "model/flow/graph.h"

static void cut_blocks(struct graph *graph, uint32_t *block_of_label) {
  const struct code *code = graph->code;
  graph->blocks = g_new0(struct block, code->label_count);
  for (uint32_t i = 0; i < code->instructions->len; i++) {
    const struct instruction *instruction = instruction_at(code, i);
    struct block *block = &graph->blocks[graph->block_count];
    if (instruction->operation == OP_LABEL) {
      block_of_label[instruction->index] = graph->block_count;
      *block = (struct block){.first = i, .node = NONE};
    } else if (ends_block(instruction->operation)) {
      block->last = i;
      block->first_arc = instruction->first_target;
      block->arc_count = instruction->target_count;
      graph->block_count++;
    }
  }
}

static bool is_entered_from_outside(const struct graph *graph, uint32_t block) {
  return instruction_at(graph->code, graph->blocks[block].first)->part == LABEL_ENTRY;
}

static bool only_jumps(const struct graph *graph, uint32_t index) {
  const struct block *block = &graph->blocks[index];
  return block->last == block->first + 1 && block->arc_count == 1 &&
         ending_of(graph, index)->operation == OP_JUMP && !is_entered_from_outside(graph, index);
}

/* Points arcs past blocks that only jump, leaving one block of an empty endless loop. */
static void skip_empty_blocks(struct graph *graph) {
  g_autofree uint32_t *destination = g_new0(uint32_t, graph->block_count); /* plus one */
  g_autofree uint32_t *chain = g_new(uint32_t, graph->block_count);
  for (uint32_t a = 0; a < graph->arc_count; a++) {
    uint32_t block = graph->arcs[a].to, length = 0;
    while (!destination[block] && only_jumps(graph, block)) {
      destination[block] = block + 1;
      chain[length++] = block;
      block = graph->arcs[graph->blocks[block].first_arc].to;
    }
    graph->arcs[a].to = destination[block] ? destination[block] - 1 : block;
    while (length > 0)
      destination[chain[--length]] = graph->arcs[a].to + 1;
  }
}

static bool holds_users_code(const struct graph *graph, const struct block *block) {
  /* What follows a call that does not return may be the rest of its own expression. */
  bool is_remainder = instruction_at(graph->code, block->first)->part == LABEL_AFTER_STOP;
  for (uint32_t i = block->first; i <= block->last; i++) {
    const struct instruction *instruction = instruction_at(graph->code, i);
    enum operation operation = instruction->operation;
    if (operation == OP_STATEMENT || operation == OP_ARM || operation == OP_TEST ||
        operation == OP_SWITCH || (operation == OP_STORE && !is_remainder) ||
        (operation == OP_CALL && instruction->index != NONE))
      return true;
  }
  return false;
}

static void keep_in_postorder(struct graph *graph, uint32_t index, bool is_live) {
  struct block *block = &graph->blocks[index];
  if (block->is_kept)
    return;
  block->is_kept = true;
  block->is_live = is_live;
  for (uint32_t a = block->first_arc; a < block->first_arc + block->arc_count; a++) {
    struct block *next = &graph->blocks[graph->arcs[a].to];
    next->arrivals++;
    next->live_arrivals += is_live;
    keep_in_postorder(graph, graph->arcs[a].to, is_live);
  }
  graph->order[graph->order_count++] = index;
}

static void reverse(uint32_t *items, uint32_t first, uint32_t end) {
  while (first + 1 < end) {
    uint32_t item = items[first];
    items[first++] = items[--end];
    items[end] = item;
  }
}

static void order_blocks(struct graph *graph) {
  graph->order = g_new0(uint32_t, graph->block_count);
  for (uint32_t b = graph->block_count; b-- > 0;)
    if (is_entered_from_outside(graph, b)) {
      graph->blocks[b].arrivals++;
      graph->blocks[b].live_arrivals++;
      keep_in_postorder(graph, b, true);
    }
  uint32_t live_count = graph->order_count;
  reverse(graph->order, 0, live_count);
  for (uint32_t b = 0; b < graph->block_count; b++)
    if (!graph->blocks[b].is_kept && holds_users_code(graph, &graph->blocks[b]))
      keep_in_postorder(graph, b, false);
  reverse(graph->order, live_count, graph->order_count);
}

void find_blocks(struct graph *graph, const struct code *code) {
  *graph = (struct graph){.code = code, .arc_count = code->targets->len};
  g_autofree uint32_t *block_of_label = g_new0(uint32_t, code->label_count);
  cut_blocks(graph, block_of_label);
  graph->arcs = g_new0(struct arc, graph->arc_count);
  for (uint32_t b = 0; b < graph->block_count; b++) {
    const struct block *block = &graph->blocks[b];
    for (uint32_t a = block->first_arc; a < block->first_arc + block->arc_count; a++) {
      uint32_t label = g_array_index(code->targets, struct target, a).label;
      graph->arcs[a] = (struct arc){b, block_of_label[label], NONE};
    }
  }
  skip_empty_blocks(graph);
  order_blocks(graph);
}

void graph_clear(struct graph *graph) {
  g_free(graph->blocks);
  g_free(graph->arcs);
  g_free(graph->order);
  g_free(graph->node_blocks);
  g_free(graph->blocks_of);
  g_free(graph->edges_from);
  g_free(graph->incoming);
  g_free(graph->incoming_of);
}
