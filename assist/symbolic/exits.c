/* Shortest paths, found for each function when it is first asked about. */
#include "assist/symbolic/exits.h"

#include "assist/symbolic/layout.h"

enum { STEPS_OF_UNKNOWN_CALL = 10, STEPS_OF_RECURSION = 200, DEEPEST = 200 };

struct exits {
  const struct program *program;
  uint32_t *steps;                      /* by statement */
  enum { UNSEEN, OPEN, DONE } * states; /* by function */
  unsigned depth;
};

struct exits *exits_new(const struct program *program) {
  struct exits *exits = g_new(struct exits, 1);
  *exits = (struct exits){program, g_new(uint32_t, program->statements_count),
                          g_malloc0_n(program->functions_count, sizeof *exits->states), 0};
  return exits;
}

void exits_free(struct exits *exits) {
  g_free(exits->steps);
  g_free(exits->states);
  g_free(exits);
}

static uint32_t steps_of(struct exits *exits, const struct program_statement *statement) {
  const struct program *program = exits->program;
  if (statement->kind != STATEMENT_CALL)
    return 1;
  uint32_t symbol = callee_of(program, statement);
  if (symbol != NONE && program->symbols[symbol].never_returns)
    return is_failure_name(plain_name(program, symbol)) ? NO_EXIT : STEPS_OF_RECURSION;
  uint32_t callee = symbol == NONE ? NONE : program->symbols[symbol].function;
  if (callee == NONE)
    return STEPS_OF_UNKNOWN_CALL;
  if (exits->states[callee] == OPEN || exits->depth == DEEPEST)
    return STEPS_OF_RECURSION;
  return steps_to_exit(exits, callee, program->functions[callee].statements.first);
}

static uint32_t steps_after(const struct exits *exits, uint32_t statement) {
  const struct program_statement *s = &exits->program->statements[statement];
  if (s->kind == STATEMENT_RETURN)
    return 0;
  uint32_t least = s->jumps.count > 0 ? NO_EXIT : exits->steps[statement + 1];
  for (uint32_t j = 0; j < s->jumps.count; j++)
    least = MIN(least, exits->steps[exits->program->jumps[s->jumps.first + j].to]);
  return least;
}

static void measure(struct exits *exits, struct items code) {
  for (uint32_t s = code.first; s < code.first + code.count; s++)
    exits->steps[s] = NO_EXIT;
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = false;
    for (uint32_t s = code.first + code.count; s-- > code.first;) {
      uint32_t steps = steps_after(exits, s) + steps_of(exits, &exits->program->statements[s]);
      has_shrunk |= steps < exits->steps[s];
      exits->steps[s] = MIN(exits->steps[s], steps);
    }
  }
}

uint32_t steps_to_exit(struct exits *exits, uint32_t function, uint32_t statement) {
  if (exits->states[function] == UNSEEN) {
    exits->states[function] = OPEN;
    exits->depth++;
    measure(exits, exits->program->functions[function].statements);
    exits->depth--;
    exits->states[function] = DONE;
  }
  return exits->steps[statement];
}
