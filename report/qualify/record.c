/* Judges the requirements, and records the results with what they were obtained on. */
#include "report/qualify/record.h"

#include <string.h>
#include <sys/utsname.h>

#include "model/printable.h"
#include "report/date.h"

#define RECORD_VERSION 1

static const char *const result_names[] = {"not applicable", "passed", "failed"};

static json_t *json_of_text(const char *bytes) {
  g_autofree char *spaced = g_strdelimit(g_strdup(bytes ? bytes : ""), "\n", ' ');
  g_autofree char *text = printable(spaced);
  return json_string(text);
}

static json_t *json_of_case(const struct validation_case *tried) {
  json_t *checks = json_array();
  for (unsigned e = 0; e < tried->expectations->len; e++) {
    const struct expectation *check = expectation_at(tried, e);
    json_array_append_new(checks,
                          json_pack("{ss ss ss ss ss}", "subject", check->subject, "measure",
                                    check->criterion ? check->criterion : "status", "wanted",
                                    check->wanted, "got", check->got ? check->got : "", "result",
                                    result_names[check->result]));
  }
  return json_pack("{so ss ss so so}", "name", json_of_text(tried->name), "sha256", tried->sha256,
                   "result", result_names[tried->result], "remark", json_of_text(tried->remark),
                   "checks", checks);
}

/* Whether a case came as far as its report, and the criterion was not in that. */
static bool is_left_out(const struct suite *suite, const char *criterion) {
  bool was_absent = false;
  for (unsigned c = 0; c < suite->cases->len; c++) {
    const struct validation_case *tried = suite->cases->pdata[c];
    for (unsigned e = 0; e < tried->expectations->len; e++) {
      const struct expectation *check = expectation_at(tried, e);
      if (g_strcmp0(check->criterion, criterion) != 0)
        continue;
      if (check->got)
        return false;
      was_absent |= check->is_left_out;
    }
  }
  return was_absent;
}

static json_t *json_of_requirement(const struct suite *suite,
                                   const struct requirement *requirement) {
  json_t *names = json_array();
  enum result result = RESULT_NOT_APPLICABLE;
  for (unsigned c = 0; c < requirement->cases->len; c++) {
    const struct validation_case *tried = requirement->cases->pdata[c];
    json_array_append_new(names, json_pack("{so ss}", "name", json_of_text(tried->name), "result",
                                           result_names[tried->result]));
    result = MAX(result, tried->result);
  }
  const char *remark = result == RESULT_FAILED ? "a case failed" : "";
  if (requirement->needs && is_left_out(suite, requirement->needs)) {
    result = RESULT_NOT_APPLICABLE;
    remark = "the options do not measure it";
  } else if (result == RESULT_NOT_APPLICABLE) {
    result = RESULT_FAILED;
    remark = "no case passed";
  }
  return json_pack("{so ss ss ss so}", "id", json_of_text(requirement->id), "text",
                   requirement->text, "result", result_names[result], "remark", remark, "cases",
                   names);
}

static bool add_file(json_t *files, const char *role, const char *path, GError **error) {
  g_autofree char *found = strchr(path, '/') ? g_strdup(path) : g_find_program_in_path(path);
  g_autoptr(GMappedFile) file = g_mapped_file_new(found ? found : path, false, error);
  if (!file)
    return false;
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
  g_autofree char *sha256 = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
  json_array_append_new(files, json_pack("{ss so ss}", "role", role, "path",
                                         json_of_text(found ? found : path), "sha256", sha256));
  return true;
}

/* Start-up code, linker scripts and the runner's scripts are part of what was validated. */
static bool add_named_files(json_t *files, const char *role, char *const *words, GError **error) {
  for (; words && *words; words++)
    if (g_file_test(*words, G_FILE_TEST_IS_REGULAR)) {
      g_autofree char *path = g_canonicalize_filename(*words, NULL);
      if (!add_file(files, role, path, error))
        return false;
    }
  return true;
}

static bool add_files(json_t *files, const struct toolchain *toolchain, GError **error) {
  char *const *runner = toolchain->runner_words;
  return add_file(files, "structcov", toolchain->structcov, error) &&
         add_file(files, "plugin and runtime", toolchain->plugin, error) &&
         add_file(files, "compiler driver", toolchain->cc_words[0], error) &&
         add_file(files, "compiler", toolchain->cc1, error) &&
         add_named_files(files, "link input", toolchain->ldflags_words, error) &&
         (!runner || (add_file(files, "runner", runner[0], error) &&
                      add_named_files(files, "runner input", runner + 1, error)));
}

static json_t *json_of_setting(const struct suite *suite, const struct toolchain *toolchain,
                               int64_t seconds) {
  g_autofree char *date = date_text(seconds);
  struct utsname host;
  uname(&host);
  g_autofree char *system = g_strjoin(" ", host.sysname, host.release, host.machine, NULL);
  g_autofree char *sha256 =
      g_compute_checksum_for_string(G_CHECKSUM_SHA256, suite->manifest->str, -1);
  return json_pack("{ss so so so so so so so so so so ss}", "tool", "structcov " STRUCTCOV_VERSION,
                   "date", json_of_text(date), "host", json_of_text(system), "compiler",
                   json_of_text(toolchain->cc), "compiler_version",
                   json_of_text(toolchain->version), "target", json_of_text(toolchain->target),
                   "compiler_options", json_of_text(toolchain->cflags), "link_options",
                   json_of_text(toolchain->ldflags), "runner", json_of_text(toolchain->runner),
                   "output_function", json_of_text(toolchain->write_byte), "suite",
                   json_of_text(suite->folder), "suite_sha256", sha256);
}

static unsigned count_of(const json_t *list, enum result result) {
  unsigned count = 0;
  for (size_t i = 0; i < json_array_size(list); i++)
    count += g_str_equal(record_text(json_array_get(list, i), "result"), result_names[result]);
  return count;
}

json_t *record_new(const struct suite *suite, const struct toolchain *toolchain, GError **error) {
  int64_t date;
  if (!date_choose(&date, error))
    return NULL;
  json_t *files = json_array();
  if (!add_files(files, toolchain, error)) {
    json_decref(files);
    return NULL;
  }
  json_t *requirements = json_array(), *cases = json_array();
  for (unsigned r = 0; r < suite->requirements->len; r++)
    json_array_append_new(requirements, json_of_requirement(suite, suite->requirements->pdata[r]));
  for (unsigned c = 0; c < suite->cases->len; c++)
    json_array_append_new(cases, json_of_case(suite->cases->pdata[c]));
  bool has_passed = count_of(requirements, RESULT_PASSED) > 0 &&
                    count_of(requirements, RESULT_FAILED) + count_of(cases, RESULT_FAILED) == 0;
  g_autofree char *manifest = g_utf8_make_valid(suite->manifest->str, -1);
  return json_pack("{si ss so so so so ss}", "version", RECORD_VERSION, "result",
                   result_names[has_passed ? RESULT_PASSED : RESULT_FAILED], "setting",
                   json_of_setting(suite, toolchain, date), "files", files, "requirements",
                   requirements, "cases", cases, "suite_manifest", manifest);
}

char *record_counts(const json_t *record, const char *key) {
  const json_t *list = json_object_get(record, key);
  return g_strdup_printf("%u passed, %u failed, %u not applicable", count_of(list, RESULT_PASSED),
                         count_of(list, RESULT_FAILED), count_of(list, RESULT_NOT_APPLICABLE));
}

static void append_failed_case(GString *output, const json_t *tried) {
  const char *name = record_text(tried, "name");
  if (*record_text(tried, "remark"))
    g_string_append_printf(output, "%s: %s\n", name, record_text(tried, "remark"));
  size_t index;
  const json_t *check;
  json_array_foreach(json_object_get(tried, "checks"), index, check) {
    if (record_has_failed(check))
      g_string_append_printf(output, "%s: %s %s: wanted %s, got %s\n", name,
                             record_text(check, "subject"), record_text(check, "measure"),
                             record_text(check, "wanted"), record_text(check, "got"));
  }
}

void record_append_summary(GString *output, const json_t *record) {
  size_t index;
  const json_t *item;
  json_array_foreach(json_object_get(record, "cases"), index, item) {
    if (record_has_failed(item))
      append_failed_case(output, item);
  }
  json_array_foreach(json_object_get(record, "requirements"), index, item) {
    if (record_has_failed(item))
      g_string_append_printf(output, "%s failed: %s\n", record_text(item, "id"),
                             record_text(item, "remark"));
  }
  g_autofree char *cases = record_counts(record, "cases");
  g_autofree char *requirements = record_counts(record, "requirements");
  g_string_append_printf(output, "Cases: %s\nRequirements: %s\nValidation %s\n", cases,
                         requirements, record_text(record, "result"));
}
