/* Collects each variable's definitions and uses, node by node. */
#include "model/body.h"
#include "model/flow/data_flow.h"

struct member_links {
  uint32_t first_member, next_member;
  uint32_t variable; /* NONE for an object that is only the way to its members */
};

struct collection {
  const struct graph *graph;
  struct member_links *links;
  struct span *outcomes; /* for each OP_CONDITION, the edges that it decides among */
  GArray *variables;
};

static const struct object *object_at(const struct code *code, uint32_t index) {
  return &g_array_index(code->objects, struct object, index);
}

static void add_definition(struct flow_variable *variable, struct definition definition,
                           uint32_t instruction) {
  g_array_append_val(variable->definitions, definition);
  g_array_append_val(variable->defined_at, instruction);
}

static void add_variable(struct collection *collection, uint32_t index) {
  const struct object *object = object_at(collection->graph->code, index);
  struct flow_variable variable = {g_array_new(false, false, sizeof(struct use)),
                                   g_array_new(false, false, sizeof(struct definition)),
                                   g_array_new(false, false, sizeof(uint32_t)),
                                   g_array_new(false, false, sizeof(struct pair)),
                                   g_array_new(false, false, sizeof(uint32_t)),
                                   object,
                                   collection->links[index].first_member != NONE,
                                   false};
  struct place entry = instruction_at(collection->graph->code, 0)->at;
  if (object->holds_value_on_entry)
    add_definition(&variable, (struct definition){entry, .is_entry = true}, NONE);
  collection->links[index].variable = collection->variables->len;
  g_array_append_val(collection->variables, variable);
}

static void list_variables(struct collection *collection) {
  const struct code *code = collection->graph->code;
  g_autofree bool *is_accessed = g_new0(bool, code->objects->len);
  for (uint32_t i = 0; i < code->instructions->len; i++) {
    const struct instruction *instruction = instruction_at(code, i);
    if (instruction->operation == OP_USE || instruction->operation == OP_DEFINE)
      is_accessed[instruction->index] = true;
  }
  struct member_links *links = collection->links;
  for (uint32_t o = 0; o < code->objects->len; o++) {
    links[o] = (struct member_links){NONE, NONE, NONE};
    uint32_t whole = object_at(code, o)->whole;
    if (whole != NONE) {
      links[o].next_member = links[whole].first_member;
      links[whole].first_member = o;
    }
  }
  for (uint32_t o = 0; o < code->objects->len; o++)
    if (is_accessed[o] && !object_at(code, o)->is_pointee)
      add_variable(collection, o);
}

static uint32_t definition_in_node(const struct flow_variable *variable, uint32_t node) {
  uint32_t count = variable->definitions->len;
  const struct definition *last =
      count ? BODY_ITEM(variable->definitions, definition, count - 1) : NULL;
  return last && !last->is_entry && last->node == node ? count - 1 : NONE;
}

static struct use *find_use(const struct collection *collection, struct flow_variable *variable,
                            uint32_t node, uint32_t condition) {
  uint32_t definition = definition_in_node(variable, node);
  for (uint32_t u = variable->uses->len; u-- > 0;) {
    struct use *use = BODY_ITEM(variable->uses, use, u);
    if (use->node != node || use->definition != definition)
      break;
    if (use->condition == condition)
      return use;
  }
  struct use use = {node, condition, .definition = definition,
                    .reads = g_array_new(false, false, sizeof(uint32_t)),
                    .pairs = g_array_new(false, false, sizeof(uint32_t))};
  if (condition != NONE)
    use.edges = collection->outcomes[condition];
  g_array_append_val(variable->uses, use);
  return BODY_ITEM(variable->uses, use, variable->uses->len - 1);
}

static void record_access(const struct collection *collection, uint32_t object,
                          const struct block *block, uint32_t index) {
  const struct code *code = collection->graph->code;
  const struct instruction *instruction = instruction_at(code, index);
  bool defines = instruction->operation == OP_DEFINE;
  const struct member_links *links = collection->links;
  for (uint32_t member = links[object].first_member; member != NONE;
       member = links[member].next_member)
    if (defines || !object_at(code, member)->is_pointee)
      record_access(collection, member, block, index);
  if (links[object].variable == NONE)
    return;

  struct flow_variable *variable =
      BODY_ITEM(collection->variables, flow_variable, links[object].variable);
  if (defines) {
    add_definition(variable, (struct definition){instruction->at, .node = block->node}, index);
    return;
  }
  struct use *use = find_use(collection, variable, block->node, instruction->condition);
  if (!use->always_reads)
    g_array_append_val(use->reads, index);
  use->always_reads |= !block->is_optional;
}

GArray *find_accesses(const struct graph *graph) {
  const struct code *code = graph->code;
  g_autofree struct member_links *links = g_new0(struct member_links, code->objects->len);
  g_autofree struct span *outcomes = g_new0(struct span, code->instructions->len);
  struct collection collection = {graph, links, outcomes,
                                  g_array_new(false, false, sizeof(struct flow_variable))};
  list_variables(&collection);
  for (uint32_t o = 0; o < graph->order_count; o++) {
    const struct instruction *ending = ending_of(graph, graph->order[o]);
    if (ending->operation == OP_TEST || ending->operation == OP_SWITCH)
      outcomes[ending->condition] = graph->edges_from[graph->blocks[graph->order[o]].node];
  }
  for (uint32_t n = 0; n < graph->node_count; n++)
    for (uint32_t b = graph->blocks_of[n].first; b < graph->blocks_of[n].end; b++) {
      const struct block *block = &graph->blocks[graph->node_blocks[b]];
      for (uint32_t i = block->first; i <= block->last; i++) {
        const struct instruction *instruction = instruction_at(code, i);
        if (instruction->operation == OP_USE || instruction->operation == OP_DEFINE)
          record_access(&collection, instruction->index, block, i);
      }
    }
  return collection.variables;
}

/* Saying that a definition is dead is left to cases where nothing else can have read it. */
static void flag_dead_definitions(const struct flow_variable *variable) {
  struct definition *definitions = (void *)variable->definitions->data;
  const struct object *object = variable->object;
  bool is_exact = !object->is_approximate && !object->has_unseen_reads && !variable->has_members;
  for (uint32_t d = 0; d < variable->definitions->len; d++)
    definitions[d].is_dead = is_exact && !definitions[d].is_entry;
  for (uint32_t p = 0; p < variable->pairs->len; p++)
    definitions[BODY_ITEM(variable->pairs, pair, p)->definition].is_dead = false;
  for (uint32_t u = 0; u < variable->uses->len; u++)
    if (BODY_ITEM(variable->uses, use, u)->definition != NONE)
      definitions[BODY_ITEM(variable->uses, use, u)->definition].is_dead = false;
}

void data_flow_finish(GArray *variables, struct function *function) {
  function->variable_count = variables->len;
  function->variables = g_new0(struct variable, variables->len);
  for (uint32_t v = 0; v < variables->len; v++) {
    struct flow_variable *from = BODY_ITEM(variables, flow_variable, v);
    struct variable *to = &function->variables[v];
    flag_dead_definitions(from);
    to->name = from->object->name;
    to->is_approximate = from->object->is_approximate;
    to->definitions = take_elements(from->definitions, &to->definition_count);
    to->pairs = take_elements(from->pairs, &to->pair_count);
    for (uint32_t u = 0; u < from->uses->len; u++) {
      g_array_unref(BODY_ITEM(from->uses, use, u)->reads);
      g_array_unref(BODY_ITEM(from->uses, use, u)->pairs);
    }
    g_array_unref(from->uses);
    g_array_unref(from->live_nodes);
    g_array_unref(from->defined_at);
  }
  g_array_unref(variables);
}
