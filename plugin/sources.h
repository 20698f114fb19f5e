/* Where things are: GCC's locations as the user's places, and the files behind them. */
#ifndef PLUGIN_SOURCES_H
#define PLUGIN_SOURCES_H

#include "plugin/gcc.h"

model::place place_of(location_t at);

/* Returns the text from a place to the end of its file, or NULL if there is none. */
const char *text_at(model::place at);

/* Whether a function defined here is to be measured. */
bool is_in_scope(location_t at);

/* Returns the path of each source so far. */
std::vector<const char *> source_paths();

/* Returns the SHA-256 of a source, or "" if it has no text. */
const char *source_checksum(uint32_t source);

/* Gives the unit its sources, and appends the checksum of every file read to `inputs`. */
void finish_sources(GString *inputs);

#endif
