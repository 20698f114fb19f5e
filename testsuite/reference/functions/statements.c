/* Random statements, and the functions that they make. */
#include "testsuite/reference/functions/builder.h"

enum { MAX_LABELS = 3, MAX_NESTING = 4 };

struct body {
  struct builder builder;
  struct op *labels[MAX_LABELS];
  unsigned label_count, labels_placed;
  unsigned budget; /* statements still to write */
};

/* What a statement is inside. */
struct scope {
  struct op *break_target, *continue_target, *selector;
  unsigned nesting;
};

static void write_statement(struct body *body, struct scope scope);

static void begin_line(struct body *body, struct scope scope) {
  say(&body->builder, "\n%*s", 2 * (int)scope.nesting + 2, "");
}

static void begin_statement(struct builder *builder) {
  emit_mark(builder, STATEMENT);
  emit(builder, (struct op){.opcode = OP_CODE});
}

static void write_return(struct builder *builder) {
  begin_statement(builder);
  say(builder, "return ");
  if (!builder->routine->is_void)
    write_value(builder, 2);
  say(builder, ";");
  emit_mark(builder, EXIT);
  emit(builder, (struct op){.opcode = OP_RETURN});
  builder->last = NULL;
}

static void write_jump_to(struct builder *builder, const char *text, struct op *target) {
  begin_statement(builder);
  say(builder, "%s;", text);
  jump(builder, target);
}

static void write_jump(struct body *body, struct scope scope) {
  if (scope.break_target && one_in(3)) {
    write_jump_to(&body->builder, "break", scope.break_target);
  } else if (scope.continue_target && one_in(2)) {
    write_jump_to(&body->builder, "continue", scope.continue_target);
  } else if (body->label_count && !one_in(4)) {
    unsigned label = random_below(body->label_count);
    g_autofree char *text = g_strdup_printf("goto L%u", label);
    write_jump_to(&body->builder, text, body->labels[label]);
  } else {
    write_return(&body->builder);
  }
}

static void write_expression_statement(struct builder *builder) {
  begin_statement(builder);
  write_effect(builder);
  say(builder, ";");
}

static void write_statements(struct body *body, struct scope scope, unsigned count) {
  for (; count && body->budget; count--)
    write_statement(body, scope);
}

/* The body of an if or a loop. */
static void write_block(struct body *body, struct scope scope) {
  struct builder *builder = &body->builder;
  if (one_in(5)) {
    write_jump(body, scope);
  } else if (one_in(5)) {
    write_expression_statement(builder);
  } else {
    struct scope inner = scope;
    inner.nesting++;
    say(builder, "{");
    write_statements(body, inner, random_below(4));
    begin_line(body, scope);
    say(builder, "}");
  }
}

static void write_constant_decision(struct builder *builder, bool value, struct op *if_true,
                                    struct op *if_false) {
  say(builder, "%d", value);
  jump(builder, value ? if_true : if_false);
}

static void write_if(struct body *body, struct scope scope) {
  struct builder *builder = &body->builder;
  struct op *then = label_new(builder), *otherwise = label_new(builder), *end = label_new(builder);
  begin_statement(builder);
  say(builder, "if (");
  if (one_in(15))
    write_constant_decision(builder, one_in(2), then, otherwise);
  else
    write_branch(builder, then, otherwise, 2, one_in(4));
  say(builder, ") ");
  place(builder, then);
  write_block(body, scope);
  jump(builder, end);
  place(builder, otherwise);
  if (one_in(3)) {
    say(builder, " else ");
    if (one_in(4))
      write_if(body, scope);
    else
      write_block(body, scope);
  }
  place(builder, end);
}

static void write_loop_decision(struct builder *builder, struct op *top, struct op *end) {
  if (one_in(12))
    write_constant_decision(builder, false, top, end);
  else
    write_branch(builder, top, end, 1, true);
}

static struct scope begin_loop(struct builder *builder, struct scope scope) {
  begin_statement(builder);
  scope.break_target = label_new(builder);
  scope.continue_target = label_new(builder);
  return scope;
}

static void write_while(struct body *body, struct scope outer) {
  struct builder *builder = &body->builder;
  struct scope scope = begin_loop(builder, outer);
  struct op *top = label_new(builder);
  say(builder, "while (");
  place(builder, scope.continue_target);
  write_loop_decision(builder, top, scope.break_target);
  say(builder, ") ");
  place(builder, top);
  write_block(body, scope);
  jump(builder, scope.continue_target);
  place(builder, scope.break_target);
}

static void write_do(struct body *body, struct scope outer) {
  struct builder *builder = &body->builder;
  struct scope scope = begin_loop(builder, outer);
  struct op *top = label_new(builder);
  say(builder, "do ");
  place(builder, top);
  write_block(body, scope);
  say(builder, " while (");
  place(builder, scope.continue_target);
  write_loop_decision(builder, top, scope.break_target);
  say(builder, ");");
  place(builder, scope.break_target);
}

static void write_for(struct body *body, struct scope outer) {
  struct builder *builder = &body->builder;
  struct scope scope = begin_loop(builder, outer);
  struct op *header = label_new(builder), *top = label_new(builder);
  say(builder, "for (");
  if (!one_in(3))
    write_effect(builder);
  say(builder, "; ");
  place(builder, header);
  write_loop_decision(builder, top, scope.break_target);
  say(builder, "; ");
  place(builder, scope.continue_target);
  if (!one_in(3))
    write_effect(builder);
  jump(builder, header);
  say(builder, ") ");
  place(builder, top);
  write_block(body, scope);
  jump(builder, scope.continue_target);
  place(builder, scope.break_target);
}

static void write_endless_loop(struct body *body, struct scope outer) {
  struct builder *builder = &body->builder;
  struct scope scope = begin_loop(builder, outer);
  struct op *leave = label_new(builder);
  scope.nesting++;
  say(builder, one_in(2) ? "for (;;) {" : "while (1) {");
  place(builder, scope.continue_target);
  write_statements(body, scope, random_below(3));
  begin_line(body, scope);
  begin_statement(builder);
  say(builder, "if (");
  write_branch(builder, leave, scope.continue_target, 1, true);
  say(builder, ") ");
  place(builder, leave);
  write_jump(body, scope);
  begin_line(body, outer);
  say(builder, "}");
  place(builder, scope.break_target);
}

/* Returns a way from a switch to `target` that is a branch obligation. */
static struct op *case_new(struct builder *builder, struct op *target) {
  struct op *taken = op_new(builder, (struct op){.opcode = OP_MARK, .mark = BRANCH});
  add_successor(taken, target);
  return taken;
}

/* Writes a label that the switch lacks, or nothing. */
static void write_case_label(struct builder *builder, struct op *selector) {
  unsigned value = random_below(CASE_VALUES + 1);
  struct op *label = label_new(builder);
  if (value == CASE_VALUES && !selector->next[0]) {
    say(builder, "default: ");
    selector->next[0] = case_new(builder, label);
  } else if (value < CASE_VALUES && !selector->successor_of_case[value]) {
    say(builder, "case %u: ", value);
    selector->successor_of_case[value] = selector->next_count;
    add_successor(selector, case_new(builder, label));
  }
  place(builder, label);
}

static void write_switch(struct body *body, struct scope outer) {
  struct builder *builder = &body->builder;
  struct scope scope = outer;
  scope.selector = op_new(builder, (struct op){.opcode = OP_SWITCH, .next_count = 1});
  scope.break_target = label_new(builder);
  scope.nesting++;
  begin_statement(builder);
  say(builder, "switch ((");
  builder->predicate = scope.selector;
  write_value(builder, 1);
  builder->predicate = NULL;
  say(builder, ") %% %uu) {", (unsigned)CASE_VALUES);
  jump(builder, scope.selector);
  for (unsigned groups = random_below(5); groups; groups--) {
    begin_line(body, outer);
    do
      write_case_label(builder, scope.selector);
    while (one_in(4));
    write_statements(body, scope, random_below(3));
    if (one_in(2))
      write_jump_to(builder, " break", scope.break_target);
    else
      say(builder, ";");
  }
  begin_line(body, outer);
  say(builder, "}");
  if (!scope.selector->next[0])
    scope.selector->next[0] = case_new(builder, scope.break_target);
  place(builder, scope.break_target);
}

static void write_label(struct body *body) {
  say(&body->builder, "L%u: ", body->labels_placed);
  place(&body->builder, body->labels[body->labels_placed++]);
}

static void write_statement(struct body *body, struct scope scope) {
  static void (*const compound[])(struct body *, struct scope) = {
      write_if, write_if,  write_if,           write_if,    write_while,
      write_do, write_for, write_endless_loop, write_switch};
  body->budget--;
  begin_line(body, scope);
  if (body->labels_placed < body->label_count && one_in(4))
    write_label(body);
  if (scope.selector && one_in(10))
    write_case_label(&body->builder, scope.selector);
  if (scope.nesting < MAX_NESTING && one_in(2))
    compound[random_below(G_N_ELEMENTS(compound))](body, scope);
  else if (one_in(scope.nesting ? 5 : 12))
    write_jump(body, scope);
  else
    write_expression_statement(&body->builder);
}

/* Each function uses only some of the variables, so that the small ones still have pairs. */
static void write_declarations(struct builder *builder) {
  builder->readable = 1 | random_below(1 << FIRST_LOCAL);
  unsigned end = FIRST_LOCAL + random_below(VARIABLE_COUNT - FIRST_LOCAL + 1);
  for (unsigned local = FIRST_LOCAL; local < end; local++) {
    say(builder, "\n  unsigned %c", VARIABLE_NAMES[local]);
    if (!one_in(5)) {
      begin_statement(builder);
      say(builder, " = ");
      write_value(builder, 1);
      emit(builder, (struct op){.opcode = OP_WRITE, .variable = local});
    }
    say(builder, ";");
    builder->readable |= 1U << local;
  }
}

static bool reaches(const struct op *from, const struct op *to, GHashTable *seen) {
  if (from == to)
    return true;
  if (!g_hash_table_add(seen, (void *)from))
    return false;
  for (unsigned i = 0; i < from->next_count; i++)
    if (reaches(from->next[i], to, seen))
      return true;
  return false;
}

/* A closing brace that only dead code runs into is no node, and would leave edges with no end. */
static void write_ending(struct builder *builder) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  if (builder->routine->is_void && reaches(builder->routine->ops->pdata[0], builder->last, seen)) {
    emit_mark(builder, EXIT);
    emit(builder, (struct op){.opcode = OP_RETURN});
  } else if (builder->last) {
    say(builder, "\n  ");
    write_return(builder);
  }
  say(builder, "\n}\n");
}

void add_random_routine(GPtrArray *routines, unsigned size) {
  struct routine *routine = g_new(struct routine, 1);
  *routine = (struct routine){
      .index = routines->len,
      .is_void = one_in(3),
      .text = g_string_new(""),
      .ops = g_ptr_array_new_with_free_func(g_free),
      .activations = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
  };
  g_ptr_array_add(routines, routine);

  struct body body = {.builder = {.routines = routines, .routine = routine}, .budget = size};
  struct builder *builder = &body.builder;
  emit_mark(builder, FUNCTION);
  /* No edge leads to the first node, even if a jump leads to the first statement. */
  emit(builder, (struct op){.opcode = OP_CODE});
  body.label_count = one_in(2) ? 0 : 1 + random_below(MAX_LABELS);
  for (unsigned i = 0; i < body.label_count; i++)
    body.labels[i] = label_new(builder);
  say(builder, "%s f%u(unsigned p, unsigned q) {", routine->is_void ? "void" : "unsigned",
      routine->index);
  write_declarations(builder);
  write_statements(&body, (struct scope){0}, size);
  while (body.labels_placed < body.label_count) {
    say(builder, "\n  ");
    write_label(&body);
    say(builder, ";");
  }
  write_ending(builder);
}

void routine_free(void *routine) {
  struct routine *freed = routine;
  g_string_free(freed->text, TRUE);
  g_ptr_array_unref(freed->ops);
  g_ptr_array_unref(freed->activations);
  g_free(freed);
}
