/* Random expressions and decisions. Every read affects its expression, so none may be dropped. */
#include "testsuite/reference/functions/builder.h"

static unsigned variable_among(unsigned set) {
  unsigned variable;
  do
    variable = random_below(VARIABLE_COUNT);
  while (!(set >> variable & 1));
  return variable;
}

static unsigned writable_variable(const struct builder *builder) {
  return variable_among(builder->readable & ~builder->locked);
}

static void emit_constant(struct builder *builder, enum opcode opcode, unsigned constant) {
  emit(builder, (struct op){.opcode = opcode, .constant = constant});
}

static void emit_read(struct builder *builder, unsigned variable, unsigned factor) {
  emit(builder, (struct op){.opcode = OP_READ,
                            .variable = variable,
                            .constant = factor,
                            .predicate = builder->predicate});
}

static void emit_write(struct builder *builder, unsigned variable) {
  emit(builder, (struct op){.opcode = OP_WRITE, .variable = variable});
}

static void write_variable(struct builder *builder, unsigned factor) {
  unsigned variable = variable_among(builder->readable);
  say(builder, "%c", VARIABLE_NAMES[variable]);
  emit_read(builder, variable, factor);
}

void write_sum(struct builder *builder) {
  write_variable(builder, 0);
  if (one_in(3)) {
    say(builder, " * 3u + ");
    write_variable(builder, 3);
  }
  if (one_in(2)) {
    unsigned term = 1 + random_below(9);
    say(builder, " + %uu", term);
    emit_constant(builder, OP_ADD, term);
  }
}

static void write_constant(struct builder *builder) {
  unsigned constant = random_below(10);
  say(builder, "%uu", constant);
  emit_constant(builder, OP_LOAD, constant);
}

/* v++, --v or v += w. */
static void write_update(struct builder *builder) {
  unsigned variable = writable_variable(builder), form = random_below(3);
  char name = VARIABLE_NAMES[variable];
  emit_read(builder, variable, 0);
  if (form == 2) {
    say(builder, "%c += 1u + ", name);
    write_variable(builder, 1);
  } else {
    say(builder, form ? "--%c" : "%c++", name);
  }
  emit_constant(builder, OP_ADD, form == 1 ? -1U : 1U);
  emit_write(builder, variable);
  if (form == 0)
    emit_constant(builder, OP_ADD, -1U);
}

static void write_assignment(struct builder *builder, unsigned depth) {
  unsigned variable = writable_variable(builder);
  say(builder, "%c = ", VARIABLE_NAMES[variable]);
  builder->locked ^= 1U << variable;
  if (one_in(4))
    write_constant(builder);
  else
    write_value(builder, depth);
  builder->locked ^= 1U << variable;
  emit_write(builder, variable);
}

static void write_call(struct builder *builder, unsigned depth, bool needs_value) {
  const GPtrArray *routines = builder->routines;
  struct routine *callee =
      one_in(4) ? builder->routine : routines->pdata[random_below(routines->len)];
  if (one_in(2) || (needs_value && callee->is_void)) {
    say(builder, "may_leave(");
    write_value(builder, depth);
    say(builder, ")");
    emit_mark(builder, CALL);
    emit(builder, (struct op){.opcode = OP_MAY_LEAVE});
    return;
  }
  unsigned second = random_below(10);
  say(builder, "f%u(", callee->index);
  write_value(builder, depth);
  say(builder, ", %uu)", second);
  emit_mark(builder, CALL);
  emit(builder, (struct op){.opcode = OP_CALL, .callee = callee, .constant = second});
}

/* What the conditions of one decision have in common. */
struct style {
  unsigned depth;
  bool changes;
};

static void write_condition(struct builder *builder, struct op *if_true, struct op *if_false,
                            struct style style) {
  struct op *outer = builder->predicate, *test = op_new(builder, (struct op){.opcode = OP_TEST});
  builder->predicate = test;
  if (!style.changes && one_in(6)) {
    write_variable(builder, 0);
  } else {
    test->modulus = one_in(2) ? 5 : 7;
    test->constant = 2 + random_below(3);
    say(builder, "((");
    if (style.changes && !one_in(4))
      write_update(builder);
    else
      write_value(builder, style.depth);
    say(builder, ") %% %uu < %uu)", test->modulus, test->constant);
  }
  builder->predicate = outer;
  jump(builder, test);
  add_successor(test, if_false);
  add_successor(test, if_true);
}

static void write_logic(struct builder *builder, unsigned conditions, struct op *if_true,
                        struct op *if_false, struct style style) {
  if (one_in(7)) {
    say(builder, "!");
    write_logic(builder, conditions, if_false, if_true, style);
  } else if (conditions == 1) {
    write_condition(builder, if_true, if_false, style);
  } else {
    unsigned left = 1 + random_below(conditions - 1);
    bool is_and = one_in(2);
    struct op *right = label_new(builder);
    say(builder, "(");
    write_logic(builder, left, is_and ? right : if_true, is_and ? if_false : right, style);
    say(builder, is_and ? " && " : " || ");
    place(builder, right);
    write_logic(builder, conditions - left, if_true, if_false, style);
    say(builder, ")");
  }
}

/* Returns a way to `target` that passes the obligations of one outcome and loads its value. */
static struct op *outcome_new(struct builder *builder, struct op *target, bool value,
                              bool is_branch) {
  struct builder aside = *builder;
  struct op *start = aside.last = label_new(builder);
  emit_mark(&aside, DECISION);
  if (is_branch)
    emit_mark(&aside, BRANCH);
  emit_constant(&aside, OP_LOAD, value);
  jump(&aside, target);
  return start;
}

void write_branch(struct builder *builder, struct op *if_true, struct op *if_false, unsigned depth,
                  bool changes) {
  struct op *true_outcome = outcome_new(builder, if_true, true, true);
  struct op *false_outcome = outcome_new(builder, if_false, false, true);
  write_logic(builder, one_in(3) ? 2 + random_below(3) : 1, true_outcome, false_outcome,
              (struct style){depth, changes});
}

static void write_logical_value(struct builder *builder, unsigned depth) {
  struct op *end = label_new(builder);
  struct op *true_outcome = outcome_new(builder, end, true, false);
  struct op *false_outcome = outcome_new(builder, end, false, false);
  write_logic(builder, 2 + random_below(2), true_outcome, false_outcome,
              (struct style){depth, false});
  place(builder, end);
}

static void write_arm(struct builder *builder, struct op *start, struct op *end, unsigned depth) {
  place(builder, start);
  emit(builder, (struct op){.opcode = OP_CODE});
  if (one_in(4))
    write_constant(builder);
  else
    write_value(builder, depth);
  jump(builder, end);
}

static void write_selection(struct builder *builder, unsigned depth) {
  struct op *first = label_new(builder), *second = label_new(builder), *end = label_new(builder);
  write_branch(builder, first, second, depth, false);
  say(builder, " ? ");
  write_arm(builder, first, end, depth);
  say(builder, " : ");
  write_arm(builder, second, end, depth);
  place(builder, end);
}

void write_value(struct builder *builder, unsigned depth) {
  bool may_write = builder->readable & ~builder->locked;
  if (depth == 0 || !may_write || !one_in(3)) {
    write_sum(builder);
    return;
  }
  say(builder, "(");
  switch (random_below(8)) {
  case 0:
    write_update(builder);
    break;
  case 1:
    write_assignment(builder, depth - 1);
    break;
  case 2:
    write_assignment(builder, 0);
    say(builder, ", ");
    write_value(builder, depth - 1);
    break;
  case 3:
  case 4:
    write_call(builder, depth - 1, true);
    break;
  case 5:
    write_logical_value(builder, depth - 1);
    break;
  default:
    write_selection(builder, depth - 1);
  }
  say(builder, ")");
}

void write_effect(struct builder *builder) {
  unsigned form = random_below(20);
  if (form < 3)
    write_call(builder, 1, false);
  else if (form < 6)
    write_update(builder);
  else if (form == 6)
    write_logical_value(builder, 1);
  else
    write_assignment(builder, 2);
}
