/* How a command ends: its exit status, and the error that it shows. */
#ifndef REPORT_STATUS_H
#define REPORT_STATUS_H

#include <glib.h>

enum status { STATUS_SUCCESS, STATUS_GATE_NOT_MET, STATUS_BAD_INPUT };

/* Sets *error to the formatted message and returns false. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "structcov: MESSAGE" on stderr. */
void print_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the error, without freeing it, and returns STATUS_BAD_INPUT. */
int print_error(const GError *error);

#endif
