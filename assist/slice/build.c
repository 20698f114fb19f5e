/* Makes the nodes of each routine, joins routines by their calls, and packs the graph. */
#include "assist/slice/building.h"

static struct items add_nodes(struct builder *builder, uint32_t count) {
  struct items nodes = {builder->nodes->len, count};
  while (count-- > 0)
    add_node(builder, NOWHERE);
  return nodes;
}

static struct face add_face(struct building *building, const struct routine *routine) {
  const struct number_sets *sets = building->code->sets;
  struct face face = {.routine = building->routine};
  face.ins = add_nodes(&building->builder,
                       1 + routine->parameters.count + set_size(sets, routine->touched));
  face.outs = add_nodes(&building->builder, OUT_CELLS + set_size(sets, routine->written));
  return face;
}

static void add_call(struct building *building, uint32_t action, const struct call_site *call,
                     uint32_t index) {
  struct builder *builder = &building->builder;
  const struct code *code = building->code;
  const struct routine *callee = ROUTINE(code, index);
  const struct face *formal = &builder->formals[index];
  struct face actual = add_face(building, callee);
  append(builder->actuals[index], &actual);
  for (uint32_t i = 0; i < formal->ins.count; i++)
    depend(builder, formal->ins.first + i, actual.ins.first + i, DEPENDENCE_CALL);
  for (uint32_t o = 0; o < formal->outs.count; o++)
    depend(builder, actual.outs.first + o, formal->outs.first + o, DEPENDENCE_RETURN);
  uint32_t node = building->first_node + action;
  depend(builder, actual.ins.first, node, DEPENDENCE_LOCAL);
  depend(builder, actual.outs.first + OUT_RESULT, node, DEPENDENCE_LOCAL);
  depend(builder, node + 1, actual.outs.first + OUT_HALT, DEPENDENCE_LOCAL);
  for (uint32_t a = 0; a < call->arguments.count; a++)
    if (a < callee->parameters.count || callee->is_variadic)
      add_object_events(building, call->arguments.first + a,
                        (struct event){0, action,
                                       actual.ins.first + MIN(a + 1, callee->parameters.count),
                                       ACCESS_READ});
  enum access_mode mode = set_size(code->sets, call->callees) > 1 ? ACCESS_MAY_WRITE : ACCESS_WRITE;
  add_object_events(building, call->result,
                    (struct event){0, action, actual.outs.first + OUT_RESULT, mode});
  uint32_t in = actual.ins.first + 1 + callee->parameters.count;
  FOR_MEMBERS (c, code->sets, callee->touched)
    add_event(building, (struct event){c, action, in++, ACCESS_READ});
  uint32_t out = actual.outs.first + OUT_CELLS;
  FOR_MEMBERS (c, code->sets, callee->written) {
    if (mode == ACCESS_MAY_WRITE) /* which callee it is decides whether the cell is written */
      depend(builder, out, node, DEPENDENCE_LOCAL);
    add_event(building, (struct event){c, action, out++, mode});
  }
}

static void add_action_nodes(struct building *building, uint32_t index) {
  struct builder *builder = &building->builder;
  const struct code *code = building->code;
  const struct action *action =
      ACTION(code, ROUTINE(code, building->routine)->actions.first + index);
  uint32_t node = building->first_node + index;
  NODE(builder, node)->at = action->at;
  FOR_ITEMS (a, action->accesses)
    add_access(building, ACCESS(code, a), index);
  if (action->kind == ACTION_CALL)
    FOR_MEMBERS (r, code->sets, CALL(code, action->call)->callees)
      add_call(building, index, CALL(code, action->call), r);
  if (action->kind == ACTION_CONDITION)
    add_port(building, PORT_CONDITION, building->routine, node, "");
  if (action->kind == ACTION_EXTERNAL && code->options->has_ports) {
    g_autofree char *name = g_strconcat(OBJECT(code, action->callee)->name, "()", NULL);
    add_port(building, PORT_INPUT, NONE, node, name);
  }
  if (action->may_halt)
    depend(builder, builder->formals[building->routine].outs.first + OUT_HALT, node,
           DEPENDENCE_LOCAL);
  if (action->may_halt && action->goes_on)
    depend(builder, node, node - 1, DEPENDENCE_LOCAL);
}

static void add_formal_ins(struct building *building, const struct routine *routine) {
  struct builder *builder = &building->builder;
  const struct code *code = building->code;
  uint32_t entry = builder->formals[building->routine].ins.first;
  uint32_t in = entry + 1;
  depend(builder, building->first_node, entry, DEPENDENCE_LOCAL);
  FOR_ITEMS (p, routine->parameters) {
    uint32_t parameter = NUMBER(code->parameters, p);
    const struct object *object = OBJECT(code, parameter);
    NODE(builder, in)->at = routine->at;
    depend(builder, in, entry, DEPENDENCE_LOCAL);
    add_mention(building, parameter, object->name, routine->at, in, in);
    note_write(building, object->cells.first, in);
    add_port(building, PORT_INPUT, building->routine, in, *object->name ? object->name : "...");
    add_object_events(building, parameter, (struct event){0, 0, in++, ACCESS_WRITE});
  }
  FOR_MEMBERS (c, code->sets, routine->touched) {
    if (routine->is_main && !code->options->has_ports)
      join_hub(building, in, hub_of(building, c), false);
    if (OBJECT(code, CELL(code, c)->object)->owner != building->routine || routine->is_recursive)
      add_cell_port(building, PORT_INPUT, building->routine, in, c);
    add_event(building, (struct event){c, 0, in++, ACCESS_WRITE});
  }
}

static void add_formal_outs(struct building *building, const struct routine *routine) {
  const struct code *code = building->code;
  uint32_t out = building->builder.formals[building->routine].outs.first;
  uint32_t exit = routine->actions.count - 1;
  add_object_events(building, routine->result, (struct event){0, exit, out, ACCESS_READ});
  const struct object *object = OBJECT(code, routine->object);
  const struct program_type *types = object->program ? object->program->types : NULL;
  if (types && types[types[object->type].target].kind != TYPE_KIND_VOID)
    add_port(building, PORT_OUTPUT, building->routine, out, "return");
  out += OUT_CELLS;
  FOR_MEMBERS (c, code->sets, routine->written) {
    add_cell_port(building, PORT_OUTPUT, building->routine, out, c);
    add_event(building, (struct event){c, exit, out++, ACCESS_READ});
  }
}

/* The outside decides when a callback runs and with what, and sees how it ends. */
static void join_outside(struct building *building, const struct routine *routine) {
  const struct face *formal = &building->builder.formals[building->routine];
  uint32_t outside = hub_of(building, OBJECT(building->code, OBJECT_OUTSIDE)->cells.first);
  for (uint32_t i = 0; i <= routine->parameters.count; i++)
    join_hub(building, formal->ins.first + i, outside, false);
  for (uint32_t o = 0; o < OUT_CELLS; o++)
    join_hub(building, formal->outs.first + o, outside, true);
}

/* Where the control flow is not known, everything may depend on everything. */
static void entangle(struct builder *builder, const struct face *formal, uint32_t first_node) {
  for (uint32_t node = first_node + 1; node < builder->nodes->len; node++)
    if (NODE(builder, node)->at.first_line != 0) {
      depend(builder, node, first_node, DEPENDENCE_LOCAL);
      depend(builder, first_node, node, DEPENDENCE_LOCAL);
    }
  FOR_ITEMS (in, formal->ins)
    depend(builder, first_node, in, DEPENDENCE_LOCAL);
  FOR_ITEMS (out, formal->outs)
    depend(builder, out, first_node, DEPENDENCE_LOCAL);
}

/* Each action has two nodes: itself, and whether it runs. */
static void add_routine(struct building *building) {
  struct builder *builder = &building->builder;
  const struct routine *routine = ROUTINE(building->code, building->routine);
  struct flow *flow = flow_new(building->code, routine);
  uint32_t first_node = building->first_node = add_nodes(builder, 2 * flow->count).first;
  append(building->functions,
         &(struct graph_function){text_of(building, OBJECT(building->code, routine->object)->name),
                                  routine->at});
  add_control_dependences(builder, flow, first_node);
  add_formal_ins(building, routine);
  for (uint32_t a = 0; a < flow->count; a++) {
    /* The two share their list's tail, which so far holds the control dependences. */
    NODE(builder, first_node + flow->count + a)->first = NODE(builder, first_node + a)->first;
    if (flow->is_live[a])
      add_action_nodes(building, a);
  }
  add_formal_outs(building, routine);
  add_data_dependences(builder, flow, building->events);
  g_array_set_size(building->events, 0);
  if (routine->is_callback)
    join_outside(building, routine);
  if (routine->is_irregular)
    entangle(builder, &builder->formals[building->routine], first_node);
  flow_free(flow);
}

static void add_initial_values(struct building *building) {
  for (uint32_t o = 0; o < building->code->objects->len; o++) {
    const struct object *object = OBJECT(building->code, o);
    if (object->at.first_line == 0 || object->is_function)
      continue;
    uint32_t node = add_node(&building->builder, object->at);
    add_mention(building, o, object->name, object->at, node, node);
    FOR_ITEMS (c, object->cells)
      join_hub(building, node, hub_of(building, c), true);
  }
}

static void mark_halting_calls(struct code *code) {
  for (uint32_t a = 0; a < code->actions->len; a++)
    if (ACTION(code, a)->kind == ACTION_CALL)
      FOR_MEMBERS (r, code->sets, CALL(code, ACTION(code, a)->call)->callees)
        ACTION(code, a + 1)->may_halt |= ROUTINE(code, r)->may_halt;
}

static void build(struct building *building) {
  struct code *code = building->code;
  struct builder *builder = &building->builder;
  add_node(builder, NOWHERE); /* so that 0 is no hub */
  mark_halting_calls(code);
  for (building->routine = 0; building->routine < code->routines->len; building->routine++)
    builder->formals[building->routine] = add_face(building, ROUTINE(code, building->routine));
  for (building->routine = 0; building->routine < code->routines->len; building->routine++)
    add_routine(building);
  add_initial_values(building);
  add_summaries(builder);
  for (uint32_t u = 0; u < code->unknown->len; u++)
    append(building->unknown, &(text_id){text_of(building, code->unknown->pdata[u])});
}

/* Takes the array. */
static GVariant *bytes_of(GArray *array) {
  size_t size = (size_t)array->len * g_array_get_element_size(array);
  g_autoptr(GBytes) bytes = g_bytes_new_take(g_array_free(array, false), size);
  return g_variant_new("(t@ay)", (guint64)size,
                       g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true));
}

static GVariant *pack(struct building *building) {
  struct builder *builder = &building->builder;
  GArray *dependences = g_array_new(false, false, sizeof(struct dependence));
  add_node(builder, NOWHERE);
  for (uint32_t n = 0; n < builder->nodes->len; n++) {
    uint32_t first = dependences->len;
    for (uint32_t l = NODE(builder, n)->first; l != NONE; l = LINK(builder, l)->next)
      append(dependences, &LINK(builder, l)->dependence);
    NODE(builder, n)->first = first;
  }
  GVariant *arrays[] = {bytes_of(building->text),   bytes_of(builder->nodes),
                        bytes_of(dependences),      bytes_of(building->mentions),
                        bytes_of(building->ports),  bytes_of(building->functions),
                        bytes_of(building->unknown)};
  return g_variant_ref_sink(g_variant_new_array(NULL, arrays, G_N_ELEMENTS(arrays)));
}

#define ARRAY_OF(type) g_array_new(false, true, sizeof(type))

GVariant *graph_build(const struct exported_unit *units, unsigned count,
                      const struct graph_options *options) {
  struct code *code = code_lower(units, count, options);
  solve_points_to(code);
  find_cells(code);
  g_autofree struct face *formals = g_new(struct face, code->routines->len);
  g_autoptr(GPtrArray) actuals = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (uint32_t r = 0; r < code->routines->len; r++)
    g_ptr_array_add(actuals, ARRAY_OF(struct face));
  g_autoptr(GArray) links = ARRAY_OF(struct link);
  g_autoptr(GArray) events = ARRAY_OF(struct event);
  g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree uint32_t *cell_hubs = g_new0(uint32_t, code->cells->len);
  g_autofree uint32_t *footprint_hubs = g_new0(uint32_t, code->footprints->len);
  g_autofree uint32_t *all_writes = g_new0(uint32_t, code->objects->len);
  struct building building = {
      .builder = {code, ARRAY_OF(struct graph_node), links, formals, (GArray **)actuals->pdata},
      .code = code,
      .cell_hubs = cell_hubs,
      .footprint_hubs = footprint_hubs,
      .all_writes = all_writes,
      .text = g_array_set_size(ARRAY_OF(char), 1),
      .mentions = ARRAY_OF(struct mention),
      .ports = ARRAY_OF(struct port),
      .functions = ARRAY_OF(struct graph_function),
      .unknown = ARRAY_OF(text_id),
      .texts = texts,
      .events = events};
  build(&building);
  lowered_code_free(code);
  return pack(&building);
}
