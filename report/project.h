/* Everything that the sidecars and runs under some paths say, checked and united. */
#ifndef REPORT_PROJECT_H
#define REPORT_PROJECT_H

#include "report/functions.h"
#include "report/hits.h"

struct project {
  GPtrArray *units;            /* struct unit *, each once */
  GPtrArray *origins;          /* struct origin *: where each unit was found */
  GPtrArray *obsolete_sources; /* char *: only out-of-date archives or programs hold their units */
  GPtrArray *lost_sources; /* char *: they ran, have no sidecar and are not listed as not-built */
  struct sources *sources;
  GArray *functions;     /* struct source_function */
  unsigned groups;       /* enum criteria_group: those that any unit measures */
  bool counts_sidetrips; /* --tour=sidetrip */
  GHashTable *globals;   /* owns the functions' lists of writes */
  struct runs *runs;
  struct junit *junit;               /* report/runs/junit.h */
  struct requirements *requirements; /* report/requirements/requirements.h */
  GPtrArray *witnesses;              /* struct attempt *: those that count, the named ones first */
  struct hits *hits;                 /* of all the witnesses */
  struct settings *settings;         /* the project file: report/gate/settings.h */
  GPtrArray *justifications;         /* struct justification *: every entry, in the file's order */
  char *proposals_path;              /* the file of proposed ones that was read, or NULL */
  const struct change *change;       /* what `report --diff` limits a format to, or NULL */
  struct scope *scope; /* what --slice limits the obligations to, or NULL: report/scope.h */
};

/* The options that project_load obeys. A command gets them by setting usage.loads_project. */
extern const GOptionEntry project_options[];

/* Loads what inputs_find finds under `paths`. Returns NULL with an error if there is no sidecar, a
   file is damaged, or a source is not what was compiled. */
struct project *project_load(char *const *paths, GError **error);
void project_free(struct project *project);

/* Whether any target can be met: a run counts, and no lost sidecar has shrunk the total. */
static inline bool project_can_pass(const struct project *project) {
  return project->witnesses->len > 0 && project->lost_sources->len == 0;
}

static inline const struct source_function *project_function(const struct project *project,
                                                             unsigned index) {
  return &g_array_index(project->functions, struct source_function, index);
}

typedef struct project Project;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

#endif
