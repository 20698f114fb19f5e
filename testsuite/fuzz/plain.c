/* Mutations that know only bytes, words, numbers and lines. */
#include "testsuite/fuzz/mutators.h"

#include <string.h>

uint32_t awkward_number(uint32_t old) {
  static const uint32_t ends[] = {0x7f,       0x80,       0xff,       0xffff,    0x10000,
                                  0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
  const uint32_t choices[] = {0, old - 1, old + 1, below(old), below(8), below(64), ANY_OF(ends)};
  return ANY_OF(choices);
}

const char *awkward_text(void) {
  /* clang-format off */
  static const char *const texts[] = {
      "", " ", "\t", "\n", "\r", "\"", "'", "\\", ",", ";", ":", "|", "=", "#", "@", ".", "..", "/",
      "*", "-", "!", "[", "]", "(", ")", "{", "}", "<", ">", "&", "&&", "%s%n", "]]>", "<!--",
      "&#0;", "</script>", "\x01", "\xff", "\xc3", "\xc3\xa9", "\xc2\xa0", "\xef\xbb\xbf",
      "\xef\xbf\xbf", "null", "-1", "1e999", "9223372036854775807", "18446744073709551616"};
  /* clang-format on */
  return ANY_OF(texts);
}

struct range {
  size_t start, size;
};

static void replace(GString *file, struct range range, const char *bytes, size_t size) {
  g_autofree char *copy = g_memdup2(bytes, size); /* they may be the file's own */
  g_string_erase(file, (gssize)range.start, (gssize)range.size);
  g_string_insert_len(file, (gssize)range.start, copy, (gssize)size);
}

static void change_word(GString *file) {
  uint32_t word;
  char *at = file->str + below(file->len / sizeof word) * sizeof word;
  memcpy(&word, at, sizeof word);
  word = awkward_number(word);
  memcpy(at, &word, sizeof word);
}

static void change_bytes(GString *file) {
  static const char long_number[] = "\xff\xff\xff\xff\xff\xff\xff\xff\x7f";
  size_t at = below(file->len);
  size_t size = below(MIN(file->len - at, 16) + 1);
  size_t digits = 1 + below(strlen(long_number));
  if (one_in(16))
    g_string_truncate(file, at);
  else if (one_in(8))
    replace(file, (struct range){at, size}, "", 0);
  else if (one_in(8))
    replace(file, (struct range){below(file->len), 0}, file->str + at, size);
  else if (one_in(6))
    replace(file, (struct range){at, 1}, strchr(long_number, '\0') - digits, digits);
  else if (one_in(2) && file->len >= sizeof(uint32_t))
    change_word(file);
  else
    file->str[at] = (char)awkward_number((uint8_t)file->str[at]);
}

void mutate_bytes(GString *file) {
  while (file->len > 0) {
    change_bytes(file);
    if (!one_in(3))
      return;
  }
}

static bool is_in_line(char byte) { return byte != '\n'; }
static bool is_in_word(char byte) { return g_ascii_isalnum(byte) || byte == '_' || byte == '-'; }
static bool is_in_number(char byte) { return g_ascii_isdigit(byte); }

/* Returns the run of such bytes at or after a random place. */
static struct range any_run(const GString *file, bool (*belongs)(char)) {
  size_t start = below(file->len);
  while (start < file->len && !belongs(file->str[start]))
    start++;
  while (start > 0 && belongs(file->str[start - 1]))
    start--;
  size_t end = start;
  while (end < file->len && belongs(file->str[end]))
    end++;
  return (struct range){start, end - start};
}

/* Replaces a word or line with another, or with nothing. */
static void transplant(GString *file, bool (*belongs)(char)) {
  struct range from = any_run(file, belongs);
  struct range to = any_run(file, belongs);
  replace(file, to, file->str + from.start, one_in(3) ? 0 : from.size);
}

static void change_number(GString *file) {
  struct range range = any_run(file, is_in_number);
  uint32_t old = (uint32_t)g_ascii_strtoull(file->str + range.start, NULL, 10);
  g_autofree char *text = g_strdup_printf("%u", awkward_number(old));
  replace(file, range, text, strlen(text));
}

/* Repeating an opening bracket or tag makes deep nesting. */
static void repeat(GString *file) {
  struct range range = any_run(file, is_in_line);
  range.size += range.start + range.size < file->len;
  if (one_in(2)) {
    range.start = below(file->len);
    range.size = below(MIN(file->len - range.start, 3) + 1);
  }
  g_autoptr(GString) copies = g_string_new(NULL);
  for (unsigned count = one_in(4) ? 3000 : 2; count > 0 && copies->len < 20000; count--)
    g_string_append_len(copies, file->str + range.start, (gssize)range.size);
  replace(file, range, copies->str, copies->len);
}

static void put_awkward_text(GString *file) {
  struct range range = any_run(file, is_in_word);
  const char *text = awkward_text();
  if (one_in(2))
    range = (struct range){range.start + (one_in(2) ? range.size : 0), 0};
  replace(file, range, text, strlen(text));
}

static void transplant_line(GString *file) { transplant(file, is_in_line); }
static void transplant_word(GString *file) { transplant(file, is_in_word); }

void mutate_text(GString *file) {
  static mutator *const changes[] = {transplant_line,  transplant_word,  change_number, repeat,
                                     put_awkward_text, put_awkward_text, mutate_bytes};
  do
    ANY_OF(changes)(file);
  while (one_in(2));
}
