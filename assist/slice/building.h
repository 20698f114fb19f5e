/* The graph under construction, and what accesses.c adds to it for build.c. */
#ifndef ASSIST_SLICE_BUILDING_H
#define ASSIST_SLICE_BUILDING_H

#include "assist/slice/builder.h"

#define NOWHERE ((struct span){0})

struct building {
  struct builder builder;
  struct code *code;
  uint32_t *cell_hubs, *footprint_hubs, *all_writes; /* nodes; 0 until they are needed */
  GArray *text, *mentions, *ports, *functions, *unknown;
  GHashTable *texts;
  /* Of the current routine: */
  uint32_t routine, first_node;
  GArray *events;
};

/* Returns where the graph's text has this string, which is added if it is new. */
text_id text_of(struct building *building, const char *text);

/* These add a port only if the options ask for ports. A constant has none. */
void add_port(struct building *building, enum port_kind kind, uint32_t function, uint32_t node,
              const char *name);
void add_cell_port(struct building *building, enum port_kind kind, uint32_t function, uint32_t node,
                   uint32_t cell);

/* Records where the source names an object, and the nodes at which slices from there begin. */
void add_mention(struct building *building, uint32_t object, const char *name, struct span at,
                 uint32_t backward, uint32_t forward);

/* Counts the node among the writes of the cell's object, if that has a name. */
void note_write(struct building *building, uint32_t cell, uint32_t node);

/* Returns the cell's hub, which is added if it is new. */
uint32_t hub_of(struct building *building, uint32_t cell);

/* Makes a hub depend on a write, or a read on the hub. */
void join_hub(struct building *building, uint32_t node, uint32_t hub, bool is_write);

/* Adds the event to the current routine's, or joins it to the hub if its cell is unordered. */
void add_event(struct building *building, struct event event);

/* Adds the event once for each cell of the object. */
void add_object_events(struct building *building, uint32_t object, struct event event);

/* Adds one access of an action, which is counted from the current routine's first. */
void add_access(struct building *building, const struct access *access, uint32_t action);

#endif
