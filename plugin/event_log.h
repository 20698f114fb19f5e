/* Events for `structcov sequence` and `scenario`: structcov_event (), and entry to named functions.
 */
#ifndef PLUGIN_EVENT_LOG_H
#define PLUGIN_EVENT_LOG_H

#include "plugin/gcc.h"

/* Takes the names in the argument `events`. Reports an error and returns false in firmware. */
bool choose_event_functions(const char *names);

/* Makes a gimplified function log its entry, if it was named. */
void log_entry_if_chosen(tree function);

/* Returns the runtime's event log if the unit calls it, and else nothing. */
std::string event_log_assembly();

/* Remembers the declaration in structcov.h, to see later whether the unit uses it. */
void note_event_logger(tree declaration);

#endif
