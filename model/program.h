/* A unit's GIMPLE with its types, as the plugin exports it on request: three-address statements
   with explicit jumps, not in SSA form, before any optimisation. It passes between two processes of
   one structcov version, so it is stored as it lies in memory: flat arrays, linked by index. */
#ifndef MODEL_PROGRAM_H
#define MODEL_PROGRAM_H

#include "model/unit.h"

/* Where a string begins in the program's text. 0 is the empty string. */
typedef uint32_t text_id;

/* `count` items from `first`, in the array that the comment names. */
struct items {
  uint32_t first, count;
};

enum type_kind {
  TYPE_KIND_VOID,
  TYPE_KIND_INTEGER, /* also _Bool and enumerations */
  TYPE_KIND_FLOAT,
  TYPE_KIND_POINTER,
  TYPE_KIND_ARRAY,
  TYPE_KIND_STRUCT,
  TYPE_KIND_UNION,
  TYPE_KIND_FUNCTION,
  TYPE_KIND_OTHER /* complex, vector and so on */
};

#define SIZE_UNKNOWN UINT64_MAX

struct program_type {
  enum type_kind kind;
  text_id name;         /* as C spells it, if it has one: "uint8_t", "struct point" */
  uint64_t size;        /* in bytes, or SIZE_UNKNOWN */
  uint32_t precision;   /* the bits of a scalar's value */
  uint32_t target;      /* the type pointed to, of an element, or returned */
  struct items members; /* members: fields, parameters or enumerators */
  bool is_signed, is_bool, is_const, is_volatile, is_variadic;
  uint16_t alignment; /* in bytes */
  bool is_local;      /* its name and enumerators are known only inside a function */
  bool is_reversed;   /* its scalars are stored in the other byte order */
};

struct program_member {
  text_id name;
  uint32_t type;    /* a bit-field's has its width as the precision */
  int64_t position; /* a field's offset in bits, or an enumerator's value */
  bool is_bit_field;
};

enum symbol_kind {
  SYMBOL_PARAMETER,
  SYMBOL_LOCAL,
  SYMBOL_TEMPORARY,
  SYMBOL_STATIC_LOCAL,
  SYMBOL_GLOBAL,
  SYMBOL_FUNCTION
};

struct program_symbol {
  enum symbol_kind kind;
  text_id name, link_name;
  uint32_t type;
  struct place at;
  uint32_t function;     /* a function's own code, or the code that a local belongs to; else NONE */
  uint32_t initial;      /* the expression that initialises static storage, or NONE */
  bool is_defined;       /* in this unit */
  bool is_public;        /* other units can name it */
  bool is_weak;          /* another unit may replace it */
  bool is_address_taken; /* or it lies where other code can find it, as in a named section */
  bool is_system, is_thread_local;
  bool is_register;    /* a global that has no address */
  bool is_inline_only; /* a function whose code another unit emits */
  bool is_gnu_inline;  /* no declaration makes the unit emit its code */
  bool is_built_in, never_returns, returns_twice;
  bool is_pure; /* a function that writes no memory */
};

enum expression_kind {
  EXPRESSION_INTEGER, /* value: its bits, extended as its type says */
  EXPRESSION_FLOAT,   /* value: the bits of the nearest double */
  EXPRESSION_STRING,  /* index: a text_id; value: its size in bytes */
  EXPRESSION_SYMBOL,  /* index */
  EXPRESSION_ADDRESS, /* &base */
  EXPRESSION_POINTEE, /* what lies `value` bytes after where `base` points */
  EXPRESSION_MEMBER,  /* base.member; index: the member */
  EXPRESSION_ELEMENT, /* base[index]; index: an expression */
  EXPRESSION_BITS,    /* `index` bits of base from bit `value`, as this type */
  EXPRESSION_SUM,     /* an address that is `value` bytes after `base`, in an initialiser */
  EXPRESSION_BRACES,  /* zero but for `index` parts, from `base` in operands */
  EXPRESSION_PART,    /* `base`, at bit `value` of the braces that hold it */
  EXPRESSION_OTHER    /* index: a text_id that names the construct; base: its operand, or NONE */
};

struct program_expression {
  enum expression_kind kind;
  uint32_t type;
  uint32_t base, index;
  int64_t value;
};

/* Operands have the result's type, except for conversions, comparisons, shift counts and pointer
   arithmetic, whose offset is in bytes. */
/* clang-format off */
#define PROGRAM_OPERATORS(X)                                                                       \
  X(CONVERT, NOP_EXPR) X(TO_FLOAT, FLOAT_EXPR)                                                     \
  X(TO_INTEGER, FIX_TRUNC_EXPR) X(NEGATE, NEGATE_EXPR)                                             \
  X(COMPLEMENT, BIT_NOT_EXPR) X(ABS, ABS_EXPR)                                                     \
  X(ABS_UNSIGNED, ABSU_EXPR) X(ADD, PLUS_EXPR)                                                     \
  X(SUBTRACT, MINUS_EXPR) X(MULTIPLY, MULT_EXPR)                                                   \
  X(DIVIDE, TRUNC_DIV_EXPR) X(DIVIDE_EXACT, EXACT_DIV_EXPR)                                        \
  X(DIVIDE_FLOAT, RDIV_EXPR) X(REMAINDER, TRUNC_MOD_EXPR)                                          \
  X(POINTER_ADD, POINTER_PLUS_EXPR) X(POINTER_SUBTRACT, POINTER_DIFF_EXPR)                         \
  X(AND, BIT_AND_EXPR) X(OR, BIT_IOR_EXPR)                                                         \
  X(XOR, BIT_XOR_EXPR) X(SHIFT_LEFT, LSHIFT_EXPR)                                                  \
  X(SHIFT_RIGHT, RSHIFT_EXPR) X(ROTATE_LEFT, LROTATE_EXPR)                                         \
  X(ROTATE_RIGHT, RROTATE_EXPR) X(MIN, MIN_EXPR)                                                   \
  X(MAX, MAX_EXPR) X(EQ, EQ_EXPR)                                                                  \
  X(NE, NE_EXPR) X(LT, LT_EXPR)                                                                    \
  X(LE, LE_EXPR) X(GT, GT_EXPR)                                                                    \
  X(GE, GE_EXPR) X(ORDERED, ORDERED_EXPR)                                                          \
  X(UNORDERED, UNORDERED_EXPR) X(UNEQ, UNEQ_EXPR)                                                  \
  X(LTGT, LTGT_EXPR) X(UNLT, UNLT_EXPR)                                                            \
  X(UNLE, UNLE_EXPR) X(UNGT, UNGT_EXPR)                                                            \
  X(UNGE, UNGE_EXPR) X(SELECT, COND_EXPR)
/* clang-format on */

enum program_operator {
  OPERATOR_COPY,
#define OPERATOR_NAME(name, gcc_name) OPERATOR_##name,
  PROGRAM_OPERATORS(OPERATOR_NAME)
#undef OPERATOR_NAME
      OPERATOR_OTHER /* the statement's `what` names it */
};

/* Control goes on to the next statement unless there are jumps. */
enum statement_kind {
  STATEMENT_ASSIGN, /* result = operation (operands) */
  STATEMENT_CALL,   /* [result =] operands[0] (the other operands) */
  STATEMENT_GOTO,   /* one jump; or, with an operand, one to each label whose address is taken */
  STATEMENT_IF,     /* operation (two operands); jumps: false, true */
  STATEMENT_SWITCH, /* one operand; the first jump is the default */
  STATEMENT_RETURN, /* at most one operand */
  STATEMENT_BEGIN,  /* a statement of the source begins */
  STATEMENT_EDGE,   /* the flow graph's edge `edge`, as the sidecar numbers it, is taken */
  STATEMENT_OTHER   /* `what`, such as asm: it may read and write its operands and any memory, and
                       may take its jumps or go on */
};

struct program_statement {
  enum statement_kind kind;
  enum program_operator operation;
  struct place at;
  uint32_t result;       /* an expression, or NONE */
  struct items operands; /* operands */
  struct items jumps;    /* jumps */
  uint32_t edge;
  text_id what;
};

struct program_jump {
  uint32_t to;       /* a statement of the program */
  int64_t low, high; /* a case's values */
};

struct program_function {
  uint32_t symbol;
  struct items parameters;        /* symbols */
  struct items statements;        /* statements; the last is a return */
  struct fingerprint fingerprint; /* as in the sidecar; zero if it is not measured */
  text_id irregular; /* a construct whose control flow the statements do not show, if any */
};

/* A second name for a variable or function, by the attribute alias or weakref, or #pragma weak. */
struct program_alias {
  uint32_t symbol;
  uint32_t target;     /* a symbol, or NONE if the unit has none with that name */
  text_id target_name; /* as the linker spells it */
  bool is_indirect;    /* an ifunc: it names the function that the target returns */
};

struct program_target {
  uint32_t pointer_size;
  bool is_big_endian;
  bool overflow_wraps;       /* -fwrapv */
  bool has_excess_precision; /* x87 */
  bool has_loose_floats;     /* -ffinite-math-only or -funsafe-math-optimizations */
};

/* clang-format off */
#define PROGRAM_ARRAYS(X)                                                                          \
  X(struct program_target, target)                                                                 \
  X(char, text)                                                                                    \
  X(text_id, sources) /* paths, by place.source */                                                 \
  X(struct program_type, types)                                                                    \
  X(struct program_member, members)                                                                \
  X(struct program_symbol, symbols)                                                                \
  X(struct program_expression, expressions)                                                        \
  X(uint32_t, operands) /* expressions */                                                          \
  X(struct program_jump, jumps)                                                                    \
  X(struct program_statement, statements)                                                          \
  X(struct program_function, functions)                                                            \
  X(text_id, macros) /* the names that a macro hides at the end of the unit */ \
  X(struct program_alias, aliases)
/* clang-format on */

/* For each array, as program->types and program->types_count. */
struct program {
#define ARRAY_MEMBERS(type, name)                                                                  \
  const type *name;                                                                                \
  size_t name##_count;
  PROGRAM_ARRAYS(ARRAY_MEMBERS)
#undef ARRAY_MEMBERS
  GVariant *storage; /* of a program that was read */
};

bool program_write(const struct program *program, const char *path, GError **error);
struct program *program_read(const char *path, GError **error);
void program_free(struct program *program);

static inline const char *program_text(const struct program *program, text_id text) {
  return program->text + text;
}

#endif
