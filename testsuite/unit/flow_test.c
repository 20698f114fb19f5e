/* Flow graphs of code that is written block by block, for shapes that C seldom gives.

   Blocks are numbered from 0 and divided by `|`. One that begins with `e` is an entry, and with `x`
   follows a call that does not return. Each digit is a target, and the rest is in `operations`. */
#include <string.h>

#include "model/flow/graph.h"
#include "model/probes/plan.h"
#include "testsuite/unit/harness.h"

static const enum operation operations[] = {
    ['S'] = OP_STATEMENT, ['A'] = OP_ARM,    ['W'] = OP_STORE, ['T'] = OP_TRAP,   ['C'] = OP_CALL,
    ['>'] = OP_JUMP,      ['='] = OP_SWITCH, ['?'] = OP_TEST,  ['R'] = OP_RETURN, ['!'] = OP_STOP};

static struct code *code_of(const char *text) {
  struct code *code = code_new();
  g_auto(GStrv) blocks = g_strsplit(text, "|", 0);
  for (char **block = blocks; *block; block++) {
    const char *at = *block;
    enum label_kind kind = *at == 'e' ? LABEL_ENTRY : *at == 'x' ? LABEL_AFTER_STOP : LABEL_PLAIN;
    code_add(code, (struct instruction){OP_LABEL, code_new_label(code), kind, .condition = NONE});
    for (at += kind != LABEL_PLAIN; *at; at++)
      if (g_ascii_isdigit(*at))
        code_add_target(code, (uint32_t)(*at - '0'), NONE);
      else
        code_add(code, (struct instruction){operations[(uint8_t)*at], NONE, .condition = NONE});
  }
  return code;
}

/* `wanted` is the number of nodes, and then the edges. */
static bool has_graph(const char *text, const char *wanted) {
  struct code *code = code_of(text);
  struct graph graph;
  struct function function = {0};
  find_blocks(&graph, code);
  find_nodes(&graph, &function);
  g_autoptr(GString) found = g_string_new(NULL);
  g_string_printf(found, "%u:", function.node_count);
  for (uint32_t e = 0; e < function.edge_count; e++)
    g_string_append_printf(found, " %u>%u", function.edges[e].from, function.edges[e].to);
  g_free(function.nodes);
  g_free(function.edges);
  graph_clear(&graph);
  code_free(code);
  return strcmp(found->str, wanted) == 0;
}

static void test_an_empty_block_is_kept_only_if_it_is_an_entry(void) {
  CU_ASSERT(has_graph("eS>1|>2|SR", "1:"));
  CU_ASSERT(has_graph("eS>1|e>2|SR", "2: 0>1"));
}

static void test_unreachable_code_is_kept_if_it_is_the_users(void) {
  CU_ASSERT(has_graph("eR|TR", "1:"));
  CU_ASSERT(has_graph("eR|AR", "2:"));
  CU_ASSERT(has_graph("eR|=2|R", "3: 1>2"));
  CU_ASSERT(has_graph("eC!|WR", "2:"));
  CU_ASSERT(has_graph("eC!|xWR", "1:"));
}

static void test_hidden_branches_add_no_edges(void) {
  CU_ASSERT(has_graph("e?12|S>34|SR|T>2|T>2", "3: 0>1 0>2 1>2"));
  CU_ASSERT(has_graph("e?12|T>34|SR|C!|C!", "3: 0>2 0>1"));
  CU_ASSERT(has_graph("e?12|T>3|SR|T>3", "3: 0>2 0>1"));
}

static void test_edges_pass_through_blocks_without_code(void) {
  CU_ASSERT(has_graph("e?12|?34|?56|T>4|T>5|T>6|R", "4: 0>2 0>1 1>3 1>3 2>3 2>3"));
  CU_ASSERT(has_graph("e>1|T>2|?34|T>1|?25|R", "4: 0>1 1>1 1>2 2>1 2>3"));
}

static void test_an_export_names_only_arcs_that_begin_edges(void) {
  struct code *code = code_of("eT>1|T>23|AR|AR");
  struct unit *unit = unit_new();
  struct body *body = body_new("f", (struct place){0, 1, 1});
  struct plan plan = plan_function(unit, body, code, PLAN_EDGE_NAMES);
  CU_ASSERT_EQUAL(plan.actions->len, 2);
  for (uint32_t a = 0; a < plan.actions->len; a++) {
    const struct action *action = BODY_ITEM(plan.actions, action, a);
    CU_ASSERT(action->kind == ACTION_NAME_EDGE && action->arc == a + 1 && action->target == a);
  }
  unit->functions = g_new(struct function, ++unit->function_count);
  unit->functions[0] = body_finish(body);
  plan_clear(&plan);
  unit_free(unit);
  code_free(code);
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_an_empty_block_is_kept_only_if_it_is_an_entry),
                                  UNIT_TEST(test_unreachable_code_is_kept_if_it_is_the_users),
                                  UNIT_TEST(test_hidden_branches_add_no_edges),
                                  UNIT_TEST(test_edges_pass_through_blocks_without_code),
                                  UNIT_TEST(test_an_export_names_only_arcs_that_begin_edges),
                                  CU_TEST_INFO_NULL};
