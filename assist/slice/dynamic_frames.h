/* The call stacks of a traced process, while it is replayed. */
#ifndef ASSIST_SLICE_DYNAMIC_FRAMES_H
#define ASSIST_SLICE_DYNAMIC_FRAMES_H

#include "assist/slice/dynamic_code.h"

/* A value on its way. One that came from memory also has a cell for each byte. */
struct moved_value {
  uint32_t node;
  GArray *cells;
};

/* The call that a frame is in. */
struct open_call {
  const struct trace_step *step; /* NULL if there is none */
  uint32_t node;
  uint32_t handed; /* all that the callee was given */
  uint32_t seed;   /* the seed that stands for that, or NONE */
  bool is_entered; /* the callee has a trace */
  struct moved_value result;
};

struct frame {
  uint32_t number;
  const struct traced_function *function;
  struct frame *below, **top; /* in its thread's stack */
  bool was_called;            /* by the frame below, and not by code without a trace */
  uint32_t cause;             /* the node of that call */
  uint32_t *registers;
  GArray *regions;                /* the branches whose ways have not joined yet */
  GArray *parameters, *arguments; /* struct moved_value */
  struct open_call call;
};

struct frames;
struct frames *frames_new(void);
void frames_free(struct frames *frames);

/* Pushes a frame on its thread's stack. */
struct frame *frames_enter(struct frames *frames, uint32_t number,
                           const struct traced_function *function, uint64_t thread);

/* Returns a frame; a new one if its entry is not in the trace. */
struct frame *frames_find(struct frames *frames, uint32_t number,
                          const struct traced_function *function);

/* Ends the frames above this one, and with `is_left` this one too. */
void frames_unwind(struct frames *frames, struct frame *frame, bool is_left);

/* Closes the regions that end at a block, and returns the node that made the block run. */
uint32_t frame_reach(struct frame *frame, uint32_t block);
void frame_branch(struct frame *frame, uint32_t node, uint32_t join);

void frame_end_call(struct frame *frame);
void moved_value_clear(void *value);

#endif
