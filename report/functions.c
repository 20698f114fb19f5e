/* Decides which units' functions are the same function, and which are variants. */
#include "report/functions.h"

#include <string.h>

#include "report/number_order.h"
#include "report/outline.h"

static int compare_name_and_place(const struct copy *a, const struct copy *b) {
  struct place x = a->function->at;
  struct place y = b->function->at;
  const struct source_file *x_file = a->files[x.source];
  const struct source_file *y_file = b->files[y.source];
  if (x_file != y_file) {
    int order = strcmp(x_file->name, y_file->name);
    return order != 0 ? order : strcmp(x_file->path, y_file->path);
  }
  int order = ORDER(x.line, y.line);
  if (order == 0)
    order = ORDER(x.column, y.column);
  return order != 0 ? order : strcmp(a->function->name, b->function->name);
}

static int compare_fingerprints(const struct copy *a, const struct copy *b) {
  return memcmp(&a->function->fingerprint, &b->function->fingerprint, FINGERPRINT_SIZE);
}

static int compare_copies(const void *left, const void *right) {
  const struct copy *a = left;
  const struct copy *b = right;
  int order = compare_name_and_place(a, b);
  if (order == 0)
    order = compare_fingerprints(a, b);
  if (order == 0)
    order = ORDER(b->unit->groups, a->unit->groups);
  if (order == 0)
    order = ORDER(b->unit->du_path_limit, a->unit->du_path_limit);
  return order != 0 ? order : ORDER(a->unit_index, b->unit_index);
}

static bool section_matches(const struct copy *a, const struct copy *b, enum section section) {
  g_auto(Outline) x = outline_of(a->function, section);
  g_auto(Outline) y = outline_of(b->function, section);
  return outlines_match(&x, &y);
}

unsigned find_shared_sections(const struct copy *first, const struct copy *copy) {
  if (first->unit == copy->unit || compare_fingerprints(first, copy) != 0)
    return 0;
  unsigned shared = 0;
  for (enum section section = 0; section < SECTION_COUNT; section++)
    if (section_matches(first, copy, section))
      shared |= 1U << section;
    else if (section == SECTION_CONTROL ||
             (section == SECTION_PAIRS && copy->unit->groups & GROUP_DATA_FLOW))
      return 0;
  return shared;
}

/* The functions from `first_variant` on have the copy's name and place. */
static void add_copy(GArray *functions, unsigned first_variant, struct copy copy) {
  for (unsigned f = first_variant; f < functions->len; f++) {
    struct source_function *function = &g_array_index(functions, struct source_function, f);
    copy.shared_sections = find_shared_sections(function->copies, &copy);
    if (copy.shared_sections > 0) {
      function->copies = g_renew(struct copy, function->copies, function->copy_count + 1);
      function->copies[function->copy_count++] = copy;
      return;
    }
  }
  copy.shared_sections = (1U << SECTION_COUNT) - 1;
  struct source_function added = {.copies = g_memdup2(&copy, sizeof copy), .copy_count = 1};
  if (functions->len > first_variant) {
    g_array_index(functions, struct source_function, first_variant).variant = 1;
    added.variant = functions->len - first_variant + 1;
  }
  g_array_append_val(functions, added);
}

static void clear_function(void *function) {
  g_free(((struct source_function *)function)->copies);
  g_free((void *)((struct source_function *)function)->writes);
}

GArray *functions_unite(const GPtrArray *units, const struct sources *sources) {
  g_autoptr(GArray) copies = g_array_new(false, false, sizeof(struct copy));
  for (unsigned u = 0; u < units->len; u++) {
    const struct unit *unit = units->pdata[u];
    for (uint32_t f = 0; f < unit->function_count; f++) {
      struct copy copy = {&unit->functions[f], unit, u, sources_of_unit(sources, u), 0};
      g_array_append_val(copies, copy);
    }
  }
  g_array_sort(copies, compare_copies);

  GArray *functions = g_array_new(false, false, sizeof(struct source_function));
  g_array_set_clear_func(functions, clear_function);
  unsigned first_variant = 0;
  for (unsigned c = 0; c < copies->len; c++) {
    const struct copy *copy = &g_array_index(copies, struct copy, c);
    if (c > 0 && compare_name_and_place(copy - 1, copy) != 0)
      first_variant = functions->len;
    add_copy(functions, first_variant, *copy);
  }
  return functions;
}

bool is_place_in(const struct source_function *function, struct place at,
                 const struct source_file *file, uint32_t line) {
  if (file_at(function, at) == file)
    return line == 0 || at.line == line;
  const struct copy *first = function->copies;
  return line == 0 && first->files[0] == file && !first->unit->sources[at.source].sha256;
}

bool is_in_unit(const struct source_function *function, const struct unit *unit) {
  for (unsigned c = 0; c < function->copy_count; c++)
    if (function->copies[c].unit == unit)
      return true;
  return false;
}

void append_location(GString *text, const struct source_function *function, struct place at) {
  g_string_append_printf(text, "%s:%u", file_at(function, at)->name, at.line);
  if (at.column > 0)
    g_string_append_printf(text, ":%u", at.column);
}

void append_function_name(GString *text, const struct source_function *function) {
  g_string_append(text, function_of(function)->name);
  if (function->variant > 0)
    g_string_append_printf(text, " (variant %u)", function->variant);
}
