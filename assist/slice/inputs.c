/* slice --inputs: which of a function's inputs each of its outputs and conditions depends on. */
#include "assist/slice/static.h"

#include <string.h>

#include "model/printable.h"
#include "report/json_writer.h"
#include "report/status.h"
#include "report/string_order.h"

struct survey {
  const struct graph *graph;
  const GPtrArray *files;
  uint32_t function;
};

static json_t *inputs_of(const struct survey *survey, const GArray *seeds) {
  const struct graph *graph = survey->graph;
  g_autofree uint8_t *is_in = graph_reach(graph, seeds, BACKWARD, false);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const struct port *port = graph->ports; port < graph->ports + graph->ports_count; port++)
    if (port->kind == PORT_INPUT && is_in[port->node] &&
        (port->function == survey->function || port->function == NONE))
      g_ptr_array_add(names, (void *)(graph->text + port->name));
  g_ptr_array_sort(names, string_order);
  json_t *inputs = json_array();
  for (unsigned n = 0; n < names->len; n++)
    if (n == 0 || names->pdata[n] != names->pdata[n - 1])
      json_array_append_new(inputs, json_printable(names->pdata[n]));
  return inputs;
}

static char *label_of(const struct survey *survey, const struct port *port) {
  struct span at = survey->graph->nodes[port->node].at;
  if (port->kind == PORT_OUTPUT || at.last_line == 0)
    return printable(survey->graph->text + port->name);
  return g_strdup_printf("%s:%u", ((struct source_file *)survey->files->pdata[at.file])->name,
                         at.last_line);
}

/* Returns an object with the inputs for each label. Ports with the same label are one. */
static json_t *survey_ports(const struct survey *survey, enum port_kind kind) {
  const struct graph *graph = survey->graph;
  g_autoptr(GHashTable) seeds =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  json_t *found = json_object();
  for (const struct port *port = graph->ports; port < graph->ports + graph->ports_count; port++) {
    if (port->kind != kind || port->function != survey->function)
      continue;
    g_autofree char *label = label_of(survey, port);
    if (!g_hash_table_contains(seeds, label)) {
      g_hash_table_insert(seeds, g_strdup(label), g_array_new(false, false, sizeof(uint32_t)));
      json_object_set_new(found, label, json_null());
    }
    g_array_append_val(g_hash_table_lookup(seeds, label), port->node);
  }
  for (void *each = json_object_iter(found); each; each = json_object_iter_next(found, each))
    json_object_iter_set_new(
        found, each, inputs_of(survey, g_hash_table_lookup(seeds, json_object_iter_key(each))));
  return found;
}

static void append_rows(GString *output, const char *kind, json_t *rows) {
  for (void *each = json_object_iter(rows); each; each = json_object_iter_next(rows, each)) {
    const json_t *inputs = json_object_iter_value(each);
    g_string_append_printf(output, "  %s %s:", kind, json_object_iter_key(each));
    for (size_t i = 0; i < json_array_size(inputs); i++)
      g_string_append_printf(output, "%s %s", i > 0 ? "," : "",
                             json_string_value(json_array_get(inputs, i)));
    g_string_append(output, json_array_size(inputs) > 0 ? "\n" : " no input\n");
  }
}

static void append_function(GString *output, const json_t *function) {
  g_string_append_printf(output, "%s:%" JSON_INTEGER_FORMAT ": %s\n",
                         json_string_value(json_object_get(function, "file")),
                         json_integer_value(json_object_get(function, "line")),
                         json_string_value(json_object_get(function, "name")));
  append_rows(output, "output", json_object_get(function, "outputs"));
  append_rows(output, "condition", json_object_get(function, "conditions"));
}

bool append_sources(GString *output, const struct project *project, const struct graph *graph,
                    const char *glob, bool is_json, GError **error) {
  g_autoptr(GPtrArray) files = numbered_files(project);
  json_t *functions = json_array();
  for (uint32_t f = 0; f < graph->functions_count; f++) {
    struct span at = graph->functions[f].at;
    const char *name = graph->text + graph->functions[f].name;
    if (at.first_line == 0 || !g_pattern_match_simple(glob, name))
      continue;
    struct survey survey = {graph, files, f};
    json_array_append_new(functions, json_pack("{sosssIsoso}", "name", json_printable(name), "file",
                                               ((struct source_file *)files->pdata[at.file])->name,
                                               "line", (json_int_t)at.first_line, "outputs",
                                               survey_ports(&survey, PORT_OUTPUT), "conditions",
                                               survey_ports(&survey, PORT_CONDITION)));
  }
  size_t count = json_array_size(functions);
  for (size_t f = 0; f < count && !is_json; f++)
    append_function(output, json_array_get(functions, f));
  if (is_json) {
    append_json(output, "{\"format\": \"structcov-inputs\", \"version\": 1,\n\"functions\": ",
                json_incref(functions));
    g_string_append(output, "}\n");
  }
  json_decref(functions);
  return count > 0 || fail(error, "no function matches '%s'", glob);
}
