/* The copy of its sidecar that an object carries, in a section that is not loaded. The linker joins
   the copies end to end, with no padding: each is this header and then one Zstandard frame. */
#ifndef RUNTIME_EMBEDDED_SIDECAR_H
#define RUNTIME_EMBEDDED_SIDECAR_H

#include "runtime/core/format.h"

#define EMBEDDED_SIDECAR_SECTION ".structcov.sidecars"
#define EMBEDDED_SIDECAR_VERSION 1

/* In the target's byte order. */
struct embedded_sidecar {
  uint32_t version, frame_size;
  uint8_t fingerprint[RUN_FINGERPRINT_SIZE];
};

#endif
