/* Finds the copies of the runtime in a process: the program and each library have their own, and
   none exports a symbol. Each is announced by an ELF note that points to its struct peer. */
#ifndef RUNTIME_POSIX_PEERS_H
#define RUNTIME_POSIX_PEERS_H

#include "runtime/posix/run_file.h"

struct peer {
  /* Ends the test that the process named, if any, with an enum run_verdict. Then records under
     `next`, or as at the start if that is NULL. It is NULL while the copy is not running. */
  void (*switch_test)(uint32_t verdict, const struct test *next);
  const struct test *named; /* the test that the process named, or NULL */
  const struct test *outer; /* what it records under otherwise */
  bool has_warned;
};

extern struct peer own_peer __attribute__((visibility("hidden")));

/* Calls `visit` for each copy that is running, this one too. */
typedef void peer_visitor(struct peer *peer, void *data);
void peers_visit(peer_visitor *visit, void *data);

#endif
