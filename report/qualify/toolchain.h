/* The user's compiler, options, plugin and target, which the validation suite runs with. */
#ifndef REPORT_QUALIFY_TOOLCHAIN_H
#define REPORT_QUALIFY_TOOLCHAIN_H

#include "report/status.h"

struct toolchain {
  /* As the user gave them, or NULL. */
  char *cc, *cflags, *ldflags, *runner, *plugin, *write_byte;
  int timeout; /* seconds, for each command */

  /* Set by toolchain_complete. */
  GStrv cc_words, cflags_words, ldflags_words, runner_words;
  char *structcov; /* this program */
  char *version, *target;
  char *cc1; /* the compiler proper, which the driver starts */
  bool is_firmware;
};

/* Fills in the defaults and asks the compiler what it is. Fails if the toolchain is unusable. */
bool toolchain_complete(struct toolchain *toolchain, GError **error);
void toolchain_clear(struct toolchain *toolchain);

/* Returns the first of two paths, relative to this program's folder, that exists: its place in the
   build tree and in an installation. Free it with g_free. */
char *toolchain_own_file(const struct toolchain *toolchain, const char *built,
                         const char *installed);

/* Appends copies of the NULL-terminated `words`, which may be NULL. */
void add_word_list(GStrvBuilder *command, char *const *words);

struct process {
  const char *folder; /* where it runs, or NULL for here */
  const char *runs;   /* its $STRUCTCOV_DIR, or NULL */
  const char *log;    /* the file for its standard output, or NULL to have it in `messages` */
  char *messages;     /* what it printed; the caller frees it */
};

/* Runs the command without a shell, and empties the builder. Returns its exit status, or another
   number that is not 0 if it was killed, took too long or did not start. */
int toolchain_run(const struct toolchain *toolchain, GStrvBuilder *command,
                  struct process *process);

typedef struct toolchain Toolchain;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Toolchain, toolchain_clear)

#endif
