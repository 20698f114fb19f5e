/* Executes statements and calls. */
#include <math.h>
#include <string.h>

#include "assist/symbolic/machine.h"

enum { DEEPEST_CALL = 40, ARGUMENT_SIZE = 8, TRACED_ARGUMENTS = 8 };

void note_unsupported(struct machine *m, const char *what) {
  if (!m->trace->unsupported.what)
    m->trace->unsupported = (struct unsupported){what, m->program->statements[m->statement].at};
}

static struct operand operand_at(struct frame *frame, const struct program_statement *s,
                                 uint32_t position) {
  uint32_t expression = operand_of(frame->m->program, s, position);
  const struct program_type *type = type_of(frame->m->program, expression);
  return (struct operand){is_scalar(type) ? value_of(frame, expression) : NULL, type};
}

/* Where two objects lie differs from build to build, so one of them has to be null. A narrower
   integer could too well be taken for an address. */
static void avoid_ordering_objects(struct machine *m, formula left, formula right) {
  const struct object *a = object_at(m, left), *b = object_at(m, right);
  if (a && b && a != b)
    need(m, f_or(m->pool, f_with(m->pool, F_EQUAL, left, 0), f_with(m->pool, F_EQUAL, right, 0)));
}

static void read_operands(struct frame *frame, const struct program_statement *s,
                          struct operand operands[3]) {
  for (uint32_t o = 0; o < MIN(s->operands.count, 3); o++)
    operands[o] = operand_at(frame, s, o);
  if (s->operands.count != 2 || !operands[0].value || !operands[1].value)
    return;
  if (s->operation == OPERATOR_POINTER_SUBTRACT)
    need(frame->m, f_binary(frame->m->pool, F_EQUAL, f_nonzero(frame->m->pool, operands[0].value),
                            f_nonzero(frame->m->pool, operands[1].value)));
  if (s->operation == OPERATOR_POINTER_ADD)
    operands[0].value = without_null(frame->m, operands[0].value);
  else if (operands[0].type->kind == TYPE_KIND_POINTER &&
           operands[1].type->kind == TYPE_KIND_POINTER)
    relate_pointers(frame->m, s->operation, operands[0].value, operands[1].value);
  if (s->operation >= OPERATOR_LT && s->operation <= OPERATOR_GE &&
      operands[0].value->width == 64 && operands[0].type->kind != TYPE_KIND_FLOAT &&
      frame->m->pointer_width == 64)
    avoid_ordering_objects(frame->m, operands[0].value, operands[1].value);
}

/* GCC defines a left shift of a signed value, but C and UBSan do not if it reaches the sign. One
   that is narrower than int is GCC's own. */
static void need_unsigned_shift(struct machine *m, formula result, const struct operand *operands) {
  formula count = f_resize(m->pool, operands[1].value, result->width, false);
  formula largest = f_binary(m->pool, F_SHIFT_RIGHT,
                             f_constant(m->pool, result->width, mask_of(result->width - 1)), count);
  if (operands[0].value->width == result->width && result->width >= 32)
    need(m, f_not(m->pool, f_binary(m->pool, F_LESS, largest, operands[0].value)));
}

static void run_assignment(struct frame *frame, const struct program_statement *s) {
  struct machine *m = frame->m;
  const struct program_type *type = type_of(m->program, s->result);
  if (!is_scalar(type) && s->operation == OPERATOR_COPY) {
    uint32_t source = operand_of(m->program, s, 0);
    if (m->program->expressions[source].kind == EXPRESSION_BRACES ||
        type->size > type_of(m->program, source)->size)
      assign(frame, s->result, NULL);
    struct spot from = spot_of(frame, source);
    if (m->program->expressions[source].kind != EXPRESSION_BRACES)
      copy_bytes(m, spot_of(frame, s->result), from,
                 MIN(type->size, type_of(m->program, source)->size));
    return;
  }
  struct operand operands[3] = {0};
  read_operands(frame, s, operands);
  struct outcome outcome = operate(m->pool, m->program, s->operation, type, operands);
  if (!outcome.value)
    note_unsupported(m,
                     s->what ? program_text(m->program, s->what) : "complex or vector arithmetic");
  if (outcome.undefined)
    need(m, f_not(m->pool, outcome.undefined));
  if (outcome.value && s->operation == OPERATOR_SHIFT_LEFT && type->is_signed &&
      !m->program->target->overflow_wraps)
    need_unsigned_shift(m, outcome.value, operands);
  pass_assignment(frame);
  assign(frame, s->result, outcome.value);
}

static float gap_between(struct machine *m, const struct operand *operands) {
  if (!operands[0].value || !operands[1].value || operands[0].type->kind != TYPE_KIND_INTEGER)
    return 0;
  uint32_t width = operands[0].value->width;
  uint64_t gap = f_evaluate(m->pool, operands[0].value) - f_evaluate(m->pool, operands[1].value);
  return fabsf((float)signed_value(gap & mask_of(width), width));
}

static uint32_t run_branch(struct frame *frame, const struct program_statement *s) {
  struct machine *m = frame->m;
  struct operand operands[3] = {0};
  read_operands(frame, s, operands);
  formula subject = operands[0].value;
  if (s->kind == STATEMENT_IF)
    subject = subject ? compare(m->pool, s->operation, operands[0], operands[1])
                      : f_truth(m->pool, false);
  m->path->cause = m->cause;
  frame->control = subject->kind == F_CONSTANT ? m->cause : (struct cause){};
  float gap = frame->is_own ? gap_between(m, operands) : 0;
  return m->program->jumps[s->jumps.first + choose_way(frame, subject, gap)].to;
}

/* A function's locals lie between its first parameter and that of the next function. */
struct frame frame_new(struct machine *m, uint32_t function, bool is_own) {
  const struct program *program = m->program;
  uint32_t first = program->functions[function].parameters.first;
  uint32_t end = function + 1 < program->functions_count
                     ? program->functions[function + 1].parameters.first
                     : (uint32_t)program->symbols_count;
  m->pool->work += 6 + (end - first) / 32;
  return (struct frame){
      m, function, {first, end - first}, g_new0(struct local, end - first + 1UL), .is_own = is_own};
}

/* A va_list holds the address of the next of these. */
static formula pack_arguments(struct machine *m, const struct operand *arguments, uint32_t count) {
  struct object *object = object_new(m, OBJECT_LOCAL, NONE, (uint64_t)count * ARGUMENT_SIZE);
  for (uint32_t a = 0; a < count; a++)
    if (arguments[a].value)
      store(m, (struct spot){object, (uint64_t)a * ARGUMENT_SIZE * 8}, arguments[a].value);
  return address_of(m, object);
}

static void run_next_argument(struct frame *frame, const struct program_statement *s) {
  struct machine *m = frame->m;
  uint32_t list = operand_of(m->program, s, 0);
  struct spot spot = spot_at(m, without_null(m, value_of(frame, list)), m->pointer_width / 8);
  formula next = load(m, spot, m->program->expressions[list].type, false);
  store(m, spot, f_with(m->pool, F_OFFSET, next, ARGUMENT_SIZE));
  if (s->result != NONE && is_modelled(type_of(m->program, s->result)))
    assign(
        frame, s->result,
        load(m, spot_at(m, next, ARGUMENT_SIZE), m->program->expressions[s->result].type, false));
}

/* ckd_add and its kin give a pair: the wrapped value, and whether that is not the true one. */
static bool run_checked(struct frame *frame, const struct program_statement *s) {
  struct machine *m = frame->m;
  if (s->result == NONE || s->operands.count != 2 || type_of(m->program, s->result)->target == NONE)
    return false;
  const struct program_type *part = &m->program->types[type_of(m->program, s->result)->target];
  struct operand operands[] = {operand_at(frame, s, 0), operand_at(frame, s, 1)};
  struct outcome outcome =
      operate_checked(m->pool, program_text(m->program, s->what), part, operands);
  if (!outcome.value)
    return false;
  struct spot spot = spot_of(frame, s->result);
  store(m, spot, outcome.value);
  spot.bit += outcome.value->width;
  store(m, spot, f_resize(m->pool, outcome.undefined, outcome.value->width, false));
  return true;
}

static void run_call(struct frame *frame, const struct program_statement *s) {
  struct machine *m = frame->m;
  const struct program *program = m->program;
  formula target = without_null(m, operand_at(frame, s, 0).value);
  const struct object *callee = object_at(m, target);
  if (!need(m, f_truth(m->pool, callee && callee->kind == OBJECT_FUNCTION)) || !callee)
    return;
  uint32_t count = s->operands.count - 1;
  g_autofree struct operand *arguments = g_new0(struct operand, count + 3UL);
  struct cause causes[TRACED_ARGUMENTS];
  for (uint32_t a = 0; a < count; a++) {
    m->cause = (struct cause){};
    arguments[a] = operand_at(frame, s, a + 1);
    causes[MIN(a, TRACED_ARGUMENTS - 1)] = m->cause;
  }
  uint32_t function = callee->symbol == NONE ? NONE : program->symbols[callee->symbol].function;
  if (function == NONE && frame->further_arguments && callee->symbol != NONE &&
      strcmp(plain_name(program, callee->symbol), "va_start") == 0) {
    store(m, spot_at(m, arguments[0].value, m->pointer_width / 8), frame->further_arguments);
    return;
  }
  if (function == NONE) {
    formula result = call_external(m, callee, arguments, count);
    m->cause = (struct cause){};
    pass_assignment(frame);
    if (s->result != NONE)
      assign(frame, s->result, result);
    return;
  }
  struct frame inner = frame_new(m, function, false);
  struct items parameters = program->functions[function].parameters;
  for (uint32_t p = 0; p < MIN(count, parameters.count); p++) {
    m->cause = causes[MIN(p, TRACED_ARGUMENTS - 1)];
    if (arguments[p].value)
      set_local(&inner, parameters.first + p, arguments[p].value);
    else
      copy_bytes(m, (struct spot){local_object(&inner, parameters.first + p), 0},
                 spot_of(frame, operand_of(program, s, p + 1)), arguments[p].type->size);
  }
  if (program->types[callee->type].is_variadic && count >= parameters.count)
    inner.further_arguments =
        pack_arguments(m, arguments + parameters.count, count - parameters.count);
  bool is_scalar_result = s->result != NONE && is_scalar(type_of(program, s->result));
  if (s->result != NONE && !is_scalar_result)
    inner.result_spot = spot_of(frame, s->result);
  run_body(&inner);
  pass_assignment(frame);
  if (is_scalar_result)
    assign(frame, s->result, inner.result);
}

/* Returns the next statement, or NONE after a return. */
static uint32_t run_statement(struct frame *frame, uint32_t statement) {
  struct machine *m = frame->m;
  const struct program_statement *s = &m->program->statements[statement];
  m->statement = statement;
  m->site = frame->is_own ? statement : m->site;
  m->cause = (struct cause){};
  switch (s->kind) {
  case STATEMENT_ASSIGN:
    if (s->result != NONE)
      run_assignment(frame, s);
    break;
  case STATEMENT_CALL:
    run_call(frame, s);
    break;
  case STATEMENT_GOTO:
    if (s->operands.count == 0)
      return m->program->jumps[s->jumps.first].to;
    note_unsupported(m, "a computed goto");
    m->has_failed = true;
    break;
  case STATEMENT_IF:
  case STATEMENT_SWITCH:
    return run_branch(frame, s);
  case STATEMENT_RETURN:
    if (s->operands.count > 0 && frame->result_spot.object)
      copy_bytes(m, frame->result_spot, spot_of(frame, operand_of(m->program, s, 0)),
                 type_of(m->program, operand_of(m->program, s, 0))->size);
    else if (s->operands.count > 0)
      frame->result = operand_at(frame, s, 0).value;
    return NONE;
  case STATEMENT_BEGIN:
    if (frame->is_own)
      g_hash_table_add(m->trace->begun, GUINT_TO_POINTER(statement));
    break;
  case STATEMENT_EDGE:
    if (frame->is_own)
      g_array_append_val(m->path->edges, s->edge);
    if (frame->is_own && m->guide)
      guide_note_edge(m->guide, s->edge);
    break;
  default:
    if (strcmp(program_text(m->program, s->what), "VA_ARG") == 0) {
      run_next_argument(frame, s);
      break;
    }
    if (g_str_has_suffix(program_text(m->program, s->what), "_OVERFLOW") && run_checked(frame, s))
      break;
    note_unsupported(m, program_text(m->program, s->what));
    if (s->result != NONE)
      assign(frame, s->result, NULL);
  }
  return statement + 1;
}

void run_body(struct frame *frame) {
  struct machine *m = frame->m;
  uint32_t caller = m->statement;
  m->has_failed |= ++m->depth > DEEPEST_CALL;
  for (uint32_t s = m->program->functions[frame->function].statements.first;
       s != NONE && !m->has_failed;) {
    s = run_statement(frame, s);
    m->has_failed |= ++m->path->steps > m->most_steps;
    m->pool->work += 3;
  }
  m->depth--;
  m->statement = caller;
  g_free(frame->locals);
}
