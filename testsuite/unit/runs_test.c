/* Random run files: which hits count, against a naive rule; merging; and damage. */
#include "report/runs/coding.h"
#include "report/runs/files.h"
#include "runtime/core/format.h"
#include "testsuite/unit/harness.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Each build has one unit. The last is an older build of the first, and has no sidecar. */
enum { BUILDS = 4, STALE_BUILD = BUILDS - 1, PROBES = 200000, SET_SIZE = 3, HITS = 6, FILES = 12 };
static const char *const sources[BUILDS] = {"/a.c", "/b.c", "/c.c", "/a.c"};
static const char *const tests[] = {"", "one", "two"};

struct run {
  unsigned test, attempt, build; /* attempts start in the order of their numbers */
  uint32_t probes[HITS];
  bool failed;
  uint8_t set;
};

struct description {
  struct run_header header;
  struct run_unit unit;
  char text[20];
};

static struct description describe(const struct run *run) {
  struct description start = {.header = {.magic = RUN_MAGIC,
                                         .version = RUN_VERSION,
                                         .verdict = run->failed ? RUN_FAILED : RUN_PASSED,
                                         .progress = RUN_FINISHED,
                                         .attempt = run->attempt,
                                         .start = run->attempt,
                                         .layout = run->build,
                                         .unit_count = 1,
                                         .description_size = sizeof start,
                                         .hits_offset = sizeof start,
                                         .hits_size = PROBES + SET_SIZE},
                              .unit = {{(uint8_t)run->build}, 0, PROBES, SET_SIZE}};
  g_snprintf(start.text, sizeof start.text, "%s%c%s", tests[run->test], 0, sources[run->build]);
  return start;
}

static void write_described(const char *path, const struct run *run, struct description start) {
  start.header.checksum = run_checksum(&start.header);
  unlink(path);
  int file = open(path, O_WRONLY | O_CREAT, 0600);
  CU_ASSERT(write(file, &start, sizeof start) > 0);
  for (unsigned i = 0; i < HITS; i++)
    CU_ASSERT(pwrite(file, "\1", 1, (off_t)sizeof start + run->probes[i]) > 0);
  uint8_t set[SET_SIZE] = {0, 2, run->set};
  CU_ASSERT(pwrite(file, set, SET_SIZE, sizeof start + PROBES) > 0);
  close(file);
}

static void write_run(const char *path, const struct run *run) {
  write_described(path, run, describe(run));
}

static unsigned below(GRand *random, int limit) {
  return (unsigned)g_rand_int_range(random, 0, limit);
}

static GPtrArray *write_random_runs(GRand *random, struct run runs[FILES]) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < FILES; i++) {
    struct run *run = &runs[i];
    run->test = below(random, 3);
    run->attempt = run->test ? below(random, 5) : 0;
    run->build = below(random, 10) ? below(random, STALE_BUILD) : STALE_BUILD;
    run->failed = below(random, 6) == 0;
    run->set = (uint8_t)below(random, 4);
    for (unsigned h = 0; h < HITS; h++)
      run->probes[h] = h % 2 ? below(random, PROBES) : (below(random, 9) + PROBES - 4) % PROBES;
    g_ptr_array_add(paths, g_strdup_printf("%u.scov", i));
    write_run(paths->pdata[i], run);
  }
  return paths;
}

static bool in_one_attempt(const struct run *a, const struct run *b) {
  return a->test == b->test && a->attempt == b->attempt && (a->attempt || a->build == b->build);
}

static bool is_stale(const struct run *runs, const struct run *run) {
  for (const struct run *other = runs; other < runs + FILES; other++)
    if (in_one_attempt(run, other) && other->build == STALE_BUILD)
      return true;
  return false;
}

static bool naively_counts(const struct run *runs, const struct run *run) {
  for (const struct run *part = runs; run->attempt && part < runs + FILES; part++) {
    if (!in_one_attempt(run, part))
      continue;
    if (part->failed)
      return false;
    for (const struct run *later = runs; later < runs + FILES; later++)
      if (later->test == run->test && later->attempt > run->attempt &&
          later->build == part->build && !is_stale(runs, later))
        return false;
  }
  return !is_stale(runs, run);
}

static GHashTable *new_facts(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static char *fact(const char *test, uint64_t attempt, unsigned build, char kind, unsigned value) {
  return g_strdup_printf("%s %u %u %c %u", test, (unsigned)attempt, build, kind, value);
}

static GHashTable *naive_facts(const struct run *runs) {
  GHashTable *facts = new_facts();
  for (const struct run *run = runs; run < runs + FILES; run++) {
    if (!naively_counts(runs, run))
      continue;
    for (unsigned h = 0; h < HITS; h++)
      g_hash_table_add(facts,
                       fact(tests[run->test], run->attempt, run->build, 'p', run->probes[h]));
    g_hash_table_add(facts, fact(tests[run->test], run->attempt, run->build, 's', run->set));
  }
  return facts;
}

static void add_facts(const struct attempt *attempt, const struct unit_hits *hits, void *facts) {
  for (uint32_t i = 0; i < hits->probe_count; i++) {
    CU_ASSERT(i == 0 || hits->probes[i - 1] < hits->probes[i]);
    g_hash_table_add(facts,
                     fact(attempt->test, attempt->id, hits->unit_index, 'p', hits->probes[i]));
  }
  for (uint32_t i = 0; i < hits->set_count; i++)
    CU_ASSERT(g_hash_table_add(
        facts, fact(attempt->test, attempt->id, hits->unit_index, 's', hits->sets[i][2])));
}

static GHashTable *read_facts(const GPtrArray *paths, GError **error) {
  struct source source[STALE_BUILD];
  struct unit unit[STALE_BUILD];
  g_autoptr(GPtrArray) units = g_ptr_array_new();
  for (unsigned b = 0; b < STALE_BUILD; b++) {
    source[b] = (struct source){.path = sources[b]};
    unit[b] = (struct unit){.fingerprint = {{(uint8_t)b}},
                            .sources = &source[b],
                            .source_count = 1,
                            .probe_count = PROBES,
                            .set_size = SET_SIZE};
    g_ptr_array_add(units, &unit[b]);
  }
  g_autoptr(Runs) runs = runs_load(paths, error);
  if (!runs || !runs_select(runs, units, false, error))
    return NULL;
  g_autoptr(GHashTable) facts = new_facts();
  for (unsigned i = 0; i < runs_attempts(runs)->len; i++) {
    const struct attempt *attempt = runs_attempts(runs)->pdata[i];
    if (attempt->standing == ATTEMPT_COUNTS && !runs_visit(runs, attempt, add_facts, facts, error))
      return NULL;
  }
  return g_steal_pointer(&facts);
}

static bool are_same_facts(GHashTable *a, GHashTable *b) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, a);
  for (void *key; g_hash_table_iter_next(&each, &key, NULL);)
    if (!g_hash_table_contains(b, key))
      return false;
  return g_hash_table_size(a) == g_hash_table_size(b);
}

static GPtrArray *only(const char *path) {
  GPtrArray *paths = g_ptr_array_new();
  g_ptr_array_add(paths, (void *)path);
  return paths;
}

static void save(const char *path, const char *bytes, size_t size) {
  unlink(path);
  CU_ASSERT(g_file_set_contents_full(path, bytes, (gssize)size, 0, 0600, NULL));
}

static GString *merge(const GPtrArray *paths, const char *output) {
  g_autoptr(Runs) runs = runs_load(paths, NULL);
  GString *merged = merged_file_format(runs_attempts(runs), NULL, NULL);
  save(output, merged->str, merged->len);
  return merged;
}

static void test_counts_what_the_naive_rule_does(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 150; round++) {
    struct run runs[FILES];
    g_autoptr(GPtrArray) paths = write_random_runs(random, runs);
    g_autoptr(GHashTable) wanted = naive_facts(runs);
    g_autoptr(GHashTable) direct = read_facts(paths, NULL);
    CU_ASSERT(direct && are_same_facts(wanted, direct));
    g_string_free(merge(paths, "all.scov"), true);
    g_autoptr(GPtrArray) all = only("all.scov");
    g_autoptr(GHashTable) merged = read_facts(all, NULL);
    CU_ASSERT(merged && are_same_facts(wanted, merged));
  }
}

static void test_any_grouping_merges_to_the_same_bytes(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int round = 0; round < 50; round++) {
    struct run runs[FILES];
    g_autoptr(GPtrArray) paths = write_random_runs(random, runs);
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = only("first.scov");
    for (unsigned i = 0; i < FILES; i++) {
      unsigned side = below(random, 3);
      if (side != 0)
        g_ptr_array_insert(first, 0, paths->pdata[i]);
      if (side != 1)
        g_ptr_array_insert(rest, (int)below(random, (int)rest->len + 1), paths->pdata[i]);
    }
    g_string_free(merge(first, "first.scov"), true);
    g_autoptr(GString) in_steps = merge(rest, "steps.scov");
    g_autoptr(GString) at_once = merge(paths, "all.scov");
    CU_ASSERT(g_string_equal(in_steps, at_once));
  }
}

/* Damage has to be refused by name. If `harmless` is given, it may instead leave those facts. */
static void check_damaged(const char *bytes, size_t size, GHashTable *harmless) {
  save("damaged.scov", bytes, size);
  g_autoptr(GPtrArray) paths = only("damaged.scov");
  g_autoptr(GError) error = NULL;
  g_autoptr(GHashTable) facts = read_facts(paths, &error);
  CU_ASSERT(facts ? harmless && are_same_facts(harmless, facts)
                  : g_str_has_prefix(error->message, "damaged.scov is damaged"));
}

static void check_each_damage(const char *path, size_t span) {
  g_autoptr(GPtrArray) paths = only(path);
  g_autoptr(GHashTable) facts = read_facts(paths, NULL);
  CU_ASSERT_FATAL(facts && g_hash_table_size(facts) > 0);
  g_autofree char *bytes = NULL;
  size_t size;
  CU_ASSERT_FATAL(g_file_get_contents(path, &bytes, &size, NULL));
  check_damaged(bytes, size - 1, NULL);
  check_damaged(bytes, size + 1, NULL);
  for (size_t at = 0; at < MIN(span, size); at++) {
    check_damaged(bytes, at, NULL);
    for (int bit = 1; bit < 7; bit += 2) {
      bytes[at] = (char)(bytes[at] ^ 1 << bit);
      check_damaged(bytes, size, facts);
      bytes[at] = (char)(bytes[at] ^ 1 << bit);
    }
  }
}

static void test_refuses_damage(void) {
  write_run("0.scov", &(struct run){.test = 1, .attempt = 1, .probes = {1, 5, 70000}, .set = 3});
  check_each_damage("0.scov", 200);
  struct run runs[FILES];
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(GPtrArray) paths = write_random_runs(random, runs);
  g_string_free(merge(paths, "all.scov"), true);
  check_each_damage("all.scov", SIZE_MAX);
}

static const struct run plain_run = {.test = 1, .attempt = 1, .probes = {1, 5, 70000}};

/* Whether loading fails with this in its message; or for NULL, whether it succeeds. */
static bool loads_with(struct description description, const char *symptom) {
  write_described("0.scov", &plain_run, description);
  g_autoptr(GPtrArray) paths = only("0.scov");
  g_autoptr(GError) error = NULL;
  g_autoptr(Runs) runs = runs_load(paths, &error);
  return symptom ? error && strstr(error->message, symptom) : runs != NULL;
}

static void test_refuses_wrong_descriptions_with_right_checksums(void) {
  struct description edited = describe(&plain_run);
  memset(edited.text, 'x', sizeof edited.text);
  CU_ASSERT(loads_with(edited, "its header is wrong"));
  edited.text[sizeof edited.text - 1] = '\0'; /* a test's name, but no source */
  CU_ASSERT(loads_with(edited, "its header is wrong"));
  edited = describe(&plain_run);
  edited.unit.offset = 1;
  CU_ASSERT(loads_with(edited, "its header is wrong"));
  edited.header.magic = GUINT64_SWAP_LE_BE(RUN_MAGIC);
  CU_ASSERT(loads_with(edited, "another byte order"));
  edited = describe(&plain_run);
  static const uint32_t states[] = {RUN_RUNNING, RUN_CUT_SHORT, 0};
  for (size_t s = 0; s < G_N_ELEMENTS(states); s++) {
    edited.header.progress = states[s];
    CU_ASSERT(loads_with(edited, states[s] ? NULL : "its header is wrong"));
  }
}

static void test_many_records_of_one_attempt_are_one(void) {
  write_run("0.scov", &plain_run);
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  for (unsigned i = 0; i < 200; i++)
    g_ptr_array_add(paths, "0.scov");
  g_autoptr(Runs) runs = runs_load(paths, NULL);
  CU_ASSERT(runs && runs_attempts(runs)->len == 1);
}

static bool read_fails_with(const struct piece *piece, const char *symptom) {
  g_autoptr(GHashTable) hits = hit_table_new();
  g_autoptr(GError) error = NULL;
  return !piece_read(piece, hits, &error) && strstr(error->message, symptom);
}

/* Takes the place of the C library's, to empty the file just after one kind of seek. */
static int fatal_seek = -1;
off_t lseek(int fd, off_t offset, int whence) {
  off_t found = syscall(SYS_lseek, fd, offset, whence);
  if (whence == fatal_seek)
    CU_ASSERT_EQUAL(truncate("0.scov", 0), 0);
  return found;
}

static void test_refuses_a_file_that_changes_while_it_is_read(void) {
  write_run("0.scov", &plain_run);
  g_autoptr(GPtrArray) paths = only("0.scov");
  g_autoptr(Runs) runs = runs_load(paths, NULL);
  const struct attempt *attempt = runs_attempts(runs)->pdata[0];
  const struct piece *piece = &g_array_index(attempt->pieces, struct piece, 0);

  for (fatal_seek = SEEK_DATA; fatal_seek <= SEEK_HOLE; fatal_seek++) {
    CU_ASSERT(read_fails_with(piece, "is damaged"));
    write_run("0.scov", &plain_run);
  }
  fatal_seek = -1;

  struct open_file file = {"0.scov", open("0.scov", O_RDWR), {0}};
  CU_ASSERT_EQUAL(fstat(file.descriptor, &file.status), 0);
  CU_ASSERT_EQUAL(ftruncate(file.descriptor, sizeof(struct run_header)), 0);
  CU_ASSERT_FALSE(mapped_file_load(runs, &file, NULL));
  CU_ASSERT_PTR_NULL(read_frame(file.descriptor, 0, 1000));
  close(file.descriptor);
  CU_ASSERT(read_fails_with(piece, "not as long as its header says"));

  write_run("0.scov", &(struct run){.test = 2});
  CU_ASSERT(read_fails_with(piece, "was replaced"));
  unlink("0.scov");
  CU_ASSERT(read_fails_with(piece, "cannot read 0.scov"));
  CU_ASSERT_PTR_NULL(runs_load(paths, NULL));
}

static void test_numbers_and_strings_stay_within_their_bytes(void) {
  static const char *const damaged[] = {"", "\x80", "\2a",
                                        "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\1"};
  for (size_t d = 0; d < G_N_ELEMENTS(damaged); d++) {
    g_autoptr(GBytes) bytes = g_bytes_new(damaged[d], strlen(damaged[d]));
    struct reader in = reader_of(bytes);
    g_autofree char *text = take_string(&in);
    CU_ASSERT(in.is_damaged);
    CU_ASSERT_STRING_EQUAL(text, "");
  }
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_counts_what_the_naive_rule_does),
                                  UNIT_TEST(test_any_grouping_merges_to_the_same_bytes),
                                  UNIT_TEST(test_refuses_damage),
                                  UNIT_TEST(test_refuses_wrong_descriptions_with_right_checksums),
                                  UNIT_TEST(test_many_records_of_one_attempt_are_one),
                                  UNIT_TEST(test_refuses_a_file_that_changes_while_it_is_read),
                                  UNIT_TEST(test_numbers_and_strings_stay_within_their_bytes),
                                  CU_TEST_INFO_NULL};
