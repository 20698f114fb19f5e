/* Reads a sidecar in one streaming pass. A DTD is refused, so no entity is ever declared. */
#include "model/sidecar_read.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

#include "model/sidecar_layout.h"

#define MAX_DEPTH 8
#define BLOCK_SIZE 65536

/* As libxml2 passes it. */
struct attribute {
  const char *name, *prefix, *uri;
  struct span value;
};

struct attributes {
  const struct attribute *items;
  int count;
};

/* An open record. It gathers the items of one list at a time, and so stores each list once. */
struct frame {
  const struct record *record;
  void *object;
  const struct list *list;
  char *items;
  size_t room;
  uint32_t count;
};

struct reader {
  xmlParserCtxt *parser;
  struct document *document;
  struct unit *unit;
  uint32_t fact_count; /* of the open function */
  struct frame open[MAX_DEPTH];
  unsigned depth;
  bool is_in_rows;
  GString *rows;
  char *free_bytes; /* in the unit's latest block */
  size_t free_size;
  char *fault;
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

/* Copies bytes into the unit's blocks, and ends them with `zeros` zero bytes. */
static void *store(struct reader *reader, const void *bytes, size_t size, size_t zeros) {
  size_t needed = (size + zeros + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
  if (needed > reader->free_size) {
    reader->free_size = MAX(needed, BLOCK_SIZE);
    reader->free_bytes = g_malloc(reader->free_size);
    reader->unit->blocks = g_slist_prepend(reader->unit->blocks, reader->free_bytes);
  }
  char *copy = reader->free_bytes;
  reader->free_bytes += needed;
  reader->free_size -= needed;
  memset(mempcpy(copy, bytes, size), 0, zeros);
  return copy;
}

static bool skip(struct span *text, char expected) {
  bool is_next = text->at < text->end && *text->at == expected;
  text->at += is_next;
  return is_next;
}

static bool span_is(struct span text, const char *word) {
  for (; text.at < text.end && *text.at == *word; text.at++)
    word++;
  return text.at == text.end && *word == '\0';
}

static inline bool read_number(struct span *text, uint32_t *number) {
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
  return skip(text, '-') || (read_number(text, fact) && *fact < reader->fact_count);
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
  *string = bytes ? store(reader, bytes, strlen(bytes), 1) : NULL;
  return bytes;
}

/* XML has no other characters at or below ' ' than its spaces. */
static bool ends_column(char next) { return (unsigned char)next <= ' ' || next == ','; }

static struct span take_word(struct span *text, bool is_column) {
  struct span word = {text->at, is_column ? text->at : text->end};
  while (is_column && !ends_column(*word.end))
    word.end++;
  text->at = word.end;
  return word;
}

/* Moves `text` past the value. */
__attribute__((always_inline)) static inline bool read_value(struct reader *reader,
                                                             const struct field *field,
                                                             struct span *text, bool is_column,
                                                             char *object) {
  void *value = object + field->offset;
  if (field->type == FIELD_NUMBER) {
    *(uint32_t *)value = NONE;
    return skip(text, '-') || read_number(text, value);
  }
  if (field->type == FIELD_FACT)
    return read_fact(reader, text, value);
  if (field->type == FIELD_PLACE)
    return read_place(reader, text, value);
  struct span word = take_word(text, is_column);
  switch (field->type) {
  case FIELD_CHOICE:
    return read_choice(word, field->choices, value);
  case FIELD_FLAG:
    *(bool *)value = span_is(word, "true");
    return *(bool *)value || span_is(word, "false");
  case FIELD_FINGERPRINT:
    return read_fingerprint(word, value);
  case FIELD_TEXT:
    *(char **)value = store(reader, word.at, (size_t)(word.end - word.at), 1);
    return true;
  default:
    return read_bytes(reader, word, value);
  }
}

static void refuse_value(struct reader *reader, const struct field *field) {
  refuse(reader, "'%s' is malformed or out of range", field->name);
}

static void leave_out(struct reader *reader, const struct field *field, void *object) {
  if (!field->is_optional)
    refuse(reader, "'%s' is missing", field->name);
  else if (field->type == FIELD_NUMBER || field->type == FIELD_FACT)
    MEMBER(uint32_t, object, field->offset) = field->usual;
}

/* Returns a new zeroed item. */
static void *add_item(struct frame *frame) {
  size_t size = frame->list->of->size, used = frame->count++ * size;
  if (used + size > frame->room)
    frame->items = g_realloc(frame->items, frame->room = 2 * (used + size));
  return memset(frame->items + used, 0, size);
}

static void finish_list(struct reader *reader, struct frame *frame) {
  if (frame->count == 0)
    return;
  const struct list *list = frame->list;
  bool is_terminated = list->count_offset == NULL_TERMINATED;
  MEMBER(void *, frame->object, list->array_offset) = store(
      reader, frame->items, frame->count * list->of->size, is_terminated ? list->of->size : 0);
  if (!is_terminated)
    MEMBER(uint32_t, frame->object, list->count_offset) = frame->count;
  frame->count = 0;
}

static void read_rows(struct reader *reader, struct frame *frame) {
  /* The NUL at its end ends a column too. */
  struct span text = {reader->rows->str, reader->rows->str + reader->rows->len};
  while (!reader->fault) {
    while (text.at < text.end && (unsigned char)*text.at <= ' ')
      text.at++;
    if (text.at == text.end)
      return;
    void *item = add_item(frame);
    bool has_more = true;
    for (const struct field *field = frame->list->of->fields; field->name; field++) {
      if (!has_more)
        leave_out(reader, field, item);
      else if (!read_value(reader, field, &text, true, item) || !ends_column(*text.at))
        refuse_value(reader, field);
      has_more = skip(&text, ',');
    }
    if (has_more)
      refuse(reader, "a row of <%s> has too many columns", frame->list->name);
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
  for (const struct field *field = record->fields; field->name; field++) {
    const struct span *found = find_attribute(attributes, field->name);
    struct span text = found ? *found : (struct span){0};
    if (!found)
      leave_out(reader, field, object);
    else if (!read_value(reader, field, &text, false, object) || text.at != text.end)
      refuse_value(reader, field);
    if (record == &function_record)
      reader->fact_count = ((const struct function *)object)->fact_count;
  }
  struct frame *frame = &reader->open[reader->depth++];
  frame->record = record;
  frame->object = object;
  frame->list = record->lists;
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
      reader->document->checksum = g_strndup(checksum->at, (size_t)(checksum->end - checksum->at));
    open_record(reader, &unit_record, reader->unit, attributes);
  }
}

/* Lists come in the order of the layout. */
static void open_child(struct reader *reader, const char *name, struct attributes attributes) {
  struct frame *parent = &reader->open[reader->depth - 1];
  for (; parent->list->name &&
         (parent->list->name[0] != name[0] || strcmp(parent->list->name, name) != 0);
       parent->list++)
    finish_list(reader, parent);
  if (!parent->list->name || reader->is_in_rows)
    refuse(reader, "<%s> does not belong here", name);
  else if (parent->list->is_rows)
    reader->is_in_rows = true;
  else
    open_record(reader, parent->list->of, add_item(parent), attributes);
}

static void on_start(void *data, const xmlChar *name, [[maybe_unused]] const xmlChar *prefix,
                     [[maybe_unused]] const xmlChar *uri, [[maybe_unused]] int namespace_count,
                     [[maybe_unused]] const xmlChar **namespaces, int attribute_count,
                     [[maybe_unused]] int defaulted_count, const xmlChar **items) {
  struct reader *reader = data;
  struct attributes attributes = {(const struct attribute *)items, attribute_count};
  if (!reader->fault)
    (reader->depth == 0 ? open_root : open_child)(reader, (const char *)name, attributes);
}

static void on_text(void *data, const xmlChar *text, int size) {
  struct reader *reader = data;
  if (reader->is_in_rows)
    g_string_append_len(reader->rows, (const char *)text, size);
}

static void on_end(void *data, [[maybe_unused]] const xmlChar *name,
                   [[maybe_unused]] const xmlChar *prefix, [[maybe_unused]] const xmlChar *uri) {
  struct reader *reader = data;
  if (reader->fault)
    return;
  struct frame *frame = &reader->open[reader->depth - 1];
  if (reader->is_in_rows) {
    read_rows(reader, frame);
    g_string_truncate(reader->rows, 0);
    reader->is_in_rows = false;
    return;
  }
  finish_list(reader, frame);
  reader->depth--;
  if (frame->record == &function_record) {
    uint64_t checksum = function_checksum(frame->object);
    g_array_append_val(reader->document->function_checksums, checksum);
  }
}

static void on_doctype(void *data, [[maybe_unused]] const xmlChar *name,
                       [[maybe_unused]] const xmlChar *public_id,
                       [[maybe_unused]] const xmlChar *system_id) {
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
  for (size_t s = 0; s < DOCUMENT_SPANS && !reader->fault; s++) {
    struct span *text = &reader->document->text[s];
    if (text->at == text->end)
      continue;
    size_t count = MIN((size_t)room, (size_t)(text->end - text->at));
    memcpy(buffer, text->at, count);
    text->at += count;
    return (int)count;
  }
  return 0;
}

static void parse(struct reader *reader) {
  xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                           .startElementNs = on_start,
                           .endElementNs = on_end,
                           .characters = on_text,
                           .internalSubset = on_doctype,
                           /* From 2.12 on, the error is const. */
                           .serror = (xmlStructuredErrorFunc)on_error};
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

void document_read(struct document *document) {
  g_autoptr(GString) rows = g_string_new(NULL);
  document->unit = unit_new();
  document->function_checksums = g_array_new(false, false, sizeof(uint64_t));
  struct reader reader = {.document = document, .unit = document->unit, .rows = rows};
  parse(&reader);
  document->fault = reader.fault;
  for (size_t depth = 0; depth < MAX_DEPTH; depth++)
    g_free(reader.open[depth].items);
}

void document_clear(struct document *document) {
  unit_free(document->unit);
  g_clear_pointer(&document->function_checksums, g_array_unref);
  g_free(document->checksum);
  g_free(document->fault);
}
