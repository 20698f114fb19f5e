/* The table of orderings, and what moving one event of a row does to it. */
#include "assist/sequence/orderings.h"

#include <string.h>

void orderings_spell(const struct orderings *orderings, size_t index, event_id *events) {
  for (unsigned i = orderings->strength; i-- > 0; index /= orderings->events)
    events[i] = (event_id)(index % orderings->events);
}

static void set_count(struct orderings *orderings, size_t index, uint16_t count) {
  unsigned base = orderings->events, last = (unsigned)index % base, rest = (unsigned)index / base;
  orderings->counts[index] = orderings->rotated[last * orderings->stride + rest] = count;
}

/* The constraints are closed, so an ordering fits in some row unless one of its pairs does not. */
static void mark_allowed(struct orderings *orderings, event_id *chosen, unsigned depth,
                         size_t index) {
  if (depth == orderings->strength) {
    set_count(orderings, index, 0);
    orderings->allowed++;
    return;
  }
  for (unsigned event = 0; event < orderings->events; event++) {
    bool fits = true;
    for (unsigned i = 0; i < depth; i++)
      fits &= chosen[i] != event && !orderings->problem->precedes[event][chosen[i]];
    chosen[depth] = (event_id)event;
    if (fits)
      mark_allowed(orderings, chosen, depth + 1, index * orderings->events + event);
  }
}

struct orderings *orderings_new(const struct problem *problem) {
  struct orderings *orderings = g_new(struct orderings, 1);
  *orderings = (struct orderings){problem, problem->names->len, problem->strength, .size = 1};
  for (unsigned i = 0; i < problem->strength; i++)
    orderings->size *= orderings->events;
  orderings->counts = g_new(uint16_t, orderings->size);
  orderings->rotated = g_new(uint16_t, orderings->size);
  orderings->stride = orderings->size / orderings->events;
  for (size_t i = 0; i < orderings->size; i++)
    orderings->counts[i] = orderings->rotated[i] = 1;
  mark_allowed(orderings, (event_id[MAX_STRENGTH]){0}, 0, 0);
  orderings->missing = orderings->allowed;
  return orderings;
}

struct orderings *orderings_copy(const struct orderings *orderings) {
  struct orderings *copy = g_memdup2(orderings, sizeof *orderings);
  copy->counts = g_memdup2(orderings->counts, orderings->size * sizeof *orderings->counts);
  copy->rotated = g_memdup2(orderings->rotated, orderings->size * sizeof *orderings->rotated);
  return copy;
}

void orderings_free(struct orderings *orderings) {
  g_free(orderings->counts);
  g_free(orderings->rotated);
  g_free(orderings);
}

static void count(struct orderings *orderings, size_t index, int change) {
  orderings->missing -= orderings->counts[index] == 0;
  set_count(orderings, index, (uint16_t)(orderings->counts[index] + change));
  orderings->missing += orderings->counts[index] == 0;
}

/* Taking each event at its earliest visits an ordering once, however long the test is.
   next[p * events + e] is the place after the first e at or after p, or 0. */
static void credit_from(struct orderings *orderings, const unsigned *next, size_t place,
                        unsigned depth, size_t prefix) {
  for (unsigned event = 0; event < orderings->events; event++) {
    unsigned after = next[place * orderings->events + event];
    size_t index = prefix * orderings->events + event;
    if (after && depth + 1 < orderings->strength)
      credit_from(orderings, next, after, depth + 1, index);
    else if (after && orderings->counts[index] == 0)
      count(orderings, index, 1);
  }
}

void orderings_credit(struct orderings *orderings, const event_id *test, unsigned length) {
  size_t width = orderings->events;
  g_autofree unsigned *next = g_new0(unsigned, (length + 1UL) * width);
  for (unsigned p = length; p-- > 0;) {
    memcpy(next + p * width, next + (p + 1) * width, width * sizeof *next);
    next[p * width + test[p]] = p + 1;
  }
  credit_from(orderings, next, 0, 0, 0);
}

static void count_from(struct orderings *orderings, const event_id *row, unsigned place,
                       unsigned left, size_t prefix, int change) {
  for (; place + left <= orderings->events; place++) {
    size_t index = prefix * orderings->events + row[place];
    if (left > 1)
      count_from(orderings, row, place + 1, left - 1, index, change);
    else
      count(orderings, index, change);
  }
}

void orderings_count_row(struct orderings *orderings, const event_id *row, int change) {
  count_from(orderings, row, 0, orderings->strength, 0, change);
}

/* An event out of its row. Each choice of strength - 1 others cuts the places into slots, and each
   slot gives one ordering:

     others   . a . . b .        x a b    a x b    a b x
     slot     0   1 1   2                                      */
struct lift {
  struct orderings *orderings;
  event_id event, others[MAX_EVENTS];
  unsigned from, to;
  unsigned starts[MAX_STRENGTH]; /* the first place of each slot */
  int *steps;                    /* when weighing: how the gain changes at each place */
};

/* Each of these two tries every last other. prefixes[s] is the index so far of slot s's ordering,
   up to the slot `last` before that other; `plain` is the index of the chosen others alone. */
static void weigh_last(struct lift *lift, const unsigned *prefixes, unsigned last, unsigned plain) {
  const uint16_t *counts = lift->orderings->counts;
  const unsigned *starts = lift->starts;
  unsigned base = lift->orderings->events;
  unsigned from = lift->from;
  for (unsigned slot = 0; slot < last; slot++) {
    const uint16_t *line = counts + (size_t)prefixes[slot] * base;
    unsigned own = starts[slot] <= from && from < starts[slot + 1];
    int gain = 0;
    for (unsigned p = starts[last]; p + 1 < base; p++)
      gain += line[lift->others[p]] == own;
    lift->steps[starts[slot]] += gain;
    lift->steps[starts[slot + 1]] -= gain;
  }
  const uint16_t *ending_in_event =
      lift->orderings->rotated + lift->event * lift->orderings->stride + (size_t)plain * base;
  int gain = 0;
  for (unsigned p = starts[last]; p + 1 < base; p++) {
    int before =
        counts[prefixes[last] * base + lift->others[p]] == ((starts[last] <= from) & (from <= p));
    int after = ending_in_event[lift->others[p]] == (from > p);
    gain += before;
    lift->steps[p + 1] += after - before;
  }
  lift->steps[starts[last]] += gain;
}

static void move_last(struct lift *lift, const unsigned *prefixes, unsigned last, unsigned plain) {
  unsigned base = lift->orderings->events;
  unsigned old = 0;
  unsigned new = 0;
  for (unsigned slot = 1; slot <= last; slot++) {
    old += lift->starts[slot] <= lift->from;
    new += lift->starts[slot] <= lift->to;
  }
  unsigned first = MAX(lift->starts[last], old == new ? MIN(lift->from, lift->to) : 0);
  unsigned end = old == new ? MAX(lift->from, lift->to) : base - 1;
  for (unsigned p = first; p < end; p++) {
    unsigned after = (plain * base + lift->others[p]) * base + lift->event;
    count(lift->orderings, lift->from > p ? after : prefixes[old] * base + lift->others[p], -1);
    count(lift->orderings, lift->to > p ? after : prefixes[new] * base + lift->others[p], 1);
  }
}

static void choose_others(struct lift *lift, const unsigned *prefixes, unsigned depth,
                          unsigned plain) {
  unsigned base = lift->orderings->events;
  unsigned left = lift->orderings->strength - 1 - depth;
  if (left == 1) {
    (lift->steps ? weigh_last : move_last)(lift, prefixes, depth, plain);
    return;
  }
  for (unsigned p = lift->starts[depth]; p + left < base; p++) {
    unsigned longer[MAX_STRENGTH];
    for (unsigned slot = 0; slot <= depth; slot++)
      longer[slot] = prefixes[slot] * base + lift->others[p];
    longer[depth + 1] = (plain * base + lift->others[p]) * base + lift->event;
    lift->starts[depth + 1] = p + 1;
    choose_others(lift, longer, depth + 1, plain * base + lift->others[p]);
  }
}

static void lift_event(struct lift *lift, struct orderings *orderings, const event_id *row,
                       unsigned from) {
  lift->orderings = orderings;
  lift->event = row[from];
  lift->from = from;
  for (unsigned p = 0; p + 1 < orderings->events; p++)
    lift->others[p] = row[p + (p >= from)];
  choose_others(lift, (unsigned[MAX_STRENGTH]){row[from]}, 0, 0);
}

void orderings_weigh_places(struct orderings *orderings, const event_id *row, unsigned from,
                            int *gains) {
  struct lift lift = {.steps = memset(gains, 0, orderings->events * sizeof *gains)};
  lift_event(&lift, orderings, row, from);
  for (unsigned p = 1; p < orderings->events; p++)
    gains[p] += gains[p - 1];
}

void orderings_move(struct orderings *orderings, event_id *row, unsigned from, unsigned to) {
  struct lift lift = {.to = to};
  lift_event(&lift, orderings, row, from);
  for (unsigned p = 0; p < orderings->events; p++)
    row[p] = p == to ? lift.event : lift.others[p - (p > to)];
}

unsigned orderings_least_rows(const struct orderings *orderings) {
  g_autofree uint8_t *by_set = g_new0(uint8_t, orderings->size);
  unsigned most = 0;
  for (size_t index = 0; index < orderings->size; index++) {
    if (orderings->counts[index])
      continue;
    event_id events[MAX_STRENGTH];
    event_id sorted[MAX_STRENGTH] = {0};
    orderings_spell(orderings, index, events);
    for (unsigned i = 0; i < orderings->strength; i++) {
      unsigned rank = 0;
      for (unsigned j = 0; j < orderings->strength; j++)
        rank += events[j] < events[i];
      sorted[rank] = events[i];
    }
    size_t set = 0;
    for (unsigned i = 0; i < orderings->strength; i++)
      set = set * orderings->events + sorted[i];
    by_set[set]++;
    most = MAX(most, by_set[set]);
  }
  return most;
}
