/* Has Graphviz draw a flow graph. Node 3 gets the id "n3" and edge 3 "e3", for the viewer. */
#include "report/html/details.h"

#include "report/graphviz.h"
#include "report/status.h"

/* A larger picture cannot be read, and Graphviz can take minutes over it. */
#define MAX_NODES 300
#define LABEL_CHARACTERS 28

static void append_node(GString *dot, const struct function *function, uint32_t index,
                        const char *question) {
  const struct node *node = &function->nodes[index];
  g_string_append_printf(dot, "%u [id=n%u label=\"%u", index, index, node->at.line);
  if (node->last_line > node->at.line)
    g_string_append_printf(dot, "–%u", node->last_line);
  if (question)
    graphviz_append_label(g_string_append(dot, "\\n"), question, LABEL_CHARACTERS);
  g_string_append(dot, "\"]\n");
}

/* Returns the condition or switch expression that chooses the edge, or NULL. */
static const char *append_edge(GString *dot, const struct function *function, uint32_t index) {
  const struct flow_edge *edge = &function->edges[index];
  const char *question = NULL;
  g_string_append_printf(dot, "%u -> %u [id=e%u label=\" ", edge->from, edge->to, index);
  if (edge->kind == EDGE_CASE) {
    question = function->switches[edge->owner].text;
    graphviz_append_label(dot, function->switches[edge->owner].cases[edge->part].text,
                          LABEL_CHARACTERS);
  } else if (edge->kind != EDGE_JUMP) {
    question = function->decisions[edge->owner].conditions[edge->part].text;
    g_string_append(dot, edge->kind == EDGE_TRUE ? "T" : "F");
  }
  g_string_append(dot, "\"]\n");
  return question;
}

static GString *graph_of(const struct function *function) {
  GString *dot = g_string_new("digraph { bgcolor=transparent ranksep=0.2 nodesep=0.3\n"
                              "node [shape=box fontname=monospace fontsize=9 height=0.25]\n"
                              "edge [fontname=monospace fontsize=9 arrowsize=0.6]\n");
  g_autofree const char **questions = g_new0(const char *, function->node_count);
  for (uint32_t e = 0; e < function->edge_count; e++)
    questions[function->edges[e].from] = append_edge(dot, function, e);
  for (uint32_t n = 0; n < function->node_count; n++)
    append_node(dot, function, n, questions[n]);
  return g_string_append(dot, "}\n");
}

bool record_picture(const struct records *records, const struct observation *observation,
                    GError **error) {
  const struct function *function = observation->function;
  if (function->node_count > MAX_NODES)
    return fail(error, "--graph draws up to %d nodes, and %s has %u; leave it out", MAX_NODES,
                function->name, function->node_count);
  g_autoptr(GString) dot = graph_of(function);
  g_autofree char *svg = graphviz_draw(dot, "--graph", error);
  if (svg)
    record(records, "picture", "s", g_strdelimit(svg, "\n", ' '));
  return svg;
}
