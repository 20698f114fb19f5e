/* The runtime's vector sets, against a table of the keys that went in. */
#include <stddef.h>
#include <stdint.h>

/* Stands for another thread, which claims this slot between a look at it and the exchange. */
static uint8_t *contested_slot;
static void contest(uint8_t *slot) {
  if (slot == contested_slot)
    *slot = 1;
}
#define __atomic_compare_exchange_n(slot, ...)                                                     \
  (contest(slot), __atomic_compare_exchange_n(slot, __VA_ARGS__))

/* Under another name, so that this test can be measured: a unit with its own gets no runtime. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define __structcov_record_vector record_vector
#include "runtime/core/hits.c" /* NOLINT(bugprone-suspicious-include): it is in no library */
#include "testsuite/unit/harness.h"

#include <glib.h>
#include <string.h>

enum { KEY_SIZE = 2, KEYS = 1 << 16, CAPACITY = 300, SET_SIZE = 1 + CAPACITY * (1 + KEY_SIZE) };

static void record(uint8_t *set, unsigned key) {
  __structcov_record_vector(set, CAPACITY, (uint8_t[]){(uint8_t)key, (uint8_t)(key >> 8)},
                            KEY_SIZE);
}

/* Marks the keys in the set, and returns how many slots are complete. */
static unsigned list_keys(const uint8_t *set, bool found[KEYS]) {
  unsigned count = 0;
  for (const uint8_t *slot = set + 1; slot < set + SET_SIZE; slot += 1 + KEY_SIZE)
    if (slot[0] == 2) {
      found[slot[1] | slot[2] << 8] = true;
      count++;
    }
  return count;
}

static void test_holds_each_key_once_until_it_overflows(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 100; round++) {
    uint8_t set[SET_SIZE] = {0};
    bool kept[KEYS] = {false};
    unsigned distinct = 0;
    bool overflowed = false;
    for (int i = 0; i < round * 10; i++) {
      unsigned key = (unsigned)g_rand_int_range(random, 0, 450) * 129;
      record(set, key);
      overflowed |= !kept[key] && distinct == CAPACITY;
      if (!kept[key] && !overflowed) {
        kept[key] = true;
        distinct++;
      }
    }
    bool found[KEYS] = {false};
    CU_ASSERT_EQUAL(list_keys(set, found), distinct);
    CU_ASSERT(memcmp(found, kept, sizeof kept) == 0);
    CU_ASSERT_EQUAL(set[0], overflowed);
  }
}

static void test_passes_over_a_slot_whose_writer_was_interrupted(void) {
  uint8_t set[SET_SIZE] = {0};
  record(set, 0x0707);
  uint8_t *slot = memchr(set, 2, sizeof set);
  *slot = 1;
  record(set, 0x0707);
  bool found[KEYS] = {false};
  CU_ASSERT_EQUAL(list_keys(set, found), 1);
  CU_ASSERT(found[0x0707]);
  CU_ASSERT_EQUAL(*slot, 1);
}

static void test_passes_over_a_slot_that_another_thread_wins(void) {
  uint8_t set[SET_SIZE] = {0};
  uint8_t key[KEY_SIZE] = {7, 7};
  contested_slot = set + 1 + (size_t)first_slot(key, KEY_SIZE, CAPACITY) * (1 + KEY_SIZE);
  record(set, 0x0707);
  bool found[KEYS] = {false};
  CU_ASSERT_EQUAL(list_keys(set, found), 1);
  CU_ASSERT(found[0x0707]);
  CU_ASSERT(memcmp(contested_slot, "\1\0\0", 1 + KEY_SIZE) == 0);
  contested_slot = NULL;
}

enum { THREADS = 4, KEYS_PER_THREAD = 70 };

struct recorder {
  uint8_t *set;
  unsigned first_key;
};

static void *record_own_keys(void *data) {
  const struct recorder *recorder = data;
  for (unsigned i = 0; i < KEYS_PER_THREAD; i++)
    record(recorder->set, recorder->first_key + i);
  return NULL;
}

static void test_threads_lose_no_key(void) {
  for (int round = 0; round < 100; round++) {
    uint8_t set[SET_SIZE] = {0};
    struct recorder recorders[THREADS];
    GThread *threads[THREADS];
    for (unsigned t = 0; t < THREADS; t++) {
      recorders[t] = (struct recorder){set, t * KEYS_PER_THREAD};
      threads[t] = g_thread_new(NULL, record_own_keys, &recorders[t]);
    }
    for (unsigned t = 0; t < THREADS; t++)
      g_thread_join(threads[t]);
    bool found[KEYS] = {false};
    list_keys(set, found);
    CU_ASSERT_PTR_EQUAL(memchr(found, false, KEYS), found + (size_t)THREADS * KEYS_PER_THREAD);
  }
}

static void test_adds_early_hits_key_by_key(void) {
  enum { PROBES = 21 };
  struct {
    alignas(HITS_ALIGNMENT) uint8_t hits[PROBES + SET_SIZE];
    struct set_descriptor set;
    struct unit_descriptor unit;
  } object = {.set = {0, CAPACITY, KEY_SIZE}, .unit = {.probe_count = PROBES, .set_count = 1}};
  object.unit.hits = (relative_pointer)((intptr_t)object.hits - (intptr_t)&object.unit.hits);
  object.unit.sets = (relative_pointer)((intptr_t)&object.set - (intptr_t)&object.unit.sets);
  uint8_t image[sizeof object.hits] = {1};
  object.hits[2] = object.hits[PROBES - 1] = 1;
  for (unsigned key = 0; key < 200; key++) {
    record(object.hits + PROBES, key);
    record(image + PROBES, 299 - key);
  }
  hits_add(&object.unit, image);
  CU_ASSERT(memcmp(image, (uint8_t[PROBES + 1]){[0] = 1, [2] = 1, [PROBES - 1] = 1}, PROBES + 1) ==
            0);
  bool found[KEYS] = {false};
  CU_ASSERT_EQUAL(list_keys(image + PROBES, found), 300);
  CU_ASSERT_PTR_EQUAL(memchr(found, false, KEYS), found + 300);

  object.hits[PROBES] = 1; /* an overflow is handed on */
  hits_add(&object.unit, image);
  CU_ASSERT_EQUAL(image[PROBES], 1);
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_holds_each_key_once_until_it_overflows),
                                  UNIT_TEST(test_passes_over_a_slot_whose_writer_was_interrupted),
                                  UNIT_TEST(test_passes_over_a_slot_that_another_thread_wins),
                                  UNIT_TEST(test_threads_lose_no_key),
                                  UNIT_TEST(test_adds_early_hits_key_by_key),
                                  CU_TEST_INFO_NULL};
