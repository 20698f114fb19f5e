/* Spells types and constants. */
#include "assist/generate/c_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static char *spell_integer(const struct program_type *type) {
  const char *name = type->size == 1   ? "char"
                     : type->size == 2 ? "short"
                     : type->size == 4 ? "int"
                     : type->size == 8 ? "long long"
                                       : "__int128";
  return g_strconcat(type->is_signed ? "signed " : "unsigned ", name, NULL);
}

char *spell_type(const struct program *program, uint32_t type) {
  const struct program_type *t = &program->types[type];
  const char *name = t->is_local ? "" : program_text(program, t->name);
  if (t->is_local && t->kind == TYPE_KIND_FLOAT && is_settable_type(t))
    return g_strdup(t->size == sizeof(float) ? "float" : "double");
  if (t->kind == TYPE_KIND_POINTER)
    return g_strdup("void *");
  if (t->size == SIZE_UNKNOWN || t->kind == TYPE_KIND_FUNCTION || strstr(name, "__va_list"))
    return NULL;
  if (g_str_has_prefix(name, "complex ")) /* as GCC names it, and not C */
    return g_strconcat("_Complex", name + strlen("complex"), NULL);
  if (t->kind == TYPE_KIND_INTEGER && (!*name || t->members.count > 0 || strchr(name, ' ')))
    return spell_integer(t); /* an enumeration may be local to a function */
  if (*name)
    return g_strdup(name);
  g_autofree char *element = t->kind == TYPE_KIND_ARRAY ? spell_type(program, t->target) : NULL;
  if (!element || program->types[t->target].size == 0)
    return NULL;
  return g_strdup_printf("__typeof__(%s[%" PRIu64 "])", element,
                         t->size / program->types[t->target].size);
}

bool is_settable_type(const struct program_type *type) {
  if (type->kind == TYPE_KIND_FLOAT)
    return type->size == sizeof(float) || type->size == sizeof(double);
  return type->kind == TYPE_KIND_POINTER ||
         (type->kind == TYPE_KIND_INTEGER && type->size <= sizeof(uint64_t) && type->precision > 0);
}

uint64_t object_size(const struct program *program, struct test_object object) {
  const struct program_type *type = &program->types[object.type];
  bool is_bytes = type->size == SIZE_UNKNOWN || type->kind == TYPE_KIND_VOID;
  return object.count * (is_bytes ? 1 : type->size);
}

uint64_t fit_integer(const struct program_type *type, uint64_t bits) {
  if (type->precision >= 64 || type->precision == 0)
    return bits;
  uint64_t high = UINT64_MAX << type->precision;
  return type->is_signed && bits >> (type->precision - 1) & 1 ? bits | high : bits & ~high;
}

double float_of_bits(const struct program_type *type, uint64_t bits) {
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } value = {bits};
  return type->size == sizeof(float) ? value.narrow : value.wide;
}

static void append_float(GString *text, const struct program_type *type, uint64_t bits) {
  double value = float_of_bits(type, bits);
  bool is_narrow = type->size == sizeof(float);
  if (!isfinite(value)) {
    g_string_append_printf(text, "%s__builtin_%s%s(%s)", signbit(value) ? "-" : "",
                           isnan(value) ? "nan" : "inf", is_narrow ? "f" : "",
                           isnan(value) ? "\"\"" : "");
    return;
  }
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  for (int precision = 6; precision <= DBL_DECIMAL_DIG; precision++) {
    g_snprintf(digits, sizeof digits, "%.*g", precision, value);
    if ((is_narrow ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
      break;
  }
  g_string_append_printf(text, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0",
                         is_narrow ? "f" : "");
}

void append_constant(GString *text, const struct program *program, uint32_t type, uint64_t bits) {
  const struct program_type *t = &program->types[type];
  if (t->kind == TYPE_KIND_FLOAT) {
    append_float(text, t, bits);
    return;
  }
  bits = fit_integer(t, bits);
  for (uint32_t m = 0; t->kind == TYPE_KIND_INTEGER && !t->is_local && m < t->members.count; m++)
    if ((uint64_t)program->members[t->members.first + m].position == bits) {
      g_string_append(text, program_text(program, program->members[t->members.first + m].name));
      return;
    }
  if (t->kind == TYPE_KIND_POINTER && bits != 0)
    g_string_append_printf(text, "(void *)0x%" PRIx64, bits);
  else if (t->is_signed && (int64_t)bits == INT64_MIN)
    g_string_append(text, "(-9223372036854775807 - 1)");
  else if (t->is_signed)
    g_string_append_printf(text, "%" PRId64, (int64_t)bits);
  else
    g_string_append_printf(text, "%" PRIu64 "%s", bits, bits > INT32_MAX ? "u" : "");
}

void append_callee(GString *text, const struct program *program, uint32_t function) {
  const struct program_symbol *symbol = &program->symbols[program->functions[function].symbol];
  g_string_append_printf(text, symbol->is_built_in ? "GEN_OWN(%s)(" : "(%s)(",
                         program_text(program, symbol->name));
}
