/* A function's obligations without their fact numbers, to compare and unite its copies. */
#ifndef REPORT_OUTLINE_H
#define REPORT_OUTLINE_H

#include "model/unit.h"

/* Parts that a unit may have or lack, depending on the plugin's arguments. */
enum section {
  SECTION_CONTROL,
  SECTION_PAIRS,
  SECTION_DU_PATHS,
  SECTION_GLOBALS,
  SECTION_ROUTES, /* one for each enum route_kind */
  SECTION_COUNT = SECTION_ROUTES + ROUTE_KINDS
};

/* Where two functions have the same shape, their slots stand for the same events. Vectors are left
   out: they are united by their values. */
struct outline {
  GArray *shape;    /* uint32_t */
  GPtrArray *slots; /* const fact_id *, into the function */
};

struct outline outline_of(const struct function *function, enum section section);
bool outlines_match(const struct outline *a, const struct outline *b);
void outline_clear(struct outline *outline);

typedef struct outline Outline;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

#endif
