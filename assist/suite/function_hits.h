/* Whether any probe of a function was hit, which is much cheaper than observing it. */
#ifndef ASSIST_SUITE_FUNCTION_HITS_H
#define ASSIST_SUITE_FUNCTION_HITS_H

#include "report/functions.h"
#include "report/hits.h"

static inline bool function_has_hits(const struct source_function *source,
                                     const struct hits *hits) {
  for (unsigned c = 0; c < source->copy_count; c++) {
    const struct copy *copy = &source->copies[c];
    const witness *probes = hits_of_probes(hits, copy->unit_index) + copy->function->first_probe;
    for (uint32_t p = 0; p < copy->function->probe_count; p++)
      if (is_proved(probes[p]))
        return true;
  }
  return false;
}

#endif
