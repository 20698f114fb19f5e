/* The variables that the runtime reads. */
#ifndef RUNTIME_POSIX_ENVIRONMENT_H
#define RUNTIME_POSIX_ENVIRONMENT_H

/* Only the build that measures structcov itself has one. */
#ifndef VARIABLE_PREFIX
#define VARIABLE_PREFIX ""
#endif

#define FOLDER_VARIABLE VARIABLE_PREFIX "STRUCTCOV_DIR"
#define TEST_VARIABLE VARIABLE_PREFIX "STRUCTCOV_TEST"

/* Beside the program or library, unless the variable names a folder. */
#define DEFAULT_FOLDER "structcov-runs"

/* Set by `structcov run` and during a structcov.h test: "ID:START:JOURNAL", with the numbers in
   hex. If there is a journal, the runtime appends to it the path of each run file that it creates,
   with a terminator. */
#define ATTEMPT_VARIABLE VARIABLE_PREFIX "STRUCTCOV_ATTEMPT"

#endif
