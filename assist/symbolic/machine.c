/* Executes statements, and records the choices on the way. */
#include "assist/symbolic/machine.h"

/* A deeper formula is replaced by its value; later choices are not recorded. */
enum { MOST_STEPS = 60000, MOST_CHOICES = 3000, DEEPEST_FORMULA = 300, DEEPEST_CALL = 40 };

struct frame {
  struct machine *m;
  GHashTable *values;  /* a scalar local whose address is not taken -> formula */
  GHashTable *objects; /* any other local -> struct object * */
  bool is_own;         /* of the function under test */
  bool takes_address;  /* so an index may be one past the end */
  formula result;
  struct spot result_spot; /* where a struct result goes */
};

static void record(struct machine *m, struct choice choice) {
  choice.statement = m->statement;
  choice.edge_count = m->trace->edges->len;
  bool is_new = choice.held->kind != F_CONSTANT && g_hash_table_add(m->held, choice.held);
  if (!is_new && !f_is(choice.held, 1))
    choice.other = choice.held = f_truth(m->pool, true);
  bool is_told = is_new || choice.kind == CHOICE_OWN || choice.other->kind != F_CONSTANT;
  if (is_told && !m->has_failed && m->trace->choices->len < MOST_CHOICES)
    g_array_append_val(m->trace->choices, choice);
}

static void record_truth(struct machine *m, enum choice_kind kind, formula held, bool way) {
  if (held->kind != F_CONSTANT)
    record(m, (struct choice){kind, held, f_not(m->pool, held), .way = way, !way, .own_edge = NONE,
                              NONE});
}

bool need(struct machine *m, formula truth) {
  if (f_evaluate(m->pool, truth)) {
    record_truth(m, CHOICE_NEED, truth, true);
  } else if (!m->has_failed) {
    m->trace->unmet = truth->kind == F_CONSTANT ? NULL : truth;
    m->has_failed = true;
  }
  return !m->has_failed;
}

bool decide(struct machine *m, formula truth) {
  bool way = f_evaluate(m->pool, truth);
  record_truth(m, CHOICE_CALLEE, way ? truth : f_not(m->pool, truth), way);
  return way;
}

uint64_t fix_value(struct machine *m, formula value) {
  uint64_t bits = f_evaluate(m->pool, value);
  record_truth(m, CHOICE_VALUE, f_with(m->pool, F_EQUAL, value, bits), true);
  return bits;
}

void note_unsupported(struct machine *m, const char *what) {
  if (!m->trace->unsupported.what)
    m->trace->unsupported = (struct unsupported){what, m->program->statements[m->statement].at};
}

static bool is_in_register(const struct program *program, uint32_t symbol) {
  const struct program_symbol *s = &program->symbols[symbol];
  return !is_static(s) && !s->is_address_taken && is_scalar(&program->types[s->type]);
}

static struct object *local_object(struct frame *frame, uint32_t symbol) {
  struct machine *m = frame->m;
  struct object *object = g_hash_table_lookup(frame->objects, GUINT_TO_POINTER(symbol));
  if (!object) {
    uint32_t type = m->program->symbols[symbol].type;
    object = object_new(m, OBJECT_LOCAL, type, m->program->types[type].size);
    g_hash_table_insert(frame->objects, GUINT_TO_POINTER(symbol), object);
  }
  return object;
}

static formula value_of(struct frame *frame, uint32_t expression);

/* Returns the address of an object's part, and adds the bits past that byte. */
static formula locate(struct frame *frame, uint32_t expression, uint64_t *bits) {
  struct machine *m = frame->m;
  const struct program *program = m->program;
  const struct program_expression *e = &program->expressions[expression];
  switch (e->kind) {
  case EXPRESSION_SYMBOL:
    return address_of(m, is_static(&program->symbols[e->index]) ? global_object(m, e->index)
                                                                : local_object(frame, e->index));
  case EXPRESSION_STRING:
  case EXPRESSION_BRACES:
    return address_of(m, static_object(m, expression));
  case EXPRESSION_POINTEE:
    return f_with(m->pool, F_OFFSET, without_null(m, value_of(frame, e->base)), (uint64_t)e->value);
  case EXPRESSION_MEMBER:
  case EXPRESSION_BITS: {
    formula base = locate(frame, e->base, bits);
    *bits +=
        (uint64_t)(e->kind == EXPRESSION_BITS ? e->value : program->members[e->index].position);
    base = f_with(m->pool, F_OFFSET, base, *bits / 8);
    *bits %= 8;
    return base;
  }
  case EXPRESSION_ELEMENT: {
    bool may_be_past_end = frame->takes_address;
    formula base = locate(frame, e->base, bits);
    formula index = f_resize(m->pool, value_of(frame, e->index), m->pointer_width,
                             type_of(program, e->index)->is_signed);
    uint64_t stride = stride_of(&program->types[e->type]), size = type_of(program, e->base)->size;
    /* An array of one element may stand for a longer one. */
    bool is_bounded = size != SIZE_UNKNOWN && size > stride;
    need(m, f_with(m->pool, F_LESS, index,
                   (is_bounded ? size : sign_of(m->offset_width)) / stride + may_be_past_end));
    return f_binary(m->pool, F_OFFSET, base, f_with(m->pool, F_MULTIPLY, index, stride));
  }
  default:
    note_unsupported(m, e->kind == EXPRESSION_OTHER ? program_text(program, e->index)
                                                    : "a constant's bytes");
    m->has_failed = true;
    return f_constant(m->pool, m->pointer_width, 0);
  }
}

static uint64_t bytes_of(const struct program *program, uint32_t expression, uint64_t bits) {
  const struct program_type *type = type_of(program, expression);
  return is_bit_field(program, expression) ? (bits + type->precision + 7) / 8 : type->size;
}

static struct spot spot_of(struct frame *frame, uint32_t expression) {
  uint64_t bits = 0;
  formula address = locate(frame, expression, &bits);
  struct spot spot = spot_at(frame->m, address, bytes_of(frame->m->program, expression, bits));
  spot.bit += bits;
  return spot;
}

/* Reads a small constant table at any index, so that the solver can choose the entry. */
static formula look_up(struct machine *m, uint32_t expression, formula address, uint64_t bits) {
  enum { LONGEST_TABLE = 256 };
  struct object *table = object_at(m, address);
  const struct program_type *type = &m->program->types[table->type];
  while (type->kind == TYPE_KIND_ARRAY)
    type = &m->program->types[type->target];
  uint64_t stride = stride_of(type), size = bytes_of(m->program, expression, bits);
  if (table->size / stride > LONGEST_TABLE || !need_inside(m, address, size))
    return NULL;
  formula offset = f_binary(m->pool, F_SUBTRACT, address, address_of(m, table)), value = NULL;
  for (uint64_t at = f_evaluate(m->pool, offset) % stride; at + size <= table->size; at += stride) {
    formula entry =
        load(m, (struct spot){table, at * 8 + bits}, m->program->expressions[expression].type,
             is_bit_field(m->program, expression));
    value = value ? f_select(m->pool, f_with(m->pool, F_LESS, offset, at), value, entry) : entry;
  }
  return value;
}

static formula read_memory(struct frame *frame, uint32_t expression) {
  struct machine *m = frame->m;
  uint32_t type = m->program->expressions[expression].type;
  uint64_t bits = 0;
  formula address = locate(frame, expression, &bits);
  const struct object *object = object_at(m, address);
  formula entry = address->kind != F_CONSTANT && object && object->is_read_only &&
                          m->program->types[type].kind != TYPE_KIND_POINTER
                      ? look_up(m, expression, address, bits)
                      : NULL;
  if (entry)
    return entry;
  struct spot spot = spot_at(m, address, bytes_of(m->program, expression, bits));
  spot.bit += bits;
  if (!m->request->has_successive_reads || !spot.object || spot.object->kind != OBJECT_INPUT ||
      !is_volatile(m->program, expression) || !is_modelled(&m->program->types[type]))
    return load(m, spot, type, is_bit_field(m->program, expression));
  return take_next(m, (struct input_place){spot.object->root.root, spot.object->root.index,
                                           .bit = spot.bit, type,
                                           is_bit_field(m->program, expression)});
}

static formula value_of(struct frame *frame, uint32_t expression) {
  struct machine *m = frame->m;
  const struct program_expression *e = &m->program->expressions[expression];
  const struct program_expression *base =
      e->kind == EXPRESSION_BITS ? &m->program->expressions[e->base] : NULL;
  uint64_t bits = 0;
  formula value;
  if (e->kind <= EXPRESSION_FLOAT)
    return literal_value(m->pool, m->program, expression);
  frame->takes_address = e->kind == EXPRESSION_ADDRESS;
  if (e->kind == EXPRESSION_ADDRESS)
    return locate(frame, e->base, &bits);
  if (e->kind == EXPRESSION_SYMBOL && is_in_register(m->program, e->index))
    value = g_hash_table_lookup(frame->values, GUINT_TO_POINTER(e->index));
  else if (base && is_scalar(&m->program->types[base->type]) && e->value == 0)
    value = value_of(frame, e->base);
  else
    value = read_memory(frame, expression);
  m->has_failed |= !value;
  return f_resize(m->pool, value ? value : f_truth(m->pool, false),
                  value_width(&m->program->types[e->type]), false);
}

static void set_local(struct frame *frame, uint32_t symbol, formula value) {
  struct machine *m = frame->m;
  const struct program_type *type = &m->program->types[m->program->symbols[symbol].type];
  value = f_resize(m->pool, value, value_width(type), false);
  if (is_in_register(m->program, symbol))
    g_hash_table_insert(frame->values, GUINT_TO_POINTER(symbol), value);
  else
    store(m, (struct spot){local_object(frame, symbol), 0},
          f_resize(m->pool, value, stored_width(type, false), false));
}

/* Assigns zero for NULL. */
static void assign(struct frame *frame, uint32_t expression, formula value) {
  struct machine *m = frame->m;
  const struct program_expression *e = &m->program->expressions[expression];
  const struct program_type *type = &m->program->types[e->type];
  if (!is_scalar(type)) {
    struct spot spot = spot_of(frame, expression);
    for (uint64_t byte = 0; spot.object && byte < type->size; byte++, spot.bit += 8)
      store(m, spot, f_constant(m->pool, 8, 0));
    return;
  }
  if (!is_modelled(type))
    note_unsupported(m, "arithmetic in more than 64 bits");
  value = value ? value : f_truth(m->pool, false);
  if (value->depth > DEEPEST_FORMULA)
    value = f_constant(m->pool, value->width, f_evaluate(m->pool, value));
  if (e->kind == EXPRESSION_SYMBOL && !is_static(&m->program->symbols[e->index]))
    set_local(frame, e->index, value);
  else
    store(
        m, spot_of(frame, expression),
        f_resize(m->pool, value, stored_width(type, is_bit_field(m->program, expression)), false));
}

static struct operand operand_at(struct frame *frame, const struct program_statement *s,
                                 uint32_t position) {
  uint32_t expression = operand_of(frame->m->program, s, position);
  const struct program_type *type = type_of(frame->m->program, expression);
  return (struct operand){is_scalar(type) ? value_of(frame, expression) : NULL, type};
}

static void read_operands(struct frame *frame, const struct program_statement *s,
                          struct operand operands[3]) {
  for (uint32_t o = 0; o < MIN(s->operands.count, 3); o++)
    operands[o] = operand_at(frame, s, o);
  if (s->operands.count != 2 || operands[0].type->kind != TYPE_KIND_POINTER)
    return;
  if (s->operation == OPERATOR_POINTER_ADD)
    operands[0].value = without_null(frame->m, operands[0].value);
  else if (operands[1].type->kind == TYPE_KIND_POINTER)
    relate_pointers(frame->m, s->operation, operands[0].value, operands[1].value);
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
  assign(frame, s->result, outcome.value);
}

static void record_branch(struct frame *frame, const struct program_jump *jumps, uint32_t way,
                          uint32_t other_way, formula held, formula other) {
  const struct program *program = frame->m->program;
  record(frame->m,
         (struct choice){frame->is_own ? CHOICE_OWN : CHOICE_CALLEE, held, other, .way = way,
                         other_way,
                         .own_edge = frame->is_own ? edge_ahead(program, jumps[way].to) : NONE,
                         frame->is_own ? edge_ahead(program, jumps[other_way].to) : NONE});
}

static uint32_t run_if(struct frame *frame, const struct program_statement *s) {
  struct machine *m = frame->m;
  const struct program_jump *jumps = &m->program->jumps[s->jumps.first];
  struct operand operands[3] = {0};
  read_operands(frame, s, operands);
  formula truth = operands[0].value ? compare(m->pool, s->operation, operands[0], operands[1])
                                    : f_truth(m->pool, false);
  bool way = f_evaluate(m->pool, truth);
  formula held = way ? truth : f_not(m->pool, truth);
  record_branch(frame, jumps, way, !way, held, f_not(m->pool, held));
  return jumps[way].to;
}

/* Each other label is a choice, and only the last of those holds the run to its own label. */
static uint32_t run_switch(struct frame *frame, const struct program_statement *s) {
  struct formulas *pool = frame->m->pool;
  const struct program_jump *jumps = &frame->m->program->jumps[s->jumps.first];
  formula index = value_of(frame, operand_of(frame->m->program, s, 0));
  g_autofree formula *tests = g_new(formula, s->jumps.count);
  uint32_t way = 0;
  tests[0] = f_truth(pool, true);
  for (uint32_t j = 1; j < s->jumps.count; j++) {
    tests[j] = matches_case(pool, index, &jumps[j]);
    tests[0] = f_and(pool, tests[0], f_not(pool, tests[j]));
    way = f_evaluate(pool, tests[j]) ? j : way;
  }
  for (uint32_t j = 0; index->kind != F_CONSTANT && j < s->jumps.count; j++)
    if (j != way)
      record_branch(frame, jumps, way, j, f_truth(pool, true), tests[j]);
  record_branch(frame, jumps, way, way, tests[way], f_truth(pool, false));
  return jumps[way].to;
}

static struct frame frame_new(struct machine *m, bool is_own) {
  m->pool->work += 30;
  return (struct frame){m, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                        .is_own = is_own};
}

static void run_body(struct frame *frame, uint32_t function);

static void run_call(struct frame *frame, const struct program_statement *s) {
  struct machine *m = frame->m;
  const struct program *program = m->program;
  formula target = without_null(m, operand_at(frame, s, 0).value);
  const struct object *callee = object_at(m, target);
  if (!need(m, f_truth(m->pool, callee && callee->kind == OBJECT_FUNCTION)) || !callee)
    return;
  uint32_t count = s->operands.count - 1;
  g_autofree struct operand *arguments = g_new0(struct operand, count + 3UL);
  for (uint32_t a = 0; a < count; a++)
    arguments[a] = operand_at(frame, s, a + 1);
  uint32_t function = callee->symbol == NONE ? NONE : program->symbols[callee->symbol].function;
  if (function == NONE) {
    formula result =
        call_external(m, callee, program->types[callee->type].target, arguments, count);
    if (s->result != NONE)
      assign(frame, s->result, result);
    return;
  }
  struct frame inner = frame_new(m, false);
  struct items parameters = program->functions[function].parameters;
  for (uint32_t p = 0; p < MIN(count, parameters.count); p++) {
    if (arguments[p].value)
      set_local(&inner, parameters.first + p, arguments[p].value);
    else
      copy_bytes(m, (struct spot){local_object(&inner, parameters.first + p), 0},
                 spot_of(frame, operand_of(program, s, p + 1)), arguments[p].type->size);
  }
  bool is_scalar_result = s->result != NONE && is_scalar(type_of(program, s->result));
  if (s->result != NONE && !is_scalar_result)
    inner.result_spot = spot_of(frame, s->result);
  run_body(&inner, function);
  if (is_scalar_result)
    assign(frame, s->result, inner.result);
}

/* Returns the next statement, or NONE after a return. */
static uint32_t run_statement(struct frame *frame, uint32_t statement) {
  struct machine *m = frame->m;
  const struct program_statement *s = &m->program->statements[statement];
  m->statement = statement;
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
    return run_if(frame, s);
  case STATEMENT_SWITCH:
    return run_switch(frame, s);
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
      g_array_append_val(m->trace->edges, s->edge);
    break;
  default:
    note_unsupported(m, program_text(m->program, s->what));
    if (s->result != NONE)
      assign(frame, s->result, NULL);
  }
  return statement + 1;
}

/* Also ends the frame. */
static void run_body(struct frame *frame, uint32_t function) {
  struct machine *m = frame->m;
  uint32_t caller = m->statement;
  m->has_failed |= ++m->depth > DEEPEST_CALL;
  for (uint32_t s = m->program->functions[function].statements.first;
       s != NONE && !m->has_failed;) {
    s = run_statement(frame, s);
    m->has_failed |= ++m->steps > MOST_STEPS;
    m->pool->work += 3;
  }
  m->depth--;
  m->statement = caller;
  g_hash_table_unref(frame->values);
  g_hash_table_unref(frame->objects);
}

static void run_outermost(struct machine *m) {
  const struct program *program = m->program;
  struct items parameters = program->functions[m->test->function].parameters;
  struct frame frame = frame_new(m, true);
  g_hash_table_remove_all(m->occurrences);
  for (guint o = 0; o < m->objects->len; o++) {
    struct object *object = m->objects->pdata[o];
    if (object->kind == OBJECT_INPUT)
      g_clear_pointer(&object->cells, g_hash_table_unref);
  }
  for (uint32_t p = 0; p < parameters.count; p++) {
    struct input_place place = {ROOT_PARAMETER, p,
                                .type = program->symbols[parameters.first + p].type};
    if (is_scalar(&program->types[place.type])) {
      set_local(&frame, parameters.first + p,
                is_modelled(&program->types[place.type]) ? take_input(m, place)
                                                         : f_truth(m->pool, false));
    } else {
      struct object *object = local_object(&frame, parameters.first + p);
      object->kind = OBJECT_INPUT;
      object->root = place;
    }
  }
  meet_assumptions(m, NULL);
  run_body(&frame, m->test->function);
  g_array_append_val(m->trace->edges, (uint32_t){NONE});
}

/* One element more than was used ends a string that the real library reads further. */
static void size_objects(struct machine *m) {
  for (guint o = 0; o < m->objects->len; o++) {
    const struct object *object = m->objects->pdata[o];
    if (object->in_test == NONE)
      continue;
    uint64_t stride = stride_of(&m->program->types[object->type]);
    g_array_index(m->test->objects, struct test_object, object->in_test).count =
        (uint32_t)MAX(1, (object->used + stride - 1) / stride + (stride == 1));
  }
}

static struct trace *run_once(const struct search_request *request, struct inputs_table *inputs,
                              struct sequence sequence, bool *must_restart) {
  const struct program *program = inputs->program;
  struct trace *trace = g_new(struct trace, 1);
  *trace = (struct trace){g_array_new(false, false, sizeof(struct choice)),
                          g_array_new(false, false, sizeof(uint32_t)), g_hash_table_new(NULL, NULL),
                          .inputs = g_ptr_array_new()};
  g_autoptr(TestCase) test = test_case_new(request->subject.function);
  g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(object_free);
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL), held = g_hash_table_new(NULL, NULL),
                        occurrences = g_hash_table_new(NULL, NULL),
                        set = g_hash_table_new(NULL, NULL);
  uint32_t width = program->target->pointer_size * 8;
  struct machine m = {request,
                      program,
                      inputs,
                      inputs->pool,
                      trace,
                      test,
                      objects,
                      named,
                      held,
                      occurrences,
                      set,
                      width,
                      width / 2 + (width == 64 ? 16 : 1),
                      .statement = program->functions[test->function].statements.first};
  for (; m.call < sequence.calls && !m.has_failed; m.call++) {
    uint32_t repeats = m.call == sequence.repeated ? sequence.repeats : 1;
    test_case_add_call(test);
    g_array_index(test->calls, struct test_call, m.call).repeats = repeats;
    while (repeats-- > 0 && !m.has_failed)
      run_outermost(&m);
  }
  size_objects(&m);
  trace->test = m.has_failed ? NULL : g_steal_pointer(&test);
  *must_restart = m.must_restart;
  return trace;
}

struct trace *machine_run(const struct search_request *request, struct inputs_table *inputs,
                          struct sequence sequence) {
  enum { MOST_RESTARTS = 8 };
  for (int restarts = 0;; restarts++) {
    bool must_restart;
    struct trace *trace = run_once(request, inputs, sequence, &must_restart);
    if (!must_restart || restarts == MOST_RESTARTS)
      return trace;
    trace_free(trace);
  }
}

void trace_free(struct trace *trace) {
  g_array_unref(trace->choices);
  g_array_unref(trace->edges);
  g_hash_table_unref(trace->begun);
  g_ptr_array_unref(trace->inputs);
  test_case_free(trace->test);
  g_free(trace);
}
