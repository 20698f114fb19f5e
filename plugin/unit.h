/* The work on a whole unit, once it is parsed. */
#ifndef PLUGIN_UNIT_H
#define PLUGIN_UNIT_H

/* Leaves a function out of measurement; it stays in the total as unmeasured. */
#define OPT_OUT_ATTRIBUTE "no_structcov"

/* Completes the obligations of every marked function, and inserts the probes and the runtime. */
void instrument_unit();

/* Replaces the sidecar beside the output in one step. */
void write_sidecar();

#endif
