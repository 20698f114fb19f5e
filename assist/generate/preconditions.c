/* Reads the file of preconditions: one to a line, for every function that has its names, or under
   a line `[function]` for that one alone. */
#include <string.h>

#include "assist/generate/generation.h"
#include "assist/symbolic/assumption.h"
#include "model/whole_file.h"
#include "report/status.h"

/* Its numbers are the bounds that random search should try. */
static void add_constants(struct reach *reach, const char *text) {
  g_auto(GStrv) pieces = g_strsplit(text, "..", -1);
  for (char **piece = pieces; *piece; piece++)
    for (char *at = *piece; *at; at++)
      if (g_ascii_isdigit(at[*at == '-']) && (at == *piece || !g_ascii_isalnum(at[-1]))) {
        double number = g_ascii_strtod(at, NULL);
        int64_t integer = g_ascii_strtoll(at, &at, 0);
        g_array_prepend_val(reach->floats, number);
        g_array_prepend_val(reach->integers, integer);
        at--;
      }
}

static bool is_measured(const struct project *project, const char *name) {
  for (unsigned f = 0; f < project->functions->len; f++)
    if (strcmp(function_of(project_function(project, f))->name, name) == 0)
      return true;
  return false;
}

static bool apply(struct generation *generation, const char *function, const char *text,
                  const char *origin, GError **error) {
  g_autoptr(GError) unknown = NULL;
  bool is_used = false;
  for (unsigned g = 0; g < generation->goals->len; g++) {
    struct goal *goal = generation->goals->pdata[g];
    if (!goal->reach || (function && strcmp(function, goal->copy->function->name) != 0))
      continue;
    g_clear_error(&unknown);
    struct assumption *assumption =
        assumption_parse(goal->bench->program, goal->function, text, &unknown);
    if (assumption) {
      g_ptr_array_add(goal->assumptions, assumption);
      add_constants(goal->reach, text);
      is_used = true;
    } else if (function || unknown->code != ASSUMPTION_UNKNOWN_NAME) {
      return fail(error, "%s: %s", origin, unknown->message);
    }
  }
  if (unknown && !is_used)
    print_message("%s: it suits none of the functions with gaps: %s", origin, unknown->message);
  return true;
}

bool preconditions_read(struct generation *generation, const char *path, GError **error) {
  g_auto(GStrv) lines = read_lines(path, error);
  if (!lines)
    return false;
  const char *function = NULL;
  for (unsigned l = 0; lines[l]; l++) {
    g_autofree char *origin = g_strdup_printf("%s:%u", path, l + 1);
    char *line = assumption_trim(lines[l]);
    if (line[0] == '[' && g_str_has_suffix(line, "]")) {
      line[strlen(line) - 1] = '\0';
      function = g_strstrip(line + 1);
      if (!is_measured(generation->project, function))
        return fail(error, "%s: no measured function is named '%s'", origin, function);
    } else if (*line && !apply(generation, function, line, origin, error)) {
      return false;
    }
  }
  return true;
}
