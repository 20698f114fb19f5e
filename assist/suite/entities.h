/* What the items of preprocessed C define. Where it has to guess, it names too much. */
#ifndef ASSIST_SUITE_ENTITIES_H
#define ASSIST_SUITE_ENTITIES_H

#include "report/gate/items.h"

/* A declaration, function or pragma. Every name is interned. */
struct entity {
  const struct item *item;
  char *head;       /* its tokens, without a function's body */
  GPtrArray *names; /* that it declares; a function has one, or none if that cannot be told */
  GPtrArray *used_in_head;
  bool is_shared; /* other units may refer to it */
  bool is_initialised;
  bool acts_unnamed; /* it can have an effect where nothing names it, as a constructor has */
};

struct entities {
  GPtrArray *items;
  GPtrArray *all; /* struct entity *, in order */
};

struct entities *entities_of(const char *preprocessed);
void entities_free(struct entities *entities);

#endif
