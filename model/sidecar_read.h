/* Reads one XML document as a unit, without checking its indices or its checksum. */
#ifndef MODEL_SIDECAR_READ_H
#define MODEL_SIDECAR_READ_H

#include "model/unit.h"

struct span {
  const char *at, *end;
};

enum { DOCUMENT_SPANS = 3 };

struct document {
  struct span text[DOCUMENT_SPANS]; /* read as if joined */
  struct unit *unit;
  GArray *function_checksums; /* uint64_t */
  char *checksum;             /* as the root states it */
  char *fault;                /* or NULL */
};

/* Consumes the text and sets the other members. Threads may each read a document at once, after
   one call of xmlInitParser. */
void document_read(struct document *document);
void document_clear(struct document *document);

#endif
