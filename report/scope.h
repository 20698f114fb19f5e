/* The scope of a report or a check: only the obligations on the lines of a slice. */
#ifndef REPORT_SCOPE_H
#define REPORT_SCOPE_H

#include "report/line_set.h"
#include "report/project.h"

#define SLICE_FORMAT "structcov-slice"
#define SLICE_VERSION 1

#endif
