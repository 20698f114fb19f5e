/* Writes a unit as a sidecar. Without libxml2, which takes longer to load than a small unit takes
   to measure. */
#include "model/sidecar.h"

#include <inttypes.h>
#include <string.h>

#include "model/printable.h"
#include "model/sidecar_layout.h"

/* Keeps each text far below the 10 MB at which libxml2's tree parser gives up. */
#define ROWS_ELEMENT_SIZE 65536

/* printf took most of the writer's time. */
static void append_number(GString *text, uint32_t number) {
  char digits[sizeof "4294967295"];
  size_t count = 0;
  do
    digits[count++] = (char)('0' + number % 10);
  while (number /= 10);
  while (count > 0)
    g_string_append_c(text, digits[--count]);
}

static void append_index(GString *text, uint32_t index, enum field_type type) {
  if (index == NONE)
    g_string_append_c(text, '-');
  else if (index == FACT_UNMEASURED && type == FIELD_FACT)
    g_string_append_c(text, '?');
  else
    append_number(text, index);
}

static void append_place(GString *text, const struct place *place) {
  append_number(text, place->source);
  g_string_append_c(text, ':');
  append_number(text, place->line);
  g_string_append_c(text, ':');
  append_number(text, place->column);
}

static void append_text(GString *text, const char *string) {
  g_autofree char *spelled = is_printable(string) ? NULL : printable(string);
  const char *shown = spelled ? spelled : string;
  g_autofree char *escaped = strpbrk(shown, "<>&\"") ? g_markup_escape_text(shown, -1) : NULL;
  g_string_append(text, escaped ? escaped : shown);
}

static void append_value(GString *text, const struct field *field, const char *object) {
  const void *value = object + field->offset;
  switch (field->type) {
  case FIELD_NUMBER:
  case FIELD_FACT:
    append_index(text, *(const uint32_t *)value, field->type);
    break;
  case FIELD_CHOICE:
    g_string_append(text, field->choices[*(const uint32_t *)value]);
    break;
  case FIELD_FLAG:
    g_string_append(text, *(const bool *)value ? "true" : "false");
    break;
  case FIELD_PLACE:
    append_place(text, value);
    break;
  case FIELD_FINGERPRINT:
    for (size_t i = 0; i < FINGERPRINT_SIZE; i++)
      g_string_append_printf(text, "%02x", ((const uint8_t *)value)[i]);
    break;
  case FIELD_TEXT:
    append_text(text, *(const char *const *)value);
    break;
  case FIELD_BYTES:
    g_string_append_uri_escaped(text, *(const char *const *)value, " !#$()*+,/:;=?@[]{}", false);
    break;
  }
}

static bool is_left_out(const struct field *field, const void *object) {
  if (field->type == FIELD_TEXT || field->type == FIELD_BYTES)
    return !MEMBER(const char *, object, field->offset);
  if (!field->is_optional)
    return false;
  if (field->type == FIELD_FLAG)
    return !MEMBER(bool, object, field->offset);
  return MEMBER(uint32_t, object, field->offset) == field->usual;
}

static void append_row(GString *text, const struct record *record, const void *object) {
  const struct field *last = record->fields;
  for (const struct field *field = last; field->name; field++)
    if (!is_left_out(field, object))
      last = field;
  for (const struct field *field = record->fields; field <= last; field++) {
    append_value(text, field, object);
    if (field != last)
      g_string_append_c(text, ',');
  }
}

static void append_tag(GString *xml, unsigned depth, const char *opening, const char *name) {
  while (depth-- > 0)
    g_string_append_c(xml, ' ');
  g_string_append(g_string_append(xml, opening), name);
}

static void append_closing_tag(GString *xml, unsigned depth, const char *name) {
  append_tag(xml, depth, "</", name);
  g_string_append(xml, ">\n");
}

static void append_rows(GString *xml, unsigned depth, const struct list *list, const void *owner) {
  for (uint32_t i = 0, count = list_count(list, owner); i < count;) {
    append_tag(xml, depth, "<", list->name);
    for (size_t start = xml->len; i < count && xml->len - start < ROWS_ELEMENT_SIZE; i++) {
      char separator = xml->len == start ? '>' : ' ';
      g_string_append_c(xml, separator);
      append_row(xml, list->of, list_item(list, owner, i));
    }
    append_closing_tag(xml, 0, list->name);
  }
}

static void append_attributes(GString *xml, const struct record *record, const void *object) {
  for (const struct field *field = record->fields; field->name; field++) {
    if (is_left_out(field, object))
      continue;
    g_string_append_c(xml, ' ');
    g_string_append(g_string_append(xml, field->name), "=\"");
    append_value(xml, field, object);
    g_string_append_c(xml, '"');
  }
}

static bool has_items(const struct record *record, const void *object) {
  for (const struct list *list = record->lists; list->name; list++)
    if (list_count(list, object) > 0)
      return true;
  return false;
}

/* Continues an element whose name has been written. */
static void append_record(GString *xml, unsigned depth, const char *name,
                          const struct record *record, const void *object) {
  append_attributes(xml, record, object);
  if (!has_items(record, object)) {
    g_string_append(xml, "/>\n");
    return;
  }
  g_string_append(xml, ">\n");
  for (const struct list *list = record->lists; list->name; list++) {
    if (list->is_rows) {
      append_rows(xml, depth + 1, list, object);
      continue;
    }
    for (uint32_t i = 0, count = list_count(list, object); i < count; i++) {
      append_tag(xml, depth + 1, "<", list->name);
      append_record(xml, depth + 1, list->name, list->of, list_item(list, object, i));
    }
  }
  append_closing_tag(xml, depth, name);
}

GBytes *sidecar_format(const struct unit *unit) {
  g_autofree uint64_t *checksums = g_new(uint64_t, unit->function_count);
  for (uint32_t f = 0; f < unit->function_count; f++)
    checksums[f] = function_checksum(&unit->functions[f]);
  GString *xml = g_string_new("<?xml version=\"1.0\"?>\n");
  g_string_append_printf(xml, "<sidecar version=\"" SIDECAR_VERSION "\" checksum=\"%0*" PRIx64 "\"",
                         CHECKSUM_DIGITS, unit_checksum(unit, checksums));
  append_record(xml, 0, "sidecar", &unit_record, unit);
  return g_string_free_to_bytes(xml);
}
