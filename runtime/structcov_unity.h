/* Records each test that Unity's RUN_TEST runs as FILE/TEST, with its verdict; FILE is as given to
   UNITY_BEGIN. Include this in place of unity.h. An ignored test earns no coverage. */
#ifndef STRUCTCOV_UNITY_H
#define STRUCTCOV_UNITY_H

#include "structcov.h"
#include "unity.h"

#ifdef __STRUCTCOV__

/* As in any system header, the function here is no obligation. */
#pragma GCC system_header

static __inline__ void structcov_unity_run(void (*test)(void), const char *name, int line) {
  unsigned long not_passed = Unity.TestFailures + Unity.TestIgnores;
  STRUCTCOV_BEGIN_TEST_IN(Unity.TestFile, name);
  UnityDefaultTestRun(test, name, line);
  STRUCTCOV_END_TEST(Unity.TestFailures + Unity.TestIgnores == not_passed);
}

#define UnityDefaultTestRun structcov_unity_run

#endif

#endif
