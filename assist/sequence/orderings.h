/* Counts how many tests show each ordering of `strength` events. */
#ifndef ASSIST_SEQUENCE_ORDERINGS_H
#define ASSIST_SEQUENCE_ORDERINGS_H

#include "assist/sequence/problem.h"

/* An ordering's index has its events as digits in base `events`, the first most significant. */
struct orderings {
  const struct problem *problem;
  unsigned events, strength;
  size_t size;
  /* 0 if the ordering is missing. What repeats an event or breaks a constraint starts at 1. */
  uint16_t *counts;
  size_t allowed, missing;
  /* The same counts with the last event as the first digit, so that weighing reads neighbours. */
  uint16_t *rotated;
  size_t stride; /* of that digit */
};

struct orderings *orderings_new(const struct problem *problem);
struct orderings *orderings_copy(const struct orderings *orderings);
void orderings_free(struct orderings *orderings);

/* Writes the events of the ordering with this index. */
void orderings_spell(const struct orderings *orderings, size_t index, event_id *events);

/* Marks for good what an existing test shows. It may repeat events and leave some out. */
void orderings_credit(struct orderings *orderings, const event_id *test, unsigned length);

/* Adds 1 or -1 to the count of each ordering in a row, which has every event once. */
void orderings_count_row(struct orderings *orderings, const event_id *row, int change);

/* Takes the event at `from` out of a counted row, in thought. gains[p] becomes the number of its
   orderings that no other row shows, were it put back at p. */
void orderings_weigh_places(struct orderings *orderings, const event_id *row, unsigned from,
                            int *gains);

/* Moves an event of a counted row to another place. */
void orderings_move(struct orderings *orderings, event_id *row, unsigned from, unsigned to);

/* Returns the most orderings that one set of events misses. A row can show only one of them. */
unsigned orderings_least_rows(const struct orderings *orderings);

typedef struct orderings Orderings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Orderings, orderings_free)

#endif
