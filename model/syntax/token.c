/* Classifies tokens by their spelling, which is the same in every GCC version. */
#include "model/syntax/token.h"

#include <string.h>

static const struct {
  enum token_kind kind;
  const char *spellings;
} classes[] = {
    {TOKEN_OPEN_PAREN, "("},
    {TOKEN_OPEN_SQUARE, "["},
    {TOKEN_OPEN_BRACE, "{"},
    {TOKEN_CLOSE_PAREN, ")"},
    {TOKEN_CLOSE_SQUARE, "]"},
    {TOKEN_CLOSE_BRACE, "}"},
    {TOKEN_AND_AND, "&&"},
    {TOKEN_OR_OR, "||"},
    {TOKEN_NOT, "!"},
    {TOKEN_QUERY, "?"},
    {TOKEN_COLON, ":"},
    {TOKEN_COMMA, ","},
    {TOKEN_SEMICOLON, ";"},
    {TOKEN_ELLIPSIS, "..."},
    {TOKEN_DOT, "."},
    {TOKEN_ARROW, "->"},
    {TOKEN_STAR, "*"},
    {TOKEN_INCREMENT, "++ --"},
    {TOKEN_PREFIX, "~ __real __real__ __imag __imag__"},
    {TOKEN_PREFIX_OR_INFIX, "+ - &"},
    {TOKEN_INFIX, "/ % | ^ << >> < > <= >= == !="},
    {TOKEN_ASSIGN, "="},
    {TOKEN_COMPOUND_ASSIGN, "+= -= *= /= %= &= |= ^= <<= >>="},
    {TOKEN_IF, "if"},
    {TOKEN_ELSE, "else"},
    {TOKEN_WHILE, "while"},
    {TOKEN_DO, "do"},
    {TOKEN_FOR, "for"},
    {TOKEN_SWITCH, "switch"},
    {TOKEN_CASE, "case"},
    {TOKEN_DEFAULT, "default"},
    {TOKEN_GOTO, "goto"},
    {TOKEN_LOOP_JUMP, "break continue"},
    {TOKEN_RETURN, "return"},
    {TOKEN_ASM, "asm __asm __asm__"},
    {TOKEN_CONSTANT, "true false nullptr __func__ __FUNCTION__ __PRETTY_FUNCTION__"},
    {TOKEN_TYPE_OPERATOR, "typeof __typeof __typeof__ typeof_unqual __typeof_unqual "
                          "__typeof_unqual__ _BitInt"},
    {TOKEN_TAG, "struct union enum"},
    {TOKEN_QUALIFIER, "const __const __const__ volatile __volatile __volatile__ restrict "
                      "__restrict __restrict__ inline __inline __inline__ _Noreturn auto register "
                      "__seg_fs __seg_gs __flash __memx __far __near"},
    {TOKEN_ATOMIC, "_Atomic"},
    {TOKEN_ATTRIBUTE, "__attribute __attribute__ _Alignas alignas"},
    {TOKEN_STATIC, "static extern __thread _Thread_local thread_local constexpr"},
    {TOKEN_TYPEDEF, "typedef"},
    {TOKEN_OTHER_DECLARATION, "_Static_assert static_assert __label__"},
    {TOKEN_EXTENSION, "__extension__"},
    {TOKEN_SIZEOF, "sizeof _Alignof alignof __alignof __alignof__ _Countof _Maxof _Minof"},
    {TOKEN_GENERIC, "_Generic"},
    {TOKEN_CHOOSE, "__builtin_choose_expr"},
    {TOKEN_EXPECT, "__builtin_expect __builtin_expect_with_probability"},
    {TOKEN_VALUE_THEN_TYPE, "__builtin_va_arg __builtin_convertvector"},
    {TOKEN_UNEVALUATED, "__builtin_offsetof __builtin_types_compatible_p __builtin_has_attribute "
                        "__builtin_constant_p __builtin_object_size __builtin_dynamic_object_size "
                        "__builtin_classify_type __builtin_counted_by_ref"},
    {TOKEN_UNKNOWN, "__transaction_atomic __transaction_relaxed __transaction_cancel"},
};

static enum token_kind look_up(const char *text, enum token_kind otherwise) {
  static GHashTable *kinds;
  if (!kinds) {
    kinds = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < G_N_ELEMENTS(classes); c++) {
      g_autofree char **spellings = g_strsplit(classes[c].spellings, " ", -1);
      for (char **spelling = spellings; *spelling; spelling++)
        g_hash_table_insert(kinds, *spelling, (gpointer)&classes[c].kind);
    }
  }
  const enum token_kind *kind = g_hash_table_lookup(kinds, text);
  return kind ? *kind : otherwise;
}

enum token_kind token_kind_of_punctuator(const char *text) { return look_up(text, TOKEN_UNKNOWN); }

enum token_kind token_kind_of_word(const char *text, bool is_reserved) {
  if (g_str_has_prefix(text, "__builtin_"))
    return look_up(text, TOKEN_NAME);
  /* Targets and dialects add keywords of their own, and nearly all are types. */
  return is_reserved ? look_up(text, TOKEN_TYPE) : TOKEN_NAME;
}
