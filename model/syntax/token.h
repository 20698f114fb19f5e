/* A token of a function body after macro expansion, with where it came from. */
#ifndef MODEL_SYNTAX_TOKEN_H
#define MODEL_SYNTAX_TOKEN_H

#include "model/unit.h"

/* Tokens are told apart only as far as finding statements and decisions needs. */
enum token_kind {
  TOKEN_END,
  TOKEN_UNKNOWN,
  TOKEN_NAME,
  TOKEN_CONSTANT,
  TOKEN_STRING,

  TOKEN_OPEN_PAREN,
  TOKEN_OPEN_SQUARE,
  TOKEN_OPEN_BRACE,
  TOKEN_CLOSE_PAREN,
  TOKEN_CLOSE_SQUARE,
  TOKEN_CLOSE_BRACE,
  TOKEN_AND_AND,
  TOKEN_OR_OR,
  TOKEN_NOT,
  TOKEN_QUERY,
  TOKEN_COLON,
  TOKEN_COMMA,
  TOKEN_SEMICOLON,
  TOKEN_ELLIPSIS,
  TOKEN_DOT,
  TOKEN_ARROW,
  TOKEN_STAR,
  TOKEN_INCREMENT, /* ++ -- */
  TOKEN_PREFIX,    /* ~ __real__ */
  TOKEN_PREFIX_OR_INFIX,
  TOKEN_INFIX,
  TOKEN_ASSIGN,
  TOKEN_COMPOUND_ASSIGN,

  TOKEN_IF,
  TOKEN_ELSE,
  TOKEN_WHILE,
  TOKEN_DO,
  TOKEN_FOR,
  TOKEN_SWITCH,
  TOKEN_CASE,
  TOKEN_DEFAULT,
  TOKEN_GOTO,
  TOKEN_LOOP_JUMP, /* break, continue */
  TOKEN_RETURN,
  TOKEN_ASM,

  TOKEN_TYPE,          /* int, _Bool */
  TOKEN_TYPE_OPERATOR, /* typeof (...) */
  TOKEN_TAG,           /* struct, union, enum */
  TOKEN_QUALIFIER,     /* const, inline, register */
  TOKEN_ATOMIC,
  TOKEN_ATTRIBUTE, /* __attribute__ (...), _Alignas (...) */
  TOKEN_STATIC,    /* any storage whose initialiser does not run */
  TOKEN_TYPEDEF,
  TOKEN_OTHER_DECLARATION, /* _Static_assert, __label__ */

  TOKEN_EXTENSION,
  TOKEN_SIZEOF,
  TOKEN_GENERIC,
  TOKEN_CHOOSE,
  TOKEN_EXPECT,
  TOKEN_VALUE_THEN_TYPE, /* __builtin_va_arg */
  TOKEN_UNEVALUATED,     /* __builtin_offsetof, __builtin_constant_p */

  TOKEN_PRAGMA,
  TOKEN_LOOP_PRAGMA,   /* must stand right before its loop */
  TOKEN_OPENMP_PRAGMA, /* its text is "for" for any loop directive, "atomic", "sections" or "" */
  TOKEN_PRAGMA_END
};

struct token {
  enum token_kind kind;
  const char *text;
  struct place at;
  const char *macro;       /* the macro in the user's text that it came from, or NULL */
  const char *unexpanded;  /* the system or built-in macro that spelled it, or NULL */
  bool is_system;          /* spelled in a system header */
  bool is_typedef;         /* a name of a type outside the function */
  bool is_bit_field;       /* a name that some structure gives to a bit-field */
  bool follows_whitespace; /* where it was spelled */
  bool is_operand;         /* set by the parser: a name whose value is used */
};

enum token_kind token_kind_of_punctuator(const char *text);

/* `is_reserved` says whether the word is a keyword in the dialect being compiled. */
enum token_kind token_kind_of_word(const char *text, bool is_reserved);

#endif
