/* Writes scenarios for people, spreadsheets, programs, CUnit and Graphviz. */
#include "assist/scenario/formats.h"

#include <string.h>

#include "assist/events/csv_cell.h"
#include "report/graphviz.h"
#include "report/json_writer.h"
#include "report/text_table.h"

#define JSON_VERSION 1
/* A larger picture cannot be read, and Graphviz can take minutes over it. */
#define MAX_DRAWN_STEPS 300
#define LABEL_CHARACTERS 80

enum { COLUMNS = 7 };

static char *cost_text(cost value) {
  char *text =
      g_strdup_printf("%" G_GINT64_FORMAT ".%06d", value / COST_UNIT, (int)(value % COST_UNIT));
  char *last = text + strlen(text) - 1;
  while (*last == '0')
    last--;
  last[*last != '.'] = '\0';
  return text;
}

static const char *name_of(const struct plan *plan, unsigned state) {
  return plan->machine->states->pdata[state];
}

static GPtrArray *cells_of(const struct plan *plan) {
  static const char *const headings[COLUMNS] = {"scenario", "step", "source", "event",
                                                "target",   "time", "wait"};
  GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
  for (unsigned c = 0; c < COLUMNS; c++)
    g_ptr_array_add(cells, g_strdup(headings[c]));
  for (unsigned s = 0; s < plan->scenarios->len; s++) {
    const GPtrArray *steps = plan->scenarios->pdata[s];
    for (unsigned i = 0; i < steps->len; i++) {
      const struct step *step = steps->pdata[i];
      char *row[COLUMNS] = {g_strdup_printf("%u", s + 1),
                            g_strdup_printf("%u", i + 1),
                            g_strdup(name_of(plan, step->source)),
                            g_strdup(step->label),
                            g_strdup(name_of(plan, step->target)),
                            cost_text(step->time),
                            cost_text(step->wait)};
      for (unsigned c = 0; c < COLUMNS; c++)
        g_ptr_array_add(cells, row[c]);
    }
  }
  return cells;
}

static bool write_table(GString *output, const struct plan *plan, [[maybe_unused]] GError **error) {
  g_autoptr(GPtrArray) cells = cells_of(plan);
  append_table(output, cells, COLUMNS, 5);
  g_autofree char *total = cost_text(plan->total);
  g_autofree char *reset = cost_text(plan->machine->chart->reset);
  g_autofree char *bound = cost_text(plan->lower_bound);
  g_autofree char *gap = cost_text(plan->total - plan->lower_bound);
  g_string_append_printf(output,
                         "\nRequired transitions: %u. Scenarios: %u, each with a reset of %s.\n",
                         plan->machine->required_count, plan->scenarios->len, reset);
  if (plan->total == plan->lower_bound)
    g_string_append_printf(output, "Cost %s, which is the least possible.\n", total);
  else
    g_string_append_printf(output, "Cost %s, which is %s above the lower bound of %s.\n", total,
                           gap, bound);
  return true;
}

static bool write_csv(GString *output, const struct plan *plan, [[maybe_unused]] GError **error) {
  g_autoptr(GPtrArray) cells = cells_of(plan);
  for (unsigned c = 0; c < cells->len; c++)
    append_csv_cell(output, cells->pdata[c], (c + 1) % COLUMNS ? ',' : '\n');
  return true;
}

static json_t *json_cost(cost value) {
  return value % COST_UNIT ? json_real((double)value / COST_UNIT) : json_integer(value / COST_UNIT);
}

static json_t *json_steps(const struct plan *plan, const GPtrArray *steps) {
  json_t *list = json_array();
  for (unsigned i = 0; i < steps->len; i++) {
    const struct step *step = steps->pdata[i];
    json_array_append_new(list, json_pack("{ss ss ss* ss so so sb}", "source",
                                          name_of(plan, step->source), "event", step->event, "case",
                                          step->test_case, "target", name_of(plan, step->target),
                                          "time", json_cost(step->time), "wait",
                                          json_cost(step->wait), "required", step->is_required));
  }
  return list;
}

static bool write_json(GString *output, const struct plan *plan, [[maybe_unused]] GError **error) {
  const struct machine *machine = plan->machine;
  json_t *scenarios = json_array();
  for (unsigned s = 0; s < plan->scenarios->len; s++)
    json_array_append_new(scenarios,
                          json_pack("{so}", "steps", json_steps(plan, plan->scenarios->pdata[s])));
  json_t *unreachable = json_array();
  for (unsigned t = 0; t < machine->unreachable->len; t++) {
    const struct transition *transition = machine->unreachable->pdata[t];
    g_autofree char *events = g_strjoinv(" ", transition->events);
    json_array_append_new(unreachable,
                          json_pack("{ss ss si}", "source",
                                    chart_state(machine->chart, transition->source)->id, "event",
                                    events, "line", (int)transition->line));
  }
  json_t *root = json_pack("{si so so so so so}", "version", JSON_VERSION, "cost",
                           json_cost(plan->total), "lower_bound", json_cost(plan->lower_bound),
                           "reset", json_cost(machine->chart->reset), "unreachable", unreachable,
                           "scenarios", scenarios);
  char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
  g_string_append_printf(output, "%s\n", text);
  free(text);
  json_decref(root);
  return true;
}

static void append_literal(GString *output, const char *before, const char *text) {
  g_autofree char *escaped = g_strescape(text, NULL);
  g_autoptr(GString) literal = g_string_new(escaped);
  g_string_replace(literal, "?", "\\?", 0); /* no trigraphs */
  g_string_append_printf(output, "%s\"%s\"", before, literal->str);
}

static const char cunit_start[] =
    "/* Conformance scenarios from structcov scenario. Link with -lcunit, and with your own\n"
    "   definitions of the three functions below. */\n"
    "#include <CUnit/Basic.h>\n\n"
    "/* With the plugin, each scenario is recorded as a test of its own. */\n"
    "#ifdef __STRUCTCOV__\n"
    "#include \"structcov_cunit.h\"\n"
    "#endif\n\n"
    "static int start_suite(void) {\n"
    "#ifdef __STRUCTCOV__\n"
    "  STRUCTCOV_WATCH_CUNIT();\n"
    "#endif\n"
    "  return 0;\n"
    "}\n\n"
    "/* Puts the system into its initial state. */\n"
    "void scenario_reset(void);\n"
    "/* Causes the event. The test case is \"\" if the transition lists none. */\n"
    "void scenario_send(const char *event, const char *test_case);\n"
    "/* Returns whether the system is in the state of this name. */\n"
    "int scenario_is_in(const char *state);\n";

static const char cunit_main[] =
    "\nint main(void) {\n"
    "  if (CU_initialize_registry() != CUE_SUCCESS)\n"
    "    return 2;\n"
    "  CU_pSuite suite = CU_add_suite(\"scenarios\", start_suite, NULL);\n";

static const char cunit_end[] =
    "  int has_failed = !suite || CU_basic_run_tests() || CU_get_number_of_failures();\n"
    "  CU_cleanup_registry();\n"
    "  return has_failed;\n"
    "}\n";

static void append_check(GString *output, const struct plan *plan, unsigned state) {
  append_literal(output, "  CU_ASSERT_FATAL(scenario_is_in(", name_of(plan, state));
  g_string_append(output, "));\n");
}

static bool write_cunit(GString *output, const struct plan *plan, [[maybe_unused]] GError **error) {
  g_string_append(output, cunit_start);
  for (unsigned s = 0; s < plan->scenarios->len; s++) {
    const GPtrArray *steps = plan->scenarios->pdata[s];
    g_string_append_printf(output, "\nstatic void scenario_%u(void) {\n  scenario_reset();\n",
                           s + 1);
    append_check(output, plan, 0);
    for (unsigned i = 0; i < steps->len; i++) {
      const struct step *step = steps->pdata[i];
      append_literal(output, "  scenario_send(", step->event);
      append_literal(output, ", ", step->test_case ? step->test_case : "");
      g_string_append(output, step->wait ? "); /* waits for a person */\n" : ");\n");
      append_check(output, plan, step->target);
    }
    g_string_append(output, "}\n");
  }
  g_string_append(output, cunit_main);
  for (unsigned s = 1; s <= plan->scenarios->len; s++)
    g_string_append_printf(output, "  CU_ADD_TEST(suite, scenario_%u);\n", s);
  g_string_append(output, cunit_end);
  return true;
}

/* Returns, for each struct step * that is taken, the text of where, as "scenario.step". */
static GHashTable *places_of_steps(const struct plan *plan) {
  GHashTable *places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (unsigned s = 0; s < plan->scenarios->len; s++) {
    const GPtrArray *steps = plan->scenarios->pdata[s];
    for (unsigned i = 0; i < steps->len; i++) {
      const char *known = g_hash_table_lookup(places, steps->pdata[i]);
      if (!known || strlen(known) <= LABEL_CHARACTERS)
        g_hash_table_insert(
            places, steps->pdata[i],
            g_strdup_printf("%s%s%u.%u", known ? known : "", known ? " " : "", s + 1, i + 1));
    }
  }
  return places;
}

static bool write_dot(GString *output, const struct plan *plan, [[maybe_unused]] GError **error) {
  const struct machine *machine = plan->machine;
  g_string_append(output, "digraph {\nnode [shape=box style=rounded fontname=sans fontsize=11]\n"
                          "edge [fontname=sans fontsize=9]\nstart [shape=point]\nstart -> 0\n");
  for (unsigned state = 0; state < machine->states->len; state++) {
    g_string_append_printf(output, "%u [label=\"", state);
    graphviz_append_label(output, name_of(plan, state), LABEL_CHARACTERS);
    g_string_append(output, "\"]\n");
  }
  g_autoptr(GHashTable) places = places_of_steps(plan);
  for (unsigned s = 0; s < machine->steps->len; s++) {
    const struct step *step = machine_step(machine, s);
    const char *where = g_hash_table_lookup(places, step);
    g_string_append_printf(output, "%u -> %u [style=%s color=%s label=\" ", step->source,
                           step->target, step->is_required ? "solid" : "dashed",
                           !where ? "gray" : (step->wait ? "red" : "black"));
    graphviz_append_label(output, step->label, LABEL_CHARACTERS);
    graphviz_append_label(g_string_append(output, "\\n "), where ? where : "", LABEL_CHARACTERS);
    g_string_append(output, "\"]\n");
  }
  g_string_append(output, "}\n");
  return true;
}

static bool write_svg(GString *output, const struct plan *plan, GError **error) {
  if (plan->machine->steps->len > MAX_DRAWN_STEPS)
    return fail(error, "svg draws up to %d transitions, and there are %u; use --format=dot",
                MAX_DRAWN_STEPS, plan->machine->steps->len);
  g_autoptr(GString) dot = g_string_new(NULL);
  write_dot(dot, plan, error);
  g_autofree char *svg = graphviz_draw(dot, "--format=svg", error);
  g_string_append(output, svg ? svg : "");
  return svg;
}

plan_writer *plan_writer_named(const char *name) {
  static const struct {
    const char *name;
    plan_writer *write;
  } formats[] = {{"table", write_table}, {"csv", write_csv}, {"json", write_json},
                 {"cunit", write_cunit}, {"svg", write_svg}, {"dot", write_dot}};
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(name, formats[i].name) == 0)
      return formats[i].write;
  return NULL;
}
