/* Parses a command's options with GOption. */
#include "report/options.h"

#include <stdio.h>

#include "report/project.h"

int usage_error(const struct usage *usage, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  print_message("%s; see 'structcov %s --help'", message, usage->command);
  return STATUS_BAD_INPUT;
}

static char *example_section(const char *example) {
  g_auto(GStrv) lines = g_strsplit(example, "\n", -1);
  g_autofree char *indented = g_strjoinv("\n  ", lines);
  return g_strconcat("Example:\n  ", indented, NULL);
}

/* GLib's own would spell the help's ellipsis as "?", since no locale is set. */
static void print_as_it_is(const char *text) { (void)fputs(text, stdout); }

GStrv options_parse(const struct usage *usage, const GOptionEntry *entries, int argc, char **argv) {
  g_autofree char *program = g_strconcat("structcov ", usage->command, NULL);
  g_set_prgname(program);
  g_set_print_handler(print_as_it_is);

  g_auto(GStrv) operands = NULL;
  const GOptionEntry remaining[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&operands, NULL, NULL}, {0}};
  g_autofree char *example = example_section(usage->example);
  g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
  g_option_context_set_summary(context, usage->summary);
  g_option_context_set_description(context, example);
  g_option_context_set_strict_posix(context, usage->stops_at_operand);
  if (entries)
    g_option_context_add_main_entries(context, entries, NULL);
  if (usage->loads_project)
    g_option_context_add_main_entries(context, project_options, NULL);
  g_option_context_add_main_entries(context, remaining, NULL);

  /* GOption rearranges the list that it is given. */
  g_autofree char **words = g_new0(char *, (size_t)argc + 1);
  for (int i = 0; i < argc; i++)
    words[i] = argv[i];
  char **unparsed = words;
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, &argc, &unparsed, &error)) {
    usage_error(usage, "%s", error->message);
    return NULL;
  }
  return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
}
