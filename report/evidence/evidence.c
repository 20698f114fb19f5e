/* Takes the evidence's options, and writes its two files. */
#include "report/evidence/evidence.h"

#include <string.h>

#include "report/date.h"
#include "report/evidence/document.h"
#include "report/gate/gate.h"
#include "report/gate/settings.h"
#include "report/output.h"

struct evidence_options evidence_options;

const char *evidence_option_given(void) {
  if (evidence_options.asil || evidence_options.dal)
    return evidence_options.asil ? "--asil" : "--dal";
  if (evidence_options.title)
    return "--title";
  if (evidence_options.is_full)
    return "--full";
  return evidence_options.is_brief ? "--brief" : NULL;
}

/* A level on the command line takes the place of the project file's. */
static bool choose_profiles(GArray *profiles, const struct settings *settings, GError **error) {
  struct settings asked = {.profiles = profiles};
  const char *asil = evidence_options.asil;
  const char *dal = evidence_options.dal;
  if ((asil && !settings_add_profile(&asked, STANDARD_ISO_26262, asil, error)) ||
      (dal && !settings_add_profile(&asked, STANDARD_DO_178C, dal, error)))
    return false;
  if (profiles->len == 0)
    g_array_append_vals(profiles, settings->profiles->data, settings->profiles->len);
  return profiles->len > 0 ||
         fail(error,
              "the evidence needs a level, such as --asil D or --dal A, here or in " SETTINGS_FILE);
}

static int add_part(void *output, const char *bytes, int size) {
  output_add(output, bytes, (size_t)size);
  return size;
}

/* Appends to `text` for a page; without one, lists every gap and writes to `output` as it goes. */
static bool write_document(GString *text, struct output *output, const struct project *project,
                           const struct figures *figures, GError **error) {
  g_autoptr(GArray) profiles = g_array_new(false, false, sizeof(struct profile));
  g_autofree char *folder = g_path_get_basename(project->settings->folder);
  struct evidence evidence = {.project = project,
                              .figures = figures,
                              .profiles = profiles,
                              .title = evidence_options.title ? evidence_options.title : folder,
                              .is_brief = evidence_options.is_brief,
                              .is_full = evidence_options.is_full || !text};
  return gate_check_paths(project, error) && choose_profiles(profiles, project->settings, error) &&
         date_choose(&evidence.date, error) &&
         evidence_document(text ? xml_writer_new(text) : xml_writer_stream(add_part, output),
                           &evidence, error);
}

bool evidence_write_xml(const char *destination, const struct project *project,
                        const struct figures *figures, GError **error) {
  g_autoptr(Output) output = output_open(destination, error);
  return output && write_document(NULL, output, project, figures, error) &&
         output_finish(output, error);
}

char *evidence_twin_of(const char *page) {
  g_auto(GStrv) parts = g_regex_split_simple("\\.html?$", page, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  return g_strconcat(parts[0] ? parts[0] : "", ".xml", NULL);
}

/* The user did not name the twin, so it must not take the place of other work. */
static bool may_replace(const char *twin, GError **error) {
  g_autofree char *text = NULL;
  return !g_file_test(twin, G_FILE_TEST_EXISTS) ||
         (g_file_get_contents(twin, &text, NULL, NULL) && strstr(text, "?>\n<evidence ")) ||
         fail(error, "the XML twin would replace %s, which is no evidence; choose another name",
              twin);
}

static bool names_a_file(const char *destination) {
  return destination && !g_str_equal(destination, "-") &&
         (g_file_test(destination, G_FILE_TEST_IS_REGULAR) ||
          !g_file_test(destination, G_FILE_TEST_EXISTS));
}

bool evidence_write_page(const char *destination, const struct project *project,
                         const struct figures *figures, GError **error) {
  g_autofree char *twin = names_a_file(destination) ? evidence_twin_of(destination) : NULL;
  if (twin && (g_str_has_suffix(destination, ".xml") || g_str_has_suffix(destination, ".pdf")))
    return fail(error,
                "the evidence is HTML, so name it *.html, not %s; a browser prints it to PDF, and "
                "its XML twin is written beside it",
                destination);
  if (twin && !may_replace(twin, error))
    return false;
  g_autoptr(GString) document = g_string_new(NULL);
  g_autofree char *page = write_document(document, NULL, project, figures, error)
                              ? evidence_render(document->str, document->len, error)
                              : NULL;
  return page && (!twin || output_write(twin, document->str, document->len, error)) &&
         output_write(destination, page, strlen(page), error);
}
