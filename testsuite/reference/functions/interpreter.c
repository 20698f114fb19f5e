/* Runs a function's operations, and records all of them in one trace for each activation. */
#include "testsuite/reference/functions/program.h"

enum { MAX_EVENTS = 5000, MAX_CALL_DEPTH = 12 };

enum state { RUNNING, LEFT, REJECTED };

struct machine {
  enum state state;
  unsigned globals[FIRST_LOCAL];
  unsigned event_count, depth;
  GPtrArray *activated; /* the function of each trace that this run has added */
};

struct frame {
  unsigned accumulator, variables[VARIABLE_COUNT];
  unsigned assigned; /* a bit for each variable */
};

static unsigned activate(struct machine *machine, struct routine *routine, unsigned p, unsigned q);

static unsigned *storage(struct machine *machine, struct frame *frame, unsigned variable) {
  bool is_global = variable >= FIRST_GLOBAL && variable < FIRST_LOCAL;
  return is_global ? &machine->globals[variable] : &frame->variables[variable];
}

/* Returns which successor comes next. */
static unsigned execute(struct machine *machine, struct frame *frame, const struct op *op) {
  unsigned *value = &frame->accumulator;
  switch (op->opcode) {
  case OP_LOAD:
    *value = op->constant;
    break;
  case OP_ADD:
    *value += op->constant;
    break;
  case OP_READ:
    if (!(frame->assigned >> op->variable & 1))
      machine->state = REJECTED;
    *value = *value * op->constant + *storage(machine, frame, op->variable);
    break;
  case OP_WRITE:
    frame->assigned |= 1U << op->variable;
    *storage(machine, frame, op->variable) = *value;
    break;
  case OP_CALL:
    *value = activate(machine, op->callee, *value, op->constant);
    break;
  case OP_MAY_LEAVE:
    if (*value % 5 == 0)
      machine->state = LEFT;
    ++*value;
    break;
  case OP_TEST:
    return op->modulus ? *value % op->modulus < op->constant : *value != 0;
  case OP_SWITCH:
    return op->successor_of_case[*value % CASE_VALUES];
  default:
    break;
  }
  return 0;
}

static unsigned activate(struct machine *machine, struct routine *routine, unsigned p, unsigned q) {
  GArray *trace = g_array_new(FALSE, FALSE, sizeof(struct event));
  g_ptr_array_add(routine->activations, trace);
  g_ptr_array_add(machine->activated, routine);
  struct frame frame = {.variables = {p, q}, .assigned = (1 << FIRST_LOCAL) - 1};
  if (++machine->depth > MAX_CALL_DEPTH)
    machine->state = REJECTED;
  for (const struct op *op = routine->ops->pdata[0]; op && machine->state == RUNNING;) {
    struct event event = {op, execute(machine, &frame, op)};
    g_array_append_val(trace, event);
    op = op->next[event.successor];
    if (++machine->event_count > MAX_EVENTS)
      machine->state = REJECTED;
  }
  machine->depth--;
  return routine->is_void ? 0 : frame.accumulator;
}

bool run_routine(struct routine *routine, const unsigned values[FIRST_LOCAL], GString *output) {
  g_autoptr(GPtrArray) activated = g_ptr_array_new();
  struct machine machine = {.activated = activated};
  memcpy(machine.globals, values, sizeof machine.globals);
  unsigned result = activate(&machine, routine, values[0], values[1]);
  if (machine.state == REJECTED) {
    for (unsigned i = 0; i < activated->len; i++) {
      GPtrArray *traces = ((struct routine *)activated->pdata[i])->activations;
      g_ptr_array_remove_index(traces, traces->len - 1);
    }
    return false;
  }
  if (machine.state == LEFT)
    g_string_append(output, "left");
  else
    g_string_append_printf(output, "%u", result);
  g_string_append_printf(output, " %u %u\n", machine.globals[FIRST_GLOBAL],
                         machine.globals[FIRST_GLOBAL + 1]);
  return true;
}
