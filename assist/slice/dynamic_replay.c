/* A copy of several bytes gets a node for each earlier write that it carries, so after `a = b`,
   reading a.x depends on the copy and on b.x, and not on b.y. */
#include "assist/slice/dynamic_replay.h"

#include <string.h>

/* Starts a node, which gets the edges that are added from now on. */
static uint32_t add_node(struct replay *replay, uint32_t source) {
  struct trace_graph *graph = replay->graph;
  g_array_append_vals(graph->nodes, &(struct trace_node){replay->line, graph->edges->len}, 1);
  if (source)
    g_array_append_val(graph->edges, source);
  return graph->nodes->len - 1;
}

static void add_edge(struct replay *replay, uint32_t source) {
  GArray *edges = replay->graph->edges, *nodes = replay->graph->nodes;
  bool is_repeat =
      edges->len > g_array_index(nodes, struct trace_node, nodes->len - 1).first_edge &&
      g_array_index(edges, uint32_t, edges->len - 1) == source;
  if (source && !is_repeat)
    g_array_append_val(edges, source);
}

static uint32_t join(struct replay *replay, uint32_t first, uint32_t second) {
  uint32_t node = add_node(replay, first);
  add_edge(replay, second);
  return node;
}

uint32_t replay_seed(struct replay *replay, uint32_t first, uint32_t end) {
  g_array_append_vals(replay->graph->seeds, &(struct stretch){first, end, replay->attempt}, 1);
  return replay->graph->seeds->len - 1;
}

static void add_cell_edges(struct replay *replay, cell value) {
  for (unsigned bit = 0; bit < (value & CELL_IS_SPLIT ? 8 : 1); bit++)
    add_edge(replay, shadow_bit(replay->shadow, value, bit));
}

static void add_value_edges(struct replay *replay, const struct moved_value *value) {
  add_edge(replay, value->node);
  for (unsigned c = 0; value->cells && c < value->cells->len; c++)
    add_cell_edges(replay, g_array_index(value->cells, cell, c));
}

static void add_memory_edges(struct replay *replay) {
  const struct trace_step *step = replay->step;
  for (uint32_t bit = step->first_bit; bit < step->first_bit + step->bit_count; bit++)
    add_edge(replay,
             shadow_bit(replay->shadow, shadow_get(replay->shadow, replay->access.from + bit / 8),
                        bit % 8));
  for (uint64_t byte = 0; step->bit_count == 0 && byte < replay->access.size; byte++)
    add_cell_edges(replay, shadow_get(replay->shadow, replay->access.from + byte));
}

/* A va_list may have been handed down, so they are those of the nearest frame that has any. */
static void add_variable_argument_edges(struct replay *replay) {
  const struct frame *frame = replay->frame;
  while (frame && frame->parameters->len <= frame->function->parameter_count)
    frame = frame->below;
  for (unsigned p = frame ? frame->function->parameter_count : 0;
       frame && p < frame->parameters->len; p++)
    add_value_edges(replay, &g_array_index(frame->parameters, struct moved_value, p));
}

static cell carry(struct replay *replay, uint32_t copy, cell value) {
  if (!(value & CELL_IS_SPLIT))
    return value ? join(replay, copy, value) : copy;
  uint32_t nodes[8];
  for (unsigned bit = 0; bit < 8; bit++)
    nodes[bit] = carry(replay, copy, shadow_bit(replay->shadow, value, bit));
  return shadow_split(replay->shadow, nodes);
}

/* Returns the cells after a copy of `cells`, or of the step's memory if that is NULL. */
static GArray *carry_all(struct replay *replay, uint32_t copy, const GArray *cells) {
  unsigned size = cells ? cells->len : (unsigned)replay->access.size;
  GArray *carried = g_array_sized_new(false, false, sizeof(cell), size);
  cell before = 0, after = copy;
  for (unsigned byte = 0; byte < size; byte++) {
    cell value = cells ? g_array_index(cells, cell, byte)
                       : shadow_get(replay->shadow, replay->access.from + byte);
    if (value != before)
      after = carry(replay, copy, before = value);
    g_array_append_val(carried, after);
  }
  return carried;
}

static bool keeps_bytes(const struct replay *replay, uint64_t size) {
  const struct trace_step *step = replay->step;
  if (step->flags & STEP_MIXES || step->bit_count > 0)
    return false;
  return step->to == TO_MEMORY ? size == replay->access.size
                               : step->to == TO_RETURN ||
                                     (step->to == TO_ARGUMENT && !(step->flags & STEP_IS_EFFECT));
}

static struct moved_value compute(struct replay *replay) {
  const struct trace_step *step = replay->step;
  const struct frame *frame = replay->frame;
  struct moved_value value = {add_node(replay, replay->control), NULL};
  for (uint32_t r = 0; r < step->read_count; r++)
    add_edge(replay, frame->registers[frame->function->reads[step->first_read + r]]);
  const struct moved_value *source = NULL;
  if (step->from == FROM_RESULT && frame->call.is_entered)
    source = &frame->call.result;
  else if (step->from == FROM_RESULT || step->flags & STEP_IS_EFFECT)
    add_edge(replay, frame->call.handed);
  if (step->from == FROM_PARAMETER && step->from_index == NONE)
    add_variable_argument_edges(replay);
  else if (step->from == FROM_PARAMETER && step->from_index < frame->parameters->len)
    source = &g_array_index(frame->parameters, struct moved_value, step->from_index);

  if (step->from == FROM_MEMORY && keeps_bytes(replay, replay->access.size))
    value.cells = carry_all(replay, value.node, NULL);
  else if (step->from == FROM_MEMORY)
    add_memory_edges(replay);
  else if (source && source->cells && keeps_bytes(replay, source->cells->len))
    value.cells = carry_all(replay, value.node, source->cells);
  else if (source)
    add_value_edges(replay, source);
  return value;
}

static void store(struct replay *replay, const struct moved_value *value) {
  const struct trace_step *step = replay->step;
  if (step->bit_count > 0)
    shadow_set_bits(replay->shadow, replay->access.to, step->first_bit, step->bit_count,
                    value->node);
  for (uint64_t byte = 0; step->bit_count == 0 && byte < replay->access.size; byte++)
    shadow_set(replay->shadow, replay->access.to + byte,
               value->cells ? g_array_index(value->cells, cell, byte) : value->node);
}

static void hand_over(struct replay *replay, struct open_call *call,
                      const struct moved_value *value) {
  call->handed = add_node(replay, call->handed);
  add_value_edges(replay, value);
  if (call->seed != NONE)
    g_array_index(replay->graph->seeds, struct stretch, call->seed) =
        (struct stretch){call->handed, call->handed + 1, replay->attempt};
}

static const char *callee_of(const struct frame *frame) {
  return frame->function->names[frame->call.step->to_index];
}

static void count_hider(struct replay *replay, const struct frame *frame, int change) {
  if (!(frame->call.step->flags & STEP_HIDES_MEMORY))
    return;
  void *name = (void *)callee_of(frame);
  int count = GPOINTER_TO_INT(g_hash_table_lookup(replay->graph->hiders, name)) + change;
  g_hash_table_insert(replay->graph->hiders, name, GINT_TO_POINTER(count));
}

/* The callee is taken to have no trace until it is entered. */
static void begin_call(struct replay *replay, uint32_t node) {
  struct frame *frame = replay->frame;
  moved_value_clear(&frame->call.result);
  frame->call = (struct open_call){replay->step, node, add_node(replay, node), .seed = NONE};
  for (unsigned a = 0; a < frame->arguments->len; a++)
    add_value_edges(replay, &g_array_index(frame->arguments, struct moved_value, a));
  if (!replay->point && replay->step->flags & STEP_IS_OUTPUT)
    frame->call.seed = replay_seed(replay, frame->call.handed, frame->call.handed + 1);
  count_hider(replay, frame, 1);
}

/* A callback depends on all that was given to the function that calls it. */
void replay_entry(struct replay *replay) {
  struct frame *frame = replay->frame, *caller = frame->below;
  if (!caller || !caller->call.step || caller->call.is_entered)
    return;
  frame->was_called = *callee_of(caller)
                          ? strcmp(callee_of(caller), frame->function->name) == 0
                          : caller->arguments->len >= frame->function->parameter_count;
  frame->cause = frame->was_called ? caller->call.node : caller->call.handed;
  if (!frame->was_called)
    return;
  GArray *none = frame->parameters;
  frame->parameters = caller->arguments;
  caller->arguments = none;
  caller->call.is_entered = true;
  if (caller->call.seed != NONE)
    g_array_index(replay->graph->seeds, struct stretch, caller->call.seed).end = 0;
  count_hider(replay, caller, -1);
}

static void leave(struct replay *replay, struct moved_value *value, uint32_t first_node) {
  struct frame *frame = replay->frame;
  if (frame->was_called)
    frame->below->call.result = (struct moved_value){value->node, g_steal_pointer(&value->cells)};
  else if (frame->cause)
    hand_over(replay, &frame->below->call, value);
  else if (!replay->point)
    replay_seed(replay, first_node, replay->graph->nodes->len);
  frames_unwind(replay->frames, frame, true);
}

/* Either may be a member of the other. */
static bool names_variable(const struct replay *replay, uint32_t index) {
  const char *name = replay->frame->function->names[index], *variable = replay->point->variable;
  size_t shared = MIN(strlen(name), strlen(variable));
  return shared > 0 && strncmp(name, variable, shared) == 0 &&
         strchr(".[", name[shared] ? name[shared] : variable[shared]);
}

/* Backward from a read, only the variable counts, and not what else the step reads. */
static void add_point_seeds(struct replay *replay, uint32_t first_node) {
  const struct trace_step *step = replay->step;
  uint32_t end = replay->graph->nodes->len;
  if (!replay->point->variable || ((step->to == TO_REGISTER || step->to == TO_MEMORY) &&
                                   names_variable(replay, step->to_index))) {
    replay_seed(replay, first_node, end);
    return;
  }
  uint32_t read = add_node(replay, replay->control);
  bool is_read = step->from == FROM_MEMORY && names_variable(replay, step->from_index);
  if (is_read)
    add_memory_edges(replay);
  for (uint32_t r = 0; r < step->read_count; r++) {
    uint32_t index = replay->frame->function->reads[step->first_read + r];
    if (names_variable(replay, index)) {
      add_edge(replay, replay->frame->registers[index]);
      is_read = true;
    }
  }
  if (is_read && replay->direction == BACKWARD)
    replay_seed(replay, read, read + 1);
  else if (is_read)
    replay_seed(replay, first_node, end);
}

static void deliver(struct replay *replay, struct moved_value *value, uint32_t first_node) {
  const struct trace_step *step = replay->step;
  struct frame *frame = replay->frame;
  if (step->from == FROM_RESULT)
    frame_end_call(frame);
  if (step->to == TO_REGISTER)
    frame->registers[step->to_index] = value->node;
  else if (step->to == TO_MEMORY)
    store(replay, value);
  else if (step->to == TO_ARGUMENT && step->flags & STEP_IS_EFFECT)
    hand_over(replay, &frame->call, value);
  else if (step->to == TO_ARGUMENT)
    g_array_append_vals(frame->arguments,
                        &(struct moved_value){value->node, g_steal_pointer(&value->cells)}, 1);
  else if (step->to == TO_CALL)
    begin_call(replay, value->node);
  else if (step->to == TO_BRANCH)
    frame_branch(frame, value->node, step->to_index);
  else if (step->to == TO_RETURN)
    leave(replay, value, first_node);
}

/* After longjmp, the rest of the frame runs because of that call. */
static void land(struct replay *replay) {
  struct frame *frame = replay->frame;
  uint32_t jump = (*frame->top)->call.handed;
  frames_unwind(replay->frames, frame, false);
  frame_end_call(frame);
  frame->call.handed = jump;
  if (jump)
    frame_branch(frame, jump, NONE);
}

void replay_step(struct replay *replay) {
  const struct trace_step *step = replay->step;
  if (*replay->frame->top != replay->frame)
    land(replay);
  if (step->flags & STEP_IS_EFFECT && replay->frame->call.is_entered)
    return;
  replay->control = frame_reach(replay->frame, step->block);
  if (step->to == TO_FRESH)
    shadow_forget(replay->shadow, replay->access.to, replay->access.size);
  if (step->to == TO_FRESH || (step->to == TO_NOTHING && step->from == FROM_REGISTERS))
    return;
  uint32_t first_node = replay->graph->nodes->len;
  struct moved_value value = compute(replay);
  if (replay->point && replay->line->file == replay->point->file &&
      replay->line->line == replay->point->line)
    add_point_seeds(replay, first_node);
  deliver(replay, &value, first_node);
  moved_value_clear(&value);
}
