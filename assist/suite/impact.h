/* The tests that a change since a git revision can affect. */
#ifndef ASSIST_SUITE_IMPACT_H
#define ASSIST_SUITE_IMPACT_H

#include "report/status.h"

struct impact_request {
  char *revision; /* at which the runs were recorded */
  char *const *paths;
  char *project_file;   /* or NULL */
  GStrv ignored;        /* or NULL */
  bool are_independent; /* tests in one process leave nothing behind for each other */
};

struct impact {
  GTree *tests;  /* each recorded test's name -> why it is selected, or NULL */
  char *why_all; /* why every test is, recorded or not; or NULL */
};

/* Returns NULL with an error for bad input. A change that it cannot follow is no error. */
struct impact *impact_find(const struct impact_request *request, GError **error);
void impact_free(struct impact *impact);

typedef struct impact Impact;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Impact, impact_free)

#endif
