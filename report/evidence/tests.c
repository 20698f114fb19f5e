/* The runs with their verdicts, and the trace from each requirement through its tests to code. */
#include "report/evidence/document.h"

#include "report/caveats.h"
#include "report/number_order.h"
#include "report/parallel.h"
#include "report/requirements/requirements.h"
#include "report/runs/junit.h"

/* What one test ran of one function. */
struct reach {
  const struct source_function *function;
  struct tally statements;
  GString *lines; /* "13-15, 17" */
};

struct traced_test {
  const char *name;
  GPtrArray *attempts; /* those that count */
  GArray *reached;     /* struct reach */
};

struct tracing {
  const struct project *project;
  GPtrArray *tests; /* struct traced_test * */
};

struct statement_line {
  uint32_t line;
  bool has_run;
};

struct statement_list {
  struct tally tally;
  GArray *lines;
};

static void note_statement(const struct obligation *obligation, void *data) {
  struct statement_list *list = data;
  struct statement_line line = {obligation->at.line, obligation->status == OBLIGATION_COVERED};
  tally_obligation(&list->tally, obligation);
  g_array_append_val(list->lines, line);
}

static int compare_lines(const void *left, const void *right) {
  const struct statement_line *a = left;
  const struct statement_line *b = right;
  return a->line == b->line ? b->has_run - a->has_run : ORDER(a->line, b->line);
}

/* A range holds no line on which statements start but none ran. */
static GString *line_ranges(GArray *lines) {
  g_array_sort(lines, compare_lines);
  const struct statement_line *at = (const void *)lines->data;
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < lines->len; i++) {
    if (!at[i].has_run)
      continue;
    uint32_t first = at[i].line;
    while (i + 1 < lines->len && (at[i + 1].has_run || at[i + 1].line == at[i].line))
      i++;
    g_string_append_printf(text, "%s%u", text->len ? ", " : "", first);
    if (at[i].line > first)
      g_string_append_printf(text, "-%u", at[i].line);
  }
  return text;
}

/* Most tests enter few functions, and this is far cheaper than observing each. */
static bool has_any_hit(const struct source_function *source, const struct hits *hits) {
  for (unsigned c = 0; c < source->copy_count; c++) {
    const struct function *function = source->copies[c].function;
    const witness *probes = hits_of_probes(hits, source->copies[c].unit_index);
    for (uint32_t p = 0; p < function->probe_count; p++)
      if (is_proved(probes[function->first_probe + p]))
        return true;
  }
  return false;
}

static void add_reach(GArray *reached, const struct source_function *source,
                      const struct hits *hits) {
  g_autoptr(Observation) observation = observe(source, hits);
  if (!is_proved(witness_at(observation, &observation->function->entered)))
    return;
  g_autoptr(GArray) lines = g_array_new(false, false, sizeof(struct statement_line));
  struct statement_list list = {.lines = lines};
  obligations_visit(observation, CRITERION_STATEMENT, note_statement, &list);
  struct reach reach = {source, list.tally, line_ranges(lines)};
  g_array_append_val(reached, reach);
}

static bool trace_test(unsigned index, void *data, GError **error) {
  const struct tracing *tracing = data;
  const struct project *project = tracing->project;
  const struct traced_test *test = tracing->tests->pdata[index];
  struct hits *hits = hits_new(project->units);
  bool is_read = hits_add_attempts(hits, project->runs, test->attempts, error);
  for (unsigned f = 0; is_read && f < project->functions->len; f++)
    if (has_any_hit(project_function(project, f), hits))
      add_reach(test->reached, project_function(project, f), hits);
  hits_free(hits);
  return is_read;
}

static void clear_reach(void *reach) { g_string_free(((struct reach *)reach)->lines, true); }

static void free_traced_test(void *data) {
  struct traced_test *test = data;
  g_ptr_array_unref(test->attempts);
  g_array_unref(test->reached);
  g_free(test);
}

/* The attempts at one test are neighbours. */
static GPtrArray *tests_to_trace(const struct project *project) {
  GPtrArray *tests = g_ptr_array_new_with_free_func(free_traced_test);
  struct traced_test *last = NULL;
  for (unsigned w = 0; w < project->witnesses->len; w++) {
    struct attempt *attempt = project->witnesses->pdata[w];
    if (basis_of_test(project->requirements, attempt->test) != BASIS_REQUIREMENT)
      continue;
    if (!last || !g_str_equal(last->name, attempt->test)) {
      last = g_new(struct traced_test, 1);
      *last = (struct traced_test){attempt->test, g_ptr_array_new(),
                                   g_array_new(false, false, sizeof(struct reach))};
      g_array_set_clear_func(last->reached, clear_reach);
      g_ptr_array_add(tests, last);
    }
    g_ptr_array_add(last->attempts, attempt);
  }
  return tests;
}

static void write_trace(xmlTextWriter *xml, const struct traced_test *test) {
  xml_start(xml, "trace");
  xml_text(xml, "test", test->name);
  for (unsigned r = 0; r < test->reached->len; r++) {
    const struct reach *reach = &g_array_index(test->reached, struct reach, r);
    xml_start(xml, "reaches");
    put_place(xml, reach->function, function_of(reach->function)->at);
    xml_number(xml, "covered", reach->statements.covered);
    xml_number(xml, "total", reach->statements.total);
    xml_text(xml, "lines", reach->lines->str);
    xml_end(xml);
  }
  xml_end(xml);
}

static void write_requirement(xmlTextWriter *xml, const struct requirement *requirement) {
  g_autofree char *text =
      requirement->text ? g_strdelimit(g_strdup(requirement->text), "\n\t", ' ') : NULL;
  xml_start(xml, "requirement");
  xml_text(xml, "id", requirement->id);
  xml_text(xml, "text", text);
  xml_text(xml, "state", verification_name(requirement->verification));
  for (unsigned t = 0; t < requirement->tests->len; t++) {
    const struct test_link *link = &g_array_index(requirement->tests, struct test_link, t);
    xml_start(xml, "verified-by");
    xml_text(xml, "test", link->test);
    xml_text(xml, "state", verification_name(link->verification));
    xml_end(xml);
  }
  xml_end(xml);
}

static void write_run(xmlTextWriter *xml, const struct project *project,
                      const struct attempt *attempt) {
  xml_start(xml, "run");
  xml_text(xml, "test", attempt->test);
  xml_text(xml, "basis", basis_name(basis_of_test(project->requirements, attempt->test)));
  xml_text(xml, "verdict", verdict_name(attempt->verdict));
  xml_text(xml, "junit", attempt->junit_file);
  if (attempt->start > 0)
    put_time(xml, "start", attempt->start / G_USEC_PER_SEC);
  put_flag(xml, "finished", attempt->finished);
  xml_text(xml, "standing", standing_name(attempt->standing));
  xml_text(xml, "reason", attempt->reason);
  xml_end(xml);
}

static void write_unmatched_cases(xmlTextWriter *xml, const GArray *cases) {
  for (unsigned c = 0; c < cases->len; c++) {
    const struct junit_case *test = &g_array_index(cases, struct junit_case, c);
    if (test->has_run)
      continue;
    xml_start(xml, "unmatched-case");
    xml_text(xml, "name", test->name);
    xml_text(xml, "class", test->class_name);
    xml_text(xml, "result", case_result_name(test->result));
    xml_text(xml, "junit", test->file);
    xml_end(xml);
  }
}

bool write_tests(const struct evidence *evidence, GError **error) {
  xmlTextWriter *xml = evidence->xml;
  const struct project *project = evidence->project;
  g_autoptr(GPtrArray) traced = tests_to_trace(project);
  if (!parallel_step("tracing tests", traced->len, trace_test, &(struct tracing){project, traced},
                     error))
    return false;
  xml_start(xml, "tests");
  const GPtrArray *attempts = runs_attempts(project->runs);
  for (unsigned a = 0; a < attempts->len; a++)
    write_run(xml, project, attempts->pdata[a]);
  write_unmatched_cases(xml, project->junit->cases);
  for (unsigned r = 0; r < project->requirements->list->len; r++)
    write_requirement(xml, project->requirements->list->pdata[r]);
  for (unsigned t = 0; t < traced->len; t++)
    write_trace(xml, traced->pdata[t]);
  xml_end(xml);
  return true;
}
