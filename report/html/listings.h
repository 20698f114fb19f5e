/* The text of each source file, under the names and numbers that places use, cut into pages. */
#ifndef REPORT_HTML_LISTINGS_H
#define REPORT_HTML_LISTINGS_H

#include "report/project.h"

struct text_line {
  const char *bytes; /* not terminated */
  uint32_t length, number;
};

struct listing {
  const struct source_file *file;
  unsigned number;
  /* struct text_line, by number. Under #line, numbers can be missing or repeated. */
  GArray *lines;
  const struct source_file *host; /* another file that gave it lines by #line, or NULL */
  GPtrArray *pages;               /* struct page *; none if no function has a place in the file */
};

/* A page has every line number from its first to the next page's first. */
struct page {
  const struct listing *listing;
  unsigned number;
  uint32_t first_line;
  unsigned begin, end; /* in listing->lines */
  GArray *functions;   /* unsigned: the project's functions that have a place on it */
};

struct listings {
  GPtrArray *files;          /* struct listing *, by number */
  GPtrArray *file_of_source; /* for each unit, unsigned *: the number of each of its sources */
  GPtrArray *pages;          /* struct page *, of all files */
  GPtrArray *texts;          /* GMappedFile * */
};

/* Reads the sources. Returns NULL with an error if one cannot be read. */
struct listings *listings_read(const struct project *project, GError **error);
void listings_free(struct listings *listings);

/* Fills in the pages. */
void listings_paginate(struct listings *listings, const struct project *project);

static inline const unsigned *file_numbers_of(const struct listings *listings,
                                              const struct source_function *function) {
  return listings->file_of_source->pdata[function->copies[0].unit_index];
}

typedef struct listings Listings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listings, listings_free)

#endif
