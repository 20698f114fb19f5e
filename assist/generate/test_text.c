/* Writes tests. An input is assigned by name where C allows that, and else by its bits. */
#include "assist/generate/test_text.h"

#include <inttypes.h>
#include <math.h>

#include "assist/generate/c_text.h"
#include "assist/generate/externals.h"
#include "assist/generate/writer.h"

/* Whether something on the way from a variable of `type` to the bit may be const. */
static bool passes_const(const struct program *program, uint32_t type, uint64_t bit) {
  const struct program_type *t = &program->types[type];
  if (t->kind == TYPE_KIND_ARRAY)
    return is_constant_type(program, type) ||
           passes_const(program, t->target, bit % MAX(program->types[t->target].size * 8, 1));
  bool has_members = t->kind == TYPE_KIND_STRUCT || t->kind == TYPE_KIND_UNION;
  for (uint32_t m = 0; has_members && m < t->members.count; m++) {
    const struct program_member *member = &program->members[t->members.first + m];
    uint64_t offset = bit - (uint64_t)member->position;
    if (bit >= (uint64_t)member->position && offset / 8 < program->types[member->type].size &&
        (program->types[member->type].is_const || passes_const(program, member->type, offset)))
      return true;
  }
  return false;
}

static bool is_assignable(const struct writer *w, const struct input_place *place) {
  if (place->root == ROOT_REGISTER || is_answer(place))
    return !is_answer(place);
  uint32_t type = root_type(w->program, w->test, place);
  uint64_t size = w->program->types[type].size;
  return !(place->root == ROOT_GLOBAL && w->program->types[type].is_const) &&
         !passes_const(w->program, type,
                       size == SIZE_UNKNOWN ? place->bit : place->bit % MAX(size * 8, 1));
}

static void append_bits(const struct writer *w, const struct setting *setting) {
  const struct program_type *type = &w->program->types[setting->place.type];
  const char *converter = type->kind == TYPE_KIND_POINTER   ? "GEN_ADDRESS("
                          : type->kind == TYPE_KIND_INTEGER ? ""
                          : type->size == sizeof(float)     ? "gen_float("
                                                            : "gen_double(";
  g_string_append(w->text, converter);
  append_value(w, setting);
  g_string_append(w->text, *converter ? ")" : "");
}

/* C cannot spell a NaN's payload, which code that takes floats apart can see. */
static bool is_nan(const struct writer *w, uint32_t type, uint64_t bits) {
  const struct program_type *t = &w->program->types[type];
  return t->kind == TYPE_KIND_FLOAT && isnan(float_of_bits(t, bits));
}

static void append_setting(const struct writer *w, const struct setting *setting,
                           const char *indent) {
  const struct input_place *place = &setting->place;
  bool has_payload = is_nan(w, place->type, setting->bits);
  g_string_append(w->text, indent);
  if (!has_payload && is_assignable(w, place) && append_named_place(w, *place)) {
    g_string_append(w->text, setting->kind == VALUE_BITS || place->root == ROOT_PARAMETER
                                 ? " = "
                                 : " = (void *)");
    append_value(w, setting);
    g_string_append(w->text, ";\n");
    return;
  }
  bool is_whole_result = place->root != ROOT_OUTPUT && place->bit == 0;
  if (!is_answer(place)) {
    g_string_append(w->text, place->root == ROOT_OBJECT ? "gen_put(" : "gen_put((void *)&");
    append_root(w, place);
    g_string_append_printf(w->text, ", %" PRIu64, place->bit);
  } else {
    g_string_append(w->text, is_whole_result ? "GEN_RETURNS(STUB_" : "gen_give(STUB_");
    append_stub_name(w->text, w->program, stub_of(w, place));
    g_string_append_printf(w->text, ", %u", place->occurrence);
    if (place->root == ROOT_OUTPUT)
      g_string_append_printf(w->text, ", %u, %" PRIu64, place->argument, place->bit);
    else if (!is_whole_result)
      g_string_append_printf(w->text, ", GEN_RESULT, %" PRIu64, place->bit);
  }
  g_string_append_printf(w->text, ", %u, ", place_width(w->program, place));
  if (has_payload)
    g_string_append_printf(w->text, "0x%" PRIx64 " /* NaN */", setting->bits);
  else
    append_bits(w, setting);
  g_string_append(w->text, ");\n");
}

static void append_check(const struct writer *w, const struct output *output) {
  size_t start = w->text->len;
  bool is_not_a_number = is_nan(w, output->place.type, output->after);
  g_string_append(w->text, is_not_a_number ? "    GEN_CHECK(__builtin_isnan(" : "    GEN_CHECK(");
  size_t name = w->text->len;
  if (!append_named_place(w, output->place)) {
    g_string_truncate(w->text, start);
    return;
  }
  const struct program_type *type = &w->program->types[output->place.type];
  if (is_not_a_number) {
    g_string_append(w->text, ")");
  } else if (type->kind == TYPE_KIND_POINTER) {
    g_string_append(w->text, output->after ? " != 0" : " == 0");
  } else {
    if (type->size == 1 && type->is_signed && output->place.root == ROOT_OBJECT &&
        !output->is_result)
      g_string_insert(w->text, (gssize)name, "(signed char)"); /* it may be declared as bytes */
    g_string_append(w->text, " == ");
    append_constant(w->text, w->program, output->place.type, output->after);
  }
  g_string_append(w->text, ");\n");
}

static bool has_answers(const struct test_case *test) {
  for (unsigned c = 0; c < test->calls->len; c++)
    for (unsigned s = 0; s < call_at(test, c)->settings->len; s++)
      if (is_answer(&g_array_index(call_at(test, c)->settings, struct setting, s).place))
        return true;
  return false;
}

static void append_call(const struct writer *w, const struct kept_test *kept, unsigned index) {
  const struct test_call *call = call_at(w->test, index);
  bool is_last = index + 1 == w->test->calls->len;
  if (call->repeats > 1)
    g_string_append_printf(w->text, "  for (unsigned gen_left = %u; gen_left-- > 0;) {\n",
                           call->repeats);
  else
    g_string_append(w->text, "  {\n");
  for (uint32_t p = 0; p < parameter_count(w->goal); p++) {
    const struct program_type *type = &w->program->types[parameter_of(w->goal, p)->type];
    g_autofree char *spelled = spell_type(w->program, parameter_of(w->goal, p)->type);
    g_string_append_printf(w->text, "    %s%s", spelled,
                           type->kind == TYPE_KIND_POINTER ? "" : " ");
    append_parameter(w, p);
    g_string_append(w->text, is_settable_type(type) ? " = 0;\n" : " = {0};\n");
  }
  if ((index > 0 || call->repeats > 1) && has_answers(w->test))
    g_string_append(w->text, "    gen_reset_stubs();\n");
  for (unsigned s = 0; s < call->settings->len; s++)
    append_setting(w, &g_array_index(call->settings, struct setting, s), "    ");
  g_autofree char *result = spell_type(w->program, signature_of(w->goal)->target);
  g_string_append(w->text, "    ");
  if (result) /* volatile, or the optimiser could drop the call of a function declared pure */
    g_string_append_printf(w->text, "%s volatile gen_result = %s", result,
                           g_str_has_suffix(result, "*") ? "(void *)" : "");
  append_callee(w->text, w->program, w->goal->function);
  for (uint32_t p = 0; p < parameter_count(w->goal); p++) {
    g_string_append(w->text, p ? ", " : "");
    append_parameter(w, p);
  }
  g_string_append(w->text, ");\n");
  if (is_last && call->repeats > 1)
    g_string_append(w->text, "    if (gen_left > 0)\n      continue;\n");
  for (unsigned o = 0; is_last && o < kept->outputs->len; o++)
    append_check(w, &g_array_index(kept->outputs, struct output, o));
  g_string_append(w->text, "  }\n");
}

static void append_test(const struct writer *w, const struct kept_test *kept) {
  g_string_append_printf(w->text, "static void gen_test_%s(void) {\n", kept->name);
  for (unsigned o = 0; o < w->test->objects->len; o++) {
    g_autofree char *spelled = spell_object(w, o);
    const char *type = spelled ? spelled : "unsigned char";
    uint64_t count = spelled ? object_at(w, o).count : object_size(w->program, object_at(w, o));
    if (w->goal->reach->frees && !w->goal->bench->generation->runner)
      g_string_append_printf(w->text,
                             "  %1$s *object%2$u = gen_new(%3$" PRIu64 " * sizeof(%1$s));\n", type,
                             o + 1, count);
    else
      g_string_append_printf(w->text, "  static %s object%u[%" PRIu64 "] GEN_ALIGNED;\n", type,
                             o + 1, count);
  }
  const GArray *roots = w->goal->reach->roots;
  for (unsigned r = 0; r < roots->len && !w->goal->bench->generation->runner; r++) {
    const struct input_place *root = &g_array_index(roots, struct input_root, r).place;
    if (root->root == ROOT_REGISTER)
      g_string_append_printf(w->text, "  gen_map(0x%" PRIx64 ", %" PRIu64 ");\n", root->index,
                             w->program->types[root->type].size);
  }
  if (kept->leaves)
    g_string_append(w->text, "  gen_expect_no_return();\n");
  for (unsigned c = 0; c < w->test->calls->len; c++)
    append_call(w, kept, c);
  g_string_append(w->text, "}\n\n");
}

static void append_callbacks(const struct writer *w, bool *is_written) {
  for (unsigned c = 0; c < w->test->calls->len; c++)
    for (unsigned s = 0; s < call_at(w->test, c)->settings->len; s++) {
      const struct setting *setting =
          &g_array_index(call_at(w->test, c)->settings, struct setting, s);
      uint32_t stub = is_answer(&setting->place) ? stub_of(w, &setting->place) : 0;
      const uint32_t types[] = {
          setting->kind == VALUE_CALLBACK ? w->program->types[setting->place.type].target : NONE,
          stub >= w->program->symbols_count ? stub - (uint32_t)w->program->symbols_count : NONE};
      for (size_t t = 0; t < G_N_ELEMENTS(types); t++)
        if (types[t] != NONE && !is_written[types[t]]) {
          is_written[types[t]] = true;
          append_stub(w->text, w->program, callback_number(w->program, types[t]));
        }
    }
}

char *tests_text(const struct bench *bench) {
  GString *text =
      g_string_new("/* Generated by structcov. Each check holds what the code did, and not what it "
                   "should do. */\n"
                   "#pragma GCC system_header /* so these functions are no obligations */\n\n");
  g_autoptr(GString) table = g_string_new(NULL);
  g_autofree bool *is_written = g_new0(bool, bench->program->types_count);
  append_externals(text, bench->program, !bench->generation->runner);
  for (unsigned g = 0; g < bench->goals->len; g++) {
    const struct goal *goal = bench->goals->pdata[g];
    for (unsigned t = 0; t < goal->tests->len; t++) {
      const struct kept_test *kept = goal->tests->pdata[t];
      struct writer w = {text, goal, bench->program, kept->test};
      append_callbacks(&w, is_written);
      append_test(&w, kept);
      g_string_append_printf(table, "    {\"%1$s/%2$s\", gen_test_%2$s},\n", bench->name,
                             kept->name);
    }
  }
  g_string_append_printf(text, "GEN_EXPORT const struct gen_test gen_tests[] = {\n%s    {0, 0}};\n",
                         table->str);
  return g_string_free(text, false);
}
