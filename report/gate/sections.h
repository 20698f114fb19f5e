/* The syntax of the project file and of justifications: "[section]", "key = value", "# comment".
   GKeyFile would not do: it tells no line numbers, and lets a repeated key replace the first. */
#ifndef REPORT_GATE_SECTIONS_H
#define REPORT_GATE_SECTIONS_H

#include "report/status.h"

struct setting {
  char *key; /* in lower case */
  char *value;
  char *origin; /* "FILE:LINE" */
};

struct ini_section {
  char *name;     /* between the brackets; "" for what precedes the first */
  char *origin;   /* "FILE:LINE" */
  char *comments; /* the comment lines above and in it, each with its newline */
  GArray *settings;
};

/* Returns each struct ini_section of the file, starting with the nameless one. */
GArray *sections_read(const char *path, GError **error);

/* For a value that is not prose: the comment that follows it or "", and a copy of the value without
   that comment and without quotes. */
const char *comment_after(const char *value);
char *bare_value(const char *value);

#endif
