/* Picks the firmware's dumps out of a log. Anything may stand before, after and between lines. */
#include "report/runs/dump.h"

#include <string.h>

#define ADVICE "; capture the log again, or delete that dump's lines"
#define MAX_DUMP_MIB 64

struct log {
  const char *name;
  const char *at, *end;
  size_t line;
  size_t first_line; /* of the open dump, or 0 */
  uint32_t checksum;
  GByteArray *message;
  bool awaits_count; /* the last byte was a zero */
};

/* Moves past the next marker. Lines end in LF, CRLF or CR. */
static bool find_marker(struct log *log) {
  const char *marker =
      memmem(log->at, (size_t)(log->end - log->at), DUMP_MARKER, strlen(DUMP_MARKER));
  if (!marker)
    return false;
  for (; log->at < marker; log->at++)
    log->line += *log->at == '\n' || (*log->at == '\r' && log->at[1] != '\n' && log->at[1] != '\r');
  log->at += strlen(DUMP_MARKER);
  return true;
}

static bool take_text(struct log *log, const char *text) {
  size_t size = strlen(text);
  if ((size_t)(log->end - log->at) < size || g_ascii_strncasecmp(log->at, text, size) != 0)
    return false;
  log->at += size;
  return true;
}

static int take_counted(struct log *log) {
  log->checksum = dump_checksum(log->checksum, (uint8_t)g_ascii_tolower(*log->at));
  return g_ascii_xdigit_value(*log->at++);
}

static void add_encoded(struct log *log, uint8_t byte) {
  static const uint8_t zeros[UINT8_MAX];
  if (log->awaits_count)
    g_byte_array_append(log->message, zeros, byte);
  else if (byte)
    g_byte_array_append(log->message, &byte, 1);
  log->awaits_count = !log->awaits_count && !byte;
}

/* Four digits can stand for 255 zeros, so the size of the log is no bound. */
static bool is_too_large(const struct log *log) { return log->message->len > MAX_DUMP_MIB << 20; }

/* Takes the data and the checksum that follow a line's letter. */
static bool take_rest_of_line(struct log *log) {
  while (!is_too_large(log) && log->end - log->at >= 2 && g_ascii_isxdigit(log->at[0]) &&
         g_ascii_isxdigit(log->at[1])) {
    int high = take_counted(log);
    add_encoded(log, (uint8_t)(high << 4 | take_counted(log)));
  }
  char checksum[sizeof ":12345678"];
  g_snprintf(checksum, sizeof checksum, ":%08x", log->checksum);
  return take_text(log, checksum);
}

static const char *read_message(struct runs *runs, const GByteArray *message, GArray *dumps) {
  const uint8_t *bytes = message->data;
  const uint8_t *image = message->len > 1 ? memchr(bytes + 1, '\0', message->len - 1) : NULL;
  if (!image || bytes[0] < DUMP_OUTSIDE_TEST || bytes[0] > DUMP_PASSED)
    return "its header is wrong";
  image++;
  return dump_image_read(runs, bytes[0], (const char *)bytes + 1, image,
                         (size_t)(bytes + message->len - image), dumps);
}

static bool fail_cut_off(const struct log *log, GError **error) {
  return fail(error, "%s:%zu: the dump that begins here is cut off" ADVICE, log->name,
              log->first_line);
}

static bool fail_line(const struct log *log, GError **error) {
  if (log->end - log->at <= (ptrdiff_t)sizeof ":12345678" && log->first_line &&
      !memchr(log->at, '\n', (size_t)(log->end - log->at)))
    return fail_cut_off(log, error);
  return fail(error,
              "%s:%zu: this line of a dump is damaged or cut off, or the one before it is "
              "missing" ADVICE,
              log->name, log->line);
}

static bool take_line(struct log *log, struct runs *runs, GArray *dumps, GError **error) {
  if (!take_text(log, DUMP_VERSION ":")) {
    if (log->end - log->at >= 2 && g_ascii_isdigit(log->at[0]) && log->at[1] == ':')
      return fail(error, "%s:%zu: this dump is damaged, or from another version of structcov",
                  log->name, log->line);
    return true; /* other text; if it was a line of a dump, the next one shows that */
  }
  if (log->at == log->end)
    return fail_line(log, error);
  char letter = *log->at++;
  if (letter == DUMP_LINE_BEGIN) {
    if (log->first_line)
      return fail_cut_off(log, error);
    log->first_line = log->line;
    log->checksum = DUMP_CHECKSUM_SEED;
    log->awaits_count = false;
    g_byte_array_set_size(log->message, 0);
  } else if (!log->first_line) {
    return fail(error, "%s:%zu: the beginning of this dump is cut off" ADVICE, log->name,
                log->line);
  }
  log->checksum = dump_checksum(log->checksum, (uint8_t)letter);
  bool is_whole = take_rest_of_line(log);
  if (is_too_large(log))
    return fail(error, "%s:%zu: the dump that begins here is larger than %d MiB" ADVICE, log->name,
                log->first_line, MAX_DUMP_MIB);
  if (!is_whole)
    return fail_line(log, error);
  if (letter != DUMP_LINE_END)
    return true;
  const char *fault = read_message(runs, log->message, dumps);
  if (fault)
    return fail(error, "%s:%zu: the dump that begins here is refused: %s", log->name,
                log->first_line, fault);
  log->first_line = 0;
  return true;
}

bool dump_log_read(struct runs *runs, const char *name, const char *text, size_t size,
                   GArray *dumps, GError **error) {
  /* Windows PowerShell saves a command's output as UTF-16. */
  g_autofree char *converted = NULL;
  if (size >= 2 && memcmp(text, "\xff\xfe", 2) == 0) {
    gsize length;
    converted = g_convert(text, (gssize)(size & ~1UL), "UTF-8", "UTF-16", NULL, &length, NULL);
    text = converted ? converted : text;
    size = converted ? length : size;
  }
  g_autoptr(GByteArray) message = g_byte_array_new();
  struct log log = {.name = name, .at = text, .end = text + size, .line = 1, .message = message};
  while (find_marker(&log))
    if (!take_line(&log, runs, dumps, error))
      return false;
  return log.first_line ? fail_cut_off(&log, error) : true;
}
