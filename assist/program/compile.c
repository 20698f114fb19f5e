/* Rebuilds a unit's command line, and gets its export. */
#include "assist/program/compile.h"

#include <string.h>

#include "report/temporary.h"

/* Paths in the options moved with the tree. */
static char *relocated(const struct origin *origin, const char *word) {
  char *moved =
      origin->move.from && g_path_is_absolute(word) ? move_apply(origin->move, word) : NULL;
  return moved ? moved : g_strdup(word);
}

char *compile_directory(const struct origin *origin) {
  return relocated(origin, origin->unit->directory);
}

GPtrArray *compile_command(const struct origin *origin) {
  const struct unit *unit = origin->unit;
  GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(command, g_strdup(unit->driver));
  /* Under -save-temps the compiler proper was given preprocessed text, but now gets the source. */
  for (string_list option = unit->options; option && *option; option++)
    if (g_str_has_prefix(*option, "-imulti") && option[1])
      option++; /* only the driver may give these, with their folder */
    else if (strcmp(*option, "-fpreprocessed") != 0)
      g_ptr_array_add(command, relocated(origin, *option));
  for (string_list option = unit->plugin_options; option && *option; option++)
    g_ptr_array_add(command, g_strdup(*option));
  return command;
}

bool run_command(GPtrArray *command, const char *directory, GError **error) {
  g_autofree char **words = g_new0(char *, command->len + 1UL);
  memcpy(words, command->pdata, command->len * sizeof *words);
  g_autofree char *messages = NULL;
  int status;
  if (!g_spawn_sync(directory, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                    NULL, NULL, &messages, &status, error))
    return false;
  return g_spawn_check_wait_status(status, NULL) ||
         fail(error, "%s failed:\n%s", words[0], g_strchomp(messages));
}

bool export_unit(const struct origin *origin, const char *path, GError **error) {
  g_autoptr(GPtrArray) command = compile_command(origin);
  g_autofree char *directory = compile_directory(origin);
  g_ptr_array_add(command, g_strconcat("-fplugin-arg-structcov-export=", path, NULL));
  for (const char *const *word = (const char *const[]){"-S", "-o", "/dev/null", "-xc", NULL}; *word;
       word++)
    g_ptr_array_add(command, g_strdup(*word));
  g_ptr_array_add(command, g_strdup(origin->sources[0]));
  return run_command(command, directory, error);
}

struct program *program_of_unit(const struct origin *origin, GError **error) {
  g_autoptr(Temporary) folder = temporary_folder(error);
  if (!folder)
    return NULL;
  g_autofree char *path = g_build_filename(folder->path, "export", NULL);
  return export_unit(origin, path, error) ? program_read(path, error) : NULL;
}

/* Functions with the same tokens have the same fingerprint, so the name decides too. */
uint32_t program_find_function(const struct program *program, const struct function *function) {
  for (uint32_t f = 0; f < program->functions_count; f++) {
    const struct program_function *other = &program->functions[f];
    if (memcmp(&other->fingerprint, &function->fingerprint, FINGERPRINT_SIZE) == 0 &&
        strcmp(program_text(program, program->symbols[other->symbol].name), function->name) == 0)
      return f;
  }
  return NONE;
}
