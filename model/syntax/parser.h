/* What the files of the parser share. It accepts GNU C, and builds no tree but for && || and !. */
#ifndef MODEL_SYNTAX_PARSER_H
#define MODEL_SYNTAX_PARSER_H

#include "model/syntax/marking.h"

enum mode {
  MODE_MEASURED,
  MODE_UNMEASURED, /* obligations are listed, but the tokens have to stay as they are */
  MODE_UNEVALUATED /* no obligations */
};

/* What the enclosing constructs mean for the one being parsed. */
struct context {
  enum mode mode;
  bool may_be_discarded; /* in an arm of _Generic or __builtin_choose_expr */
  bool prefers_value;    /* in an array bound or asm operand */
  struct body *body;
  GArray *cases; /* of the innermost switch; NULL if it has no obligations */
  uint32_t switch_index;
};

/* Tokens from begin up to end. */
struct range {
  uint32_t begin, end;
};

enum operand_kind {
  OPERAND_LEAF,
  OPERAND_NOT,
  OPERAND_AND,
  OPERAND_OR,
  OPERAND_GROUP, /* parentheses, __extension__ */
  OPERAND_EXPECT
};

/* An expression whose use is not known yet: it may still become part of a decision. */
struct operand {
  enum operand_kind kind;
  struct range range;
  uint32_t left, right;
  bool has_operator, has_users_operator; /* && or || */
  bool may_be_bit_field;
  int8_t expected;
};

struct parser {
  struct marking *marking;
  struct token *tokens;
  const char *signature; /* of the outermost function */
  uint32_t at, end;      /* tokens[end] is TOKEN_END */
  bool failed;
  struct context context;

  uint32_t *partner;      /* for each bracket, the other */
  bool *opens_assert;     /* for each opening bracket, whether it holds an assert */
  bool *is_dropped;       /* for each token */
  GArray *edits;          /* of edits.c */
  GArray *operands;       /* struct operand */
  GPtrArray *scope;       /* names that change what is a type, innermost last */
  GByteArray *is_type;    /* for each name in scope */
  GHashTable *bit_fields; /* names, from structures in the body */
  GHashTable *loop_names; /* labels that break or continue may name */
  uint32_t code_count;    /* calls and statements met so far */
};

/* cursor.c. After a failure the next token is TOKEN_END for good, which ends every loop. */
static inline enum token_kind peek(const struct parser *parser, uint32_t ahead) {
  return parser->tokens[MIN(parser->at + ahead, parser->end)].kind;
}
void reject_syntax(struct parser *parser);
void advance(struct parser *parser);
bool accept_token(struct parser *parser, enum token_kind kind);
void require(struct parser *parser, enum token_kind kind);
void skip_group(struct parser *parser, enum token_kind opener);
bool pair_brackets(struct parser *parser);
uint32_t next_at_same_depth(const struct parser *parser, uint32_t token);

/* edits.c. Edit what is inside a construct before the construct: later edits go further out. */
GArray *edits_new(void);
uint32_t add_mark(struct parser *parser, struct mark mark);
void insert_before(struct parser *parser, uint32_t token, enum piece_kind kind, uint32_t mark);
void insert_after(struct parser *parser, uint32_t token, enum piece_kind kind, uint32_t mark);
void mark_as_statement(struct parser *parser, uint32_t before, struct mark mark);
void wrap(struct parser *parser, struct range range, enum piece_kind open, enum piece_kind close);
GArray *apply_edits(struct parser *parser);

/* The fact that a new obligation starts with. */
fact_id initial_fact(const struct parser *parser);

/* expression.c. These return an operand, which the caller passes to use_value or use_as_decision
   unless it is assigned to. */
uint32_t parse_expression(struct parser *parser);
uint32_t parse_assignment(struct parser *parser);
void parse_unevaluated_constant(struct parser *parser);

/* logic.c */
static inline struct operand *operand_at(const struct parser *parser, uint32_t index) {
  return &g_array_index(parser->operands, struct operand, index);
}
/* Makes the operand the argument of a mark. */
void pass_to_mark(struct parser *parser, uint32_t operand, struct mark mark);
void use_value(struct parser *parser, uint32_t operand);
/* Returns the decision's mark, or NONE. `keyword` is the if, while, do, for or ?. */
uint32_t use_as_decision(struct parser *parser, uint32_t operand, enum decision_kind kind,
                         uint32_t keyword);

/* declaration.c */
bool starts_type(const struct parser *parser, uint32_t token);
bool starts_declaration(const struct parser *parser);
void skip_attributes(struct parser *parser);
void declare(struct parser *parser, const char *name, bool is_type);
void leave_scope(struct parser *parser, uint32_t size);
void parse_initialiser(struct parser *parser);
/* Returns whether it initialises an automatic variable in the user's text. */
bool parse_declaration(struct parser *parser);

/* statement.c */
void parse_block(struct parser *parser);

/* asserts.c */
void find_asserts(struct parser *parser);
void skip_assert(struct parser *parser);

/* marking.c: parses from any old-style parameter declarations to the closing brace. */
void parse_function(struct parser *parser, const char *name, struct place at);

/* text.c */
const char *text_as_written(const struct parser *parser, struct range range);
/* Returns NULL if no macro is involved. */
const char *text_expanded(const struct parser *parser, struct range range);

#endif
