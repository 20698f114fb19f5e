/* The parser of preconditions and integrity rules, which no command reaches without compiling. */
#ifndef TESTSUITE_FUZZ_CONDITIONS_H
#define TESTSUITE_FUZZ_CONDITIONS_H

/* "conditions RULES EXPORT": succeeds if each rule suits a function of the exported unit. */
int command_conditions(int argc, char **argv);

#endif
