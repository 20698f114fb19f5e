/* Records each CUnit test as SUITE/TEST, with its verdict. Call STRUCTCOV_WATCH_CUNIT() before
   CU_run_all_tests(). It chains to the handlers that are set by then.

   CU_basic_run_tests() sets handlers of its own. To use it, call STRUCTCOV_WATCH_CUNIT() from the
   initialization function of the first suite. */
#ifndef STRUCTCOV_CUNIT_H
#define STRUCTCOV_CUNIT_H

#include "structcov.h"

#ifdef __STRUCTCOV__

/* As in any system header, the functions here are no obligations. */
#pragma GCC system_header

#include <CUnit/TestRun.h>

static CU_TestStartMessageHandler structcov_next_start;
static CU_TestCompleteMessageHandler structcov_next_complete;

static void structcov_test_start(CU_pTest test, CU_pSuite suite) {
  if (structcov_next_start)
    structcov_next_start(test, suite);
  STRUCTCOV_BEGIN_TEST_IN(suite->pName, test->pName);
}

static void structcov_test_complete(CU_pTest test, CU_pSuite suite, CU_pFailureRecord failure) {
  STRUCTCOV_END_TEST(!failure);
  if (structcov_next_complete)
    structcov_next_complete(test, suite, failure);
}

static __inline__ void structcov_watch_cunit(void) {
  if (CU_get_test_start_handler() == structcov_test_start)
    return;
  structcov_next_start = CU_get_test_start_handler();
  structcov_next_complete = CU_get_test_complete_handler();
  CU_set_test_start_handler(structcov_test_start);
  CU_set_test_complete_handler(structcov_test_complete);
}

#define STRUCTCOV_WATCH_CUNIT() structcov_watch_cunit()

#else
#define STRUCTCOV_WATCH_CUNIT() ((void)0)
#endif

#endif
