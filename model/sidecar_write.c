/* Writes a unit as a sidecar. */
#include "model/sidecar.h"

#include <inttypes.h>

#include "model/printable.h"
#include "model/sidecar_layout.h"
#include "model/xml_writer.h"

/* Keeps each text far below the 10 MB at which libxml2's tree parser gives up. */
#define ROWS_ELEMENT_SIZE 65536

struct writer {
  xmlTextWriter *xml;
  GString *value;
};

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
  g_string_append(text, spelled ? spelled : string);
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

static void write_rows(struct writer *writer, const struct list *list, const void *owner) {
  GString *text = writer->value;
  uint32_t count = list_count(list, owner);
  for (uint32_t i = 0; i < count;) {
    g_string_truncate(text, 0);
    for (; i < count && text->len < ROWS_ELEMENT_SIZE; i++) {
      append_row(text, list->of, list_item(list, owner, i));
      g_string_append_c(text, ' ');
    }
    xmlTextWriterStartElement(writer->xml, BAD_CAST list->name);
    xmlTextWriterWriteRawLen(writer->xml, BAD_CAST text->str, (int)text->len - 1);
    xmlTextWriterEndElement(writer->xml);
  }
}

static void write_record(struct writer *writer, const struct record *record, const void *object) {
  for (const struct field *field = record->fields; field->name; field++) {
    if (is_left_out(field, object))
      continue;
    append_value(g_string_truncate(writer->value, 0), field, object);
    xmlTextWriterWriteAttribute(writer->xml, BAD_CAST field->name, BAD_CAST writer->value->str);
  }
  for (const struct list *list = record->lists; list->name; list++) {
    if (list->is_rows) {
      write_rows(writer, list, object);
      continue;
    }
    for (uint32_t i = 0, count = list_count(list, object); i < count; i++) {
      xmlTextWriterStartElement(writer->xml, BAD_CAST list->name);
      write_record(writer, list->of, list_item(list, object, i));
      xmlTextWriterEndElement(writer->xml);
    }
  }
}

GBytes *sidecar_format(const struct unit *unit) {
  g_autofree uint64_t *checksums = g_new(uint64_t, unit->function_count);
  for (uint32_t f = 0; f < unit->function_count; f++)
    checksums[f] = function_checksum(&unit->functions[f]);
  GString *output = g_string_new(NULL);
  g_autoptr(GString) value = g_string_new(NULL);
  struct writer writer = {xml_writer_new(output), value};
  xmlTextWriterStartElement(writer.xml, BAD_CAST "sidecar");
  xmlTextWriterWriteAttribute(writer.xml, BAD_CAST "version", BAD_CAST SIDECAR_VERSION);
  xmlTextWriterWriteFormatAttribute(writer.xml, BAD_CAST "checksum", "%0*" PRIx64, CHECKSUM_DIGITS,
                                    unit_checksum(unit, checksums));
  write_record(&writer, &unit_record, unit);
  xml_writer_finish(writer.xml);
  return g_string_free_to_bytes(output);
}
