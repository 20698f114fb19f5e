/* Cuts listings into pages between functions, and finds the functions on each. */
#include "report/html/listings.h"
#include "report/number_order.h"

/* A page ends at the first chance after this many lines, and after the second number at any cost.
 */
#define PAGE_LINES 1500
#define MAX_PAGE_LINES 12000

struct extent {
  uint32_t first, last;
};

static int compare_lines(const void *left, const void *right) {
  uint32_t a = ((const struct text_line *)left)->number;
  uint32_t b = ((const struct text_line *)right)->number;
  return ORDER(a, b);
}

static void sort_lines(GArray *lines) {
  const struct text_line *line = (const struct text_line *)lines->data;
  for (unsigned i = 1; i < lines->len; i++) {
    if (line[i].number < line[i - 1].number) {
      g_array_sort(lines, compare_lines);
      return;
    }
  }
}

static struct page *add_page(struct listings *listings, struct listing *listing, unsigned begin,
                             uint32_t first_line) {
  struct page *page = g_new(struct page, 1);
  *page = (struct page){listing,    listing->pages->len,
                        first_line, begin,
                        begin,      g_array_new(false, false, sizeof(unsigned))};
  g_ptr_array_add(listing->pages, page);
  g_ptr_array_add(listings->pages, page);
  return page;
}

/* `functions` are in the order of their first lines. */
static void cut(struct listings *listings, struct listing *listing, const GArray *functions) {
  sort_lines(listing->lines);
  const struct text_line *lines = (const struct text_line *)listing->lines->data;
  struct page *page = add_page(listings, listing, 0, 0);
  uint32_t busy_until = 0;
  for (unsigned i = 0, f = 0; i < listing->lines->len; page->end = ++i) {
    uint32_t number = lines[i].number;
    for (; functions && f < functions->len; f++) {
      struct extent function = g_array_index(functions, struct extent, f);
      if (function.first >= number)
        break;
      busy_until = MAX(busy_until, function.last);
    }
    unsigned limit = number > busy_until ? PAGE_LINES : MAX_PAGE_LINES;
    if (i - page->begin >= limit && number != lines[i - 1].number)
      page = add_page(listings, listing, i, number);
  }
}

struct placing {
  struct listings *listings;
  GArray **extents; /* by file */
  const unsigned *file_of_source;
  unsigned function;
};

static void place(const struct placing *placing, struct place at) {
  struct listing *listing = placing->listings->files->pdata[placing->file_of_source[at.source]];
  if (listing->pages->len == 0)
    cut(placing->listings, listing, placing->extents[listing->number]);
  struct page **pages = (struct page **)listing->pages->pdata;
  unsigned low = 0;
  for (unsigned high = listing->pages->len; high - low > 1;) {
    unsigned middle = (low + high) / 2;
    *(pages[middle]->first_line <= at.line ? &low : &high) = middle;
  }
  GArray *functions = pages[low]->functions;
  if (functions->len == 0 ||
      g_array_index(functions, unsigned, functions->len - 1) != placing->function)
    g_array_append_vals(functions, &placing->function, 1);
}

/* #include and #line can put part of a body anywhere. */
static void place_function(const struct placing *placing, const struct function *function) {
  place(placing, function->at);
  for (uint32_t s = 0; s < function->statement_count; s++)
    place(placing, function->statements[s].at);
  for (uint32_t c = 0; c < function->call_count; c++)
    place(placing, function->calls[c].at);
  for (uint32_t e = 0; e < function->exit_count; e++)
    place(placing, function->exits[e].at);
  for (uint32_t d = 0; d < function->decision_count; d++)
    for (uint32_t c = 0; c < function->decisions[d].condition_count; c++)
      place(placing, function->decisions[d].conditions[c].at);
  for (uint32_t s = 0; s < function->switch_count; s++)
    for (uint32_t c = 0; c < function->switches[s].case_count; c++)
      place(placing, function->switches[s].cases[c].at);
  for (uint32_t v = 0; v < function->variable_count; v++)
    for (uint32_t p = 0; p < function->variables[v].pair_count; p++)
      place(placing, function->variables[v].pairs[p].use_at);
}

void listings_paginate(struct listings *listings, const struct project *project) {
  g_autofree GArray **extents = g_new0(GArray *, listings->files->len);
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    const struct function *function = function_of(source);
    GArray **of_file = &extents[file_numbers_of(listings, source)[function->at.source]];
    if (!*of_file)
      *of_file = g_array_new(false, false, sizeof(struct extent));
    g_array_append_vals(*of_file, &(struct extent){function->at.line, function->last_line}, 1);
  }
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    place_function(&(struct placing){listings, extents, file_numbers_of(listings, source), f},
                   function_of(source));
  }
  for (unsigned i = 0; i < listings->files->len; i++)
    g_clear_pointer(&extents[i], g_array_unref);
}
