/* Decides which expressions are decisions, lists their conditions and marks them. */
#include "model/syntax/parser.h"

#include <string.h>

struct formula {
  struct parser *parser;
  GArray *terms, *conditions, *marked;
};

static void mark_range(struct parser *parser, struct range range, uint32_t mark) {
  insert_before(parser, range.begin, PIECE_MARKER, mark);
  insert_after(parser, range.end - 1, PIECE_CLOSE_PAREN, NONE);
}

static void make_argument(struct parser *parser, struct range range) {
  wrap(parser, range, PIECE_OPEN_PAREN, PIECE_CLOSE_PAREN);
  insert_before(parser, range.begin, PIECE_COMMA, NONE);
}

void pass_to_mark(struct parser *parser, uint32_t operand, struct mark mark) {
  make_argument(parser, operand_at(parser, operand)->range);
  mark_range(parser, operand_at(parser, operand)->range, add_mark(parser, mark));
}

/* When it optimises, the front end turns a test of a bit-field into a test of the whole word. */
static void shield_bit_fields(struct parser *parser, uint32_t index) {
  const struct operand *operand = operand_at(parser, index);
  if (operand->kind == OPERAND_AND || operand->kind == OPERAND_OR)
    shield_bit_fields(parser, operand->right);
  if (operand->kind != OPERAND_LEAF) {
    shield_bit_fields(parser, operand->left);
  } else if (operand->may_be_bit_field && parser->marking->shields_bit_fields) {
    pass_to_mark(parser, index, (struct mark){.kind = MARK_BIT_FIELD});
  }
}

static uint32_t add_term(struct formula *formula, struct term term) {
  g_array_append_val(formula->terms, term);
  return formula->terms->len - 1;
}

static uint32_t add_condition(struct formula *formula, struct range range,
                              struct marked_condition marked) {
  struct parser *parser = formula->parser;
  struct condition condition = {parser->tokens[range.begin].at, text_as_written(parser, range),
                                text_expanded(parser, range),
                                .seen = {initial_fact(parser), initial_fact(parser)}};
  if (condition.expansion && strcmp(condition.expansion, condition.text) == 0)
    condition.expansion = NULL;
  marked.begin = range.begin;
  marked.end = range.end;
  for (uint32_t t = range.begin; t < range.end; t++)
    marked.asks_constant_p |= parser->tokens[t].kind == TOKEN_UNEVALUATED &&
                              strcmp(parser->tokens[t].text, "__builtin_constant_p") == 0;
  g_array_append_val(formula->conditions, condition);
  g_array_append_val(formula->marked, marked);
  return add_term(formula, (struct term){TERM_CONDITION, formula->conditions->len - 1, 0});
}

/* `hints` holds what the enclosing __builtin_expect says about the operand. */
static uint32_t add_terms(struct formula *formula, uint32_t index, struct marked_condition hints) {
  const struct operand *operand = operand_at(formula->parser, index);
  if (operand->kind == OPERAND_LEAF)
    return add_condition(formula, operand->range, hints);
  if (operand->kind == OPERAND_GROUP)
    return add_terms(formula, operand->left, hints);

  hints.becomes_long = operand->kind == OPERAND_EXPECT;
  if (operand->kind == OPERAND_EXPECT) {
    hints.expected = operand->expected;
    return add_terms(formula, operand->left, hints);
  }
  if (operand->kind == OPERAND_NOT) {
    hints.expected = (int8_t)(hints.expected < 0 ? -1 : !hints.expected);
    return add_term(formula, (struct term){TERM_NOT, add_terms(formula, operand->left, hints), 0});
  }
  uint32_t left = add_terms(formula, operand->left, hints);
  uint32_t right = add_terms(formula, operand->right, hints);
  return add_term(formula,
                  (struct term){operand->kind == OPERAND_AND ? TERM_AND : TERM_OR, left, right});
}

/* Leaves only the conditions, as the arguments of the decision's mark. */
static void flatten(struct parser *parser, struct range whole, const GArray *marked,
                    uint32_t mark) {
  uint32_t token = whole.begin;
  for (uint32_t c = 0; c < marked->len; c++) {
    const struct marked_condition *condition = &g_array_index(marked, struct marked_condition, c);
    while (token < condition->begin)
      parser->is_dropped[token++] = true;
    make_argument(parser, (struct range){condition->begin, condition->end});
    token = condition->end;
  }
  while (token < whole.end)
    parser->is_dropped[token++] = true;
  mark_range(parser, whole, mark);
}

static uint32_t inside_groups(const struct parser *parser, uint32_t index) {
  while (operand_at(parser, index)->kind == OPERAND_GROUP)
    index = operand_at(parser, index)->left;
  return index;
}

static uint32_t add_decision(struct parser *parser, uint32_t index, enum decision_kind kind,
                             bool keeps_value) {
  struct formula formula = {parser, g_array_new(false, false, sizeof(struct term)),
                            g_array_new(false, false, sizeof(struct condition)),
                            g_array_new(false, false, sizeof(struct marked_condition))};
  struct range range = operand_at(parser, inside_groups(parser, index))->range;
  struct marked_condition no_hints = {.expected = -1};
  if (keeps_value)
    add_condition(&formula, range, no_hints);
  else
    add_terms(&formula, inside_groups(parser, index), no_hints);

  struct decision decision = {parser->tokens[range.begin].at, kind, text_as_written(parser, range),
                              .outcome = {initial_fact(parser), initial_fact(parser)}};
  decision.terms = take_elements(formula.terms, &decision.term_count);
  decision.conditions = take_elements(formula.conditions, &decision.condition_count);
  GArray *decisions = parser->context.body->decisions;
  g_array_append_val(decisions, decision);
  if (parser->context.mode != MODE_MEASURED) {
    g_array_unref(formula.marked);
    return NONE;
  }

  uint32_t mark = add_mark(parser, (struct mark){.kind = MARK_DECISION,
                                                 .index = decisions->len - 1,
                                                 .conditions = (void *)formula.marked->data,
                                                 .keeps_value = keeps_value,
                                                 .prefers_value = parser->context.prefers_value});
  flatten(parser, range, formula.marked, mark);
  g_array_free(formula.marked, false);
  return mark;
}

static bool is_truth_value(const struct parser *parser, uint32_t index) {
  const struct operand *operand = operand_at(parser, index);
  if (operand->kind == OPERAND_GROUP || operand->kind == OPERAND_EXPECT)
    return is_truth_value(parser, operand->left);
  return operand->kind != OPERAND_LEAF;
}

uint32_t use_as_decision(struct parser *parser, uint32_t operand, enum decision_kind kind,
                         uint32_t keyword) {
  if (parser->failed || parser->context.mode == MODE_UNEVALUATED)
    return NONE;
  shield_bit_fields(parser, operand);
  bool is_users_keyword = !parser->tokens[keyword].is_system;
  if (!is_users_keyword && !operand_at(parser, operand)->has_users_operator)
    return NONE;
  bool keeps_value = kind == DECISION_SELECT && parser->tokens[keyword + 1].kind == TOKEN_COLON &&
                     !is_truth_value(parser, operand);
  return add_decision(parser, operand, is_users_keyword ? kind : DECISION_VALUE, keeps_value);
}

void use_value(struct parser *parser, uint32_t operand) {
  if (parser->failed || parser->context.mode == MODE_UNEVALUATED)
    return;
  shield_bit_fields(parser, operand);
  if (!operand_at(parser, operand)->has_users_operator)
    return;
  /* Around a value __builtin_expect stays, since it gives the type. */
  operand = inside_groups(parser, operand);
  while (operand_at(parser, operand)->kind == OPERAND_EXPECT)
    operand = inside_groups(parser, operand_at(parser, operand)->left);
  add_decision(parser, operand, DECISION_VALUE, false);
}
