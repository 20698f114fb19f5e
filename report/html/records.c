/* Writes records. A large report has millions of fields, so numbers do not go through printf. */
#include "report/html/records.h"

#include "model/printable.h"

static void add_number(GString *text, uint64_t number) {
  g_string_append_c(text, '\t');
  uint64_t unit = 1;
  while (unit <= number / 10)
    unit *= 10;
  for (; unit > 1; number %= unit, unit /= 10)
    g_string_append_c(text, (char)('0' + number / unit));
  g_string_append_c(text, (char)('0' + number));
}

static void add_string(GString *text, const char *bytes) {
  g_string_append_c(text, '\t');
  if (!bytes)
    return;
  g_autofree char *spelled = is_printable(bytes) ? NULL : printable(bytes);
  g_string_append(text, spelled ? spelled : bytes);
}

static void add_number_below(GString *text, uint32_t number, uint32_t limit) {
  if (number < limit)
    add_number(text, number);
  else
    add_string(text, NULL);
}

static void add_place(const struct records *records, struct place at) {
  add_number(records->text, records->file_of_source[at.source]);
  add_number(records->text, at.line);
  add_number(records->text, at.column);
}

static void add_tally(GString *text, const struct tally *tally) {
  add_number(text, tally->covered);
  add_number(text, tally->justified);
  add_number(text, tally->unmeasured);
  add_number(text, tally->total);
}

void record(const struct records *records, const char *name, const char *types, ...) {
  GString *text = records->text;
  if (name)
    g_string_append(g_string_append_c(text, '\n'), name);
  va_list values;
  va_start(values, types);
  for (; *types; types++) {
    if (*types == 'u' || *types == 'w')
      add_number_below(text, va_arg(values, uint32_t), *types == 'u' ? NONE : WITNESS_UNMEASURED);
    else if (*types == 'q')
      add_number(text, va_arg(values, uint64_t));
    else if (*types == 's')
      add_string(text, va_arg(values, const char *));
    else if (*types == 'p')
      add_place(records, va_arg(values, struct place));
    else
      add_tally(text, va_arg(values, const struct tally *));
  }
  va_end(values);
}

GString *records_script(const struct records *records, const GString *source) {
  g_autofree char *fields = g_base64_encode((const guchar *)records->text->str, records->text->len);
  g_autofree char *lines = g_base64_encode((const guchar *)source->str, source->len);
  GString *script = g_string_new("receive('");
  g_string_append(g_string_append(script, fields), "', '");
  return g_string_append(g_string_append(script, lines), "');\n");
}
