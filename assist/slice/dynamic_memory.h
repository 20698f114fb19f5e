/* For each byte of a traced program's memory, the node that wrote it last. */
#ifndef ASSIST_SLICE_DYNAMIC_MEMORY_H
#define ASSIST_SLICE_DYNAMIC_MEMORY_H

#include <glib.h>
#include <stdint.h>

/* A node, 0 for none; or, for a byte that bit-fields share, a split with a node for each bit. */
typedef uint32_t cell;
#define CELL_IS_SPLIT (1U << 31)

struct shadow;
struct shadow *shadow_new(void);
void shadow_free(struct shadow *shadow);

cell shadow_get(struct shadow *shadow, uint64_t address);
void shadow_set(struct shadow *shadow, uint64_t address, cell value);
void shadow_forget(struct shadow *shadow, uint64_t address, uint64_t size);

uint32_t shadow_bit(const struct shadow *shadow, cell value, unsigned bit);
cell shadow_split(struct shadow *shadow, const uint32_t nodes[8]);

/* Writes `count` bits, from bit `first` after the address. */
void shadow_set_bits(struct shadow *shadow, uint64_t address, uint32_t first, uint32_t count,
                     uint32_t node);

#endif
