/* Where a unit's sources are now, if its tree has moved since it was compiled. */
#ifndef REPORT_RELOCATION_H
#define REPORT_RELOCATION_H

#include "model/unit.h"

/* What was in the folder `from` is in `to`. Both are NULL if nothing is known to have moved. */
struct move {
  char *from, *to;
};

void move_clear(struct move *move);

/* Returns where the move takes `path`, or NULL if it does not. Free it with g_free. */
char *move_apply(struct move move, const char *path);

/* Returns the path of each of the unit's sources, and sets `move` to that of the main one. `holder`
   is the file that the unit was read from, and `root` the resolved --root or NULL. A source that is
   not found keeps the path that it was compiled under. */
GStrv relocate_sources(const struct unit *unit, const char *holder, const char *root,
                       struct move *move);

#endif
