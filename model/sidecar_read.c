/* Reads a sidecar in one streaming pass. A DTD is refused, so no entity is ever declared. */
#include "model/sidecar.h"

#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

#include "model/sidecar_layout.h"

#define MAX_DEPTH 8

struct span {
  const char *at, *end;
};

/* As libxml2 passes it. */
struct attribute {
  const char *name, *prefix, *uri;
  struct span value;
};

struct attributes {
  const struct attribute *items;
  int count;
};

/* An open element: a record, or rows that belong to `object`. */
struct frame {
  const struct record *record;
  const struct list *rows;
  void *object;
};

struct reader {
  xmlParserCtxt *parser;
  GBytes *xml;
  size_t consumed;
  struct unit *unit;
  const struct function *function;
  struct frame open[MAX_DEPTH];
  unsigned depth;
  GString *rows;
  char *checksum, *fault;
};

G_GNUC_PRINTF(2, 3) static void refuse(struct reader *reader, const char *format, ...) {
  if (reader->fault)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  reader->fault = g_strdup_printf("line %d: %s", xmlSAX2GetLineNumber(reader->parser), message);
}

static bool skip(struct span *text, char expected) {
  bool is_next = text->at < text->end && *text->at == expected;
  text->at += is_next;
  return is_next;
}

static bool span_is(struct span text, const char *word) {
  size_t size = (size_t)(text.end - text.at);
  return strncmp(word, text.at, size) == 0 && word[size] == '\0';
}

static bool read_number(struct span *text, uint32_t *number) {
  const char *at = text->at;
  uint64_t value = 0;
  for (; at < text->end && *at >= '0' && *at <= '9' && value <= UINT32_MAX; at++)
    value = value * 10 + (unsigned)(*at - '0');
  bool is_number = at != text->at && value <= UINT32_MAX;
  text->at = at;
  *number = (uint32_t)value;
  return is_number;
}

static bool read_fact(const struct reader *reader, struct span *text, fact_id *fact) {
  *fact = FACT_UNMEASURED;
  if (skip(text, '?'))
    return true;
  *fact = FACT_NEVER;
  return skip(text, '-') ||
         (read_number(text, fact) && reader->function && *fact < reader->function->fact_count);
}

static bool read_place(const struct reader *reader, struct span *text, struct place *place) {
  return read_number(text, &place->source) && place->source < reader->unit->source_count &&
         skip(text, ':') && read_number(text, &place->line) && skip(text, ':') &&
         read_number(text, &place->column);
}

static bool read_fingerprint(struct span text, uint8_t *bytes) {
  if (text.end - text.at != 2L * FINGERPRINT_SIZE)
    return false;
  for (size_t i = 0; i < FINGERPRINT_SIZE; i++) {
    int high = g_ascii_xdigit_value(text.at[2 * i]);
    int low = g_ascii_xdigit_value(text.at[2 * i + 1]);
    if (high < 0 || low < 0)
      return false;
    bytes[i] = (uint8_t)(high << 4 | low);
  }
  return true;
}

static bool read_choice(struct span text, const char *const *choices, uint32_t *choice) {
  for (*choice = 0; choices[*choice]; ++*choice)
    if (span_is(text, choices[*choice]))
      return true;
  return false;
}

static bool read_bytes(struct reader *reader, struct span text, const char **string) {
  g_autofree char *bytes = g_uri_unescape_segment(text.at, text.end, NULL);
  *string = bytes ? g_string_chunk_insert(reader->unit->strings, bytes) : NULL;
  return bytes;
}

static bool read_value(struct reader *reader, const struct field *field, struct span text,
                       char *object) {
  void *value = object + field->offset;
  switch (field->type) {
  case FIELD_NUMBER:
    *(uint32_t *)value = NONE;
    return (skip(&text, '-') || read_number(&text, value)) && text.at == text.end;
  case FIELD_FACT:
    return read_fact(reader, &text, value) && text.at == text.end;
  case FIELD_CHOICE:
    return read_choice(text, field->choices, value);
  case FIELD_FLAG:
    *(bool *)value = span_is(text, "true");
    return *(bool *)value || span_is(text, "false");
  case FIELD_PLACE:
    return read_place(reader, &text, value) && text.at == text.end;
  case FIELD_FINGERPRINT:
    return read_fingerprint(text, value);
  case FIELD_TEXT:
    *(char **)value = g_string_chunk_insert_len(reader->unit->strings, text.at, text.end - text.at);
    return true;
  case FIELD_BYTES:
    return read_bytes(reader, text, value);
  }
  return false;
}

/* `text` is NULL if the field was left out. */
static void read_field(struct reader *reader, const struct field *field, const struct span *text,
                       void *object) {
  if (text ? !read_value(reader, field, *text, object) : !field->is_optional)
    refuse(reader, "'%s' is %s", field->name, text ? "malformed or out of range" : "missing");
  else if (!text && (field->type == FIELD_NUMBER || field->type == FIELD_FACT))
    MEMBER(uint32_t, object, field->offset) = field->usual;
}

/* Returns a new zeroed item. The capacity is the next power of two, so it need not be stored. */
static void *list_append(const struct list *list, void *owner) {
  bool is_terminated = list->count_offset == NULL_TERMINATED;
  uint32_t count = list_count(list, owner);
  void **array = &MEMBER(void *, owner, list->array_offset);
  if ((count & (count - 1)) == 0)
    *array = g_realloc_n(*array, MAX(2 * (size_t)count, 1) + is_terminated, list->of->size);
  if (!is_terminated)
    MEMBER(uint32_t, owner, list->count_offset)++;
  return memset(list_item(list, owner, count), 0, list->of->size * (1U + is_terminated));
}

/* The text is NUL-terminated. XML has no other characters at or below ' ' than its spaces. */
static void read_rows(struct reader *reader, const struct list *list, void *owner) {
  const char *at = reader->rows->str;
  while (!reader->fault) {
    while (g_ascii_isspace(*at))
      at++;
    if (*at == '\0')
      return;
    void *item = list_append(list, owner);
    bool has_more = true;
    for (const struct field *field = list->of->fields; field->name; field++) {
      struct span column = {at, at};
      while (has_more && (unsigned char)*column.end > ' ' && *column.end != ',')
        column.end++;
      read_field(reader, field, has_more ? &column : NULL, item);
      has_more = has_more && *column.end == ',';
      at = column.end + has_more;
    }
    if (has_more)
      refuse(reader, "a row of <%s> has too many columns", list->name);
  }
}

static const struct span *find_attribute(struct attributes attributes, const char *name) {
  for (const struct attribute *item = attributes.items; attributes.count-- > 0; item++)
    if (item->name[0] == name[0] && strcmp(item->name, name) == 0)
      return &item->value;
  return NULL;
}

static void open_record(struct reader *reader, const struct record *record, void *object,
                        struct attributes attributes) {
  if (record == &function_record)
    reader->function = object;
  for (const struct field *field = record->fields; field->name; field++)
    read_field(reader, field, find_attribute(attributes, field->name), object);
  reader->open[reader->depth++] = (struct frame){.record = record, .object = object};
}

static void open_root(struct reader *reader, const char *name, struct attributes attributes) {
  const struct span *version = find_attribute(attributes, "version");
  const struct span *checksum = find_attribute(attributes, "checksum");
  if (strcmp(name, "sidecar") != 0 || !version) {
    refuse(reader, "it does not begin with <sidecar version=...>");
  } else if (!span_is(*version, SIDECAR_VERSION)) {
    refuse(reader, "its version is %.*s, and this structcov reads version " SIDECAR_VERSION,
           (int)(version->end - version->at), version->at);
  } else {
    if (checksum)
      reader->checksum = g_strndup(checksum->at, (size_t)(checksum->end - checksum->at));
    open_record(reader, &unit_record, reader->unit, attributes);
  }
}

static void open_child(struct reader *reader, const char *name, struct attributes attributes) {
  const struct frame *parent = &reader->open[reader->depth - 1];
  for (const struct list *list = parent->record ? parent->record->lists : NULL; list && list->name;
       list++) {
    if (list->name[0] != name[0] || strcmp(list->name, name) != 0)
      continue;
    if (list->is_rows)
      reader->open[reader->depth++] = (struct frame){.rows = list, .object = parent->object};
    else
      open_record(reader, list->of, list_append(list, parent->object), attributes);
    return;
  }
  refuse(reader, "<%s> does not belong here", name);
}

static void on_start(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *uri, G_GNUC_UNUSED int namespace_count,
                     G_GNUC_UNUSED const xmlChar **namespaces, int attribute_count,
                     G_GNUC_UNUSED int defaulted_count, const xmlChar **items) {
  struct reader *reader = data;
  struct attributes attributes = {(const struct attribute *)items, attribute_count};
  if (!reader->fault)
    (reader->depth == 0 ? open_root : open_child)(reader, (const char *)name, attributes);
}

static void on_text(void *data, const xmlChar *text, int size) {
  struct reader *reader = data;
  if (!reader->fault && reader->depth > 0 && reader->open[reader->depth - 1].rows)
    g_string_append_len(reader->rows, (const char *)text, size);
}

static void on_end(void *data, G_GNUC_UNUSED const xmlChar *name,
                   G_GNUC_UNUSED const xmlChar *prefix, G_GNUC_UNUSED const xmlChar *uri) {
  struct reader *reader = data;
  if (reader->fault)
    return;
  const struct frame *frame = &reader->open[--reader->depth];
  if (frame->rows) {
    read_rows(reader, frame->rows, frame->object);
    g_string_truncate(reader->rows, 0);
  }
}

static void on_doctype(void *data, G_GNUC_UNUSED const xmlChar *name,
                       G_GNUC_UNUSED const xmlChar *public_id,
                       G_GNUC_UNUSED const xmlChar *system_id) {
  struct reader *reader = data;
  refuse(reader, "it has a DOCTYPE");
  xmlStopParser(reader->parser);
}

static void on_error(void *data, xmlError *error) {
  g_autofree char *message = g_strndup(error->message, strcspn(error->message, "\n"));
  if (error->level >= XML_ERR_ERROR)
    refuse(data, "%s", message);
}

/* libxml2 would copy the whole of a buffer that it was given, and cannot take one above 2 GB. */
static int supply_input(void *data, char *buffer, int room) {
  struct reader *reader = data;
  size_t size;
  const char *bytes = g_bytes_get_data(reader->xml, &size);
  size_t count = reader->fault ? 0 : MIN((size_t)room, size - reader->consumed);
  if (count > 0)
    memcpy(buffer, bytes + reader->consumed, count);
  reader->consumed += count;
  return (int)count;
}

static void parse(struct reader *reader) {
  xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                           .startElementNs = on_start,
                           .endElementNs = on_end,
                           .characters = on_text,
                           .internalSubset = on_doctype,
                           /* From 2.12 on, the error is const. */
                           .serror = (xmlStructuredErrorFunc)on_error};
  xmlInitParser();
  reader->parser =
      xmlCreateIOParserCtxt(&handler, reader, supply_input, NULL, reader, XML_CHAR_ENCODING_NONE);
  if (!reader->parser)
    g_error("out of memory");
  /* Without NOENT, "&amp;" in an attribute would arrive as "&#38;". */
  xmlCtxtUseOptions(reader->parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
  if (xmlParseDocument(reader->parser) != 0)
    refuse(reader, "it is not well-formed XML");
  xmlFreeParserCtxt(reader->parser);
}

static char *find_fault(const struct reader *reader) {
  g_autofree char *checksum =
      g_strdup_printf("%0*" PRIx64, CHECKSUM_DIGITS, unit_checksum(reader->unit));
  if (g_strcmp0(checksum, reader->checksum) != 0)
    return g_strdup("its content does not match its checksum");
  return unit_find_fault(reader->unit);
}

struct unit *sidecar_parse(GBytes *xml, const char *name, GError **error) {
  g_autoptr(GString) rows = g_string_new(NULL);
  struct reader reader = {.xml = xml, .unit = unit_new(), .rows = rows};
  parse(&reader);
  g_autofree char *fault = reader.fault ? reader.fault : find_fault(&reader);
  g_free(reader.checksum);
  if (!fault)
    return reader.unit;
  g_set_error(error, g_quark_from_static_string("structcov"), 0,
              "%s is not a valid sidecar (%s); compile its source again", name, fault);
  unit_free(reader.unit);
  return NULL;
}
