/* Escapes labels for `dot`, and runs it. */
#include "report/graphviz.h"

#include "model/printable.h"
#include "report/temporary.h"

/* Graphviz reads backslashes and HTML's entities in a label. */
void graphviz_append_label(GString *dot, const char *bytes, unsigned most) {
  g_autofree char *text = printable(bytes);
  const char *at = text;
  for (unsigned count = 0; *at && count < most; at = g_utf8_next_char(at), count++) {
    if (*at == '\\' || *at == '"')
      g_string_append_c(dot, '\\');
    if (*at == '&')
      g_string_append(dot, "&amp;");
    else
      g_string_append_unichar(dot, g_utf8_get_char(at));
  }
  g_string_append(dot, *at ? "…" : "");
}

static char *run_dot(char *input, const char *option, GError **error) {
  char *command[] = {"dot", "-Tsvg", input, NULL};
  g_autofree char *svg = NULL;
  int status;
  if (g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &svg, NULL, &status,
                   error) &&
      g_spawn_check_wait_status(status, error))
    return g_steal_pointer(&svg);
  g_prefix_error(error, "%s needs `dot` from the package graphviz: ", option);
  return NULL;
}

char *graphviz_draw(const GString *dot, const char *option, GError **error) {
  g_autoptr(Temporary) folder = temporary_folder(error);
  if (!folder)
    return NULL;
  g_autofree char *input = g_build_filename(folder->path, "graph.dot", NULL);
  return g_file_set_contents(input, dot->str, (gssize)dot->len, error)
             ? run_dot(input, option, error)
             : NULL;
}
