/* structcov verify: whether the inputs of some evidence, and its page, are still what they were. */
#include "report/evidence/evidence.h"

#include <string.h>

#include "model/printable.h"
#include "model/sha256.h"
#include "model/whole_file.h"
#include "report/evidence/document.h"
#include "report/options.h"
#include "report/output.h"

static const struct usage usage = {
    .command = "verify",
    .operands = "EVIDENCE",
    .summary = "Exits with 1 unless every file in the evidence's manifest is unchanged.\n"
               "Given the page, it also checks that the page is what its XML twin gives.",
    .example = "structcov verify evidence.html\n"
               "structcov verify --root checkout --sources-only evidence.xml"};

struct check {
  const char *root;
  bool is_sources_only;
  GString *output;
  unsigned checked, differing;
};

static char *attribute_of(const xmlNode *element, const char *name) {
  xmlChar *value = xmlGetProp(element, BAD_CAST name);
  char *copy = g_strdup(value ? (const char *)value : "");
  xmlFree(value);
  return copy;
}

static void report_difference(struct check *check, const char *name, const char *difference) {
  g_autofree char *shown = printable(name);
  g_string_append_printf(check->output, "%s: %s\n", shown, difference);
  check->differing++;
}

static void check_input(struct check *check, const xmlNode *input) {
  g_autofree char *kind = attribute_of(input, "kind");
  if (check->is_sources_only && !g_str_equal(kind, "source"))
    return;
  g_autofree char *name = attribute_of(input, "file");
  g_autofree char *uri = attribute_of(input, "uri");
  g_autofree char *wanted = attribute_of(input, "sha256");
  g_autofree char *path =
      uri[0] ? g_filename_from_uri(uri, NULL, NULL) : g_build_filename(check->root, name, NULL);
  g_autofree char *found = path ? sha256_of_file(path) : NULL;
  check->checked++;
  if (g_strcmp0(wanted, found) != 0)
    report_difference(check, name, found ? "changed" : "missing or unreadable");
}

static bool check_manifest(struct check *check, const char *path, xmlNode *root, GError **error) {
  g_autofree char *version = attribute_of(root, "version");
  if (!g_str_equal(version, EVIDENCE_VERSION))
    return fail(error, "%s is evidence in another format than version " EVIDENCE_VERSION, path);
  xmlNode *manifest = xmlLastElementChild(root);
  if (manifest && xmlStrEqual(manifest->name, BAD_CAST "manifest"))
    for (xmlNode *input = xmlFirstElementChild(manifest); input;
         input = xmlNextElementSibling(input))
      check_input(check, input);
  return check->checked > 0 || fail(error, "%s has no manifest, so it has been damaged", path);
}

static bool check_page(struct check *check, const char *path, const xmlNode *root, const char *twin,
                       GError **error) {
  g_autofree char *tool = attribute_of(root, "tool");
  if (!g_str_equal(tool, EVIDENCE_TOOL))
    return fail(error, "another version of structcov laid out %s; use that, or name the XML twin",
                path);
  size_t page_size, size;
  g_autofree char *page = read_whole_file(path, LIMIT_TOOL_OUTPUT, &page_size, error);
  g_autofree char *document = page ? read_whole_file(twin, LIMIT_TOOL_OUTPUT, &size, error) : NULL;
  if (!document)
    return false;
  g_autofree char *wanted = evidence_render(document, size, error);
  if (wanted && (page_size != strlen(wanted) || !g_str_equal(page, wanted)))
    report_difference(check, path, "is not the page that its XML twin gives");
  return wanted;
}

static bool check_evidence(struct check *check, const char *path, GError **error) {
  bool is_page = !g_str_has_suffix(path, ".xml");
  g_autofree char *twin = is_page ? evidence_twin_of(path) : g_strdup(path);
  xmlDoc *parsed = evidence_skim(twin, error);
  if (!parsed)
    return false;
  xmlNode *root = xmlDocGetRootElement(parsed);
  bool is_checked = check_manifest(check, twin, root, error) &&
                    (!is_page || check_page(check, path, root, twin, error));
  xmlFreeDoc(parsed);
  g_autofree char *sha256 = sha256_of_file(twin);
  g_string_append_printf(check->output,
                         "%s: %u %s checked%s, %u differing\nSHA-256 of the XML: %s\n",
                         check->differing ? "NOT VERIFIED" : "verified", check->checked,
                         check->is_sources_only ? "sources" : "inputs",
                         is_page ? " and the page" : "", check->differing, sha256);
  return is_checked && (sha256 || fail(error, "cannot read %s", twin));
}

int command_verify(int argc, char **argv) {
  g_autofree char *root = NULL;
  gboolean is_sources_only = false;
  const GOptionEntry entries[] = {
      {"root", 0, 0, G_OPTION_ARG_FILENAME, &root,
       "The folder that the evidence was made in, or a copy (default: .)", "FOLDER"},
      {"sources-only", 0, 0, G_OPTION_ARG_NONE, &is_sources_only,
       "Check only the sources, as in a fresh checkout", NULL},
      {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  if (g_strv_length(paths) != 1)
    return usage_error(&usage, "name one page of evidence, or its XML twin");
  if (root && !g_file_test(root, G_FILE_TEST_IS_DIR))
    return usage_error(&usage, "--root %s is not a folder", root);
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) output = g_string_new(NULL);
  struct check check = {root ? root : ".", is_sources_only, output, 0, 0};
  if (!check_evidence(&check, paths[0], &error) ||
      !output_write(NULL, output->str, output->len, &error))
    return print_error(error);
  return check.differing > 0 ? STATUS_GATE_NOT_MET : STATUS_SUCCESS;
}
