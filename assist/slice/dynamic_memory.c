/* Pages of cells, made when they are first written. A split never changes, so copies share it. */
#include "assist/slice/dynamic_memory.h"

#include <string.h>

enum { PAGE_CELLS = 4096 };

struct shadow {
  GHashTable *pages; /* by number */
  GArray *splits;    /* uint32_t, eight for each */
  uint64_t latest_number;
  cell *latest;
};

struct shadow *shadow_new(void) {
  struct shadow *shadow = g_new0(struct shadow, 1);
  shadow->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
  shadow->splits = g_array_new(false, false, sizeof(uint32_t));
  return shadow;
}

void shadow_free(struct shadow *shadow) {
  g_hash_table_unref(shadow->pages);
  g_array_unref(shadow->splits);
  g_free(shadow);
}

static cell *page_of(struct shadow *shadow, uint64_t address) {
  uint64_t number = address / PAGE_CELLS;
  if (number != shadow->latest_number)
    shadow->latest = g_hash_table_lookup(shadow->pages, &number);
  shadow->latest_number = number;
  return shadow->latest;
}

cell shadow_get(struct shadow *shadow, uint64_t address) {
  const cell *page = page_of(shadow, address);
  return page ? page[address % PAGE_CELLS] : 0;
}

void shadow_set(struct shadow *shadow, uint64_t address, cell value) {
  if (!page_of(shadow, address)) {
    shadow->latest = g_new0(cell, PAGE_CELLS);
    g_hash_table_insert(shadow->pages, g_memdup2(&shadow->latest_number, sizeof(uint64_t)),
                        shadow->latest);
  }
  shadow->latest[address % PAGE_CELLS] = value;
}

void shadow_forget(struct shadow *shadow, uint64_t address, uint64_t size) {
  for (uint64_t part; size > 0; address += part, size -= part) {
    part = MIN(size, PAGE_CELLS - address % PAGE_CELLS);
    cell *page = page_of(shadow, address);
    if (page)
      memset(page + address % PAGE_CELLS, 0, part * sizeof *page);
  }
}

uint32_t shadow_bit(const struct shadow *shadow, cell value, unsigned bit) {
  return value & CELL_IS_SPLIT
             ? g_array_index(shadow->splits, uint32_t, (value - CELL_IS_SPLIT) * 8UL + bit)
             : value;
}

cell shadow_split(struct shadow *shadow, const uint32_t nodes[8]) {
  g_array_append_vals(shadow->splits, nodes, 8);
  return CELL_IS_SPLIT + shadow->splits->len / 8 - 1;
}

void shadow_set_bits(struct shadow *shadow, uint64_t address, uint32_t first, uint32_t count,
                     uint32_t node) {
  for (uint32_t byte = 0; byte * 8 < first + count; byte++) {
    cell old = shadow_get(shadow, address + byte);
    uint32_t nodes[8];
    for (unsigned b = 0; b < 8; b++)
      nodes[b] = byte * 8 + b - first < count ? node : shadow_bit(shadow, old, b);
    shadow_set(shadow, address + byte, shadow_split(shadow, nodes));
  }
}
