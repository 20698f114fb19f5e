/* The project file, structcov.ini. project_load reads it into project->settings. */
#ifndef REPORT_GATE_SETTINGS_H
#define REPORT_GATE_SETTINGS_H

#include "report/gate/threshold.h"
#include "report/profiles.h"

#define SETTINGS_FILE "structcov.ini"
#define JUSTIFICATIONS_FILE "structcov.justifications"

struct settings {
  char *folder;              /* absolute: the project's, which paths in both files start from */
  char *path;                /* of the project file; NULL if there is none */
  char *justifications_path; /* that file need not exist */
  GArray *profiles;          /* struct profile; the file gives one of each standard at most */
  enum criterion mcdc;       /* the variant that profiles use */
  GArray *thresholds;        /* struct threshold */
  GStrv tests;               /* patterns that name the tests' sources; NULL if not given */
  GStrv not_built; /* patterns that name C files which are no part of this build; or NULL */
  GStrv requirements, junit; /* files, as the options of these names take them; or NULL */
};

/* Reads the file `named`. If that is NULL, takes the nearest project at or above the current folder
   or else the file `source`; with none, returns the defaults. An error names its line. */
struct settings *settings_load(const char *named, const char *source, GError **error);
void settings_free(struct settings *settings);

/* Adds the profile of a level, as profile_parse reads it, unless it is there. */
bool settings_add_profile(struct settings *settings, enum standard standard, const char *level,
                          GError **error);

/* Returns an absolute path as both files spell it. Free it with g_free. */
char *settings_relative_path(const struct settings *settings, const char *path);

/* Whether a pattern of the project file names the file at an absolute path, or a folder above. */
bool settings_path_matches(const struct settings *settings, const char *pattern, const char *path);

bool settings_any_matches(const struct settings *settings, char *const *patterns, const char *path);

typedef struct settings Settings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

#endif
