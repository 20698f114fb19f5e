/* How probes are planned. Each criterion first says what it wants to know at which position;
   placement then puts in as few probes as prove all of it. */
#ifndef MODEL_PROBES_PLANNER_H
#define MODEL_PROBES_PLANNER_H

#include "model/flow/data_flow.h"
#include "model/probes/plan.h"

/* Before an instruction, or along an arc. */
typedef uint32_t position;

/* A register that holds one of `count` values from `low` on. With a count of 1 there need be none.
 */
struct reading {
  uint32_t source, low, count;
};

enum request_kind {
  REQUEST_FACT,       /* that control came here */
  REQUEST_READING,    /* that control came here with each value */
  REQUEST_ACTION,     /* run an action here */
  REQUEST_LATE_ACTION /* run it here or later, before control joins or leaves */
};

struct request {
  enum request_kind kind;
  uint32_t next; /* at the same position, or NONE */
  fact_id *fact;
  struct reading reading;
  fact_id first_fact; /* the reading's facts, one for each value */
  struct action action;
};

struct planner {
  struct unit *unit;
  struct body *body;
  const struct graph *graph;
  const struct paths *paths;
  struct plan plan;
  bool favours_speed;

  GArray *requests;
  struct span *requests_at; /* for each position, its first and last request, plus one */
  uint32_t *block_of;       /* for each instruction */
  uint32_t *edge_arcs;      /* for each edge its first arc, and */
  uint32_t *next_arc;       /* for each arc the next one of the same edge, or NONE */
  GArray *conclusions;      /* inferences from readings to obligations */
  GArray *carried;          /* struct carried_register */
};

/* A register whose value is built up during a decision, and so may be across a setjmp. */
struct carried_register {
  uint32_t source;
  bool is_path; /* then it is 0 after setjmp returns again */
};

/* The first value of a fact that one position proves, until placement gives it that position's. */
#define FACT_REQUESTED (UINT32_MAX - 3)

/* requests.c. Requests at a position that control cannot reach are dropped. */
void planner_init(struct planner *planner, struct unit *unit, struct body *body,
                  const struct paths *paths);
void planner_clear(struct planner *planner);
static inline position along_arc(const struct planner *planner, uint32_t arc) {
  return planner->graph->code->instructions->len + arc;
}
#define FOR_EACH_ARC(planner, arc, edge)                                                           \
  for (uint32_t arc = (planner)->edge_arcs[edge]; (arc) != NONE; (arc) = (planner)->next_arc[arc])
uint32_t new_register(struct planner *planner);
fact_id new_facts(struct planner *planner, uint32_t count);
void add_inference(GArray *inferences, fact_id from, fact_id to);
/* `fact` must stay where it is until the probes are placed. */
void request_fact(struct planner *planner, position where, fact_id *fact);
void request_reading(struct planner *planner, position where, struct reading reading,
                     fact_id first_fact);
void request_action(struct planner *planner, position where, struct action action);
void request_late_action(struct planner *planner, position where, struct action action);
/* Makes a register's value outlast the OP_REENTER that ends `block`: it has it back after each
   return, or has `afterwards` from the second return on if that is not NONE. */
void request_across_reentry(struct planner *planner, uint32_t block, uint32_t source,
                            uint32_t afterwards);

static inline struct action set_action(uint32_t target, uint32_t value) {
  return (struct action){.kind = ACTION_SET, .target = target, .value = (int32_t)value};
}
static inline struct action add_action(uint32_t target, uint32_t source, int32_t value) {
  return (struct action){.kind = ACTION_ADD, .target = target, .source = source, .value = value};
}

/* One file for each family of criteria. */
void request_control_flow(struct planner *planner);
void request_vectors(struct planner *planner);
struct path_register;
void request_data_flow(struct planner *planner, GArray *variables, struct path_register *paths);

void request_routes(struct planner *planner, enum route_kind kind, struct path_register *paths);
void request_coupling(struct planner *planner, bool is_probed);

/* Where a node begins. */
position start_of_node(const struct graph *graph, uint32_t node);

/* placement.c: turns the requests into actions and the function's inferences. */
void place_probes(struct planner *planner);

#endif
