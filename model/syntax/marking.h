/* Finds the statements and decisions of a function as written, and rewrites its tokens so that the
   compiler can no longer fold them out of sight. M is the marker, and numbers name marks:

     if (!(a && b))        M (1); if (M (0, (a), (b)))
       return;                      { M (2); return; }
     }                     M (3); }                                                          */
#ifndef MODEL_SYNTAX_MARKING_H
#define MODEL_SYNTAX_MARKING_H

#include "model/body.h"
#include "model/syntax/token.h"

enum mark_kind {
  MARK_STATEMENT,     /* index: the statement */
  MARK_RETURN,        /* the same, or NONE in a system macro; part: its exit, or NONE */
  MARK_SWITCH,        /* the same; part: the switch */
  MARK_CASE,          /* follows a label. index: the switch; part: the case */
  MARK_CLOSING_BRACE, /* index: its exit, or NONE */
  MARK_DECISION,      /* takes the conditions. index: the decision */
  MARK_KEPT_VALUE,    /* the omitted operand of ?:. index: the mark of its decision */
  MARK_LAST_ARM,      /* takes the last operand of ?:. index: the mark of its decision */
  MARK_BIT_FIELD,     /* takes a member that may be a bit-field, whose read must stay visible */
  MARK_ASSERT,        /* it and MARK_ASSERT_END enclose the expansion of assert */
  MARK_ASSERT_END
};

/* A condition, as the argument of a MARK_DECISION. */
struct marked_condition {
  uint32_t begin, end;  /* its tokens */
  int8_t expected;      /* the value that __builtin_expect predicts, or -1 */
  bool becomes_long;    /* it was the operand of __builtin_expect */
  bool asks_constant_p; /* so whether it folds depends on -O */
};

struct mark {
  enum mark_kind kind;
  struct body *body;
  uint32_t index, part;
  struct marked_condition *conditions;
  bool keeps_value;   /* the omitted operand of ?: is its only condition */
  bool guards_code;   /* folding this ?: could delete a call or a statement */
  bool prefers_value; /* a constant may be required here */
};

enum piece_kind {
  PIECE_TOKEN,
  PIECE_MARKER, /* M ( number */
  PIECE_OPEN_PAREN,
  PIECE_CLOSE_PAREN,
  PIECE_OPEN_BRACE,
  PIECE_CLOSE_BRACE,
  PIECE_COMMA,
  PIECE_SEMICOLON
};

/* A part of the rewritten body. */
struct piece {
  enum piece_kind kind;
  uint32_t token; /* the token itself, or the one whose location it takes */
  uint32_t mark;
};

/* What the functions of a unit share. */
struct marking {
  GStringChunk *strings;
  GArray *marks;     /* struct mark */
  GPtrArray *bodies; /* struct body, each before those nested in it */
  bool shields_bit_fields;
  /* Returns the source text from a place to the end of its file, or NULL. */
  const char *(*text_at)(struct place at);
};

struct function_text {
  const char *name;
  const char *signature; /* its result and parameters, in any fixed spelling */
  struct place at;
  struct token *tokens; /* old-style parameter declarations, the body, then TOKEN_END */
  uint32_t token_count;
  GPtrArray *parameters; /* names */
};

/* Adds the function and those nested in it to marking->bodies, and returns the pieces to compile.
   If the text is not understood, the function is opaque and the pieces are its tokens unchanged,
   so a syntax error gets the compiler's own message. */
GArray *mark_function(struct marking *marking, const struct function_text *text);

#endif
