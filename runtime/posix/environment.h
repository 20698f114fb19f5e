/* The variables that the runtime reads. */
#ifndef RUNTIME_POSIX_ENVIRONMENT_H
#define RUNTIME_POSIX_ENVIRONMENT_H

#define FOLDER_VARIABLE "STRUCTCOV_DIR"
#define TEST_VARIABLE "STRUCTCOV_TEST"

/* Beside the program or library, unless the variable names a folder. */
#define DEFAULT_FOLDER "structcov-runs"

/* Set by `structcov run` and during a structcov.h test: "ID:START:JOURNAL", with the numbers in
   hex. If there is a journal, the runtime appends to it the path of each run file that it creates,
   with a terminator. */
#define ATTEMPT_VARIABLE "STRUCTCOV_ATTEMPT"

#endif
