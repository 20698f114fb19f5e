/* Writes the table of the tests' inputs and outputs. */
#include "assist/events/csv_cell.h"
#include "assist/generate/c_text.h"
#include "assist/generate/test_text.h"
#include "assist/generate/writer.h"
#include "model/printable.h"

/* A negative number is no formula, and stays a number. */
static void append_cell(GString *table, const char *cell, char end) {
  char *rest;
  g_ascii_strtod(cell, &rest);
  g_autofree char *shown = printable(cell);
  if (*rest)
    append_csv_cell(table, shown, end);
  else
    g_string_append_printf(table, "%s%c", shown, end);
}

static void append_row(GString *table, const struct writer *w, const char *start, const char *role,
                       const struct setting *setting) {
  g_string_append(table, start);
  append_cell(table, role, ',');
  append_place(w, &setting->place);
  g_string_replace(w->text, "gen_result", "result", 1);
  append_cell(table, w->text->str, ',');
  g_string_truncate(w->text, 0);
  if (*role == 'o' && w->program->types[setting->place.type].kind == TYPE_KIND_POINTER)
    g_string_append(w->text, setting->bits ? "not null" : "null");
  else
    append_value(w, setting);
  append_cell(table, w->text->str, '\n');
  g_string_truncate(w->text, 0);
}

static bool sets_parameter(const struct test_call *call, uint32_t index) {
  for (unsigned s = 0; s < call->settings->len; s++) {
    const struct input_place *place = &g_array_index(call->settings, struct setting, s).place;
    if (place->root == ROOT_PARAMETER && place->index == index)
      return true;
  }
  return false;
}

static void append_rows(GString *table, const struct goal *goal, const struct kept_test *kept) {
  g_autoptr(GString) cell = g_string_new(NULL);
  g_autoptr(GString) start = g_string_new(NULL);
  struct writer w = {cell, goal, goal->bench->program, kept->test};
  for (unsigned c = 0; c < kept->test->calls->len; c++) {
    const struct test_call *call = call_at(kept->test, c);
    g_string_printf(start, "generated/%s/%s,", goal->bench->name, kept->name);
    append_cell(start, goal->copy->function->name, ',');
    g_string_append_printf(start, "%u,%u,", c + 1, call->repeats);
    for (uint32_t p = 0; p < parameter_count(goal); p++) {
      struct setting zero = {
          .place = {.root = ROOT_PARAMETER, .index = p, .type = parameter_of(goal, p)->type}};
      if (!sets_parameter(call, p) && is_settable_type(&w.program->types[zero.place.type]))
        append_row(table, &w, start->str, "input", &zero);
    }
    for (unsigned s = 0; s < call->settings->len; s++)
      append_row(table, &w, start->str, "input", &g_array_index(call->settings, struct setting, s));
  }
  for (unsigned o = 0; o < kept->outputs->len; o++) {
    const struct output *output = &g_array_index(kept->outputs, struct output, o);
    append_row(table, &w, start->str, "output",
               &(struct setting){.place = output->place, .bits = output->after});
  }
  if (kept->outputs->len == 0)
    g_string_append_printf(table, "%soutput,returns,%s\n", start->str, kept->leaves ? "no" : "yes");
}

char *table_text(const struct generation *generation) {
  GString *table = g_string_new("test,function,call,times,role,name,value\n");
  for (unsigned g = 0; g < generation->goals->len; g++) {
    const struct goal *goal = generation->goals->pdata[g];
    for (unsigned t = 0; t < goal->tests->len; t++)
      append_rows(table, goal, goal->tests->pdata[t]);
  }
  return g_string_free(table, false);
}
