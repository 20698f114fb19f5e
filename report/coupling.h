/* Data and control coupling: how functions and components depend on each other, across units. */
#ifndef REPORT_COUPLING_H
#define REPORT_COUPLING_H

#include "report/figures.h"

/* A write of a global and a read of it in another function. */
struct data_coupling {
  const char *global;
  const struct source_function *writer, *reader;
  struct place write_at, read_at; /* in the writer and in the reader */
  struct obligation obligation;   /* the reader's, under the criterion `coupling` */
};

/* The calls from one component to a function of another. A component is a source file. */
struct control_coupling {
  const struct source_file *caller;
  const struct source_function *callee;
  struct tally calls; /* its call sites, under the criterion `call` */
};

/* Returns each struct data_coupling, by global; none unless the project measures `coupling`. */
GArray *data_couplings(const struct project *project);

/* Returns each struct control_coupling, by caller and callee. */
GArray *control_couplings(const struct project *project);

#endif
