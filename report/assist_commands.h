/* The commands that help to write and choose tests. They are in a second executable, so the code
   that gives verdicts stays small and loads no solver. */
#ifndef REPORT_ASSIST_COMMANDS_H
#define REPORT_ASSIST_COMMANDS_H

/* clang-format off */
#define ASSIST_COMMANDS(X) \
  X(generate, "Write the missing tests, and prove the rest infeasible") \
  X(impact, "List the tests that a change can affect") \
  X(minimize, "List the fewest tests that keep the coverage") \
  X(sequence, "Plan and measure tests for the order of events") \
  X(scenario, "Plan the cheapest scenarios for a state machine") \
  X(locate, "Rank lines by how likely they are to hold a fault") \
  X(integrity, "List the definitions that broke a rule about variables") \
  X(slice, "Show what can affect a value, or what it can affect") \
  /* X(name, "summary") */
/* clang-format on */

/* Becomes that executable, with the path of this one as its argv[0]. Returns only if it cannot. */
int command_assist(int argc, char **argv);

#endif
