/* The ways that a change can reach a test without passing through measured code. */
#ifndef ASSIST_SUITE_UNMEASURED_H
#define ASSIST_SUITE_UNMEASURED_H

#include "assist/suite/mirror.h"
#include "report/gate/settings.h"

struct file_scope {
  const struct mirror *mirror;
  const struct settings *settings;
  GStrv ignored;        /* patterns for the files that no test depends on; or NULL */
  GHashTable *measured; /* the paths of the sources of the C units, before and after */
};

/* Each returns false with the reason as the error. */

/* Whether every changed file is a measured source, a product of the build, or ignored. */
bool changes_are_measured(const struct file_scope *scope, GError **why);

/* Whether the sources that no unit compiled neither include a changed file nor use one of the
   interned names in the set `shared`. */
bool unmeasured_code_is_untouched(const struct file_scope *scope, GHashTable *shared, GError **why);

#endif
