/* Dumps that are written here and not by firmware: which attempts they make, and each refusal. */
#include <string.h>
#include <sys/wait.h>

#include "report/inputs.h"
#include "report/runs/dump.h"
#include "report/runs/files.h"
#include "testsuite/unit/harness.h"

enum { PROBES = 3 };

struct image {
  uint32_t table_size;
  struct firmware_unit unit;
  char source[4];
  uint8_t hits[PROBES + FIRMWARE_GUARD_SIZE];
};
#define IMAGE_SIZE (offsetof(struct image, hits) + PROBES + FIRMWARE_GUARD_SIZE)

static struct image image_of(uint8_t build, bool is_hit) {
  uint32_t size = sizeof(struct firmware_unit) + 4;
  return (struct image){
      size,
      {FIRMWARE_MAGIC, size, 0, PROBES + FIRMWARE_GUARD_SIZE, PROBES, 0, {build}, 1},
      "/a",
      {0, is_hit}};
}

static bool image_gives(struct image image, size_t size, const char *fault) {
  g_autoptr(Runs) runs = runs_new();
  g_autoptr(GArray) dumps = dumps_new();
  const char *found = dump_image_read(runs, DUMP_OUTSIDE_TEST, "", (uint8_t *)&image, size, dumps);
  return fault ? found && strstr(found, fault) && dumps->len == 0 : !found && dumps->len == 1;
}

static void test_images(void) {
  struct image image = image_of(1, true);
  for (size_t size = 0; size < IMAGE_SIZE; size++)
    CU_ASSERT(image_gives(image, size, "cut off"));
  CU_ASSERT(image_gives(image, IMAGE_SIZE, NULL));
  CU_ASSERT(image_gives(image, IMAGE_SIZE + 1, "longer than"));
  const struct {
    void *field;
    uint32_t value;
    const char *fault;
  } edits[] = {{&image.table_size, 0, "no unit"},
               {&image.table_size, 4, "table of units is wrong"},
               {&image.unit.magic, FIRMWARE_MAGIC + 1, "another version"},
               {&image.unit.size, 1000, "table of units is wrong"},
               {&image.unit.probes_per_byte, 2, "table of units is wrong"},
               {&image.unit.probe_count, PROBES + 1, "table of units is wrong"},
               {image.source, 0x61616161, "table of units is wrong"},
               {image.hits, 2, "no probe stores"},
               {image.hits, 1 << 8 * PROBES, "no probe stores"}};
  for (size_t e = 0; e < G_N_ELEMENTS(edits); e++) {
    image = image_of(1, true);
    memcpy(edits[e].field, &edits[e].value, sizeof edits[e].value);
    CU_ASSERT(image_gives(image, IMAGE_SIZE, edits[e].fault));
  }
  image = image_of(1, false);
  image.unit.probes_per_byte = 8;
  image.unit.hits_size = 1 + FIRMWARE_GUARD_SIZE;
  image.hits[0] = 1 << (PROBES - 1);
  CU_ASSERT(image_gives(image, IMAGE_SIZE - (PROBES - 1), NULL));
  image.hits[0] = 1 << PROBES;
  CU_ASSERT(image_gives(image, IMAGE_SIZE - (PROBES - 1), "no probe stores"));
}

/* Appends the three lines of a dump with these digits. */
static void append_lines(GString *log, const char *digits) {
  g_autofree char *data = g_strconcat("D", digits, NULL);
  const char *lines[] = {"B", data, "E"};
  uint32_t checksum = DUMP_CHECKSUM_SEED;
  for (size_t l = 0; l < G_N_ELEMENTS(lines); l++) {
    for (const char *at = lines[l]; *at; at++)
      checksum = dump_checksum(checksum, (uint8_t)*at);
    g_string_append_printf(log, "@scov1:%s:%08x\n", lines[l], checksum);
  }
}

static void append_dump(GString *log, enum dump_kind kind, char test, struct image image) {
  g_autoptr(GString) digits = g_string_new(NULL);
  g_string_printf(digits, "%02x%02x0001", kind, test);
  for (const uint8_t *at = (uint8_t *)&image; at < (uint8_t *)&image + IMAGE_SIZE; at++)
    g_string_append_printf(digits, "%02x%s", *at, *at ? "" : "01");
  append_lines(log, digits->str);
}

static bool log_gives(const char *text, size_t size, const char *message) {
  g_autoptr(Runs) runs = runs_new();
  g_autoptr(GArray) dumps = dumps_new();
  g_autoptr(GError) error = NULL;
  dump_log_read(runs, "log", text, size, dumps, &error);
  return message ? error && g_pattern_match_simple(message, error->message)
                 : !error && dumps->len == 1;
}

static void test_damaged_logs(void) {
  g_autoptr(GString) whole = g_string_new(NULL);
  append_dump(whole, DUMP_PASSED, 'a', image_of(1, true));
  for (size_t size = strlen("@scov1:B"); size < whole->len - 1; size++)
    CU_ASSERT(log_gives(whole->str, size, "log:1: *cut off*"));
  static const char *const edits[][3] = {
      {"@scov1:B", "@scov @scov3 @scov1:B", NULL},
      {"@scov1:B", "\n\r\n\r\r\n\r.@scov2:B", "log:5: *another version*"},
      {"@scov1:B", "", "log:2: the beginning*"},
      {"@scov1:D", "@scov1:B", "log:1: *cut off*"},
      {"@scov1:D", "@scov1:D00", "log:2: this line*"},
      {"@scov1:D", "@scov1:D0g", "log:2: this line*"},
      {"@scov1:E:", "@scov1:E", "log:3: this line*"}};
  for (size_t e = 0; e < G_N_ELEMENTS(edits); e++) {
    g_autoptr(GString) log = g_string_new(whole->str);
    g_string_replace(log, edits[e][0], edits[e][1], 1);
    CU_ASSERT(log_gives(log->str, log->len, edits[e][2]));
  }
  CU_ASSERT(log_gives("@scov1:", 7, "log:1: this line*"));
  static const char *const wrong_headers[] = {"01", "0161", "00010001", "060001"};
  for (size_t h = 0; h < G_N_ELEMENTS(wrong_headers); h++) {
    append_lines(g_string_truncate(whole, 0), wrong_headers[h]);
    CU_ASSERT(log_gives(whole->str, whole->len, "*its header is wrong"));
  }
  g_string_assign(whole, "@scov1:B");
  for (unsigned zeros = 0; zeros <= 64 << 20; zeros += 255)
    g_string_append(whole, "00ff");
  CU_ASSERT(log_gives(whole->str, whole->len, "*larger than 64 MiB*"));
}

static void test_utf_16(void) {
  g_autoptr(GString) log = g_string_new("\xef\xbb\xbf");
  append_dump(log, DUMP_PASSED, 'a', image_of(1, true));
  gsize size;
  g_autofree char *wide = g_convert(log->str, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
  CU_ASSERT(log_gives(wide, size, NULL));
  g_string_prepend(log, "\xff\xfe\xdc\xdc"); /* noise from a reset, which is no UTF-16 */
  CU_ASSERT(log_gives(log->str, log->len, NULL));
}

/* Runs a command without earlier runs. Returns whether it has this status and says this. */
static bool ends_with(const char *command, int wanted, const char *message) {
  g_autofree char *script = g_strconcat("rm -rf structcov-runs; ", command, NULL);
  g_autofree char *said = NULL;
  int status;
  return g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, NULL, 0, NULL, NULL, NULL,
                      &said, &status, NULL) &&
         WIFEXITED(status) && WEXITSTATUS(status) == wanted && strstr(said, message);
}

/* `wanted` has each attempt as test:verdict:units with hits. */
static void check_import(const char *command, const char *wanted) {
  CU_ASSERT_FATAL(ends_with(command, 0, ""));
  g_autoptr(Inputs) inputs = inputs_find((char *[]){"structcov-runs", NULL}, NULL);
  g_autoptr(Runs) runs = runs_load(inputs->runs, NULL);
  g_autoptr(GString) found = g_string_new(NULL);
  for (unsigned a = 0; a < runs->attempts->len; a++) {
    const struct attempt *attempt = runs->attempts->pdata[a];
    g_autoptr(GHashTable) hits = hit_table_new();
    for (unsigned p = 0; p < attempt->pieces->len; p++)
      CU_ASSERT(piece_read(&g_array_index(attempt->pieces, struct piece, p), hits, NULL));
    g_string_append_printf(found, "%s:%s:%u ", attempt->test, verdict_name(attempt->verdict),
                           g_hash_table_size(hits));
  }
  g_assert_cmpstr(g_strchomp(found->str), ==, wanted);
}

/* Each dump is four characters: its kind, its test, its build, and whether it has a hit. */
static void check_attempts(const char *dumps, const char *wanted) {
  g_autoptr(GString) log = g_string_new(NULL);
  g_auto(GStrv) words = g_strsplit(dumps, " ", 0);
  for (char **word = words; *word; word++) {
    static const char kinds[] = "-OBDFP";
    const char *at = *word;
    append_dump(log, (enum dump_kind)(strchr(kinds, at[0]) - kinds), at[1],
                image_of((uint8_t)at[2], at[3] == '+'));
  }
  CU_ASSERT(g_file_set_contents("log", log->str, -1, NULL));
  check_import("structcov import log", wanted);
}

static void test_attempts(void) {
  check_attempts("Oa1-", ":none:0");
  check_attempts("Ba1- Pa1+", "a:passed:1");
  check_attempts("Ba1+ Fa1-", ":none:1 a:failed:0");
  check_attempts("Ba1- Da1+ Pa1+", "a:passed:1");
  check_attempts("Pa1+ Pa1+", "a:passed:1 a:passed:1");
  /* A reset, another build or another test leaves the attempt without its verdict. */
  check_attempts("Da1+ Ba1-", "a:interrupted:1 a:interrupted:0");
  check_attempts("Ba1- Pa2+", "a:interrupted:0 a:passed:1");
  check_attempts("Ba1- Pb1+", "a:interrupted:0 b:passed:1");
}

static void test_command(void) {
  struct image image = image_of(1, true);
  CU_ASSERT(g_file_set_contents_full("image", (char *)&image, IMAGE_SIZE, 0, 0600, NULL));
  check_import("cat image | structcov import --test bench -", "bench:none:1");
  CU_ASSERT(
      ends_with("head -c 20 image | structcov import -", 2, "input is refused: it is cut off"));
  CU_ASSERT(ends_with("echo | structcov import -", 2, "holds no dump"));
  CU_ASSERT(ends_with("echo @scov1:D | structcov import -", 2, "the beginning"));
  CU_ASSERT(ends_with("structcov import missing", 2, "cannot read missing"));
  CU_ASSERT(ends_with("structcov import", 2, "name the log"));
  CU_ASSERT(ends_with("structcov import --all", 2, "--all"));
  CU_ASSERT(
      ends_with("STRUCTCOV_DIR=image structcov import image", 2, "cannot make the folder image"));
  CU_ASSERT(ends_with("structcov import image && run=$(ls structcov-runs/*) && rm $run && mkdir "
                      "$run && structcov import image",
                      2, "cannot write"));
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_images),  UNIT_TEST(test_damaged_logs),
                                  UNIT_TEST(test_utf_16),  UNIT_TEST(test_attempts),
                                  UNIT_TEST(test_command), CU_TEST_INFO_NULL};
