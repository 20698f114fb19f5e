/* Control dependence is found as in Xin and Zhang's algorithm: a branch opens a region that lasts
   until its immediate post-dominator runs, and a step depends on the innermost open region. */
#include "assist/slice/dynamic_frames.h"

struct region {
  uint32_t node, join;
};

struct frames {
  GHashTable *by_number;
  GHashTable *tops;        /* struct frame ** by thread */
  struct frame *first_top; /* of the first thread, which alone survives a fork */
  uint64_t first_thread;
};

void moved_value_clear(void *value) {
  g_clear_pointer(&((struct moved_value *)value)->cells, g_array_unref);
}

static GArray *new_values(void) {
  GArray *values = g_array_new(false, false, sizeof(struct moved_value));
  g_array_set_clear_func(values, moved_value_clear);
  return values;
}

static void free_frame(void *data) {
  struct frame *frame = data;
  frame_end_call(frame);
  g_free(frame->registers);
  g_array_unref(frame->regions);
  g_array_unref(frame->parameters);
  g_array_unref(frame->arguments);
  g_free(frame);
}

struct frames *frames_new(void) {
  struct frames *frames = g_new0(struct frames, 1);
  frames->by_number = g_hash_table_new_full(NULL, NULL, NULL, free_frame);
  frames->tops = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
  return frames;
}

void frames_free(struct frames *frames) {
  g_hash_table_unref(frames->by_number);
  g_hash_table_unref(frames->tops);
  g_free(frames);
}

static struct frame **top_of(struct frames *frames, uint64_t thread) {
  if (frames->first_thread == 0)
    frames->first_thread = thread;
  if (thread == 0 || thread == frames->first_thread)
    return &frames->first_top;
  if (!g_hash_table_contains(frames->tops, &thread))
    g_hash_table_insert(frames->tops, g_memdup2(&thread, sizeof thread), g_new0(struct frame *, 1));
  return g_hash_table_lookup(frames->tops, &thread);
}

struct frame *frames_enter(struct frames *frames, uint32_t number,
                           const struct traced_function *function, uint64_t thread) {
  struct frame *frame = g_hash_table_lookup(frames->by_number, GUINT_TO_POINTER(number));
  if (frame)
    frames_unwind(frames, frame, true);
  struct frame **top = top_of(frames, thread);
  frame = g_new(struct frame, 1);
  *frame = (struct frame){.number = number,
                          .function = function,
                          .below = *top,
                          .top = top,
                          .registers = g_new0(uint32_t, function->name_count),
                          .regions = g_array_new(false, false, sizeof(struct region)),
                          .parameters = new_values(),
                          .arguments = new_values(),
                          .call.seed = NONE};
  g_hash_table_insert(frames->by_number, GUINT_TO_POINTER(number), frame);
  return *top = frame;
}

struct frame *frames_find(struct frames *frames, uint32_t number,
                          const struct traced_function *function) {
  struct frame *frame = g_hash_table_lookup(frames->by_number, GUINT_TO_POINTER(number));
  return frame && frame->function == function ? frame : frames_enter(frames, number, function, 0);
}

void frames_unwind(struct frames *frames, struct frame *frame, bool is_left) {
  struct frame **top = frame->top, *kept = is_left ? frame->below : frame;
  while (*top != kept) {
    uint32_t number = (*top)->number;
    *top = (*top)->below;
    g_hash_table_remove(frames->by_number, GUINT_TO_POINTER(number));
  }
}

static struct region *innermost(const struct frame *frame) {
  GArray *regions = frame->regions;
  return regions->len > 0 ? &g_array_index(regions, struct region, regions->len - 1) : NULL;
}

uint32_t frame_reach(struct frame *frame, uint32_t block) {
  struct region *region;
  while ((region = innermost(frame)) && region->join == block)
    g_array_set_size(frame->regions, frame->regions->len - 1);
  return region ? region->node : frame->cause;
}

void frame_branch(struct frame *frame, uint32_t node, uint32_t join) {
  struct region *region = innermost(frame);
  if (region && region->join == join)
    region->node = node;
  else
    g_array_append_vals(frame->regions, &(struct region){node, join}, 1);
}

void frame_end_call(struct frame *frame) {
  moved_value_clear(&frame->call.result);
  frame->call = (struct open_call){.seed = NONE};
  g_array_set_size(frame->arguments, 0);
}
