/* JUnit XML, with a suite for each criterion and a case for each function. */
#include "report/exports/exports.h"

#include <inttypes.h>

#include "report/describe.h"
#include "report/exports/gaps.h"
#include "report/xml_elements.h"

/* A CI system loads the whole file, and Duktape with few tests already fills 10 MB. */
#define GAPS_TOLD 3
#define MOST_BYTES_TOLD 500

enum result { PASSED, FAILURE, ERROR, SKIPPED, RESULT_COUNT };

static enum result result_of(const struct tally *tally) {
  if (tally->covered + tally->justified + tally->unmeasured < tally->total)
    return FAILURE;
  if (tally->unmeasured > 0)
    return ERROR;
  return tally->justified > 0 ? SKIPPED : PASSED;
}

struct telling {
  GString *text;
  const struct observation *observation;
  unsigned count;
};

static void tell_gap(const struct obligation *obligation, void *data) {
  struct telling *telling = data;
  bool is_gap =
      obligation->status == OBLIGATION_OPEN || obligation->status == OBLIGATION_UNMEASURED;
  if (is_gap && telling->count++ < GAPS_TOLD)
    describe_gap(telling->text, telling->observation, obligation);
}

static void write_gaps(xmlTextWriter *xml, const struct observation *observation,
                       enum criterion criterion) {
  g_autoptr(GString) text = g_string_new(NULL);
  struct telling telling = {text, observation, 0};
  obligations_visit(observation, criterion, tell_gap, &telling);
  if (telling.count > GAPS_TOLD)
    g_string_append_printf(text, "and %u more; structcov explain --criterion=%s lists all\n",
                           telling.count - GAPS_TOLD, criterion_name(criterion));
  cut_lines(text, MOST_BYTES_TOLD, "(cut here; structcov explain tells all)");
  xmlTextWriterWriteString(xml, BAD_CAST text->str);
}

static void write_case(xmlTextWriter *xml, const struct observation *observation,
                       enum criterion criterion, const struct tally *tally) {
  static const char *const elements[RESULT_COUNT] = {NULL, "failure", "error", "skipped"};
  const struct source_function *source = observation->source;
  g_autoptr(GString) name = g_string_new(NULL);
  append_function_name(name, source);
  g_string_append_printf(name, ": %s", criterion_name(criterion));
  xml_start(xml, "testcase");
  xml_text(xml, "classname", file_name_of(source));
  xml_text(xml, "name", name->str);
  xml_text(xml, "file", file_name_of(source));
  if (result_of(tally) != PASSED) {
    xml_start(xml, elements[result_of(tally)]);
    xmlTextWriterWriteFormatAttribute(
        xml, BAD_CAST "message",
        "%" PRIu64 "/%" PRIu64 " covered, %" PRIu64 " justified, %" PRIu64 " unmeasured",
        tally->covered, tally->total, tally->justified, tally->unmeasured);
    write_gaps(xml, observation, criterion);
    xml_end(xml);
  }
  xml_end(xml);
}

static void write_suite(xmlTextWriter *xml, const GPtrArray *observations,
                        const struct figures *figures, enum criterion criterion) {
  uint64_t counts[RESULT_COUNT] = {0};
  for (unsigned f = 0; f < observations->len; f++) {
    const struct tally *tally = &figures->functions[f].of[criterion];
    counts[result_of(tally)] += tally->total > 0;
  }
  xml_start(xml, "testsuite");
  xml_text(xml, "name", criterion_name(criterion));
  xml_number(xml, "tests", counts[PASSED] + counts[FAILURE] + counts[ERROR] + counts[SKIPPED]);
  xml_number(xml, "failures", counts[FAILURE]);
  xml_number(xml, "errors", counts[ERROR]);
  xml_number(xml, "skipped", counts[SKIPPED]);
  for (unsigned f = 0; f < observations->len; f++)
    if (figures->functions[f].of[criterion].total > 0)
      write_case(xml, observations->pdata[f], criterion, &figures->functions[f].of[criterion]);
  xml_end(xml);
}

static void free_observation(void *observation) { observation_free(observation); }

void format_junit(GString *output, const struct project *project, const struct figures *figures) {
  g_autoptr(GPtrArray) observations = g_ptr_array_new_with_free_func(free_observation);
  for (unsigned f = 0; f < project->functions->len; f++)
    g_ptr_array_add(observations, observe(project_function(project, f), project->hits));
  xmlTextWriter *xml = xml_writer_new(output);
  xml_start(xml, "testsuites");
  xml_text(xml, "name", "structcov");
  for (enum criterion c = 0; c < CRITERION_COUNT; c++)
    if (criterion_is_in(c, project->groups))
      write_suite(xml, observations, figures, c);
  xml_writer_finish(xml);
}
