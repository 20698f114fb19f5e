/* Tells a variable's open du-paths, pair by pair.

     from the definition at 5:7 to the use at 12:10: not covered
       need  `i < count` false (line 6), `count > 0` true (line 11)    */
#include "report/explain.h"

#include "report/describe.h"

static bool is_summary(const struct explanation *explanation) {
  return explanation->focus.criterion == CRITERION_COUNT && explanation->focus.line == 0;
}

static bool never_ran(const struct observation *observation, uint32_t node) {
  return witness_at(observation, &observation->function->nodes[node].visited) == WITNESS_NONE;
}

/* Code that never ran is told as such, and not again for each du-path that begins or ends in it. */
static bool is_folded(const struct explanation *explanation, const struct variable *variable,
                      const struct pair *pair) {
  const struct observation *observation = explanation->observation;
  return is_summary(explanation) &&
         (never_ran(observation, pair->use_node) ||
          never_ran(observation, variable->definitions[pair->definition].node));
}

void explain_du_paths(const struct explanation *explanation, const struct obligation *gaps,
                      unsigned count, const struct tally *tally) {
  GString *output = explanation->output;
  const struct observation *observation = explanation->observation;
  const struct variable *variable = &observation->function->variables[gaps->owner];
  g_autofree char *what = g_strdup_printf("du-paths of `%s`%s", variable->name,
                                          variable->is_approximate ? " (approximate)" : "");
  explain_heading(explanation, variable->definitions[variable->pairs[gaps->part].definition].at,
                  what, tally);

  unsigned folded = 0, first_of_pair = 0;
  for (unsigned g = 0; g < count; g++) {
    const struct pair *pair = &variable->pairs[gaps[g].part];
    if (is_folded(explanation, variable, pair)) {
      folded++;
      continue;
    }
    if (g == 0 || gaps[g].part != gaps[g - 1].part) {
      first_of_pair = g;
      g_string_append(output, "  from ");
      describe_pair(output, observation->function, variable, pair);
      g_string_append(output, is_proved(observation->pairs[gaps->owner][gaps[g].part])
                                  ? ": covered, but not by every du-path\n"
                                  : ": not covered\n");
    }
    if (!is_summary(explanation) || g - first_of_pair < PATHS_SHOWN) {
      g_string_append(output, "    need  ");
      describe_du_path(output, observation->function, pair, gaps[g].detail);
      g_string_append_c(output, '\n');
    } else if (g + 1 == count || gaps[g + 1].part != gaps[g].part) {
      g_string_append_printf(output, "    and %u more; --criterion=all-du-paths lists all\n",
                             g + 1 - first_of_pair - PATHS_SHOWN);
    }
  }
  if (folded > 0)
    g_string_append_printf(output,
                           "  %u in code that never ran; --criterion=all-du-paths lists %s\n",
                           folded, folded == 1 ? "it" : "them");
}
