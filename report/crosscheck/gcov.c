/* Runs `gcov --json-format` and unites what it says of each unit. */
#include "report/crosscheck/gcov.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "report/inputs.h"
#include "report/progress.h"
#include "report/units.h"

#define FIRST_GCC_WITH_CONDITIONS 14

struct gcov_file {
  GHashTable *lines;   /* number -> struct gcov_line */
  GHashTable *entries; /* function name -> uint64_t */
};

struct gcov_counts {
  const struct project *project;
  GHashTable *files; /* resolved path -> struct gcov_file */
  char *program, *description;
  bool knows_conditions, has_decisions;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static void free_line(void *data) {
  struct gcov_line *line = data;
  g_array_unref(line->decisions);
  g_free(line);
}

static void free_file(void *data) {
  struct gcov_file *file = data;
  g_hash_table_unref(file->lines);
  g_hash_table_unref(file->entries);
  g_free(file);
}

static uint64_t number_at(const json_t *object, const char *key) {
  return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

/* gcov lists the conditions that were not seen. */
static uint64_t complement_of(const json_t *indices) {
  uint64_t bits = UINT64_MAX;
  for (size_t i = 0; i < json_array_size(indices); i++)
    bits &= ~(UINT64_C(1) << (json_integer_value(json_array_get(indices, i)) & 63));
  return bits;
}

static struct gcov_line *line_in(GHashTable *lines, void *number) {
  struct gcov_line *line = g_hash_table_lookup(lines, number);
  if (!line) {
    line = g_new0(struct gcov_line, 1);
    line->decisions = g_array_new(false, false, sizeof(struct gcov_decision));
    g_hash_table_insert(lines, number, line);
  }
  return line;
}

/* Functions that begin on one line each have their own record of it. */
static void read_line(GHashTable *lines, const json_t *record) {
  struct gcov_line *line = line_in(lines, GUINT_TO_POINTER(number_at(record, "line_number")));
  line->count += number_at(record, "count");
  line->has_unexecuted_block |= json_is_true(json_object_get(record, "unexecuted_block"));
  const json_t *decisions = json_object_get(record, "conditions");
  for (size_t d = 0; d < json_array_size(decisions); d++) {
    const json_t *listed = json_array_get(decisions, d);
    struct gcov_decision decision = {(unsigned)(number_at(listed, "count") / 2),
                                     {complement_of(json_object_get(listed, "not_covered_false")),
                                      complement_of(json_object_get(listed, "not_covered_true"))}};
    if (decision.condition_count > 0 && decision.condition_count <= MOST_GCOV_CONDITIONS)
      g_array_append_val(line->decisions, decision);
  }
}

static void unite_decisions(struct gcov_line *line, const GArray *added) {
  line->has_variants |= line->decisions->len != added->len;
  for (unsigned d = 0; d < added->len && !line->has_variants; d++) {
    struct gcov_decision *kept = &g_array_index(line->decisions, struct gcov_decision, d);
    const struct gcov_decision *other = &g_array_index(added, struct gcov_decision, d);
    line->has_variants = kept->condition_count != other->condition_count;
    for (int value = 0; value < 2 && !line->has_variants; value++)
      kept->seen[value] |= other->seen[value];
  }
}

static void unite_line(void *number, void *data, void *file_lines) {
  const struct gcov_line *added = data;
  bool is_first = !g_hash_table_contains(file_lines, number);
  struct gcov_line *line = line_in(file_lines, number);
  line->count += added->count;
  line->has_unexecuted_block =
      added->has_unexecuted_block && (is_first || line->has_unexecuted_block);
  if (is_first)
    g_array_append_vals(line->decisions, added->decisions->data, added->decisions->len);
  else
    unite_decisions(line, added->decisions);
}

static void read_function(struct gcov_file *file, const json_t *record) {
  /* A nested function or a clone has a suffix, as in "inner.0". */
  const char *symbol = text_at(record, "name");
  g_autofree char *name = g_strndup(symbol, strcspn(symbol, "."));
  uint64_t *entries = g_hash_table_lookup(file->entries, name);
  if (!entries) {
    entries = g_new0(uint64_t, 1);
    g_hash_table_insert(file->entries, g_steal_pointer(&name), entries);
  }
  *entries += number_at(record, "execution_count");
}

/* gcov names a source where it was compiled, and the tree may have moved since. */
static char *present_path(const struct project *project, const char *compiled) {
  for (unsigned u = 0; u < project->origins->len; u++) {
    struct move move = ((const struct origin *)project->origins->pdata[u])->move;
    g_autofree char *moved = move.from ? move_apply(move, compiled) : NULL;
    if (moved)
      return resolved_path(moved);
  }
  return resolved_path(compiled);
}

static void read_file(struct gcov_counts *counts, const json_t *record, const char *folder) {
  const char *name = text_at(record, "file");
  g_autofree char *compiled =
      g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
  g_autofree char *path = present_path(counts->project, compiled);
  struct gcov_file *file = g_hash_table_lookup(counts->files, path);
  if (!file) {
    file = g_new(struct gcov_file, 1);
    file->lines = g_hash_table_new_full(NULL, NULL, NULL, free_line);
    file->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(counts->files, g_steal_pointer(&path), file);
  }
  const json_t *functions = json_object_get(record, "functions");
  for (size_t f = 0; f < json_array_size(functions); f++)
    read_function(file, json_array_get(functions, f));
  g_autoptr(GHashTable) lines = g_hash_table_new_full(NULL, NULL, NULL, free_line);
  const json_t *records = json_object_get(record, "lines");
  for (size_t l = 0; l < json_array_size(records); l++) {
    counts->has_decisions |=
        json_array_size(json_object_get(json_array_get(records, l), "conditions")) > 0;
    read_line(lines, json_array_get(records, l));
  }
  g_hash_table_foreach(lines, unite_line, file->lines);
}

static bool run(const char *const *argv, char **output, char **messages, GError **error) {
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
  int status;
  return g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, output,
                      messages, &status, error) &&
         (status == 0 || fail(error, "%s failed: %s", argv[0], g_strchomp(*messages)));
}

static bool read_notes(struct gcov_counts *counts, const char *notes, GError **error) {
  g_autofree char *path = g_canonicalize_filename(notes, NULL); /* so that it is no option */
  const char *argv[] = {counts->program,
                        "--json-format",
                        "--stdout",
                        path,
                        counts->knows_conditions ? "--conditions" : NULL,
                        NULL};
  g_autofree char *output = NULL, *messages = NULL;
  if (!run(argv, &output, &messages, error))
    return false;
  /* gcov only warns of another compiler's file, and then misreads it. */
  if (strstr(messages, "prefer"))
    return fail(error, "%s is from another compiler than %s; name its gcov with $GCOV", notes,
                counts->description);
  g_autoptr(json_t) root = json_loads(output, 0, NULL);
  const json_t *files = json_object_get(root, "files");
  if (!json_is_array(files))
    return fail(error, "%s gave no JSON for %s; it has to be the gcov of GCC 9 or later. %s",
                counts->program, notes, g_strchomp(messages));
  for (size_t f = 0; f < json_array_size(files); f++)
    read_file(counts, json_array_get(files, f), text_at(root, "current_working_directory"));
  return true;
}

/* Returns "12.2.0" of "gcov (Debian 12.2.0-14) 12.2.0", or NULL if the program does not run. */
static char *version_of(const char *program) {
  g_autofree char *output = NULL, *messages = NULL;
  if (!run((const char *[]){program, "--version", NULL}, &output, &messages, NULL))
    return NULL;
  g_autoptr(GRegex) pattern = g_regex_new("^.*?\\) (\\d+\\.\\d+\\.\\d+)", 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(pattern, output, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool adopt(struct gcov_counts *counts, const char *program, const char *wanted) {
  g_autofree char *version = version_of(program);
  if (!version || (wanted && !strstr(wanted, version)))
    return false;
  counts->program = g_strdup(program);
  counts->description = g_strjoin(" ", program, version, NULL);
  counts->knows_conditions = strtol(version, NULL, 10) >= FIRST_GCC_WITH_CONDITIONS;
  return true;
}

static bool choose_gcov(struct gcov_counts *counts, const char *program, GError **error) {
  if (program)
    return adopt(counts, program, NULL) || fail(error, "%s does not run as a gcov", program);
  const struct unit *unit = counts->project->units->pdata[0];
  long major = strtol(unit->compiler + strcspn(unit->compiler, "0123456789"), NULL, 10);
  g_autofree char *names = g_strdup_printf("gcov-%ld gcov %s-gcov-%ld %s-gcov", major, unit->target,
                                           major, unit->target);
  g_auto(GStrv) candidates = g_strsplit(names, " ", -1);
  for (char **name = candidates; *name; name++)
    if (!strchr(*name, '/') && adopt(counts, *name, unit->compiler))
      return true;
  return fail(error, "found no gcov of %s on the PATH (tried %s); name it with $GCOV",
              unit->compiler, names);
}

struct gcov_counts *gcov_load(const struct project *project, char *const *paths,
                              const char *program, GError **error) {
  g_autoptr(Inputs) inputs = inputs_find(paths, error);
  if (!inputs)
    return NULL;
  if (inputs->gcov_notes->len == 0) {
    fail(error, "found no *.gcno file; compile and link with --coverage too, and run the tests");
    return NULL;
  }
  g_autoptr(GcovCounts) counts = g_new0(struct gcov_counts, 1);
  counts->project = project;
  counts->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
  if (!choose_gcov(counts, program ? program : g_getenv("GCOV"), error))
    return NULL;
  g_autoptr(StepProgress) progress = step_begin("running gcov", inputs->gcov_notes->len);
  for (unsigned n = 0; n < inputs->gcov_notes->len; n++, step_advance(progress))
    if (!read_notes(counts, inputs->gcov_notes->pdata[n], error))
      return NULL;
  return g_steal_pointer(&counts);
}

void gcov_counts_free(struct gcov_counts *counts) {
  g_hash_table_unref(counts->files);
  g_free(counts->program);
  g_free(counts->description);
  g_free(counts);
}

bool gcov_has_file(const struct gcov_counts *counts, const struct source_file *file) {
  return g_hash_table_contains(counts->files, file->path);
}

const struct gcov_line *gcov_line_at(const struct gcov_counts *counts,
                                     const struct source_file *file, uint32_t line) {
  const struct gcov_file *found = g_hash_table_lookup(counts->files, file->path);
  return found ? g_hash_table_lookup(found->lines, GUINT_TO_POINTER(line)) : NULL;
}

const uint64_t *gcov_entries_of(const struct gcov_counts *counts, const struct source_file *file,
                                const char *function) {
  const struct gcov_file *found = g_hash_table_lookup(counts->files, file->path);
  return found ? g_hash_table_lookup(found->entries, function) : NULL;
}

const char *gcov_description(const struct gcov_counts *counts) { return counts->description; }

bool gcov_has_decisions(const struct gcov_counts *counts) { return counts->has_decisions; }
