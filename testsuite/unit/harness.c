/* Runs the tests of one unit test file. A file that asserts nothing fails. */
#include "testsuite/unit/harness.h"

#include <CUnit/Basic.h>
#include <stdlib.h>

int main(void) {
  if (CU_initialize_registry() != CUE_SUCCESS)
    return EXIT_FAILURE;
  CU_pSuite suite = CU_add_suite("unit", NULL, NULL);
  bool passed = true;
  for (const CU_TestInfo *test = unit_tests; test->pName; test++)
    passed = CU_add_test(suite, test->pName, test->pTestFunc) && passed;
  CU_basic_set_mode(CU_BRM_VERBOSE);
  passed = CU_basic_run_tests() == CUE_SUCCESS && passed && CU_get_number_of_failures() == 0 &&
           CU_get_number_of_asserts() > 0;
  CU_cleanup_registry();
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
