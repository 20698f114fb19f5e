/* structcov justify: adds, approves, removes and lists justifications. */
#include "report/commands.h"

#include "report/describe.h"
#include "report/gate/git.h"
#include "report/gate/settings.h"
#include "report/justify/entries.h"
#include "report/justify/target.h"
#include "report/options.h"
#include "report/output.h"

#define CHOICES_SHOWN 30U

static const struct usage usage = {
    .command = "justify",
    .operands = "TARGET [PATH...]",
    .loads_project = true,
    .summary =
        "Records in " JUSTIFICATIONS_FILE " why an obligation stays untested. TARGET is a name\n"
        "that `structcov explain` gives, FILE:LINE[:COLUMN], [FILE:]FUNCTION, a file or a folder.\n"
        "The categories are " CATEGORY_NAMES ".",
    .example = "structcov justify brake.c:41:7 --criterion=mcdc --category=defensive \\\n"
               "  --reason='The caller checks the range'\n"
               "structcov justify brake.c:41:7 --approver='Safety reviewer'\n"
               "structcov justify . --rule=constant-conditions --category=deactivated \\\n"
               "  --reason='Fixed by the configuration'\n"
               "structcov justify --list"};

struct request {
  char *category, *reason, *author, *approver, *rule_name, *criterion_name;
  gboolean takes_all, keeps_stale, lists, removes;
  enum justification_rule rule;
  enum criterion criterion;
  const char *target_text;
  struct gap_target target;
  struct project *project;
  GPtrArray *added;  /* new entries */
  GPtrArray *chosen; /* the project's entries */
  GString *choices;  /* a line or two on each of either, for when there are too many */
  GString *output;
};

static void request_clear(struct request *request) {
  char *texts[] = {request->category, request->reason,    request->author,
                   request->approver, request->rule_name, request->criterion_name};
  for (size_t t = 0; t < G_N_ELEMENTS(texts); t++)
    g_free(texts[t]);
  target_clear(&request->target);
  g_clear_pointer(&request->project, project_free);
  g_ptr_array_unref(request->added);
  g_ptr_array_unref(request->chosen);
  g_string_free(request->choices, true);
  g_string_free(request->output, true);
}

typedef struct request Request;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static void tell(GString *text, const char *verb, const struct justification *entry) {
  g_autofree char *name = justification_name(entry);
  g_string_append_printf(text, "%s %s: ", verb, name);
  describe_justification(text, entry);
  g_string_append_c(text, '\n');
}

static bool is_one_or_all(const struct request *request, unsigned count, const char *things,
                          GError **error) {
  if (count == 0)
    return fail(error, "%s names no %s; see `structcov %s`", request->target_text, things,
                request->reason ? "explain FILE" : "justify --list");
  if (count > 1 && !request->takes_all)
    return fail(error, "%s names %u %s:\n%s%sname one of them, or take them all with --all",
                request->target_text, count, things, request->choices->str,
                count > CHOICES_SHOWN ? "  ...\n" : "");
  return true;
}

static void offer(struct request *request, struct justification *entry,
                  const struct obligation *gap) {
  g_ptr_array_add(request->added, entry);
  if (request->added->len > CHOICES_SHOWN)
    return;
  append_target(g_string_append(request->choices, "  "), entry->source, gap);
  describe_justification(g_string_append(request->choices, "  "), entry);
  g_string_append_c(request->choices, '\n');
}

struct search {
  struct request *request;
  struct sealer sealer;
  GHashTable *seen; /* criteria share obligations */
};

static void offer_gap(const struct obligation *obligation, void *data) {
  struct search *search = data;
  struct request *request = search->request;
  /* One that is justified already is replaced only when it is named. */
  bool is_gap = request->target.name ? obligation->status != OBLIGATION_COVERED
                                     : obligation->status > OBLIGATION_JUSTIFIED;
  if (is_gap &&
      target_has_obligation(&request->target, search->sealer.observation->source, obligation) &&
      g_hash_table_add(search->seen, obligation_identity(obligation)))
    offer(request, justification_sealed(request->project, search->sealer, obligation), obligation);
}

static void offer_function(struct request *request, const struct source_function *source) {
  g_autoptr(Observation) observation = observe(source, request->project->hits);
  if (request->rule != RULE_SINGLE) {
    offer(request, justification_new(request->project, observation, request->rule, NULL), NULL);
    return;
  }
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct search search = {request, sealer_for(observation, RULE_SINGLE), seen};
  for (enum criterion c = 0; c < CRITERION_COUNT; c++)
    if ((request->criterion == CRITERION_COUNT || request->criterion == c) &&
        criterion_is_in(c, request->project->groups))
      obligations_visit(observation, c, offer_gap, &search);
}

static bool find_additions(struct request *request, GError **error) {
  const struct project *project = request->project;
  const struct gap_target *target = &request->target;
  if (request->rule == RULE_CONSTANT_CONDITIONS && !target->function && target->line == 0) {
    if (!g_file_test(target->path, G_FILE_TEST_EXISTS))
      return fail(error, "%s is no file or folder", request->target_text);
    struct justification rule = {.rule = request->rule, .criterion = CRITERION_COUNT};
    if (!g_str_equal(target->path, project->settings->folder))
      rule.file = settings_relative_path(project->settings, target->path);
    g_ptr_array_add(request->added, g_memdup2(&rule, sizeof rule));
    return true;
  }
  for (unsigned f = 0; f < project->functions->len; f++)
    if (target_has_function(target, project_function(project, f)))
      offer_function(request, project_function(project, f));
  return is_one_or_all(request, request->added->len,
                       request->rule == RULE_SINGLE ? "gaps" : "functions", error);
}

static bool set_approver(struct justification *entry, const char *approver, GError **error) {
  return justification_set(entry, "approver", approver, error) &&
         (entry->approver || fail(error, "--approver needs a name, not '%s'", approver));
}

static bool fill_in(const struct request *request, struct justification *entry, GError **error) {
  if (entry->rule != RULE_SINGLE)
    entry->criterion = request->criterion;
  return justification_set(entry, "category", request->category, error) &&
         justification_set(entry, "reason", request->reason, error) &&
         justification_set(entry, "author", request->author, error) &&
         (!request->approver || set_approver(entry, request->approver, error));
}

static char *subject_of(const struct justification *entry) {
  return g_strdup_printf("%p %d %d %s", (const void *)entry->source, entry->rule, entry->criterion,
                         entry->obligation ? entry->obligation : "");
}

static void choose_stale_predecessors(struct request *request) {
  g_autoptr(GHashTable) renewed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned e = 0; e < request->added->len; e++)
    g_hash_table_add(renewed, subject_of(request->added->pdata[e]));
  const GPtrArray *entries = request->project->justifications;
  for (unsigned e = 0; e < entries->len; e++) {
    struct justification *old = entries->pdata[e];
    g_autofree char *subject = subject_of(old);
    if (old->state == JUSTIFICATION_STALE && !old->is_proposal &&
        g_hash_table_contains(renewed, subject)) {
      g_ptr_array_add(request->chosen, old);
      tell(request->output, "removed the stale", old);
    }
  }
}

static bool add(struct request *request, GError **error) {
  const struct settings *settings = request->project->settings;
  if (!request->author)
    request->author = git_line(settings->folder, GIT("config", "user.name"), NULL);
  if (!request->author)
    return fail(error, "git has no user.name to take as the author; give --author");
  if (!find_additions(request, error))
    return false;
  for (unsigned e = 0; e < request->added->len; e++)
    if (!fill_in(request, request->added->pdata[e], error))
      return false;
  if (!request->keeps_stale)
    choose_stale_predecessors(request);
  for (unsigned e = 0; e < request->added->len; e++)
    tell(request->output, request->approver ? "justified" : "awaiting approval",
         request->added->pdata[e]);
  return entries_edit(settings->justifications_path, request->added, request->chosen, error);
}

static bool is_wanted(const struct request *request, const struct justification *entry) {
  if (request->approver ? entry->state != JUSTIFICATION_UNAPPROVED
                        : request->removes && entry->is_proposal)
    return false;
  return (request->rule == RULE_SINGLE || request->rule == entry->rule) &&
         (request->criterion == CRITERION_COUNT || entry->rule == RULE_SINGLE ||
          request->criterion == entry->criterion) &&
         (!request->target_text || target_has_entry(&request->target, request->project, entry));
}

static void choose_entries(struct request *request) {
  const GPtrArray *entries = request->project->justifications;
  for (unsigned e = 0; e < entries->len; e++) {
    if (!is_wanted(request, entries->pdata[e]))
      continue;
    g_ptr_array_add(request->chosen, entries->pdata[e]);
    if (request->chosen->len <= CHOICES_SHOWN)
      tell(request->choices, " ", entries->pdata[e]);
  }
}

static bool approve_or_remove(struct request *request, GError **error) {
  choose_entries(request);
  GPtrArray *chosen = request->chosen;
  if (!is_one_or_all(request, chosen->len,
                     request->removes ? "justifications" : "justifications that await approval",
                     error))
    return false;
  for (unsigned e = 0; e < chosen->len; e++) {
    if (request->approver && !set_approver(chosen->pdata[e], request->approver, error))
      return false;
    tell(request->output, request->removes ? "removed" : "approved", chosen->pdata[e]);
  }
  return entries_edit(request->project->settings->justifications_path,
                      request->removes ? NULL : chosen, chosen, error);
}

static bool list(struct request *request) {
  choose_entries(request);
  for (unsigned e = 0; e < request->chosen->len; e++) {
    const struct justification *entry = request->chosen->pdata[e];
    g_autofree char *state =
        g_strdup_printf("%s: %s:", entry->origin, justification_state_name(entry->state));
    tell(request->output, state, entry);
    g_string_append_printf(request->output, "    %s: %s (by %s%s%s)\n", entry->category,
                           entry->reason, entry->author, entry->approver ? ", approved by " : "",
                           entry->approver ? entry->approver : "");
  }
  if (request->chosen->len == 0)
    g_string_append(request->output, "no justifications\n");
  return true;
}

static const char *misuse_of(const struct request *request) {
  bool adds = request->reason || request->category || request->author;
  if ((adds || request->approver) + request->lists + request->removes != 1)
    return "justify needs either --category and --reason, or --approver, --remove or --list";
  if (adds && !(request->reason && request->category))
    return "a justification needs a --category and a --reason";
  if (!request->target_text && !request->lists)
    return "justify needs a TARGET";
  if (!adds && request->criterion_name && !request->rule_name)
    return "--criterion chooses among justifications only with --rule";
  return NULL;
}

static bool carry_out(struct request *request, char *const *paths, GError **error) {
  if ((request->rule_name &&
       !justification_rule_parse(request->rule_name, &request->rule, error)) ||
      (request->criterion_name &&
       !criterion_parse(request->criterion_name, &request->criterion, error)))
    return false;
  request->project = project_load(paths, error);
  if (!request->project)
    return false;
  if (request->target_text)
    request->target = target_parse(request->project, request->target_text);
  if (request->lists)
    return list(request);
  return request->reason ? add(request, error) : approve_or_remove(request, error);
}

int command_justify(int argc, char **argv) {
  g_auto(Request) request = {.criterion = CRITERION_COUNT,
                             .added = g_ptr_array_new_with_free_func(justification_free),
                             .chosen = g_ptr_array_new(),
                             .choices = g_string_new(NULL),
                             .output = g_string_new(NULL)};
  const GOptionArg text = G_OPTION_ARG_FILENAME;
  const GOptionArg flag = G_OPTION_ARG_NONE;
  const GOptionEntry entries[] = {
      {"category", 0, 0, text, &request.category, "The kind of reason", "CATEGORY"},
      {"reason", 0, 0, text, &request.reason, "Why no test is needed", "TEXT"},
      {"author", 0, 0, text, &request.author, "Who says so (default: git's user.name)", "NAME"},
      {"approver", 0, 0, text, &request.approver, "Who agrees; alone, it approves TARGET", "NAME"},
      {"rule", 0, 0, text, &request.rule_name,
       "function, unmeasured, sidetrips or constant-conditions", "RULE"},
      {"criterion", 0, 0, text, &request.criterion_name, "Only under this criterion", "NAME"},
      {"all", 0, 0, flag, &request.takes_all, "Take everything that TARGET names", NULL},
      {"keep-stale", 0, 0, flag, &request.keeps_stale,
       "Keep the stale entry, which another build needs", NULL},
      {"remove", 0, 0, flag, &request.removes, "Remove TARGET's justification", NULL},
      {"list", 0, 0, flag, &request.lists, "List the justifications, or TARGET's", NULL},
      {0}};
  g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
  if (!operands)
    return STATUS_BAD_INPUT;
  request.target_text = operands[0];
  if (misuse_of(&request))
    return usage_error(&usage, "%s", misuse_of(&request));
  g_autoptr(GError) error = NULL;
  if (!carry_out(&request, operands[0] ? operands + 1 : operands, &error) ||
      !output_write(NULL, request.output->str, request.output->len, &error))
    return print_error(error);
  return STATUS_SUCCESS;
}
