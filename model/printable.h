/* Makes any bytes fit to show. */
#ifndef MODEL_PRINTABLE_H
#define MODEL_PRINTABLE_H

/* Tells whether the bytes are UTF-8 without control characters or any that XML forbids. */
bool is_printable(const char *bytes);

/* Returns a copy, to free with g_free, with each byte that is not printable spelled as \xNN. */
char *printable(const char *bytes);

#endif
