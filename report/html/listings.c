/* Deals the lines of the compiled files out to the names that #line gives them.

     amalgam.c   1  #line 7 "door.c"
                 2  int door;            is line 7 of door.c

   A door.c on the disk is never read: nothing says that it is what was compiled. */
#include "report/html/listings.h"

#include <string.h>

#include "report/status.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define LINE_DIRECTIVE "^\\s*#\\s*(?:line\\s+)?([0-9]{1,10})\\b\\s*(?:\"((?:[^\"\\\\]|\\\\.)*)\")?"

struct reading {
  struct listings *listings;
  GHashTable *by_path; /* as compiled -> struct listing * */
  GRegex *directive;
  const char *directory; /* of the compiler */
  const struct source_file *host;
  struct listing *listing; /* that gets the next line; NULL if no unit knows its name */
  uint32_t number;         /* of the next line */
};

static bool may_be_directive(const char *at, const char *end) {
  while (at < end && g_ascii_isspace(*at))
    at++;
  if (at == end || *at++ != '#')
    return false;
  while (at < end && g_ascii_isspace(*at))
    at++;
  return at < end && (*at == 'l' || g_ascii_isdigit(*at));
}

static bool obey_directive(struct reading *reading, struct text_line line) {
  g_autoptr(GMatchInfo) match = NULL;
  if (!may_be_directive(line.bytes, line.bytes + line.length) ||
      !g_regex_match_full(reading->directive, line.bytes, line.length, 0, 0, &match, NULL))
    return false;
  g_autofree char *number = g_match_info_fetch(match, 1);
  g_autofree char *quoted = g_match_info_fetch(match, 2);
  reading->number = (uint32_t)g_ascii_strtoull(number, NULL, 10);
  if (quoted && *quoted) {
    g_autofree char *name = g_strcompress(quoted);
    g_autofree char *path = g_canonicalize_filename(name, reading->directory);
    reading->listing = g_hash_table_lookup(reading->by_path, path);
    if (reading->listing && reading->listing->file != reading->host)
      reading->listing->host = reading->host;
  }
  return true;
}

/* GCC ends a line at LF, CRLF or CR, and counts no column for a byte order mark. */
static void deal_lines(struct reading *reading, const char *at, const char *end) {
  if (end - at >= 3 && memcmp(at, BYTE_ORDER_MARK, 3) == 0)
    at += 3;
  while (at < end) {
    const char *stop = at;
    while (stop < end && *stop != '\n' && *stop != '\r')
      stop++;
    struct text_line line = {at, (uint32_t)(stop - at), reading->number++};
    if (!obey_directive(reading, line) && reading->listing)
      g_array_append_val(reading->listing->lines, line);
    at = stop + (end - stop >= 2 && memcmp(stop, "\r\n", 2) == 0 ? 2 : stop < end);
  }
}

static bool read_file(struct reading *reading, struct listing *listing, GError **error) {
  GMappedFile *text = g_mapped_file_new(listing->file->path, false, error);
  if (!text)
    return false;
  g_ptr_array_add(reading->listings->texts, text);
  reading->host = listing->file;
  reading->listing = listing;
  reading->number = 1;
  const char *bytes = g_mapped_file_get_contents(text);
  if (bytes)
    deal_lines(reading, bytes, bytes + g_mapped_file_get_length(text));
  return true;
}

static struct listing *add_listing(struct listings *listings, const struct source_file *file) {
  struct listing *listing = g_new(struct listing, 1);
  *listing = (struct listing){.file = file,
                              .number = listings->files->len,
                              .lines = g_array_new(false, false, sizeof(struct text_line)),
                              .pages = g_ptr_array_new()};
  g_ptr_array_add(listings->files, listing);
  return listing;
}

static void number_files(struct reading *reading, const struct project *project) {
  g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    unsigned *numbers = g_new(unsigned, unit->source_count);
    g_ptr_array_add(reading->listings->file_of_source, numbers);
    for (uint32_t s = 0; s < unit->source_count; s++) {
      struct source_file *file = sources_of_unit(project->sources, u)[s];
      struct listing *listing = g_hash_table_lookup(by_file, file);
      if (!listing) {
        listing = add_listing(reading->listings, file);
        g_hash_table_insert(by_file, file, listing);
      }
      numbers[s] = listing->number;
      g_hash_table_insert(reading->by_path,
                          g_canonicalize_filename(unit->sources[s].path, unit->directory), listing);
    }
  }
}

static bool read_files(struct reading *reading, const struct project *project, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    const unsigned *numbers = reading->listings->file_of_source->pdata[u];
    reading->directory = unit->directory;
    for (uint32_t s = 0; s < unit->source_count; s++) {
      struct listing *listing = reading->listings->files->pdata[numbers[s]];
      if (unit->sources[s].sha256 && g_hash_table_add(seen, listing) &&
          !read_file(reading, listing, error))
        return false;
    }
  }
  return true;
}

static void free_listing(void *data) {
  struct listing *listing = data;
  g_array_unref(listing->lines);
  g_ptr_array_unref(listing->pages);
  g_free(listing);
}

static void free_page(void *data) {
  struct page *page = data;
  g_array_unref(page->functions);
  g_free(page);
}

struct listings *listings_read(const struct project *project, GError **error) {
  g_autoptr(Listings) listings = g_new(struct listings, 1);
  *listings = (struct listings){
      g_ptr_array_new_with_free_func(free_listing), g_ptr_array_new_with_free_func(g_free),
      g_ptr_array_new_with_free_func(free_page),
      g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref)};
  g_autoptr(GHashTable) by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GRegex) directive = g_regex_new(LINE_DIRECTIVE, G_REGEX_RAW, 0, NULL);
  struct reading reading = {.listings = listings, .by_path = by_path, .directive = directive};
  number_files(&reading, project);
  return read_files(&reading, project, error) ? g_steal_pointer(&listings) : NULL;
}

void listings_free(struct listings *listings) {
  g_ptr_array_unref(listings->files);
  g_ptr_array_unref(listings->file_of_source);
  g_ptr_array_unref(listings->pages);
  g_ptr_array_unref(listings->texts);
  g_free(listings);
}
