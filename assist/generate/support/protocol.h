/* How `structcov generate` talks to a harness: steps go in, and records come out. The layouts are
   the same on 32-bit and 64-bit targets. */
#ifndef GEN_PROTOCOL_H
#define GEN_PROTOCOL_H

#include <stdint.h>

enum { GEN_MAX_STEPS = 8192, GEN_MAX_OBJECTS = 256, GEN_MAX_WATCHES = 96, GEN_MAX_BATCH = 64 };

/* A count of blocks, and not a time, so that a seed gives the same tests on a busy machine. */
enum { GEN_MAX_BLOCKS = 250000 };

enum gen_action {
  GEN_STEP_BEGIN,  /* bits: the byte that fills memory which is not initialised; argument: whether
                      the candidate needs a process that no other has run in; index: enum gen_layout
                    */
  GEN_STEP_HITS,   /* the `bits` bytes of hits from `index` are wanted */
  GEN_STEP_OBJECT, /* bits: the size of the next object */
  GEN_STEP_MAP,    /* index: an address; bits: a size */
  GEN_STEP_WATCH,  /* a place to read before and after the last call */
  GEN_STEP_CALL,   /* index: a function; object: its result, then `argument` parameters; bits: how
                      often. Its settings follow. */
  GEN_STEP_SET,
  GEN_STEP_END /* bits: whether more of the batch follows */
};

/* How the objects' addresses are ordered. */
enum gen_layout { GEN_ANY_ORDER, GEN_ASCENDING, GEN_DESCENDING };

enum gen_base { GEN_BASE_NONE, GEN_BASE_OBJECT, GEN_BASE_SYMBOL, GEN_BASE_FIXED, GEN_BASE_STUB };

/* A place is `width` bits from `bit` of root `index`. A value is `bits` past base `object`. */
struct gen_step {
  uint32_t action, root, argument, occurrence, width, base, object, unused;
  uint64_t index, bit, bits;
};

enum gen_tag {
  GEN_RECORD_COMPARISON, /* its site and operands */
  GEN_RECORD_BLOCK,      /* its site, and a power of two: how often it has run */
  GEN_RECORD_WATCH,      /* before and after */
  GEN_RECORD_HIT,        /* a byte's offset and value */
  GEN_RECORD_TEXT,       /* up to eight characters of "WHAT\nFILE", the first in the lowest byte */
  GEN_RECORD_COST,       /* about how many nanoseconds something took besides the blocks */
  GEN_RECORD_PLACE,      /* the address of a fault's last block; only within a harness */
  GEN_RECORD_END         /* site: enum gen_ending; the blocks that ran, and a line */
};

enum gen_ending { GEN_RETURNED, GEN_LEFT, GEN_FAULTED };

struct gen_record {
  uint32_t tag, site;
  uint64_t a, b;
};

#endif
