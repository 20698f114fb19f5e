/* Lists the test cases of JUnit XML files. They are streamed, since they hold the tests' output. */
#include "report/runs/junit.h"

#include <libxml/parser.h>
#include <string.h>

#include "model/whole_file.h"
#include "report/status.h"

#define MAX_DEPTH 256

struct reading {
  struct junit *junit;
  xmlParserCtxt *parser;
  const char *path;
  GPtrArray *suites; /* the names of the open ones */
  unsigned depth;
  unsigned case_depth; /* of the open <testcase>, or 0 */
  GError *error;
};

/* libxml2 gives five pointers for each attribute. */
struct attribute {
  const char *name, *prefix, *space, *value, *end;
};

static const char *value_of(struct reading *reading, const struct attribute *attributes, int count,
                            const char *name) {
  for (const struct attribute *a = attributes; count-- > 0; a++)
    if (g_str_equal(a->name, name))
      return g_strstrip(
          g_string_chunk_insert_len(reading->junit->strings, a->value, a->end - a->value));
  return "";
}

/* Takes the name of a case's child, or its status: CTest marks a disabled test only there. */
static void note_result(struct reading *reading, const char *word) {
  static const char *const failed[] = {"failure", "error",        "fail",       "failed",
                                       "timeout", "flakyFailure", "flakyError", NULL};
  static const char *const skipped[] = {"skipped", "disabled", "notrun", NULL};
  GArray *cases = reading->junit->cases;
  struct junit_case *last = &g_array_index(cases, struct junit_case, cases->len - 1);
  if (g_strv_contains(failed, word))
    last->result = CASE_FAILED;
  else if (g_strv_contains(skipped, word))
    last->result = MAX(last->result, CASE_SKIPPED);
}

static void start_element(void *data, const xmlChar *element,
                          [[maybe_unused]] const xmlChar *prefix,
                          [[maybe_unused]] const xmlChar *space, [[maybe_unused]] int space_count,
                          [[maybe_unused]] const xmlChar **spaces, int count,
                          [[maybe_unused]] int defaulted, const xmlChar **pointers) {
  struct reading *reading = data;
  const struct attribute *attributes = (const void *)pointers;
  GPtrArray *suites = reading->suites;
  if (++reading->depth > MAX_DEPTH) {
    g_clear_error(&reading->error);
    fail(&reading->error, "%s nests elements more than %d deep, so it is not JUnit XML",
         reading->path, MAX_DEPTH);
    xmlStopParser(reading->parser);
  } else if (reading->case_depth > 0) {
    note_result(reading, (const char *)element);
  } else if (xmlStrEqual(element, BAD_CAST "testsuite")) {
    g_ptr_array_add(suites, (void *)value_of(reading, attributes, count, "name"));
  } else if (xmlStrEqual(element, BAD_CAST "testcase")) {
    struct junit_case added = {.name = value_of(reading, attributes, count, "name"),
                               .class_name = value_of(reading, attributes, count, "classname"),
                               .suite = suites->len ? suites->pdata[suites->len - 1] : "",
                               .file = reading->path};
    g_array_append_val(reading->junit->cases, added);
    note_result(reading, value_of(reading, attributes, count, "status"));
    reading->case_depth = reading->depth;
  }
}

static void end_element(void *data, const xmlChar *element, [[maybe_unused]] const xmlChar *prefix,
                        [[maybe_unused]] const xmlChar *space) {
  struct reading *reading = data;
  if (reading->depth-- == reading->case_depth)
    reading->case_depth = 0;
  else if (reading->case_depth == 0 && xmlStrEqual(element, BAD_CAST "testsuite"))
    g_ptr_array_remove_index(reading->suites, reading->suites->len - 1);
}

static void refuse_document_type(void *data, [[maybe_unused]] const xmlChar *name,
                                 [[maybe_unused]] const xmlChar *public_id,
                                 [[maybe_unused]] const xmlChar *system_id) {
  struct reading *reading = data;
  g_clear_error(&reading->error);
  fail(&reading->error, "%s has a DOCTYPE, so it is not JUnit XML", reading->path);
  xmlStopParser(reading->parser);
}

static void note_error(void *data, xmlError *error) {
  struct reading *reading = data;
  if (reading->error || error->level != XML_ERR_FATAL)
    return;
  g_autofree char *message = g_strndup(error->message, strcspn(error->message, "\n"));
  fail(&reading->error, "%s:%d: this JUnit XML is damaged or cut short (%s); run the tests again",
       reading->path, error->line, message);
}

static bool read_file(struct junit *junit, const char *path, GError **error) {
  size_t size;
  g_autofree char *bytes = read_whole_file(path, LIMIT_TOOL_OUTPUT, &size, error);
  if (!bytes)
    return false;
  xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                           .startElementNs = start_element,
                           .endElementNs = end_element,
                           .internalSubset = refuse_document_type,
                           .serror = (xmlStructuredErrorFunc)note_error};
  g_autoptr(GPtrArray) suites = g_ptr_array_new();
  struct reading reading = {
      .junit = junit, .path = g_string_chunk_insert(junit->strings, path), .suites = suites};
  unsigned known = junit->cases->len;
  reading.parser = xmlCreatePushParserCtxt(&handler, &reading, NULL, 0, NULL);
  /* Without a document type, the only entities to replace are those such as &amp;. */
  xmlCtxtUseOptions(reading.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
  int status = xmlParseChunk(reading.parser, bytes, (int)size, true);
  xmlFreeParserCtxt(reading.parser);
  if (reading.error) {
    g_propagate_error(error, reading.error);
    return false;
  }
  if (status == 0 && junit->cases->len > known)
    return true;
  return fail(error, "%s is not JUnit XML with at least one <testcase>", path);
}

struct junit *junit_read(char *const *paths, GError **error) {
  struct junit *junit = g_new(struct junit, 1);
  *junit = (struct junit){g_array_new(false, false, sizeof(struct junit_case)),
                          g_string_chunk_new(4096)};
  for (; paths && *paths; paths++) {
    if (!read_file(junit, *paths, error)) {
      junit_free(junit);
      return NULL;
    }
  }
  return junit;
}

void junit_free(struct junit *junit) {
  g_array_unref(junit->cases);
  g_string_chunk_free(junit->strings);
  g_free(junit);
}

const char *case_result_name(enum case_result result) {
  static const char *const names[] = {"passed", "skipped", "failed"};
  return names[result];
}
