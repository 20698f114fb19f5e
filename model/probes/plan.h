/* What has to be inserted into a function, and where. */
#ifndef MODEL_PROBES_PLAN_H
#define MODEL_PROBES_PLAN_H

#include "model/body.h"
#include "model/flow/code.h"

/* A register is an unsigned local, so recursion, threads and signal handlers each have their own.
   A key is a local array of bytes. */
enum action_kind {
  ACTION_PROBE,       /* probes[first_probe + value + each index's register * stride] = 1 */
  ACTION_SET,         /* target = value */
  ACTION_ADD,         /* target = source + value */
  ACTION_LOOK_UP,     /* target = tables[value][source] */
  ACTION_CLEAR_KEY,   /* the key of the decision `target` becomes zero */
  ACTION_SET_KEY_BIT, /* bit `value` of that key becomes 1 */
  ACTION_RECORD_KEY,  /* that key is added to the decision's vector set */
  ACTION_LEAVE_TAG,   /* the word of the code's global `source` = the tag of the access `target` */
  ACTION_RECORD_TAG,  /* that word is added to the set of the access `target` */
  ACTION_NAME_EDGE    /* says that the edge `target` is taken */
};

#define MAX_PROBE_INDEXES 4
/* In place of a register: 0 or 1, the outcome of the OP_TEST that the probe is before. */
#define SOURCE_OUTCOME (UINT32_MAX - 1)

struct action {
  enum action_kind kind;
  uint32_t instruction;
  uint32_t arc; /* NONE: before the instruction; else on the way to this target of it */
  uint32_t target, source;
  int32_t value;
  uint32_t index_count;
  struct probe_index {
    uint32_t source, stride;
  } indexes[MAX_PROBE_INDEXES];
};

struct plan {
  GArray *actions;   /* those at one position are together, in the order to run them */
  GPtrArray *tables; /* each a GArray of uint32_t */
  uint32_t register_count;
};

enum plan_purpose {
  PLAN_SMALL_PROBES,
  PLAN_FAST_PROBES, /* for code that is optimised for speed */
  PLAN_NOTHING,     /* only the obligations, which the caller makes unmeasured */
  PLAN_EDGE_NAMES
};

/* Completes the function's obligations from its code and plans the probes that prove them, taking
   probes and vector sets from the unit. The actions refer to the body's decisions. */
struct plan plan_function(struct unit *unit, struct body *body, const struct code *code,
                          enum plan_purpose purpose);

void plan_clear(struct plan *plan);

#endif
