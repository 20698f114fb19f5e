/* Writes the stubs and variables that stand for what a unit lacks. */
#include "assist/generate/externals.h"

#include <inttypes.h>
#include <string.h>

#include "assist/generate/c_text.h"
#include "assist/generate/reach.h"

enum { MAX_STUB_ARGUMENTS = 32 };

void append_stub_name(GString *text, const struct program *program, uint32_t number) {
  if (number < program->symbols_count)
    g_string_append(text, program_text(program, program->symbols[number].name));
  else
    g_string_append_printf(text, "callback%zu", number - program->symbols_count);
}

/* Returns how many parameters it named: one of a type without a name hides the later ones. */
static uint32_t append_parameters(GString *text, GString *pointers, const struct program *program,
                                  const struct program_type *type) {
  uint32_t p = 0;
  for (; p < type->members.count && p < MAX_STUB_ARGUMENTS; p++) {
    uint32_t parameter = program->members[type->members.first + p].type;
    g_autofree char *spelled = spell_type(program, parameter);
    if (!spelled)
      break;
    g_string_append_printf(text, "%s%s gen_%u", p ? ", " : "", spelled, p);
    if (program->types[parameter].kind == TYPE_KIND_POINTER)
      g_string_append_printf(pointers, "%s[%u] = gen_%u", pointers->len ? ", " : "", p, p);
  }
  g_string_append(text, p == 0 ? "void" : type->is_variadic ? ", ..." : "");
  return p;
}

void append_stub(GString *text, const struct program *program, uint32_t number) {
  const struct program_symbol *symbol =
      number < program->symbols_count ? &program->symbols[number] : NULL;
  const struct program_type *type =
      &program->types[symbol ? symbol->type : number - program->symbols_count];
  g_autoptr(GString) name = g_string_new(NULL);
  g_autoptr(GString) pointers = g_string_new(NULL);
  g_autofree char *result = spell_type(program, type->target);
  append_stub_name(name, program, number);
  g_string_append_printf(text, "enum { STUB_%1$s = %2$u };\n%3$sstatic %4$s gen_stub_%1$s(",
                         name->str, number, symbol ? "__attribute__((__used__)) " : "",
                         result ? result : "void");
  uint32_t named = append_parameters(text, pointers, program, type);
  g_string_append(text, ") {\n");
  if (symbol && symbol->never_returns) {
    g_string_append_printf(text, "  gen_leave(\"%s\", %d);\n}\n", name->str,
                           is_failure_name(name->str));
    return;
  }
  g_string_append_printf(text, "  void *gen_pointers[%d] = {%s};\n", MAX_STUB_ARGUMENTS,
                         pointers->len ? pointers->str : "0");
  if (type->is_variadic && named > 0)
    g_string_append_printf(
        text,
        "  __builtin_va_list gen_rest;\n"
        "  unsigned gen_n = %u;\n"
        "  __builtin_va_start(gen_rest, gen_%u);\n"
        "  for (; gen_n < gen_arguments_wanted(STUB_%s) && gen_n < %d; gen_n++)\n"
        "    gen_pointers[gen_n] = __builtin_va_arg(gen_rest, void *);\n"
        "  __builtin_va_end(gen_rest);\n",
        named, named - 1, name->str, MAX_STUB_ARGUMENTS);
  if (result)
    g_string_append_printf(text, "  %s gen_result = {0};\n", result);
  g_string_append_printf(text, "  gen_answer(STUB_%s, %s, gen_pointers, %d);\n%s}\n", name->str,
                         result ? "(void *)&gen_result" : "0", MAX_STUB_ARGUMENTS,
                         result ? "  return gen_result;\n" : "");
}

static bool is_before(struct place a, struct place b) {
  return a.source == b.source && (a.line < b.line || (a.line == b.line && a.column <= b.column));
}

static bool is_in_a_function(const struct program *program, struct place at) {
  for (const struct program_function *f = program->functions;
       f < program->functions + program->functions_count; f++)
    for (uint32_t s = f->statements.count;
         s-- > 0 && is_before(program->symbols[f->symbol].at, at);)
      if (is_before(at, program->statements[f->statements.first + s].at))
        return true;
  return false;
}

/* A variable that only a function declares gets a second name, which tests can use. */
static void append_variable(GString *text, const struct program *program,
                            const struct program_symbol *symbol) {
  const char *name = program_text(program, symbol->name);
  const char *link_name = program_text(program, symbol->link_name);
  uint64_t size = program->types[symbol->type].size;
  bool is_hidden = is_in_a_function(program, symbol->at);
  const char *storage = symbol->is_thread_local ? "__thread " : "";
  if (!symbol->is_thread_local &&
      (is_hidden || size == SIZE_UNKNOWN || is_constant_type(program, symbol->type)))
    g_string_append_printf(text, "GEN_STORAGE(\"%s\", %" PRIu64 ");\n", link_name,
                           size == SIZE_UNKNOWN ? UNSIZED_ARRAY_BYTES : size);
  else if (!is_hidden)
    g_string_append_printf(text, "%2$s__typeof__(%1$s) %1$s;\n", name, storage);
  if (!is_hidden)
    return;
  const struct program_type *type = &program->types[symbol->type];
  bool is_unsized = size == SIZE_UNKNOWN && type->kind == TYPE_KIND_ARRAY;
  g_autofree char *spelled = spell_type(program, is_unsized ? type->target : symbol->type);
  g_string_append_printf(
      text,
      "%5$s %2$s volatile gen_hidden_%1$s%3$s __asm__(\"%4$s\");\n#define %1$s gen_hidden_%1$s\n",
      name, spelled ? spelled : "char", is_unsized ? "[]" : "", link_name,
      symbol->is_thread_local ? "GEN_EXPORT __thread" : "extern");
}

/* GCC turns some calls of printf and its kin into these, where the result is not used. */
static void append_folded_outputs(GString *text, const struct program *program) {
  static const char *const names[] = {"puts", "putchar", "fputs", "fputc", "fwrite"};
  bool is_named[G_N_ELEMENTS(names)] = {false}, has_built_in = false;
  for (const struct program_symbol *s = program->symbols;
       s < program->symbols + program->symbols_count; s++) {
    has_built_in |= s->is_built_in && is_stubbed(program, s);
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
      is_named[n] |=
          s->kind >= SYMBOL_STATIC_LOCAL && strcmp(program_text(program, s->name), names[n]) == 0;
  }
  if (has_built_in)
    g_string_append(text, "__attribute__((__used__)) static void gen_ignore(void) {}\n");
  for (size_t n = 0; has_built_in && n < G_N_ELEMENTS(names); n++)
    if (!is_named[n])
      g_string_append_printf(text, "GEN_REPLACE(\"%s\", gen_ignore);\n", names[n]);
}

static void append_allocator(GString *text, const struct program *program, uint32_t symbol,
                             bool is_host) {
  const char *name = program_text(program, program->symbols[symbol].name);
  const char *parameters = *name == 'm'   ? ""
                           : *name == 'c' ? "__SIZE_TYPE__ gen_count, "
                                          : "void *gen_old, ";
  g_string_append_printf(text, "enum { STUB_%s = %u };\n", name, symbol);
  if (is_host)
    g_string_append_printf(
        text,
        "__attribute__((__used__)) static void *gen_stub_%1$s(%2$s__SIZE_TYPE__ gen_size) {\n"
        "  return gen_allocate(STUB_%1$s, %3$s, %4$s, gen_size, %5$d);\n}\n"
        "GEN_REPLACE(\"%1$s\", gen_stub_%1$s);\n\n",
        name, parameters, *name == 'r' ? "gen_old" : "0", *name == 'c' ? "gen_count" : "1",
        *name == 'c');
}

/* The unit has the code of an inline function, but leaves it to another unit to emit. */
static void append_inline(GString *text, const struct program *program,
                          const struct program_symbol *symbol) {
  g_string_append_printf(
      text, "extern %2$s__typeof__(%1$s) %1$s;\n", program_text(program, symbol->name),
      symbol->is_gnu_inline ? "__inline__ __attribute__((__gnu_inline__, __always_inline__)) "
                            : "");
}

/* Where an asm label gives a variable a second name, the optimiser does not see that one's uses. */
static void keep_namesake(GString *text, const struct program *program,
                          const struct program_symbol *missing) {
  for (const struct program_symbol *s = program->symbols;
       s < program->symbols + program->symbols_count; s++)
    if (s->is_defined && s->link_name == missing->link_name)
      g_string_append_printf(
          text,
          "static void *const volatile gen_kept_%1$s __attribute__((__used__)) = (void *)&%1$s;\n",
          program_text(program, s->name));
}

void append_externals(GString *text, const struct program *program, bool is_host) {
  g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t m = 0; m < program->macros_count; m++)
    g_string_append_printf(text, "#undef %s\n", program_text(program, program->macros[m]));
  append_folded_outputs(text, program);
  for (const struct program_symbol *s = program->symbols;
       s < program->symbols + program->symbols_count; s++)
    if (s->is_defined)
      g_hash_table_add(done, (char *)program_text(program, s->link_name));
  for (const struct program_symbol *s = program->symbols;
       s < program->symbols + program->symbols_count; s++)
    if (s->is_inline_only && !s->is_system)
      append_inline(text, program, s);
  for (uint32_t s = 0; s < program->symbols_count; s++) {
    const struct program_symbol *symbol = &program->symbols[s];
    const char *link_name = program_text(program, symbol->link_name);
    if (is_missing_global(program, symbol) && g_hash_table_add(done, (char *)link_name))
      append_variable(text, program, symbol);
    else if (is_missing_global(program, symbol))
      keep_namesake(text, program, symbol);
    if (is_allocator(program, symbol) && g_hash_table_add(done, (char *)link_name))
      append_allocator(text, program, s, is_host);
    if (!is_stubbed(program, symbol) || !g_hash_table_add(done, (char *)link_name))
      continue;
    append_stub(text, program, s);
    g_string_append_printf(text, "GEN_REPLACE(\"%s\", gen_stub_%s);\n\n", link_name,
                           program_text(program, symbol->name));
  }
}
