/* Replays the steps of a trace one at a time, adding their nodes and edges to the graph. */
#ifndef ASSIST_SLICE_DYNAMIC_REPLAY_H
#define ASSIST_SLICE_DYNAMIC_REPLAY_H

#include "assist/slice/dynamic_frames.h"
#include "assist/slice/dynamic_graph.h"
#include "assist/slice/dynamic_memory.h"

struct replay {
  struct trace_graph *graph;
  const struct point *point;
  enum direction direction;
  struct shadow *shadow;
  struct frames *frames;
  const struct attempt *attempt;

  /* Of the step in hand. */
  struct frame *frame;
  const struct trace_step *step;
  const struct source_line *line;
  struct record_access access;
  uint32_t control;
};

/* Joins the frame in hand, which was just entered, to the call that is open below it. */
void replay_entry(struct replay *replay);

/* Replays the step in hand, which is not an entry. */
void replay_step(struct replay *replay);

/* Makes the nodes from `first` to before `end` a seed of this attempt, and returns its index. */
uint32_t replay_seed(struct replay *replay, uint32_t first, uint32_t end);

#endif
