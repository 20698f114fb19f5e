/* A function as the plugin reads it from GIMPLE: only control flow, and the events that count. */
#ifndef MODEL_FLOW_CODE_H
#define MODEL_FLOW_CODE_H

#include "model/unit.h"

enum operation {
  OP_LABEL, /* index: the label; part: enum label_kind */

  OP_STATEMENT,     /* index: the statement */
  OP_CLOSING_BRACE, /* index: its exit, or NONE */
  OP_ARM,           /* an arm of ?: begins, or the store of its value */
  OP_STORE,         /* the user's text changes an object */
  OP_CONDITION,     /* a condition (index: decision; part: condition) or switch expression begins */
  OP_DEFINE,        /* index: the object */
  OP_USE,           /* index: the object */
  OP_TRAP,          /* may fault, or be seen from outside */
  OP_CALL,          /* may never return. index: the call, or NONE if it is no obligation */

  /* Each of these ends a block. */
  OP_JUMP,    /* with several targets, a branch that the user did not write */
  OP_TEST,    /* index: the decision; part: the condition; targets: false, true */
  OP_SWITCH,  /* index: the switch */
  OP_REENTER, /* follows the OP_CALL of a function that returns twice */
  OP_RETURN,  /* index: the exit, or NONE */
  OP_STOP     /* follows a call that does not return */
};

enum label_kind {
  LABEL_PLAIN,
  LABEL_AFTER_STOP,
  LABEL_ENTRY /* control can arrive from outside the function */
};

struct instruction {
  enum operation operation;
  uint32_t index, part;
  uint32_t condition; /* the innermost OP_CONDITION that it is part of, or NONE */
  struct place at;
  uint32_t anchor; /* the plugin's own name for this position */
  uint32_t first_target, target_count;
};

struct target {
  uint32_t label;
  uint32_t case_index; /* for OP_SWITCH */
};

/* Something that data flow can name: x, s.a, *p or p->a. */
struct object {
  const char *name;
  uint32_t whole;  /* the earlier object that it is part of or reached from, or NONE */
  bool is_pointee; /* *p: no variable, and reading p does not read it */
  bool is_approximate;
  bool holds_value_on_entry;
  bool has_unseen_reads;               /* something other than its uses may read it */
  uint32_t first_global, global_count; /* for coupling, the code's globals that it consists of */
};

/* A global, or a member of one. */
struct global {
  const char *name;
  struct place declared_at; /* as in struct global_access */
};

struct code {
  GArray *instructions, *targets, *objects, *globals;
  uint32_t label_count;
  bool returns_twice;
  const char *file_name;      /* without its folder */
  const char *irregular_flow; /* if not NULL, why the flow graph is not the whole truth */
};

static inline struct instruction *instruction_at(const struct code *code, uint32_t index) {
  return &g_array_index(code->instructions, struct instruction, index);
}

static inline bool ends_block(enum operation operation) { return operation >= OP_JUMP; }

struct code *code_new(void);
void code_free(struct code *code);
uint32_t code_new_label(struct code *code);

/* Appends an instruction and returns its index. Adds the jump or label that is needed for every
   block to begin with a label and end explicitly. The very first must be a label. */
uint32_t code_add(struct code *code, struct instruction instruction);

/* Gives the last instruction another target. */
void code_add_target(struct code *code, uint32_t label, uint32_t case_index);

#endif
