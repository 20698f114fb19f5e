/* The units of this program or library, as the linker laid them out. */
#ifndef RUNTIME_POSIX_MODULE_H
#define RUNTIME_POSIX_MODULE_H

#include "runtime/core/hits.h"

#include <stdbool.h>

/* The largest page that the target's kernels use. */
#if defined __x86_64__ || defined __i386__ || defined __arm__
#define MODULE_PAGE_SIZE 4096
#else
#define MODULE_PAGE_SIZE 65536
#endif

/* Fills in what a header says about the units, for a test with this name. */
void module_measure(struct run_header *header, const char *test);

/* Writes the rest of the description after a header that module_measure filled in. */
void module_describe(struct run_header *header, const char *test);

/* Returns the hits if they have their pages to themselves. Otherwise, as under some linker scripts,
   a file cannot be mapped over them: returns NULL. */
void *module_pages(void);

/* Adds the hits in memory to an image of them. */
void module_add_hits(uint8_t *image);

void module_clear_hits(void);

#endif
