/* Collects insertions around tokens and merges them into the rewritten body. */
#include "model/syntax/parser.h"

struct edit {
  struct piece piece;
  bool is_after;
  uint32_t next; /* on the same side of the same token */
};

GArray *edits_new(void) { return g_array_new(false, false, sizeof(struct edit)); }

fact_id initial_fact(const struct parser *parser) {
  if (parser->context.mode == MODE_UNMEASURED)
    return FACT_UNMEASURED;
  return parser->context.may_be_discarded ? FACT_ABSENT : FACT_NEVER;
}

uint32_t add_mark(struct parser *parser, struct mark mark) {
  mark.body = parser->context.body;
  g_array_append_val(parser->marking->marks, mark);
  return parser->marking->marks->len - 1;
}

static void add_edit(struct parser *parser, struct edit edit) {
  if (parser->context.mode == MODE_MEASURED && !parser->failed)
    g_array_append_val(parser->edits, edit);
}

void insert_before(struct parser *parser, uint32_t token, enum piece_kind kind, uint32_t mark) {
  add_edit(parser, (struct edit){.piece = {kind, token, mark}});
}

void insert_after(struct parser *parser, uint32_t token, enum piece_kind kind, uint32_t mark) {
  add_edit(parser, (struct edit){.piece = {kind, token, mark}, .is_after = true});
}

void mark_as_statement(struct parser *parser, uint32_t before, struct mark mark) {
  insert_before(parser, before, PIECE_SEMICOLON, NONE);
  insert_before(parser, before, PIECE_CLOSE_PAREN, NONE);
  insert_before(parser, before, PIECE_MARKER, add_mark(parser, mark));
}

void wrap(struct parser *parser, struct range range, enum piece_kind open, enum piece_kind close) {
  insert_before(parser, range.begin, open, NONE);
  insert_after(parser, range.end - 1, close, NONE);
}

static void link_edit(struct edit *edits, uint32_t index, uint32_t *first) {
  edits[index].next = first[edits[index].piece.token];
  first[edits[index].piece.token] = index + 1;
}

static void append_edits(GArray *pieces, const struct edit *edits, uint32_t link) {
  for (; link; link = edits[link - 1].next)
    g_array_append_val(pieces, edits[link - 1].piece);
}

GArray *apply_edits(struct parser *parser) {
  struct edit *edits = (struct edit *)parser->edits->data;
  uint32_t count = parser->failed ? 0 : parser->edits->len;
  g_autofree uint32_t *before = g_new0(uint32_t, parser->end + 1);
  g_autofree uint32_t *after = g_new0(uint32_t, parser->end + 1);
  for (uint32_t e = 0; e < count; e++)
    if (!edits[e].is_after)
      link_edit(edits, e, before);
  for (uint32_t e = count; e-- > 0;)
    if (edits[e].is_after)
      link_edit(edits, e, after);

  GArray *pieces = g_array_sized_new(false, false, sizeof(struct piece), parser->end + count);
  for (uint32_t t = 0; t < parser->end; t++) {
    append_edits(pieces, edits, before[t]);
    struct piece piece = {PIECE_TOKEN, t, NONE};
    if (parser->failed || !parser->is_dropped[t])
      g_array_append_val(pieces, piece);
    append_edits(pieces, edits, after[t]);
  }
  return pieces;
}
