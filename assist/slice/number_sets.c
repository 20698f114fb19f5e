/* Keeps each set as a bit vector without zero words at its end, and remembers unions. */
#include "assist/slice/number_sets.h"

#include <string.h>

struct bits {
  set_id name;
  uint32_t size, word_count;
  uint64_t words[];
};

struct number_sets {
  GPtrArray *all;     /* struct bits *, by name */
  GHashTable *known;  /* the same, by content */
  GHashTable *unions; /* two names -> a name */
};

static unsigned hash_bits(const void *key) {
  const struct bits *bits = key;
  uint64_t hash = 0;
  for (uint32_t w = 0; w < bits->word_count; w++)
    hash = (hash ^ hash >> 29 ^ bits->words[w]) * 0x9e3779b97f4a7c15;
  return (unsigned)(hash >> 32);
}

static gboolean are_same_bits(const void *left, const void *right) {
  const struct bits *a = left;
  const struct bits *b = right;
  return a->word_count == b->word_count &&
         memcmp(a->words, b->words, a->word_count * sizeof *a->words) == 0;
}

static unsigned hash_pair(const void *key) {
  return (unsigned)((*(const uint64_t *)key * 0x9e3779b97f4a7c15) >> 32);
}

static struct bits *bits_new(uint32_t word_count) {
  struct bits *bits = g_malloc0(sizeof *bits + word_count * sizeof *bits->words);
  bits->word_count = word_count;
  return bits;
}

static set_id intern(struct number_sets *sets, struct bits *bits) {
  while (bits->word_count > 0 && bits->words[bits->word_count - 1] == 0)
    bits->word_count--;
  const struct bits *known = g_hash_table_lookup(sets->known, bits);
  if (known) {
    g_free(bits);
    return known->name;
  }
  for (uint32_t w = 0; w < bits->word_count; w++)
    bits->size += (uint32_t)__builtin_popcountll(bits->words[w]);
  bits->name = sets->all->len;
  g_ptr_array_add(sets->all, bits);
  g_hash_table_add(sets->known, bits);
  return bits->name;
}

struct number_sets *number_sets_new(void) {
  struct number_sets *sets = g_new(struct number_sets, 1);
  sets->all = g_ptr_array_new_with_free_func(g_free);
  sets->known = g_hash_table_new(hash_bits, are_same_bits);
  sets->unions = g_hash_table_new_full(hash_pair, g_int64_equal, g_free, NULL);
  intern(sets, bits_new(0));
  return sets;
}

void number_sets_free(struct number_sets *sets) {
  g_hash_table_unref(sets->unions);
  g_hash_table_unref(sets->known);
  g_ptr_array_unref(sets->all);
  g_free(sets);
}

set_id set_of(struct number_sets *sets, const uint32_t *numbers, size_t count) {
  uint32_t highest = 0;
  for (size_t i = 0; i < count; i++)
    highest = MAX(highest, numbers[i]);
  struct bits *bits = bits_new(highest / 64 + 1);
  for (size_t i = 0; i < count; i++)
    bits->words[numbers[i] / 64] |= 1ULL << numbers[i] % 64;
  return intern(sets, bits);
}

static uint64_t word_of(const struct bits *bits, uint32_t index) {
  return index < bits->word_count ? bits->words[index] : 0;
}

set_id set_union(struct number_sets *sets, set_id left, set_id right) {
  if (left == right || left == EMPTY_SET || right == EMPTY_SET)
    return MAX(left, right);
  uint64_t pair = (uint64_t)MAX(left, right) << 32 | MIN(left, right);
  set_id united = GPOINTER_TO_UINT(g_hash_table_lookup(sets->unions, &pair));
  if (united != EMPTY_SET)
    return united;
  const struct bits *a = sets->all->pdata[left];
  const struct bits *b = sets->all->pdata[right];
  struct bits *bits = bits_new(MAX(a->word_count, b->word_count));
  for (uint32_t w = 0; w < bits->word_count; w++)
    bits->words[w] = word_of(a, w) | word_of(b, w);
  united = intern(sets, bits);
  g_hash_table_insert(sets->unions, g_memdup2(&pair, sizeof pair), GUINT_TO_POINTER(united));
  return united;
}

set_id set_minus(struct number_sets *sets, set_id left, set_id right) {
  if (right == EMPTY_SET)
    return left;
  const struct bits *a = sets->all->pdata[left];
  struct bits *bits = bits_new(a->word_count);
  for (uint32_t w = 0; w < bits->word_count; w++)
    bits->words[w] = a->words[w] & ~word_of(sets->all->pdata[right], w);
  return intern(sets, bits);
}

uint32_t set_size(const struct number_sets *sets, set_id set) {
  return ((const struct bits *)sets->all->pdata[set])->size;
}

uint32_t set_next(const struct number_sets *sets, set_id set, uint32_t from) {
  const struct bits *bits = sets->all->pdata[set];
  uint64_t wanted = UINT64_MAX << from % 64;
  for (uint32_t w = from / 64; w < bits->word_count; w++, wanted = UINT64_MAX)
    if (bits->words[w] & wanted)
      return w * 64 + (uint32_t)__builtin_ctzll(bits->words[w] & wanted);
  return NONE;
}
