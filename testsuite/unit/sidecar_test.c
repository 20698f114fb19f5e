/* Sidecars keep every value, follow their schema, and are refused when damaged. */
#include <libxml/xmlschemas.h>
#include <string.h>

#include "model/sidecar.h"
#include "model/sidecar_layout.h"
#include "testsuite/unit/harness.h"

#define COPY(type, ...) g_memdup2((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define ODD_PATH "/a b/100%41/\xff\x01\n<&\"é.c"
#define ODD_TEXT "a->b % 2 < \"é\" &amp; c"

static void add_logic(struct function *function) {
  function->decision_count = 1;
  function->decisions =
      COPY(struct decision,
           {.at = {0, 2, 7},
            .text = "!a && b",
            .terms = COPY(struct term, {TERM_CONDITION, 0, 0}, {TERM_NOT, 0, 0},
                          {TERM_CONDITION, 1, 0}, {TERM_AND, 1, 2}),
            .conditions = COPY(struct condition, {{0, 2, 8}, ODD_TEXT, "x", false, {1, 2}},
                               {{0, 2, 13}, "b", NULL, true, {FACT_NEVER, FACT_UNMEASURED}}),
            .vectors = COPY(struct vector, {"T-", 1}, {"FF", 2}, {"FT", 3}),
            .term_count = 4,
            .condition_count = 2,
            .vector_count = 3,
            .set = {1, 2}});
  function->switch_count = 1;
  function->switches = COPY(struct switch_statement,
                            {{0, 3, 1}, "n", COPY(struct case_label, {{0, 4, 1}, "case 3", 2}), 1});
}

static void add_flow(struct function *function) {
  function->nodes = COPY(struct node, {{0, 1, 1}, 2, 0}, {{0, 3, 0}, 3, 1});
  function->edges =
      COPY(struct flow_edge, {0, 1, EDGE_TRUE, 0, 1, 1}, {1, 0, EDGE_JUMP, NONE, NONE, 2});
  function->steps = COPY(struct step, {NONE, 0}, {0, 1});
  function->node_count = function->edge_count = function->step_count = 2;
  function->variable_count = 1;
  function->variables = COPY(
      struct variable,
      {"p->a", true, COPY(struct definition, {{0, 1, 1}, 0, true, true}),
       COPY(struct pair,
            {0, {0, 2, 8}, 1, NONE, 1, COPY(struct tour, {NONE, 1, FACT_NEVER}, {1, 2, 3}), 2}),
       1, 1});
  function->probe_inferences = COPY(struct inference, {0, 4, 0, 2, 2});
  function->inferences = COPY(struct inference, {1, 1, 3, 1, 1});
  function->probe_inference_count = function->inference_count = 1;
}

static struct unit *sample_unit(void) {
  struct unit *unit = unit_new();
  unit->fingerprint.bytes[3] = 0xab;
  unit->language = "C";
  unit->compiler = "GCC 12.2.0";
  unit->target = "x86_64-linux-gnu";
  unit->directory = ODD_PATH;
  unit->options = COPY(const char *, "-O2", "", ODD_PATH, NULL);
  unit->sources = COPY(struct source, {ODD_PATH, NULL, true});
  unit->source_count = unit->function_count = 1;
  unit->probe_count = 4;
  unit->set_size = 6;
  unit->functions =
      COPY(struct function, {.name = "f",
                             .statements = COPY(struct statement, {{0, 2, 3}, 0}),
                             .calls = COPY(struct call, {{0, 2, 3}, NULL, 0}),
                             .exits = COPY(struct exit_point, {{0, 9, 1}, true, FACT_NEVER}),
                             .statement_count = 1,
                             .call_count = 1,
                             .exit_count = 1,
                             .probe_count = 4,
                             .fact_count = 4});
  add_logic(unit->functions);
  add_flow(unit->functions);
  return unit;
}

/* Frees the unit. */
static GString *text_of(struct unit *unit) {
  g_autoptr(GBytes) xml = sidecar_format(unit);
  unit_free(unit);
  return g_string_new_len(g_bytes_get_data(xml, NULL), (gssize)g_bytes_get_size(xml));
}

static struct unit *parse(const char *text, size_t size, GError **error) {
  g_autoptr(GBytes) xml = g_bytes_new(text, size);
  return sidecar_parse(xml, "a.scov.xml", error);
}

static bool is_refused(const char *text, size_t size, const char *cause) {
  g_autoptr(GError) error = NULL;
  unit_free(parse(text, size, &error));
  return error && g_str_has_prefix(error->message, "a.scov.xml") && strstr(error->message, cause);
}

static bool reads_back_as(const GString *text, const GString *original) {
  struct unit *unit = parse(text->str, text->len, NULL);
  g_autoptr(GString) again = unit ? text_of(unit) : NULL;
  return again && g_string_equal(again, original);
}

static void test_values_survive(void) {
  g_autoptr(GString) text = text_of(sample_unit());
  CU_ASSERT(reads_back_as(text, text));
  struct unit *unit = parse(text->str, text->len, NULL);
  g_assert_nonnull(unit);
  CU_ASSERT_STRING_EQUAL(unit->sources[0].path, ODD_PATH);
  CU_ASSERT_STRING_EQUAL(unit->options[2], ODD_PATH);
  CU_ASSERT_PTR_NULL(unit->options[3]);
  CU_ASSERT_STRING_EQUAL(unit->functions->decisions->conditions[0].text, ODD_TEXT);
  CU_ASSERT_EQUAL(unit->functions->decisions->conditions[1].seen[1], FACT_UNMEASURED);
  CU_ASSERT_EQUAL(unit->functions->probe_inferences->stride, 2);
  CU_ASSERT_EQUAL(unit->functions->variables->pairs->edge, NONE);
  unit_free(unit);
}

static void test_unprintable_text_and_large_numbers_survive(void) {
  struct unit *unit = sample_unit();
  unit->functions->name = "a\xff";
  unit->functions->last_line = FACT_UNMEASURED;
  g_autoptr(GString) text = text_of(unit);
  unit = parse(text->str, text->len, NULL);
  g_assert_nonnull(unit);
  CU_ASSERT_STRING_EQUAL(unit->functions->name, "a\\xFF");
  CU_ASSERT_EQUAL(unit->functions->last_line, FACT_UNMEASURED);
  unit_free(unit);
}

static void test_size_is_limited(void) {
  g_autoptr(GBytes) huge = g_bytes_new_static("", SIDECAR_MAX_SIZE + 1); /* it is never read */
  g_autoptr(GError) error = NULL;
  CU_ASSERT(!sidecar_parse(huge, "a", &error) && strstr(error->message, "larger than 2 GiB"));
}

static void test_layout_is_free(void) {
  g_autoptr(GString) original = text_of(sample_unit());
  g_autoptr(GString) text = g_string_new(original->str);
  g_string_replace(text, "\n", "\r\n\t", 0);
  g_string_replace(text, "<steps>", "<steps>\r\n  ", 0);
  CU_ASSERT_EQUAL(g_string_replace(text, "<function ", "<function static=\"false\" ", 0), 1);
  g_string_prepend(text, "\xef\xbb\xbf");
  CU_ASSERT(reads_back_as(text, original));
}

static void test_schema(void) {
  g_autofree char *path = g_build_filename(g_getenv("ROOT"), "docs/schemas/sidecar.xsd", NULL);
  g_autoptr(GString) text = text_of(sample_unit());
  xmlSchemaParserCtxt *reader = xmlSchemaNewParserCtxt(path);
  xmlSchema *schema = xmlSchemaParse(reader);
  xmlSchemaValidCtxt *validator = xmlSchemaNewValidCtxt(schema);
  xmlDoc *document = xmlReadMemory(text->str, (int)text->len, NULL, NULL, 0);
  CU_ASSERT_EQUAL(xmlSchemaValidateDoc(validator, document), 0);
  xmlFreeDoc(document);
  xmlSchemaFreeValidCtxt(validator);
  xmlSchemaFree(schema);
  xmlSchemaFreeParserCtxt(reader);
}

static void test_list_above_ten_megabytes(void) {
  struct unit *unit = sample_unit();
  struct function *function = unit->functions;
  function->fact_count = function->inference_count = 900000;
  function->inferences = g_renew(struct inference, function->inferences, function->fact_count);
  for (uint32_t i = 0; i < function->inference_count; i++)
    function->inferences[i] = (struct inference){i, 1, i / 2, 1, 1};
  g_autoptr(GString) text = text_of(unit);
  CU_ASSERT(text->len > 10000000);
  CU_ASSERT(reads_back_as(text, text));
  xmlDoc *document = xmlReadMemory(text->str, (int)text->len, NULL, NULL, 0);
  CU_ASSERT_PTR_NOT_NULL(document);
  xmlFreeDoc(document);
}

/* Large enough to be read in several parts. */
static GString *text_of_many_functions(void) {
  enum { FUNCTIONS = 2000 };
  struct unit *unit = sample_unit();
  unit->functions = g_renew(struct function, unit->functions, FUNCTIONS);
  for (; unit->function_count < FUNCTIONS; unit->function_count++) {
    struct function *function = &unit->functions[unit->function_count];
    *function = (struct function){
        .name = "g", .last_line = unit->function_count, .probe_count = 4, .fact_count = 4};
    add_logic(function);
    add_flow(function);
  }
  unit->joints = COPY(struct joint, {3, 1});
  unit->joint_count = 1;
  return text_of(unit);
}

static void test_parts_read_as_the_whole(void) {
  g_autoptr(GString) original = text_of_many_functions();
  CU_ASSERT(original->len > 1500000);
  CU_ASSERT(reads_back_as(original, original));

  g_autoptr(GString) misleading = g_string_new(original->str);
  g_string_replace(misleading, "<nodes>", "<!-- <function --><nodes>", 0);
  CU_ASSERT(reads_back_as(misleading, original));

  g_autoptr(GString) edited = g_string_new(original->str);
  CU_ASSERT_EQUAL(g_string_replace(edited, "last-line=\"1000\"", "last-line=\"1001\"", 0), 1);
  CU_ASSERT(is_refused(edited->str, edited->len, "checksum"));
  g_string_assign(edited, original->str);
  g_autofree char *early = g_strdup_printf("</function><joints>3,1</joints>%*s", 1 << 20, "");
  g_string_replace(edited, "</function>", early, 1); /* they end the first part */
  CU_ASSERT(is_refused(edited->str, edited->len, "does not belong"));
  CU_ASSERT(is_refused(original->str, original->len / 2, "line "));
}

static void test_no_damage_changes_a_value(void) {
  g_autoptr(GString) original = text_of(sample_unit());
  g_autoptr(GString) text = g_string_new(original->str);
  for (size_t i = 0; i + 1 < text->len; i++) {
    CU_ASSERT(is_refused(text->str, i, ""));
    text->str[i] ^= 1;
    CU_ASSERT(is_refused(text->str, text->len, "") || reads_back_as(text, original));
    text->str[i] ^= 1;
  }
}

static void test_edits_are_named(void) {
  static const char *const edits[][3] = {
      {"<statements>0:2:3,0</statements>", "", "checksum"},
      {"<sidecar version=\"1\"", "<sidecar version=\"2\"", "version is 2"},
      {"<sidecar ", "<!DOCTYPE sidecar [<!ENTITY e \"x\">]><sidecar ", "DOCTYPE"},
      {"<call ", "<cal ", "<cal>"},
      {"<nodes>", "<exits></exits><nodes>", "<exits> does not belong"},
      {" made=\"0\"", "", "'made' is missing"},
      {"0:2:3,0<", "0:2:3<", "'began' is missing"},
      {"0:2:3,0<", "x:2:3,0<", "malformed"},
      {"0:2:3,0<", "0:x:3,0<", "malformed"},
      {"0:2:3,0<", "0:2:x,0<", "malformed"},
      {"0:2:3,0<", "0:2:42949672960,0<", "malformed"},
      {" made=\"0\"", " made=\"0x\"", "'made' is malformed"},
      {"fingerprint=\"00", "fingerprint=\"0", "'fingerprint' is malformed"},
      {"fingerprint=\"00", "fingerprint=\"0g", "'fingerprint' is malformed"},
      {"<steps>-,0", "<steps>-,0,0", "too many columns"}};
  for (size_t e = 0; e < G_N_ELEMENTS(edits); e++) {
    g_autoptr(GString) text = text_of(sample_unit());
    CU_ASSERT_EQUAL(g_string_replace(text, edits[e][0], edits[e][1], 1), 1);
    CU_ASSERT(is_refused(text->str, text->len, edits[e][2]));
  }
}

static void test_indices_are_checked(void) {
  for (size_t i = 0, count = 1; i < count; i++) {
    struct unit *unit = sample_unit();
    struct function *f = unit->functions;
    struct pair *pair = f->variables->pairs;
    uint32_t *indices[] = {&f->at.source,
                           &f->entered,
                           &f->first_probe,
                           &f->decisions->terms[2].left,
                           &f->decisions->terms[3].right,
                           &f->decisions->set.offset,
                           &f->decisions->vectors->seen,
                           &f->edges->to,
                           &f->edges->owner,
                           &f->edges->part,
                           &f->steps[1].previous,
                           &f->steps->edge,
                           &f->variables->definitions->node,
                           &pair->definition,
                           &pair->use_node,
                           &pair->edge,
                           &pair->du_paths->path,
                           &f->probe_inferences->from,
                           &f->inferences->to,
                           &f->inferences->count};
    count = G_N_ELEMENTS(indices);
    *indices[i] = 4;
    g_autoptr(GString) text = text_of(unit);
    CU_ASSERT(is_refused(text->str, text->len, "invalid") ||
              is_refused(text->str, text->len, "out of range"));
  }
}

/* Frees the unit. */
static bool has_fault(struct unit *unit, const char *fault) {
  g_autofree char *found = unit_find_fault(unit);
  unit_free(unit);
  return fault ? found && strstr(found, fault) : !found;
}

/* The sample with the parts that only some criteria and options give. */
static struct unit *full_unit(void) {
  struct unit *unit = sample_unit();
  struct function *f = unit->functions;
  f->edges[1] = (struct flow_edge){1, 0, EDGE_CASE, 0, 0, 2};
  f->routes[ROUTE_PRIME_PATH] = COPY(struct route, {0, {1, 2, FACT_NEVER}});
  f->globals = COPY(struct global_access, {.name = "g", .set = {0, 1}});
  f->route_counts[ROUTE_PRIME_PATH] = f->global_count = 1;
  unit->probe_count = 6;
  unit->joints = COPY(struct joint, {4, 0}, {5, 1});
  unit->joint_count = 2;
  return unit;
}

static void test_each_fault_is_named(void) {
  for (size_t i = 0, count = 1; i < count; i++) {
    struct unit *unit = full_unit();
    struct function *f = unit->functions;
    const struct {
      uint32_t *field, value;
      const char *fault;
    } edits[] = {{&f->inferences->count, 0, NULL},
                 {&f->inferences->stride, 0, "inference"},
                 {&f->inferences->span, 0, "inference"},
                 {&f->decisions->terms[1].left, 1, "decision"},
                 {&f->decisions->term_count, 3, "decision"},
                 {&f->decisions->term_count, 2, "decision"},
                 {&f->edges[1].from, 2, "edge"},
                 {&f->edges[1].owner, 1, "edge"},
                 {&f->edges[1].part, 1, "edge"},
                 {&f->routes[ROUTE_PRIME_PATH]->node, 2, "path"},
                 {&f->routes[ROUTE_PRIME_PATH]->tour.path, 2, "path"},
                 {&f->globals->set.offset, 1, "global"},
                 {&unit->source_count, 0, "no source"},
                 {&unit->joints[1].joint, 6, "joint"},
                 {&unit->joints[1].joint, 3, "joint"},
                 {&unit->joints[1].member, 4, "joint"}};
    count = G_N_ELEMENTS(edits);
    *edits[i].field = edits[i].value;
    CU_ASSERT(has_fault(unit, edits[i].fault));
  }
  struct unit *unsorted = full_unit();
  unsorted->functions->edges[0].from = 1;
  unsorted->functions->edges[1].from = 0;
  CU_ASSERT(has_fault(unsorted, "edge"));
}

static void test_decisions_are_checked(void) {
  static const char *const wrong_vectors[] = {"T", "TT", "F-", "--"};
  for (size_t v = 0; v < G_N_ELEMENTS(wrong_vectors); v++) {
    struct unit *unit = sample_unit();
    unit->functions->decisions->vectors->values = wrong_vectors[v];
    CU_ASSERT(has_fault(unit, "decision"));
  }
  for (enum term_kind kind = TERM_NOT; kind <= TERM_OR; kind++) {
    struct unit *unit = sample_unit();
    unit->functions->decisions->terms[0].kind = kind; /* with nothing to work on */
    CU_ASSERT(has_fault(unit, "decision"));
  }
  for (uint32_t capacity = 0; capacity < 2; capacity++) {
    struct unit *unit = sample_unit();
    struct decision *constant = unit->functions->decisions;
    constant->is_constant = true;
    constant->term_count = constant->condition_count = constant->vector_count = 0;
    constant->set.capacity = capacity;
    unit->functions->edges->kind = EDGE_JUMP;
    CU_ASSERT(has_fault(unit, capacity ? "decision" : NULL));
  }
}

static void test_counts_are_limited(void) {
  for (size_t i = 0; i < 3; i++) {
    struct unit *unit = sample_unit();
    uint32_t *counts[] = {&unit->probe_count, &unit->set_size, &unit->functions->fact_count};
    *counts[i] = (1U << 27) + 1;
    g_autoptr(GString) text = text_of(unit);
    CU_ASSERT(is_refused(text->str, text->len, i < 2 ? "more than 134217728" : "number of facts"));
  }
}

static void test_directory_is_absolute(void) {
  struct unit *unit = sample_unit();
  unit->directory = "build";
  g_autoptr(GString) text = text_of(unit);
  CU_ASSERT(is_refused(text->str, text->len, "not an absolute path"));
}

static void test_functions_have_names(void) {
  struct unit *unit = sample_unit();
  unit->functions->name = "";
  g_autoptr(GString) text = text_of(unit);
  CU_ASSERT(is_refused(text->str, text->len, "invalid name"));
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_values_survive),
                                  UNIT_TEST(test_unprintable_text_and_large_numbers_survive),
                                  UNIT_TEST(test_size_is_limited),
                                  UNIT_TEST(test_layout_is_free),
                                  UNIT_TEST(test_schema),
                                  UNIT_TEST(test_list_above_ten_megabytes),
                                  UNIT_TEST(test_parts_read_as_the_whole),
                                  UNIT_TEST(test_no_damage_changes_a_value),
                                  UNIT_TEST(test_edits_are_named),
                                  UNIT_TEST(test_indices_are_checked),
                                  UNIT_TEST(test_each_fault_is_named),
                                  UNIT_TEST(test_decisions_are_checked),
                                  UNIT_TEST(test_counts_are_limited),
                                  UNIT_TEST(test_directory_is_absolute),
                                  UNIT_TEST(test_functions_have_names),
                                  CU_TEST_INFO_NULL};
