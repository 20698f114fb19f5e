/* A file of integrity rules, one to a line:

     speed in 0..250                 # of globals, in every function
     clamp: low <= high              # in one function, also of its parameters and locals */
#ifndef MODEL_INTEGRITY_H
#define MODEL_INTEGRITY_H

#include "model/unit.h"

struct integrity_rule {
  uint32_t line;
  char *function; /* "" for every function */
  char *condition;
  char *text; /* both, which is how a check names its rule */
};

/* Returns each struct integrity_rule, or NULL with an error if there is none. */
GArray *integrity_rules_read(const char *path, GError **error);

/* A check is described by its rule, line, source's SHA-256 and source's path, in this format. */
#define CHECK_FORMAT "%s\n%u\n%s\n%s"

#endif
