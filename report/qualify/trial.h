/* Builds, runs and judges one case of the validation suite. */
#ifndef REPORT_QUALIFY_TRIAL_H
#define REPORT_QUALIFY_TRIAL_H

#include "report/qualify/suite.h"
#include "report/qualify/toolchain.h"

/* Sets the results of the case and of its expectations. Its files go in the existing `folder`. */
void try_case(struct validation_case *tried, const struct suite *suite,
              const struct toolchain *toolchain, const char *folder);

#endif
