/* The hash of every file that the evidence was made from. */
#include "report/evidence/document.h"

#include "model/printable.h"
#include "model/sha256.h"
#include "report/gate/settings.h"
#include "report/parallel.h"
#include "report/requirements/requirements.h"
#include "report/runs/junit.h"
#include "report/units.h"

struct input {
  const char *kind;
  char *path; /* absolute */
  char *sha256;
};

struct manifest {
  GHashTable *seen;
  GArray *inputs;
};

static void clear_input(void *data) {
  struct input *input = data;
  g_free(input->path);
  g_free(input->sha256);
}

/* A source keeps the hash that was compared with the sidecars. */
static void add_input(struct manifest *manifest, const char *kind, const char *path,
                      const char *sha256) {
  if (!g_hash_table_add(manifest->seen, g_strdup(path)))
    return;
  struct input input = {kind, resolved_path(path), g_strdup(sha256)};
  g_array_append_val(manifest->inputs, input);
}

static void add_inputs(struct manifest *manifest, const struct project *project) {
  g_autoptr(GPtrArray) sources = files_compiled(project);
  for (unsigned s = 0; s < sources->len; s++) {
    const struct source_file *file = sources->pdata[s];
    add_input(manifest, "source", file->path, file->sha256);
  }
  if (project->settings->path)
    add_input(manifest, "settings", project->settings->path, NULL);
  if (g_file_test(project->settings->justifications_path, G_FILE_TEST_EXISTS))
    add_input(manifest, "justifications", project->settings->justifications_path, NULL);
  if (project->proposals_path)
    add_input(manifest, "proposals", project->proposals_path, NULL);
  for (GStrv path = project->requirements->paths; path && *path; path++)
    add_input(manifest, "requirements", *path, NULL);
  const GArray *cases = project->junit->cases;
  for (unsigned c = 0; c < cases->len; c++)
    add_input(manifest, "junit", g_array_index(cases, struct junit_case, c).file, NULL);
  for (unsigned u = 0; u < project->origins->len; u++)
    add_input(manifest, "sidecar", ((const struct origin *)project->origins->pdata[u])->holder,
              NULL);
  const GPtrArray *attempts = runs_attempts(project->runs);
  for (unsigned a = 0; a < attempts->len; a++) {
    const GPtrArray *files = ((const struct attempt *)attempts->pdata[a])->files;
    for (unsigned f = 0; f < files->len; f++)
      add_input(manifest, "run", files->pdata[f], NULL);
  }
}

static bool hash_input(unsigned index, void *inputs, GError **error) {
  struct input *input = &g_array_index((GArray *)inputs, struct input, index);
  if (!input->sha256)
    input->sha256 = sha256_of_file(input->path);
  return input->sha256 ||
         fail(error, "cannot read %s again for the manifest; it must be a regular file",
              input->path);
}

/* A URI keeps any bytes, where the name that is shown cannot. */
static void write_input(xmlTextWriter *xml, const struct settings *here,
                        const struct input *input) {
  g_autofree char *name = settings_relative_path(here, input->path);
  g_autofree char *uri =
      is_printable(input->path) ? NULL : g_filename_to_uri(input->path, NULL, NULL);
  xml_start(xml, "input");
  xml_text(xml, "kind", input->kind);
  xml_text(xml, "file", name);
  xml_text(xml, "uri", uri);
  xml_text(xml, "sha256", input->sha256);
  xml_end(xml);
}

bool write_manifest(const struct evidence *evidence, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(struct input));
  g_array_set_clear_func(inputs, clear_input);
  add_inputs(&(struct manifest){seen, inputs}, evidence->project);
  if (!parallel_step("hashing inputs", inputs->len, hash_input, inputs, error))
    return false;
  g_autofree char *here = resolved_path(".");
  xml_start(evidence->xml, "manifest");
  for (unsigned i = 0; i < inputs->len; i++)
    write_input(evidence->xml, &(struct settings){.folder = here},
                &g_array_index(inputs, struct input, i));
  xml_end(evidence->xml);
  return true;
}
