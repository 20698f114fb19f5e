/* The commands that read coverage. argv[0] is the verb, and each returns its exit status. */
#ifndef REPORT_COMMANDS_H
#define REPORT_COMMANDS_H

int command_report(int argc, char **argv);
int command_check(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_justify(int argc, char **argv);
int command_crosscheck(int argc, char **argv);
int command_qualify(int argc, char **argv);

#endif
