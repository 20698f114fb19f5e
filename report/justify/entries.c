/* Reads and writes the file of justifications.

   Entries are sorted and hold no line numbers, so that branches seldom edit the same lines. An
   entry's first and last lines are its own, so that git's union merge keeps it in one piece. */
#include "report/justify/entries.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "model/printable.h"
#include "report/gate/sections.h"
#include "report/output.h"
#include "report/patterns.h"

#define FILE_VERSION "1"

static const char *const rule_names[RULE_COUNT] = {"single", "function", "unmeasured", "sidetrips",
                                                   "constant-conditions"};

/* In the order of the file. */
static const struct {
  const char *key;
  size_t offset;
  bool is_required;
} fields[] = {{"category", offsetof(struct justification, category), true},
              {"reason", offsetof(struct justification, reason), true},
              {"about", offsetof(struct justification, about), false},
              {"author", offsetof(struct justification, author), true},
              {"approver", offsetof(struct justification, approver), false},
              {"fingerprint", offsetof(struct justification, fingerprint), false}};

#define FIELD(entry, f) G_STRUCT_MEMBER(char *, entry, fields[f].offset)

const char *justification_rule_name(enum justification_rule rule) { return rule_names[rule]; }

bool justification_rule_parse(const char *name, enum justification_rule *rule, GError **error) {
  for (*rule = RULE_FUNCTION; *rule < RULE_COUNT; ++*rule)
    if (g_ascii_strcasecmp(name, rule_names[*rule]) == 0)
      return true;
  return fail(
      error, "unknown rule '%s'; use function, unmeasured, sidetrips or constant-conditions", name);
}

void justification_free(void *justification) {
  struct justification *entry = justification;
  for (size_t f = 0; f < G_N_ELEMENTS(fields); f++)
    g_free(FIELD(entry, f));
  g_free(entry->file);
  g_free(entry->function);
  g_free(entry->obligation);
  g_free(entry->origin);
  g_free(entry->comments);
  g_free(entry);
}

char *justification_name(const struct justification *entry) {
  return g_strconcat(entry->file ? entry->file : ".", entry->function ? ":" : "",
                     entry->function ? entry->function : "", "@",
                     entry->obligation ? entry->obligation : rule_names[entry->rule], NULL);
}

/* What people write where a name is still to come must never pass for an approval. */
static bool is_placeholder(const char *name) {
  return pattern_matches("(?i)^([\\s[:punct:]]*+(none|nobody|no|false|null|n/?a|open|unknown|x++)?"
                         "[\\s[:punct:]]*+|[#;<].*)$",
                         name) ||
         pattern_matches(
             "(?i)\\b(tb[acd]|t\\.b\\.d|todo|fixme|pending|awaiting|unapproved|rejected|"
             "to be|not (yet|approved|reviewed))\\b",
             name);
}

static char *one_line(const char *value) {
  g_autofree char *line = g_strdelimit(g_strdup(value), "\t\r\n", ' ');
  char *end = line;
  for (const char *at = line; *at; at++)
    if (at[0] != ' ' || at[1] != ' ')
      *end++ = *at;
  *end = '\0';
  return printable(g_strstrip(line));
}

bool justification_set(struct justification *entry, const char *key, const char *value,
                       GError **error) {
  g_autofree char *text = one_line(value);
  if (g_str_equal(key, "criterion"))
    return entry->rule != RULE_SINGLE
               ? criterion_parse(text, &entry->criterion, error)
               : fail(error, "a criterion limits a rule, not a single obligation");
  if (g_str_equal(key, "category")) {
    if (!pattern_matches("(?i)^(infeasible|defensive|deactivated|environment|analysis|tool-limit)$",
                         text))
      return fail(error, "unknown category '%s'; use " CATEGORY_NAMES, text);
    for (char *letter = text; *letter; letter++)
      *letter = g_ascii_tolower(*letter);
  }
  bool is_empty = g_str_equal(key, "approver") ? is_placeholder(text) : text[0] == '\0';
  for (size_t f = 0; f < G_N_ELEMENTS(fields); f++) {
    if (!g_str_equal(key, fields[f].key))
      continue;
    g_free(FIELD(entry, f));
    FIELD(entry, f) = is_empty ? NULL : g_steal_pointer(&text);
    if (is_empty && fields[f].is_required)
      return fail(error, "the %s is empty", key);
    return true;
  }
  return fail(error,
              "unknown key '%s'; the keys are criterion, category, reason, about, author, approver "
              "and fingerprint, each on one line",
              key);
}

static bool read_name(struct justification *entry, const char *name, GError **error) {
  g_auto(GStrv) parts = pattern_split("^(.+?)(?::([^:/.]+))?@([^@]+)$", name);
  if (g_strv_length(parts) < 4)
    return fail(error, "[%s] is not [FILE:FUNCTION@OBLIGATION] or [FILE:FUNCTION@RULE]", name);
  entry->file = g_str_equal(parts[1], ".") ? NULL : g_strdup(parts[1]);
  entry->function = parts[2][0] ? g_strdup(parts[2]) : NULL;
  if (strchr(parts[3], '.'))
    entry->obligation = g_ascii_strdown(parts[3], -1);
  else if (!justification_rule_parse(parts[3], &entry->rule, error))
    return false;
  if (entry->function ? !entry->file : entry->rule != RULE_CONSTANT_CONDITIONS)
    return fail(error, "[%s] needs a FILE:FUNCTION before the @", name);
  return true;
}

static bool is_complete(const struct justification *entry, GError **error) {
  for (size_t f = 0; f < G_N_ELEMENTS(fields); f++)
    if (fields[f].is_required && !FIELD(entry, f))
      return fail(error, "this justification has no %s", fields[f].key);
  if (entry->function && !entry->fingerprint)
    return fail(error, "this justification has no fingerprint; add it with structcov justify");
  return true;
}

static bool fail_at(const char *origin, GError **error) {
  g_prefix_error(error, "%s: ", origin);
  return false;
}

/* In prose, # and ; are text, and only quotes around the whole are dropped. After any other value
   they begin a comment, which joins `comments`. */
static char *value_of(const struct setting *setting, GString *comments) {
  static const char *const prose[] = {"reason", "about", "author", "approver", NULL};
  if (g_strv_contains(prose, setting->key)) {
    g_auto(GStrv) parts = pattern_split("^(?|\"([^\"]*)\"|'([^']*)')$", setting->value);
    return g_strjoinv("", parts);
  }
  const char *comment = comment_after(setting->value);
  if (comment[0] != '\0')
    g_string_append_printf(comments, "%s\n", comment);
  return bare_value(setting->value);
}

static bool read_entry(const struct ini_section *section, GPtrArray *entries, GError **error) {
  struct justification *entry = g_new(struct justification, 1);
  *entry = (struct justification){.criterion = CRITERION_COUNT,
                                  .origin = g_strdup(section->origin),
                                  .state = JUSTIFICATION_ABSENT};
  g_ptr_array_add(entries, entry);
  if (!read_name(entry, section->name, error))
    return fail_at(section->origin, error);
  g_autoptr(GString) comments = g_string_new(section->comments);
  for (unsigned s = 0; s < section->settings->len; s++) {
    const struct setting *setting = &g_array_index(section->settings, struct setting, s);
    g_autofree char *value = value_of(setting, comments);
    if (!justification_set(entry, setting->key, value, error))
      return fail_at(setting->origin, error);
  }
  entry->comments = g_strdup(comments->str);
  if (!is_complete(entry, error))
    return fail_at(section->origin, error);
  return true;
}

static bool read_file(const char *path, GPtrArray *entries, GString *heading, GError **error) {
  g_autoptr(GArray) sections = sections_read(path, error);
  if (!sections)
    return false;
  const struct ini_section *first = &g_array_index(sections, struct ini_section, 0);
  g_string_assign(heading, first->comments);
  for (unsigned s = 0; s < first->settings->len; s++) {
    const struct setting *setting = &g_array_index(first->settings, struct setting, s);
    g_autofree char *value = value_of(setting, heading);
    if (!g_str_equal(setting->key, "version") || !g_str_equal(value, FILE_VERSION))
      return fail(error, "%s: this structcov reads only 'version = " FILE_VERSION "' here",
                  setting->origin);
  }
  for (unsigned s = 1; s < sections->len; s++)
    if (!read_entry(&g_array_index(sections, struct ini_section, s), entries, error))
      return false;
  return true;
}

bool entries_read(const char *path, GPtrArray *entries, GError **error) {
  g_autoptr(GString) heading = g_string_new(NULL);
  return read_file(path, entries, heading, error);
}

static void append_entry(GString *text, const struct justification *entry, const char *comments) {
  g_autofree char *name = justification_name(entry);
  g_string_append_printf(text, "\n%s[%s]\n", comments ? comments : "", name);
  if (entry->criterion != CRITERION_COUNT)
    g_string_append_printf(text, "criterion = %s\n", criterion_name(entry->criterion));
  for (size_t f = 0; f < G_N_ELEMENTS(fields); f++)
    if (FIELD(entry, f))
      g_string_append_printf(text, "%s = %s\n", fields[f].key, FIELD(entry, f));
}

static char *key_of(const struct justification *entry) {
  g_autofree char *name = justification_name(entry);
  return g_strjoin("\n", name,
                   entry->criterion != CRITERION_COUNT ? criterion_name(entry->criterion) : "",
                   entry->fingerprint, NULL);
}

/* All that the file says under one key. A merge can leave two entries there; both stay. */
struct block {
  GString *text;
  const char *comments;
};

static void free_block(void *block) {
  g_string_free(((struct block *)block)->text, true);
  g_free(block);
}

static struct block *block_for(GTree *blocks, const struct justification *entry) {
  g_autofree char *key = key_of(entry);
  struct block *block = g_tree_lookup(blocks, key);
  if (!block) {
    block = g_memdup2(&(struct block){g_string_new(NULL), entry->comments}, sizeof *block);
    g_tree_insert(blocks, g_steal_pointer(&key), block);
  }
  return block;
}

static int compare_keys(const void *left, const void *right, [[maybe_unused]] void *data) {
  return strcmp(left, right);
}

static gboolean append_block([[maybe_unused]] void *key, void *block, void *text) {
  g_string_append(text, ((struct block *)block)->text->str);
  return false;
}

static bool rewrite(const char *path, const GPtrArray *added, const GPtrArray *removed,
                    GError **error) {
  g_autoptr(GString) text =
      g_string_new("# Why obligations stay untested. See `structcov justify --help`.\n");
  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(justification_free);
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !read_file(path, entries, text, error))
    return false;
  g_autoptr(GTree) blocks = g_tree_new_full(compare_keys, NULL, g_free, free_block);
  for (unsigned e = 0; e < entries->len; e++) {
    const struct justification *entry = entries->pdata[e];
    append_entry(block_for(blocks, entry)->text, entry, entry->comments);
  }
  for (unsigned e = 0; removed && e < removed->len; e++)
    g_string_truncate(block_for(blocks, removed->pdata[e])->text, 0);
  for (unsigned e = 0; added && e < added->len; e++) {
    if (!is_complete(added->pdata[e], error))
      return false;
    struct block *block = block_for(blocks, added->pdata[e]);
    append_entry(g_string_truncate(block->text, 0), added->pdata[e], block->comments);
  }
  g_string_append(text, "version = " FILE_VERSION "\n");
  g_tree_foreach(blocks, append_block, text);
  return output_write(path, text->str, text->len, error);
}

bool entries_edit(const char *path, const GPtrArray *added, const GPtrArray *removed,
                  GError **error) {
  /* The file itself is replaced, so the lock is on its folder. */
  g_autofree char *folder = g_path_get_dirname(path);
  int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  bool is_done = lock >= 0 && flock(lock, LOCK_EX) == 0
                     ? rewrite(path, added, removed, error)
                     : fail(error, "cannot lock %s: %s", folder, g_strerror(errno));
  if (lock >= 0)
    close(lock);
  return is_done;
}
