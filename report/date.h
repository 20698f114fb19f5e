/* The date that a document carries. */
#ifndef REPORT_DATE_H
#define REPORT_DATE_H

#include <stdint.h>

#include "report/status.h"

/* Sets the seconds since 1970: SOURCE_DATE_EPOCH, or now. Fails if that variable is no date. */
bool date_choose(int64_t *date, GError **error);

/* Returns the time in ISO 8601 and UTC, to free with g_free; NULL if it is out of range. */
char *date_text(int64_t seconds);

#endif
