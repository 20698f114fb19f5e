/* Reads the validation suite, and traces each requirement to its cases. */
#include "report/qualify/suite.h"

#include <fnmatch.h>
#include <string.h>

#include "report/obligations.h"
#include "report/sources.h"
#include "report/string_order.h"

static const char *const case_folders[] = {"cases", "must-compile", "data/validation"};

/* Any other system header, and OpenMP, need an operating system. */
#define OPERATING_SYSTEM_PATTERN                                                                   \
  "^#include "                                                                                     \
  "<(?!(float|limits|setjmp|std(align|arg|bool|def|int|noreturn)|string|structcov)\\.h>)"          \
  "|^/\\* flags:.*-fopen"

static void clear_expectation(void *data) {
  struct expectation *expectation = data;
  g_free(expectation->subject);
  g_free(expectation->criterion);
  g_free(expectation->wanted);
  g_free(expectation->got);
}

static void free_case(void *data) {
  struct validation_case *freed = data;
  g_free(freed->name);
  g_free(freed->path);
  g_free(freed->sha256);
  g_strfreev(freed->flags);
  g_strfreev(freed->rebuild_flags);
  g_array_unref(freed->expectations);
  g_free(freed->remark);
  g_free(freed);
}

static void free_requirement(void *data) {
  struct requirement *requirement = data;
  g_free(requirement->id);
  g_free(requirement->text);
  g_free(requirement->needs);
  g_ptr_array_unref(requirement->cases);
  g_free(requirement);
}

static GStrv words_of(const char *text) {
  g_autofree char *copy = g_strdup(text);
  return g_regex_split_simple("\\s+", g_strstrip(copy), 0, 0);
}

/* Returns the file's text, and adds it to the manifest. */
static char *read_listed(struct suite *suite, const char *name, GError **error) {
  g_autofree char *path = g_build_filename(suite->folder, name, NULL);
  char *text;
  size_t size;
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;
  g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, (gssize)size);
  g_string_append_printf(suite->manifest, "%s  %s\n", sha256, name);
  return text;
}

static bool read_figures(struct validation_case *owner, char *const *words, GError **error) {
  if (!words[0] || !words[1])
    return fail(error, "write // expect FUNCTION CRITERION=COVERED/TOTAL");
  for (char *const *figure = words + 1; *figure; figure++) {
    g_auto(GStrv) sides = g_strsplit(*figure, "=", 2);
    enum criterion criterion;
    if (!criterion_parse(sides[0], &criterion, error))
      return false;
    if (!sides[1])
      return fail(error, "write %s=COVERED/TOTAL", sides[0]);
    struct expectation expectation = {.subject = g_strdup(words[0]),
                                      .criterion = g_strdup(criterion_name(criterion)),
                                      .wanted = g_strdup(sides[1])};
    g_array_append_val(owner->expectations, expectation);
  }
  return true;
}

static bool read_directive(struct validation_case *owner, const char *line, GError **error) {
  g_auto(GStrv) words = words_of(line);
  unsigned count = g_strv_length(words);
  if (count < 2 || !(g_str_equal(words[0], "//") || g_str_equal(words[0], "/*")))
    return true;
  if (g_str_equal(words[1], "expect"))
    return read_figures(owner, words + 2, error);
  if (g_str_equal(words[1], "expect-status")) {
    if (count < 4)
      return fail(error, "write // expect-status STATUS COMMAND");
    struct expectation expectation = {.subject = g_strjoinv(" ", words + 3),
                                      .wanted = g_strdup(words[2])};
    g_array_append_val(owner->expectations, expectation);
  } else if (g_str_equal(words[1], "rebuild") && !owner->rebuild_flags) {
    owner->rebuild_flags = g_strdupv(words + 2);
  } else if (g_str_equal(words[1], "flags:") && !owner->flags) {
    g_clear_pointer(&words[count - 1], g_free); /* the end of the comment */
    owner->flags = g_strdupv(words + MIN(2, count - 1));
  }
  return true;
}

static bool add_case(struct suite *suite, const char *name, const char *text, GError **error) {
  struct validation_case *added = g_new0(struct validation_case, 1);
  g_ptr_array_add(suite->cases, added);
  added->name = g_strdup(name);
  added->path = g_build_filename(suite->folder, name, NULL);
  added->sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  added->expectations = g_array_new(false, false, sizeof(struct expectation));
  g_array_set_clear_func(added->expectations, clear_expectation);
  added->needs_operating_system =
      g_regex_match_simple(OPERATING_SYSTEM_PATTERN, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (unsigned l = 0; lines[l]; l++)
    if (lines[l][0] == '/' && g_utf8_validate(lines[l], -1, NULL) &&
        !read_directive(added, lines[l], error)) {
      g_prefix_error(error, "%s:%u: ", added->path, l + 1);
      return false;
    }
  return added->expectations->len > 0 || added->flags ||
         fail(error, "%s expects nothing; give it an // expect line", added->path);
}

static bool read_folder(struct suite *suite, const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(suite->folder, folder, NULL);
  g_autoptr(GDir) listing = g_dir_open(path, 0, error);
  if (!listing)
    return false;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(listing));)
    if (fnmatch("*.[ch]", name, FNM_PERIOD) == 0)
      g_ptr_array_add(names, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(names, string_order);
  for (unsigned n = 0; n < names->len; n++) {
    const char *name = names->pdata[n];
    g_autofree char *text = read_listed(suite, name, error);
    bool is_case = g_str_has_suffix(name, ".c") && !g_str_equal(name, DRIVER_FILE);
    if (!text || (is_case && !add_case(suite, name, text, error)))
      return false;
  }
  return true;
}

/* `selector` is a glob for cases' names, or a criterion that they expect a figure of. */
static bool is_selected(const struct validation_case *candidate, const char *selector) {
  for (unsigned e = 0; e < candidate->expectations->len; e++)
    if (g_strcmp0(expectation_at(candidate, e)->criterion, selector) == 0)
      return true;
  return fnmatch(selector, candidate->name, 0) == 0;
}

static bool read_requirement(struct suite *suite, GKeyFile *file, const char *id, GError **error) {
  struct requirement *requirement = g_new0(struct requirement, 1);
  g_ptr_array_add(suite->requirements, requirement);
  requirement->id = g_strdup(id);
  requirement->cases = g_ptr_array_new();
  requirement->needs = g_key_file_get_string(file, id, "needs", NULL);
  requirement->text = g_key_file_get_string(file, id, "text", error);
  g_autofree char *list =
      requirement->text ? g_key_file_get_string(file, id, "cases", error) : NULL;
  enum criterion criterion;
  if (!list || (requirement->needs && !criterion_parse(requirement->needs, &criterion, error)))
    return false;
  g_auto(GStrv) selectors = words_of(list);
  for (unsigned c = 0; c < suite->cases->len; c++)
    for (char **selector = selectors; *selector; selector++)
      if (is_selected(suite->cases->pdata[c], *selector)) {
        g_ptr_array_add(requirement->cases, suite->cases->pdata[c]);
        break;
      }
  return true;
}

static bool read_requirements(struct suite *suite, const char *text, GError **error) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, error))
    return false;
  if (g_key_file_get_integer(file, "suite", "version", NULL) != 1)
    return fail(error, "it needs version=1 under [suite]");
  g_auto(GStrv) ids = g_key_file_get_groups(file, NULL);
  for (char **id = ids; *id; id++)
    if (!g_str_equal(*id, "suite") && !read_requirement(suite, file, *id, error))
      return false;
  return suite->requirements->len > 0 || fail(error, "it lists no requirement");
}

struct suite *suite_load(const char *folder, GError **error) {
  g_autoptr(Suite) suite = g_new(struct suite, 1);
  *suite = (struct suite){resolved_path(folder), g_ptr_array_new_with_free_func(free_case),
                          g_ptr_array_new_with_free_func(free_requirement), g_string_new(NULL)};
  g_autofree char *requirements = read_listed(suite, REQUIREMENTS_FILE, error);
  if (!requirements)
    return NULL;
  for (size_t f = 0; f < G_N_ELEMENTS(case_folders); f++)
    if (!read_folder(suite, case_folders[f], error))
      return NULL;
  if (!read_requirements(suite, requirements, error)) {
    g_prefix_error(error, "%s/" REQUIREMENTS_FILE ": ", suite->folder);
    return NULL;
  }
  return g_steal_pointer(&suite);
}

void suite_free(struct suite *suite) {
  g_free(suite->folder);
  g_ptr_array_unref(suite->requirements);
  g_ptr_array_unref(suite->cases);
  g_string_free(suite->manifest, true);
  g_free(suite);
}
