/* What a unit test file provides; harness.c holds the main function that runs it. */
#ifndef TESTSUITE_UNIT_HARNESS_H
#define TESTSUITE_UNIT_HARNESS_H

#include <CUnit/CUnit.h>

#define UNIT_TEST(function) {#function, function}

/* Each test file defines this list, and ends it with CU_TEST_INFO_NULL. */
extern const CU_TestInfo unit_tests[];

#endif
