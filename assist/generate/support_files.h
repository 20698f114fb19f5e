/* The texts in support/, which are compiled with the code under test, and so stay C11. */
#ifndef ASSIST_GENERATE_SUPPORT_FILES_H
#define ASSIST_GENERATE_SUPPORT_FILES_H

struct support_file {
  const char *name, *text;
  bool is_for_suite;
};

/* Ends with a NULL name. */
extern const struct support_file support_files[];

#endif
