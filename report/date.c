/* Chooses and spells dates. */
#include "report/date.h"

/* 9999-12-31T23:59:59Z */
#define LAST_DATE 253402300799

bool date_choose(int64_t *date, GError **error) {
  const char *fixed = g_getenv("SOURCE_DATE_EPOCH");
  *date = g_get_real_time() / G_USEC_PER_SEC;
  return !fixed || !*fixed || g_ascii_string_to_signed(fixed, 10, 0, LAST_DATE, date, NULL) ||
         fail(error, "SOURCE_DATE_EPOCH must be the seconds since 1970, not '%s'", fixed);
}

char *date_text(int64_t seconds) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
  return time ? g_date_time_format_iso8601(time) : NULL;
}
