/* Merged files whose checksums are right and whose content is not. */
#include "report/runs/coding.h"
#include "report/runs/files.h"
#include "testsuite/unit/harness.h"

#include <string.h>

#define PATH "made.scov"

/* A file with one build of two units, each of 4 probes and 2 set bytes, and two attempts. */
enum flaw {
  NO_FLAW,
  NO_FRAME,
  SHORT_FINGERPRINT,
  BYTE_AFTER_UNITS,
  BUILD_PAST_THE_END,
  UNKNOWN_BUILD,
  UNNAMED_WITH_TWO_BUILDS,
  PROBE_PAST_THE_END,
  SHORT_IMAGE
};

static GString *hits_frame(enum flaw flaw) {
  g_autoptr(GString) hits = g_string_new(NULL);
  const char first[] = {1, flaw == PROBE_PAST_THE_END ? 4 : 3, 0};
  const char second[] = {0, 1, 1, 0};
  g_string_append_len(hits, first, sizeof first);
  g_string_append_len(hits, second, flaw == SHORT_IMAGE ? 3 : 4);
  GString *frame = g_string_new(NULL);
  if (flaw != NO_FRAME)
    put_frame(frame, hits);
  return frame;
}

static void put_build(GString *index, enum flaw flaw) {
  g_autoptr(GString) build = g_string_new(NULL);
  put_number(build, 2);
  for (char unit = 0; unit < 2; unit++) {
    const char fingerprint[FINGERPRINT_SIZE] = {unit};
    g_string_append_len(build, fingerprint, FINGERPRINT_SIZE);
    g_string_append(build, "\4\2");
    put_bytes(build, "/a.c", 4);
  }
  if (flaw == SHORT_FINGERPRINT)
    g_string_truncate(build, FINGERPRINT_SIZE);
  if (flaw == BYTE_AFTER_UNITS)
    g_string_append_c(build, 0);
  put_bytes(index, build->str, build->len);
}

static void put_attempt(GString *index, const char *test, enum flaw flaw, size_t frame_size) {
  put_bytes(index, test, strlen(test));
  const char record[] = {0, VERDICT_NONE, true, 0, 0};
  g_string_append_len(index, record, sizeof record);
  unsigned builds = flaw == UNNAMED_WITH_TWO_BUILDS ? 2 : 1;
  put_number(index, builds);
  for (unsigned b = 0; b < builds; b++) {
    put_number(index, flaw == UNKNOWN_BUILD);
    put_number(index, b == 0 ? frame_size : 0);
  }
}

static GString *write_file(enum flaw flaw) {
  g_autoptr(GString) hits = hits_frame(flaw);
  g_autoptr(GString) index = g_string_new(NULL);
  put_number(index, flaw == BUILD_PAST_THE_END ? 2 : 1);
  put_build(index, flaw);
  if (flaw == BUILD_PAST_THE_END) {
    g_string_append_len(index, "\0\0\0", 3);
    index->str[1] = 0x7f;
  } else {
    put_number(index, 2);
    put_attempt(index, "a", flaw, hits->len);
    put_attempt(index, "b", NO_FLAW, 0);
  }
  g_autoptr(GString) frame = g_string_new(NULL);
  put_frame(frame, index);
  GString *file = g_string_new(MERGED_MAGIC);
  const uint32_t header[] = {GUINT32_TO_LE(1), GUINT32_TO_LE((uint32_t)frame->len)};
  g_string_append_len(file, (const char *)header, sizeof header);
  g_string_append_len(file, frame->str, (gssize)frame->len);
  g_string_append_len(file, hits->str, (gssize)hits->len);
  CU_ASSERT(g_file_set_contents(PATH, file->str, (gssize)file->len, NULL));
  return file;
}

static struct runs *load(GError **error) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  g_ptr_array_add(paths, PATH);
  return runs_load(paths, error);
}

static void test_a_sound_file_merges_to_itself(void) {
  for (enum flaw flaw = NO_FLAW; flaw <= NO_FRAME; flaw++) {
    g_autoptr(GString) file = write_file(flaw);
    g_autoptr(Runs) runs = load(NULL);
    g_autoptr(GString) merged = runs ? merged_file_format(runs_attempts(runs), NULL, NULL) : NULL;
    CU_ASSERT(merged && g_string_equal(merged, file));
  }
}

static void test_each_flaw_is_refused(void) {
  for (enum flaw flaw = SHORT_FINGERPRINT; flaw <= SHORT_IMAGE; flaw++) {
    g_string_free(write_file(flaw), true);
    g_autoptr(GError) error = NULL;
    g_autoptr(Runs) runs = load(&error);
    CU_ASSERT(!runs || !merged_file_format(runs_attempts(runs), NULL, &error));
    const char *symptom = flaw < PROBE_PAST_THE_END ? PATH " is damaged: its index is wrong"
                                                    : PATH " is damaged: its hits do not fit";
    CU_ASSERT(error && g_str_has_prefix(error->message, symptom));
  }
}

static void test_a_file_that_was_replaced_is_refused(void) {
  g_string_free(write_file(NO_FLAW), true);
  g_autoptr(Runs) runs = load(NULL);
  g_string_free(write_file(NO_FLAW), true);
  g_autoptr(GError) error = NULL;
  CU_ASSERT_PTR_NULL(merged_file_format(runs_attempts(runs), NULL, &error));
  CU_ASSERT(error && g_str_has_prefix(error->message, PATH " was replaced"));
}

const CU_TestInfo unit_tests[] = {
    UNIT_TEST(test_a_sound_file_merges_to_itself), UNIT_TEST(test_each_flaw_is_refused),
    UNIT_TEST(test_a_file_that_was_replaced_is_refused), CU_TEST_INFO_NULL};
