/* Says which way a run should go at each branch: first to an aim, and then out of the function. */
#ifndef ASSIST_SYMBOLIC_GUIDE_H
#define ASSIST_SYMBOLIC_GUIDE_H

#include "assist/symbolic/aim.h"
#include "assist/symbolic/detours.h"
#include "assist/symbolic/exits.h"

enum { COUNTED_BRANCHES = 1024 };

/* A sight is a way that a run goes for the nth time under one of the function's own statements.
   New ones are how getting further inside a callee shows. */
struct sight_counts {
  uint8_t counts[COUNTED_BRANCHES];
};

/* Names a choice's way. */
size_t key_of_way(const struct choice *choice);

/* Returns the sight that the choice is, or NULL. Only `is_taken` counts it. */
void *count_sight(struct sight_counts *counts, const struct choice *choice, bool is_taken);

/* No one style suits every function, so each run draws its own. Chances are in percent. */
struct style {
  uint8_t noise;        /* of taking any way */
  uint8_t early_haste;  /* of taking the shortest way out of a callee, before the aim */
  uint8_t late_haste;   /* the same after it, and out of the function */
  uint8_t curiosity;    /* of taking an edge that no test has, after the aim */
  uint8_t wanderlust;   /* of going for a new sight, before it */
  uint8_t imitation;    /* of going in a callee as the model path did, before it */
  uint8_t diligence;    /* of taking the longer way, since the shorter is often an error exit */
  uint8_t spread;       /* of moving an index to an element that is not used yet */
  uint8_t joining;      /* of letting two pointers that are compared be equal */
  bool agrees;          /* makes half of the strings that are compared equal */
  uint32_t most_rounds; /* of a loop, before it is left */
};

/* A choice that was changed, and is to go the same way when it comes again: a reader that was given
   one more byte mostly needs many. */
struct habit {
  uint32_t statement, way, times;
};

struct guide {
  const struct program *program;
  struct exits *exits;
  GRand *random;
  const bool *is_known_edge;
  const struct aim *aim;
  GHashTable *sights; /* the set of those that runs for this aim have had */
  uint32_t start;     /* so many choices are left alone */
  uint32_t most_steps;
  struct style style;
  struct detours *detours;
  struct detour detour; /* to take before the aim */
  uint32_t passes;      /* through it */
  struct habit habit;
  uint32_t salt;
  struct habit model[COUNTED_BRANCHES]; /* by statement: the way that a path last went */

  uint32_t passes_left, detour_turns, habit_turns;
  uint32_t matched;
  uint8_t rounds[COUNTED_BRANCHES];
  struct sight_counts counts;
};

void guide_set_model(struct guide *guide, const struct path *path, uint32_t end);
void guide_draw_habit(struct guide *guide, const struct choice *choice, uint32_t way);
void guide_draw_style(struct guide *guide);

/* The machine calls these. */
void guide_begin(struct guide *guide);
void guide_note_edge(struct guide *guide, uint32_t edge);
uint32_t guide_way(struct guide *guide, uint32_t function, const struct choice *choice);
bool guide_spreads(struct guide *guide);
bool guide_joins(struct guide *guide);

#endif
