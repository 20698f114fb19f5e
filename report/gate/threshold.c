/* Reads thresholds, and compares figures with them. */
#include "report/gate/threshold.h"

#include <string.h>

#include "report/status.h"

bool threshold_parse(const char *text, struct threshold *threshold, GError **error) {
  *threshold = (struct threshold){0};
  const char *equals = strchr(text, '=');
  if (!equals)
    return fail(error, "'%s' is not CRITERION=PERCENT, such as mcdc=100", text);
  g_autofree char *name = g_strndup(text, (size_t)(equals - text));
  if (!criterion_parse(name, &threshold->criterion, error))
    return false;
  bool is_number =
      g_regex_match_simple("^[0-9]{1,3}(\\.[0-9]{1,4})?( ?%)?$", equals + 1, G_REGEX_RAW, 0);
  double percent = g_ascii_strtod(equals + 1, NULL);
  if (!is_number || percent > 100)
    return fail(error, "'%s' needs a percentage from 0 to 100, such as 99.5", text);
  threshold->millionths = (uint32_t)(percent * 2 * MILLIONTHS_IN_PERCENT + 1) / 2;
  return true;
}

bool threshold_is_met(struct threshold threshold, const struct tally *tally) {
  return tally->unmeasured == 0 &&
         (tally->covered + tally->justified) * MILLION >= tally->total * threshold.millionths;
}
