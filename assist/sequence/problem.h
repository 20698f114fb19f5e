/* The events to put in order, and the constraints on them. */
#ifndef ASSIST_SEQUENCE_PROBLEM_H
#define ASSIST_SEQUENCE_PROBLEM_H

#include <stdint.h>

#include "report/status.h"

enum { MIN_STRENGTH = 2, MAX_STRENGTH = 5, MAX_EVENTS = 500 };

typedef uint16_t event_id;

struct problem {
  unsigned strength;
  GPtrArray *names;  /* char *, by event_id */
  GHashTable *index; /* by the name in folded case */
  /* [a][b]: a must come before b. After problem_close, also by way of other events. */
  bool precedes[MAX_EVENTS][MAX_EVENTS];
};

struct problem *problem_new(unsigned strength);
void problem_free(struct problem *problem);

/* Returns the event with this name in any letter case, or -1. */
int problem_find(const struct problem *problem, const char *name);

/* Adds the events of a list, or those from 1 to N if the text is a number N. */
bool problem_add_events(struct problem *problem, const char *text, GError **error);

/* Adds a constraint between two named events. NULL stands for every other event. */
bool problem_add_order(struct problem *problem, const char *earlier, const char *later,
                       GError **error);

/* Adds the events and constraints of a table with the columns event, before, after and place. */
bool problem_read(struct problem *problem, const char *path, GError **error);

/* Adds what the constraints imply. Fails if they contradict each other, naming a shortest cycle
   through one event, or if there are fewer events than the strength. */
bool problem_close(struct problem *problem, GError **error);

typedef struct problem Problem;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

#endif
