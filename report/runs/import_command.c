/* structcov import: turns a firmware's log, or a debugger's dump, into a run file. */
#include "model/whole_file.h"
#include "report/options.h"
#include "report/output.h"
#include "report/progress.h"
#include "report/runs/dump.h"
#include "report/runs/files.h"
#include "runtime/posix/environment.h"

#include <string.h>
#include <unistd.h>

static const struct usage usage = {
    .command = "import",
    .operands = "FILE...",
    .summary = "Make a run file of the dumps in each FILE: a firmware's log, or what gdb's\n"
               "structcov-dump saved. - is the standard input. The run files go to\n"
               "$" FOLDER_VARIABLE ", or else to " DEFAULT_FOLDER "/.",
    .example = "structcov import uart.log"};

struct capture {
  const char *name;
  char *bytes;
  size_t size;
  uint64_t hash;
  int64_t time; /* when it was saved: firmware has no clock that orders attempts */
};

static bool read_capture(const char *path, struct capture *capture, GError **error) {
  bool is_piped = g_str_equal(path, "-");
  capture->name = is_piped ? "standard input" : path;
  capture->bytes = is_piped ? read_whole_stream(STDIN_FILENO, capture->name, LIMIT_TOOL_OUTPUT,
                                                &capture->size, error)
                            : read_whole_file(path, LIMIT_TOOL_OUTPUT, &capture->size, error);
  if (!capture->bytes)
    return false;
  struct stat status = {0};
  if (is_piped)
    fstat(STDIN_FILENO, &status);
  else
    stat(path, &status);
  capture->time = S_ISREG(status.st_mode)
                      ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
                      : g_get_real_time();
  capture->hash = run_hash(RUN_HASH_SEED, capture->bytes, capture->size);
  return true;
}

static bool read_dumps(struct runs *runs, const struct capture *capture, GArray *dumps,
                       GError **error) {
  const uint8_t *bytes = (const uint8_t *)capture->bytes;
  if (is_dump_image(bytes, capture->size)) {
    const char *fault = dump_image_read(runs, DUMP_OUTSIDE_TEST, "", bytes, capture->size, dumps);
    return fault ? fail(error, "%s is refused: %s; save it again", capture->name, fault) : true;
  }
  if (!dump_log_read(runs, capture->name, capture->bytes, capture->size, dumps, error))
    return false;
  if (dumps->len > 0)
    return true;
  return fail(error,
              "%s holds no dump; the firmware has to call STRUCTCOV_SET_OUTPUT and then end a test "
              "or call STRUCTCOV_DUMP, or gdb has to save it with structcov-dump",
              capture->name);
}

static void add_record(struct runs *runs, const struct attempt *record, const struct dump *dump,
                       enum piece_kind kind) {
  struct piece piece = {.kind = kind, .build = dump->build, .path = "", .hits = dump->hits};
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof piece);
  g_array_append_val(pieces, piece);
  runs_add_attempt(runs, record, NULL, pieces);
}

/* Whether the next dump is from the same attempt. If not, the firmware stopped or was reset. */
static bool is_continued(const GArray *dumps, unsigned index) {
  const struct dump *dump = &g_array_index(dumps, struct dump, index);
  return index + 1 < dumps->len && dump->kind < DUMP_FAILED && dump[1].kind >= DUMP_DURING_TEST &&
         dump[1].build == dump->build && g_str_equal(dump[1].test, dump->test);
}

static void add_attempts(struct runs *runs, const struct capture *capture, const GArray *dumps,
                         const char *default_test) {
  for (unsigned i = 0; i < dumps->len; i++) {
    const struct dump *dump = &g_array_index(dumps, struct dump, i);
    struct attempt record = {
        .test = default_test, .finished = true, .start = capture->time - dumps->len + i};
    bool hits_are_named = dump->kind >= DUMP_DURING_TEST;
    if (!hits_are_named && (dump->kind == DUMP_OUTSIDE_TEST || g_hash_table_size(dump->hits) > 0))
      add_record(runs, &record, dump, PIECE_IN_MEMORY);
    if (dump->kind == DUMP_OUTSIDE_TEST || is_continued(dumps, i))
      continue;
    record.test = dump->test;
    record.id = run_hash(capture->hash, &record.start, sizeof record.start) | 1;
    record.finished = dump->kind >= DUMP_FAILED;
    record.verdict = dump->kind == DUMP_PASSED   ? VERDICT_PASSED
                     : dump->kind == DUMP_FAILED ? VERDICT_FAILED
                                                 : VERDICT_INTERRUPTED;
    add_record(runs, &record, dump, hits_are_named ? PIECE_IN_MEMORY : PIECE_ELSEWHERE);
  }
  runs_sort(runs);
}

/* The name comes from the content, so importing twice changes nothing and replaces no other run. */
static bool write_runs(const struct runs *runs, uint64_t hash, GError **error) {
  const char *folder = make_run_folder(error);
  if (!folder)
    return false;
  g_autofree char *path =
      g_strdup_printf("%s/firmware-%016" G_GINT64_MODIFIER "x" RUN_SUFFIX, folder, hash);
  /* Only reading a file can fail, and these hits are in memory. */
  g_autoptr(GString) merged = merged_file_format(runs->attempts, NULL, NULL);
  return output_write(path, merged->str, merged->len, error);
}

static bool import(const char *path, const char *test, GError **error) {
  SHOW_STEP("importing");
  struct capture capture = {0};
  g_autoptr(Runs) runs = runs_new();
  g_autoptr(GArray) dumps = dumps_new();
  bool is_read = read_capture(path, &capture, error) && read_dumps(runs, &capture, dumps, error);
  g_free(capture.bytes);
  if (!is_read)
    return false;
  add_attempts(runs, &capture, dumps, test);
  return write_runs(runs, run_hash(capture.hash, test, strlen(test)), error);
}

int command_import(int argc, char **argv) {
  g_autofree char *test = NULL;
  const GOptionEntry entries[] = {{"test", 't', 0, G_OPTION_ARG_FILENAME, &test,
                                   "The name for hits from outside a named test", "NAME"},
                                  {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  if (!paths[0])
    return usage_error(&usage, "name the log or dump to import");
  int status = STATUS_SUCCESS;
  for (char **path = paths; *path; path++) {
    g_autoptr(GError) error = NULL;
    if (!import(*path, test ? test : "", &error))
      status = print_error(error);
  }
  return status;
}
