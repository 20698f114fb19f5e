/* Spells places and values. */
#include "assist/generate/writer.h"

#include <inttypes.h>
#include <string.h>

#include "assist/generate/c_text.h"
#include "assist/generate/externals.h"

char *spell_object(const struct writer *w, uint64_t index) {
  return spell_type(w->program, object_at(w, index).type);
}

uint32_t stub_of(const struct writer *w, const struct input_place *place) {
  return place->root == ROOT_CALLBACK ? callback_number(w->program, (uint32_t)place->index)
                                      : (uint32_t)place->index;
}

static bool is_result(const struct writer *w, const struct input_place *place) {
  return place->root == ROOT_OBJECT && place->index == w->test->objects->len;
}

/* A local of the test must not hide a global that it sets, nor the function. */
void append_parameter(const struct writer *w, uint64_t index) {
  const char *name = program_text(w->program, parameter_of(w->goal, index)->name);
  bool is_taken = !*name || strcmp(name, "result") == 0 || g_str_has_prefix(name, "object") ||
                  strcmp(name, w->goal->copy->function->name) == 0;
  for (size_t s = 0; s < w->program->symbols_count && !is_taken; s++)
    is_taken = w->program->symbols[s].kind == SYMBOL_GLOBAL &&
               w->program->symbols[s].name == parameter_of(w->goal, index)->name;
  if (is_taken)
    g_string_append_printf(w->text, "gen_argument%" PRIu64, index + 1);
  else
    g_string_append(w->text, name);
}

uint32_t append_root(const struct writer *w, const struct input_place *place) {
  const struct program *program = w->program;
  if (is_result(w, place)) {
    g_string_append(w->text, "gen_result");
    return signature_of(w->goal)->target;
  }
  if (place->root == ROOT_PARAMETER) {
    append_parameter(w, place->index);
    return parameter_of(w->goal, place->index)->type;
  }
  if (place->root == ROOT_GLOBAL) {
    g_string_append(w->text, program_text(program, program->symbols[place->index].name));
    return program->symbols[place->index].type;
  }
  if (place->root == ROOT_OBJECT) {
    g_string_append_printf(w->text, "object%" PRIu64, place->index + 1);
    return object_at(w, place->index).type;
  }
  if (place->root == ROOT_REGISTER) {
    g_string_append_printf(w->text, "*(volatile char *)0x%" PRIx64, place->index);
    return NONE;
  }
  append_stub_name(w->text, program, stub_of(w, place));
  g_string_append_printf(w->text, "() call %u", place->occurrence + 1);
  if (place->root == ROOT_OUTPUT)
    g_string_append_printf(w->text, " argument %u", place->argument + 1);
  return place->root == ROOT_RESULT ? program->types[program->symbols[place->index].type].target
                                    : NONE;
}

bool append_named_place(const struct writer *w, struct input_place place) {
  size_t start = w->text->len;
  g_autofree char *scalar = spell_type(w->program, place.type);
  if (place.root == ROOT_REGISTER && !place.is_bit_field && place.bit % 8 == 0) {
    g_string_append_printf(w->text, "*(%s volatile *)0x%" PRIx64, scalar,
                           place.index + place.bit / 8);
    return true;
  }
  uint32_t type = append_root(w, &place);
  if (place.root == ROOT_OBJECT && !is_result(w, &place)) {
    g_autofree char *spelled = spell_object(w, place.index);
    uint64_t bits = spelled ? MAX(w->program->types[type].size, 1) * 8 : 8;
    g_string_append_printf(w->text, "[%" PRIu64 "]", place.bit / bits);
    place.bit %= bits;
    if (!spelled && w->program->types[place.type].size == 1 && !place.is_bit_field)
      return true;
    type = spelled ? type : NONE;
  }
  if (type != NONE && append_designator(w->text, w->program, type, &place))
    return true;
  g_string_truncate(w->text, start);
  return false;
}

void append_place(const struct writer *w, const struct input_place *place) {
  if (append_named_place(w, *place))
    return;
  append_root(w, place);
  if (place->bit > 0 || !is_answer(place))
    g_string_append_printf(w->text, " at bit %" PRIu64, place->bit);
}

void append_value(const struct writer *w, const struct setting *setting) {
  if (setting->kind == VALUE_BITS) {
    append_constant(w->text, w->program, setting->place.type, setting->bits);
  } else if (setting->kind == VALUE_CALLBACK) {
    g_string_append(w->text, "gen_stub_");
    append_stub_name(w->text, w->program,
                     callback_number(w->program, w->program->types[setting->place.type].target));
  } else if (setting->bits == 0) {
    g_string_append_printf(w->text, "object%u", setting->object + 1);
  } else {
    g_string_append_printf(w->text, "((char *)object%u + %" PRId64 ")", setting->object + 1,
                           (int64_t)setting->bits);
  }
}

void append_inputs(GString *text, const struct goal *goal, const struct test_case *test) {
  struct writer w = {text, goal, goal->bench->program, test};
  for (unsigned c = 0; c < test->calls->len; c++) {
    const struct test_call *call = call_at(test, c);
    g_string_append(text, c ? "; then " : "");
    for (unsigned s = 0; s < call->settings->len; s++) {
      const struct setting *setting = &g_array_index(call->settings, struct setting, s);
      g_string_append(text, s ? ", " : "");
      append_place(&w, &setting->place);
      g_string_append(text, " = ");
      append_value(&w, setting);
    }
    g_string_append(text, call->settings->len == 0 ? "no input set" : "");
    if (call->repeats > 1)
      g_string_append_printf(text, " (%u times)", call->repeats);
  }
}
