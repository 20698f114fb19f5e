/* Carries states along a function's jumps, and into its callees. */
#include "assist/symbolic/unfolding.h"

#include "assist/symbolic/loops.h"
#include "assist/symbolic/operations.h"

enum { DEEPEST_CALL = 4, MOST_CALLEE_STATEMENTS = 3000, TINY_CALLEE = 12, MOST_STATEMENTS = 20000 };

/* One walk over some statements of one activation. */
struct pass {
  struct activation activation;
  struct items code;
  struct state *states; /* by statement from code.first */
  bool *is_done;
  unsigned depth;
  bool stops_at_edges;
  struct activation *caller; /* and its call; NULL in the outermost frame */
  const struct program_statement *call;
  struct state returned;
};

/* Adds a guard to a disjunction, in which `g && c` and `g && !c` become `g`. After an `if`, the
   guard is then what it was before. */
static void add_guard(struct formulas *pool, GPtrArray *guards, formula guard) {
  enum { WIDEST = 64 };
  if (guard->kind == F_OR && guards->len < WIDEST) {
    add_guard(pool, guards, guard->operands[0]);
    add_guard(pool, guards, guard->operands[1]);
  } else if (guard->kind == F_AND &&
             g_ptr_array_remove(guards,
                                f_and(pool, guard->operands[0], f_not(pool, guard->operands[1])))) {
    add_guard(pool, guards, guard->operands[0]);
  } else {
    g_ptr_array_add(guards,
                    g_ptr_array_remove(guards, f_not(pool, guard)) ? f_truth(pool, true) : guard);
  }
}

static void join(struct unfolding *unfolding, struct state *into, struct state more) {
  if (!more.guard || f_is(more.guard, 0))
    return;
  if (!into->guard) {
    *into = more;
    return;
  }
  g_autoptr(GPtrArray) guards = g_ptr_array_new();
  add_guard(unfolding->pool, guards, into->guard);
  add_guard(unfolding->pool, guards, more.guard);
  into->memory = history_join(unfolding->histories, more.guard, more.memory, into->memory);
  into->guard = guards->pdata[0];
  for (guint g = 1; g < guards->len; g++)
    into->guard = f_or(unfolding->pool, into->guard, guards->pdata[g]);
}

/* Sends the executions for which `test` holds to a statement, and keeps the others. A jump back
   adds nothing to the state that its loop began with. */
static void leave_if(struct pass *pass, formula test, uint32_t to) {
  struct unfolding *unfolding = pass->activation.unfolding;
  struct state *state = &pass->activation.state;
  if (!state->guard)
    return;
  if (!pass->is_done[to - pass->code.first])
    join(unfolding, &pass->states[to - pass->code.first],
         (struct state){f_and(unfolding->pool, state->guard, test), state->memory});
  state->guard = f_and(unfolding->pool, state->guard, f_not(unfolding->pool, test));
}

static formula if_heeded(struct pass *pass, uint32_t statement, formula value) {
  struct unfolding *unfolding = pass->activation.unfolding;
  const struct program *program = unfolding->program;
  uint32_t first_jump = program->statements[statement].jumps.first;
  if (pass->caller || edge_ahead(program, program->jumps[first_jump].to) == NONE)
    return value;
  formula *heeded = &unfolding->heeded[statement - pass->code.first];
  if (!*heeded)
    *heeded = f_variable(unfolding->pool, 1);
  return f_select(unfolding->pool, *heeded, value, f_variable(unfolding->pool, value->width));
}

static void run_jumps(struct pass *pass, uint32_t statement) {
  struct activation *a = &pass->activation;
  const struct program *program = a->unfolding->program;
  struct formulas *pool = a->unfolding->pool;
  const struct program_statement *s = &program->statements[statement];
  const struct program_jump *jumps = &program->jumps[s->jumps.first];
  formula index = NULL;
  if (s->kind == STATEMENT_IF)
    index = if_heeded(pass, statement, condition_in(a, s));
  if (s->kind == STATEMENT_SWITCH && is_modelled(type_of(program, operand_of(program, s, 0))))
    index = if_heeded(pass, statement, value_in(a, operand_of(program, s, 0)));
  for (uint32_t j = s->kind == STATEMENT_OTHER ? 0 : 1; j < s->jumps.count; j++) {
    formula test = index ? index : f_variable(pool, 1);
    if (index && s->kind == STATEMENT_SWITCH)
      test = matches_case(pool, index, &jumps[j]);
    leave_if(pass, test, jumps[j].to);
  }
  if (s->kind != STATEMENT_OTHER && s->jumps.count > 0)
    leave_if(pass, f_truth(pool, true), jumps[0].to);
}

/* Returns what in a statement moves control or data in ways that the statements do not show. */
static const char *obstacle_in(const struct program *program, const struct program_statement *s) {
  for (uint32_t o = 0; o < s->operands.count; o++) {
    const struct program_expression *e = &program->expressions[operand_of(program, s, o)];
    uint32_t named = e->kind == EXPRESSION_ADDRESS ? symbol_around(program, e->base) : NONE;
    const struct program_symbol *symbol = named == NONE ? NULL : &program->symbols[named];
    if (!symbol || symbol->kind != SYMBOL_FUNCTION)
      continue;
    if (symbol->returns_twice || g_str_equal(plain_name(program, named), "setjmp"))
      return program_text(program, symbol->name);
    const char *irregular =
        symbol->function == NONE
            ? ""
            : program_text(program, program->functions[symbol->function].irregular);
    if (g_str_has_suffix(irregular, "nested function"))
      return "a nested function";
  }
  return NULL;
}

/* Returns what makes the unit's bytes other than its names and types say. A pointer can lead any
   function there. */
static const char *obstacle_in_unit(const struct program *program) {
  for (size_t a = 0; a < program->aliases_count; a++)
    if (program->symbols[program->aliases[a].symbol].kind != SYMBOL_FUNCTION)
      return "a proof in a unit where a variable has an alias";
  g_autoptr(GHashTable) link_names = g_hash_table_new(NULL, NULL);
  for (const struct program_symbol *s = program->symbols;
       s < program->symbols + program->symbols_count; s++)
    if (s->kind == SYMBOL_GLOBAL && s->name &&
        !g_hash_table_add(link_names, GUINT_TO_POINTER(s->link_name ? s->link_name : s->name)))
      return "a proof in a unit where a variable has an alias";
  for (size_t t = 0; t < program->types_count; t++)
    if (program->types[t].is_reversed)
      return "a proof in a unit with scalar_storage_order";
  return NULL;
}

static struct unsupported obstacle_of(const struct program *program, uint32_t function,
                                      const struct loops *loops) {
  const struct program_function *f = &program->functions[function];
  if (f->irregular || f->statements.count > MOST_STATEMENTS)
    return (struct unsupported){f->irregular ? program_text(program, f->irregular)
                                             : "a function of this size",
                                program->symbols[f->symbol].at};
  if (loops->tangle != NONE)
    return (struct unsupported){"a jump into a loop", program->statements[loops->tangle].at};
  for (uint32_t s = f->statements.first; s < f->statements.first + f->statements.count; s++) {
    const char *what = obstacle_in(program, &program->statements[s]);
    if (what)
      return (struct unsupported){what, program->statements[s].at};
  }
  return (struct unsupported){0};
}

static bool fits_parameters(const struct program *program, const struct program_statement *call,
                            const struct program_function *callee) {
  if (call->operands.count - 1 != callee->parameters.count)
    return false;
  for (uint32_t p = 0; p < callee->parameters.count; p++) {
    const struct program_type *given = type_of(program, operand_of(program, call, p + 1)),
                              *taken =
                                  &program
                                       ->types[program->symbols[callee->parameters.first + p].type];
    if (given->kind != taken->kind || given->size < taken->size ||
        (given->size > taken->size && given->kind != TYPE_KIND_INTEGER))
      return false;
  }
  return call->result == NONE ||
         type_of(program, call->result)->size ==
             program->types[program->types[program->symbols[callee->symbol].type].target].size;
}

static void run_pass(struct pass *pass, const struct loops *loops, struct state start);

/* Returns false if the callee's code is not to be followed. */
static bool run_callee(struct pass *pass, const struct program_statement *call) {
  struct activation *a = &pass->activation;
  struct unfolding *unfolding = a->unfolding;
  const struct program *program = unfolding->program;
  uint32_t symbol = callee_of(program, call);
  uint32_t function = symbol == NONE ? NONE : program->symbols[symbol].function;
  if (function == NONE || program->symbols[symbol].is_weak || pass->depth == DEEPEST_CALL)
    return false;
  const struct program_function *callee = &program->functions[function];
  bool is_tiny = callee->statements.count <= TINY_CALLEE && pass->depth == 0;
  if ((unfolding->callee_statements + callee->statements.count > MOST_CALLEE_STATEMENTS &&
       !is_tiny) ||
      !fits_parameters(program, call, callee))
    return false;
  struct loops loops = loops_find(program, callee->statements.first, false);
  bool is_followed = !obstacle_of(program, function, &loops).what;
  if (is_followed) {
    unfolding->callee_statements += callee->statements.count;
    g_autofree struct state *states = g_new0(struct state, callee->statements.count);
    struct pass inner = {{unfolding, ++unfolding->frame_count, {NULL, NULL}},
                         callee->statements,
                         states,
                         .depth = pass->depth + 1,
                         .caller = a,
                         .call = call};
    for (uint32_t p = 0; p < callee->parameters.count; p++)
      pass_in(a, region_of_symbol(&inner.activation, callee->parameters.first + p),
              operand_of(program, call, p + 1));
    run_pass(&inner, &loops, a->state);
    a->state = inner.returned;
  }
  loops_clear(&loops);
  return is_followed;
}

static void run_return(struct pass *pass, const struct program_statement *s) {
  struct activation *a = &pass->activation;
  if (!pass->caller)
    return;
  if (pass->call->result != NONE) {
    pass->caller->state = a->state;
    struct region result = region_in(pass->caller, pass->call->result);
    if (s->operands.count > 0)
      pass_in(a, result, operand_of(a->unfolding->program, s, 0));
    else
      a->state.memory = history_write(a->unfolding->histories, a->state.memory, &result, NULL);
  }
  join(a->unfolding, &pass->returned, a->state);
}

static void run_statement(struct pass *pass, uint32_t statement) {
  struct activation *a = &pass->activation;
  const struct program_statement *s = &a->unfolding->program->statements[statement];
  if (s->kind == STATEMENT_RETURN) {
    run_return(pass, s);
    return;
  }
  if (s->kind == STATEMENT_ASSIGN)
    run_assignment(a, s);
  else if (s->kind == STATEMENT_CALL && !run_callee(pass, s))
    run_opaque_call(a, s);
  else if (s->kind == STATEMENT_OTHER)
    forget_writes(a, s);
  if (s->jumps.count > 0)
    run_jumps(pass, statement);
  bool has_jumped = s->kind >= STATEMENT_GOTO && s->kind <= STATEMENT_SWITCH;
  if (!has_jumped && (s->kind != STATEMENT_EDGE || !pass->stops_at_edges))
    leave_if(pass, f_truth(a->unfolding->pool, true), statement + 1);
}

static void run_pass(struct pass *pass, const struct loops *loops, struct state start) {
  const struct program *program = pass->activation.unfolding->program;
  g_autofree bool *is_done = g_new0(bool, pass->code.count);
  const uint32_t *order = (uint32_t *)loops->order->data;
  pass->is_done = is_done;
  pass->states[order[0] - pass->code.first] = start;
  for (guint o = 0; o < loops->order->len; o++) {
    struct state *state = &pass->states[order[o] - pass->code.first];
    is_done[order[o] - pass->code.first] = true;
    if (!state->guard)
      continue;
    pass->activation.state = *state;
    GHashTable *body = g_hash_table_lookup(loops->bodies, GUINT_TO_POINTER(order[o]));
    for (guint later = o; body && later < loops->order->len; later++)
      if (g_hash_table_contains(body, GUINT_TO_POINTER(order[later])))
        forget_writes(&pass->activation, &program->statements[order[later]]);
    *state = pass->activation.state;
    run_statement(pass, order[o]);
  }
  pass->is_done = NULL;
}

struct unfolding *unfolding_new(struct inputs_table *inputs, uint32_t function) {
  const struct program *program = inputs->program;
  struct items code = program->functions[function].statements;
  struct unfolding *unfolding = g_new(struct unfolding, 1);
  formula doubt = f_variable(inputs->pool, 1);
  struct loops loops = loops_find(program, code.first, false);
  *unfolding = (struct unfolding){program,
                                  inputs->pool,
                                  histories_new(inputs, function, doubt),
                                  function,
                                  doubt,
                                  g_new0(struct state, code.count),
                                  g_new0(formula, code.count),
                                  g_array_new(false, false, sizeof(struct sample)),
                                  obstacle_of(program, function, &loops),
                                  OUTERMOST_FRAME,
                                  0};
  struct pass pass = {
      {unfolding, OUTERMOST_FRAME, {NULL, NULL}}, code, .states = unfolding->states};
  if (!unfolding->obstacle.what)
    unfolding->obstacle = (struct unsupported){
        obstacle_in_unit(program), program->symbols[program->functions[function].symbol].at};
  if (!unfolding->obstacle.what)
    run_pass(&pass, &loops, (struct state){f_truth(inputs->pool, true), NULL});
  loops_clear(&loops);
  return unfolding;
}

void unfolding_free(struct unfolding *unfolding) {
  histories_free(unfolding->histories);
  g_free(unfolding->states);
  g_free(unfolding->heeded);
  g_array_unref(unfolding->samples);
  g_free(unfolding);
}

struct state unfold_step(struct unfolding *unfolding, uint32_t mark, struct state state,
                         uint32_t next) {
  struct items code = unfolding->program->functions[unfolding->function].statements;
  g_autofree struct state *states = g_new0(struct state, code.count);
  struct loops loops = loops_find(unfolding->program, mark + 1, true);
  struct pass pass = {
      {unfolding, OUTERMOST_FRAME, {NULL, NULL}}, code, states, .stops_at_edges = true};
  unfolding->callee_statements = MOST_CALLEE_STATEMENTS / 2;
  if (loops.tangle == NONE)
    run_pass(&pass, &loops, state);
  else
    states[next - code.first] = unfolding->states[next - code.first];
  loops_clear(&loops);
  return states[next - code.first];
}
