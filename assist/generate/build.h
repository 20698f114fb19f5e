/* The commands that build a unit with its tests or its harness, and the files that they need. */
#ifndef ASSIST_GENERATE_BUILD_H
#define ASSIST_GENERATE_BUILD_H

#include "assist/generate/generation.h"

/* Adds copies of a NULL-terminated list of words. */
void add_words(GPtrArray *command, ...) G_GNUC_NULL_TERMINATED;

/* Returns the text of the file that includes the unit and then `header`. */
char *wrapper_text(const struct bench *bench, const char *header);

/* Returns the command, without its input and output, that compiles that file. Run it in
   compile_directory. */
GPtrArray *unit_command(const struct bench *bench);

/* Returns the start of a command that compiles and links support files, and appends its end. */
GPtrArray *link_command(const struct bench *bench);
void end_link_command(GPtrArray *command, const struct bench *bench);

/* Returns the runner's words for an image. */
GPtrArray *runner_command(const struct generation *generation, const char *image);

/* Makes the folder if need be. */
bool write_file(const char *folder, const char *name, const char *text, GError **error);

/* Exports the unit, and finds each goal's function and what it reaches. */
bool bench_export(struct bench *bench, GError **error);

/* Builds the harness in the bench's folder: the program `harness` on the host, else its objects. */
bool bench_build(struct bench *bench, GError **error);

#endif
