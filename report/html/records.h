/* The data that the viewer reads: one record to a line, with tabs between its fields. The first
   field names the record. viewer/data.js is the reader. */
#ifndef REPORT_HTML_RECORDS_H
#define REPORT_HTML_RECORDS_H

#include "report/figures.h"

struct records {
  GString *text;
  const unsigned *file_of_source; /* for places: the report's number for each of a unit's sources */
};

/* Starts a record, or with a NULL name continues the last. Each letter of `types` takes a value:
     u  uint32_t; NONE is an empty field
     q  uint64_t
     s  a string of any bytes, or NULL
     w  a witness; empty unless it proves something
     p  struct place, as three fields
     t  const struct tally *, as four fields */
void record(const struct records *records, const char *name, const char *types, ...);

/* Returns a script that hands the records and some source text to the viewer. Both are in Base64,
   so nothing of the user's is ever parsed as code. */
GString *records_script(const struct records *records, const GString *source);

#endif
