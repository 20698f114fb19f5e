/* Puts reads and writes into the graph, with the names by which a slice finds them. Those of an
   ordered cell become events for data.c; the others meet at hubs:

     write --> footprint's hub --> cell's hub --> footprint's hub --> read  */
#include "assist/slice/building.h"

#include <string.h>

text_id text_of(struct building *building, const char *text) {
  text_id id = GPOINTER_TO_UINT(g_hash_table_lookup(building->texts, text));
  if (id == 0) {
    id = building->text->len;
    g_array_append_vals(building->text, text, (unsigned)strlen(text) + 1);
    g_hash_table_insert(building->texts, g_strdup(text), GUINT_TO_POINTER(id));
  }
  return id;
}

void add_port(struct building *building, enum port_kind kind, uint32_t function, uint32_t node,
              const char *name) {
  if (building->code->options->has_ports)
    append(building->ports, &(struct port){kind, function, node, text_of(building, name)});
}

void add_cell_port(struct building *building, enum port_kind kind, uint32_t function, uint32_t node,
                   uint32_t cell) {
  const struct code *code = building->code;
  if (!code->options->has_ports || OBJECT(code, CELL(code, cell)->object)->is_constant)
    return;
  g_autofree char *name = cell_name(code, cell);
  add_port(building, kind, function, node, name);
}

static uint32_t node_in(struct building *building, uint32_t *slot) {
  if (*slot == 0)
    *slot = add_node(&building->builder, NOWHERE);
  return *slot;
}

void note_write(struct building *building, uint32_t cell, uint32_t node) {
  uint32_t object = CELL(building->code, cell)->object;
  if (*OBJECT(building->code, object)->name)
    depend(&building->builder, node_in(building, &building->all_writes[object]), node,
           DEPENDENCE_SHARED);
}

uint32_t hub_of(struct building *building, uint32_t cell) {
  if (building->cell_hubs[cell] == 0) {
    uint32_t hub = node_in(building, &building->cell_hubs[cell]);
    note_write(building, cell, hub);
    if (CELL(building->code, cell)->is_unordered)
      add_cell_port(building, PORT_INPUT, NONE, hub, cell);
  }
  return building->cell_hubs[cell];
}

void join_hub(struct building *building, uint32_t node, uint32_t hub, bool is_write) {
  depend(&building->builder, is_write ? hub : node, is_write ? node : hub, DEPENDENCE_SHARED);
}

void add_event(struct building *building, struct event event) {
  if (CELL(building->code, event.cell)->is_unordered)
    join_hub(building, event.node, hub_of(building, event.cell), event.mode >= ACCESS_WRITE);
  else
    append(building->events, &event);
}

void add_object_events(struct building *building, uint32_t object, struct event event) {
  FOR_ITEMS (c, OBJECT(building->code, object)->cells) {
    event.cell = c;
    add_event(building, event);
  }
}

void add_mention(struct building *building, uint32_t object, const char *name, struct span at,
                 uint32_t backward, uint32_t forward) {
  if (*name && at.first_line != 0)
    append(building->mentions, &(struct mention){at, text_of(building, name), backward, forward,
                                                 node_in(building, &building->all_writes[object])});
}

static void add_unordered_access(struct building *building, const struct access *access,
                                 uint32_t node) {
  const struct code *code = building->code;
  set_id shared = FOOTPRINT(code, access->footprint)->shared;
  bool is_write = access->mode >= ACCESS_WRITE;
  uint32_t *hub = &building->footprint_hubs[access->footprint];
  if (*hub == 0 || (is_write && code->options->has_ports))
    FOR_MEMBERS (c, code->sets, shared) {
      if (CELL(code, c)->is_unordered && is_write)
        add_cell_port(building, PORT_OUTPUT, building->routine, node, c);
    }
  if (*hub == 0)
    FOR_MEMBERS (c, code->sets, shared)
      if (CELL(code, c)->is_unordered)
        join_hub(building, node_in(building, hub), hub_of(building, c), is_write);
  if (*hub != 0)
    join_hub(building, node, *hub, is_write);
}

/* A named variable is read by a node of its own, at which a slice for that variable begins. */
static uint32_t node_of_access(struct building *building, const struct access *access,
                               uint32_t node) {
  struct builder *builder = &building->builder;
  const struct object *object = OBJECT(building->code, access->object);
  if (access->is_indirect || !*object->name || object->is_function ||
      access->object == OBJECT_OUTSIDE)
    return node;
  uint32_t own = access->mode < ACCESS_WRITE ? add_node(builder, NOWHERE) : node;
  if (access->mode == ACCESS_READ)
    depend(builder, node, own, DEPENDENCE_LOCAL);
  uint32_t start = own;
  if (own != node) { /* and so does whether the action runs */
    start = add_node(builder, NOWHERE);
    depend(builder, start, own, DEPENDENCE_LOCAL);
    depend(builder, start, node + ROUTINE(building->code, building->routine)->actions.count,
           DEPENDENCE_LOCAL);
  }
  add_mention(building, access->object, access->name ? access->name : object->name,
              NODE(builder, node)->at, start, access->mode == ACCESS_NAME ? node : own);
  return own;
}

void add_access(struct building *building, const struct access *access, uint32_t action) {
  const struct code *code = building->code;
  const struct footprint *footprint = FOOTPRINT(code, access->footprint);
  uint32_t node = node_of_access(building, access, building->first_node + action);
  if (access->mode == ACCESS_NAME && node == building->first_node + action)
    return;
  if (set_size(code->sets, footprint->shared) > footprint->ordered->len)
    add_unordered_access(building, access, node);
  for (uint32_t i = 0; i < footprint->ordered->len; i++) {
    struct event event = {NUMBER(footprint->ordered, i), action, node, access->mode};
    const struct cell *cell = CELL(code, event.cell);
    if (event.mode == ACCESS_WRITE && (cell->from < footprint->from || cell->to > footprint->to))
      event.mode = ACCESS_MAY_WRITE;
    if (event.mode >= ACCESS_WRITE)
      note_write(building, event.cell, node);
    append(building->events, &event);
  }
}
