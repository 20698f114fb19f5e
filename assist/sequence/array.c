/* Finds a first array, by Tarui's construction or greedily, and then anneals rows out of it.
   All arithmetic is on integers and all limits are in steps, so every machine gives the same. */
#include "assist/sequence/array.h"

#include "report/progress.h"

/* For each unit of effort: about 0.4 s on the machine in docs/sequences.md. */
#define WORK_PER_EFFORT 400000000
/* Steps for each event of each row, from hot to cold. */
#define COOLING_SWEEPS 1000

struct search {
  struct orderings *orderings;
  GArray *rows;
  GRand *random;
};

static struct search search_new(const struct orderings *wanted, GRand *random) {
  return (struct search){orderings_copy(wanted),
                         g_array_new(false, false, wanted->events * sizeof(event_id)), random};
}

static void search_clear(struct search *search) {
  orderings_free(search->orderings);
  g_array_unref(search->rows);
}

static unsigned random_below(const struct search *search, uint64_t end) {
  return (unsigned)(g_rand_int(search->random) * end >> 32);
}

static event_id *row_at(const struct search *search, size_t index) {
  return (event_id *)search->rows->data + index * search->orderings->events;
}

/* A row in the making. */
struct draft {
  const struct orderings *orderings;
  event_id row[MAX_EVENTS];
  bool is_placed[MAX_EVENTS];
  unsigned length;
};

static void place_after_predecessors(struct draft *draft, event_id event) {
  if (draft->is_placed[event])
    return;
  draft->is_placed[event] = true;
  for (unsigned other = 0; other < draft->orderings->events; other++)
    if (draft->orderings->problem->precedes[other][event])
      place_after_predecessors(draft, (event_id)other);
  draft->row[draft->length++] = event;
}

/* Adds the events in the order wished for, but with each one's predecessors brought forward. */
static event_id *add_row(struct search *search, const event_id *wish, unsigned length) {
  struct draft draft = {.orderings = search->orderings};
  for (unsigned i = 0; i < length; i++)
    place_after_predecessors(&draft, wish[i]);
  g_array_append_vals(search->rows, draft.row, 1);
  orderings_count_row(search->orderings, draft.row, 1);
  return row_at(search, search->rows->len - 1);
}

/* Adds the events whose set has `element` and then the rest; ascending, and then descending. */
static void add_split_rows(struct search *search, const unsigned *sets, unsigned element) {
  unsigned events = search->orderings->events;
  for (unsigned descends = 0; descends < 2; descends++) {
    event_id wish[MAX_EVENTS];
    unsigned length = 0;
    for (unsigned i = 0; i < 2 * events; i++) {
      unsigned rank = i < events ? i : i - events;
      unsigned event = descends ? events - 1 - rank : rank;
      if ((sets[event] >> element & 1) == (i < events))
        wish[length++] = (event_id)event;
    }
    add_row(search, wish, length);
  }
}

/* Gives each event its own half of the fewest elements. No set holds another, so for a, b and c
   some element is in a's and not in c's, and one of its two rows has b between them. */
static void add_tarui_rows(struct search *search) {
  unsigned sets[MAX_EVENTS] = {0};
  unsigned elements = 1;
  for (unsigned found = 0; search->orderings->strength == 3 && found < search->orderings->events;) {
    elements++;
    found = 0;
    for (unsigned set = 0; set < 1U << elements && found < search->orderings->events; set++)
      if ((unsigned)__builtin_popcount(set) == elements / 2)
        sets[found++] = set;
  }
  for (unsigned element = 0; element < elements; element++)
    add_split_rows(search, sets, element);
}

/* Lifts an event out of a row and puts it back at a place that the constraints allow. Each ordering
   that a place loses against the best multiplies its chance by heat / 65,536. */
static void reinsert(struct search *search, event_id *row, unsigned from, unsigned heat) {
  const struct problem *problem = search->orderings->problem;
  unsigned first = from;
  unsigned last = from;
  while (first > 0 && !problem->precedes[row[first - 1]][row[from]])
    first--;
  while (last + 1 < search->orderings->events && !problem->precedes[row[from]][row[last + 1]])
    last++;
  int gains[MAX_EVENTS];
  orderings_weigh_places(search->orderings, row, from, gains);
  int best = 0;
  for (unsigned p = first; p <= last; p++)
    best = MAX(best, gains[p]);
  unsigned sums[MAX_EVENTS];
  unsigned sum = 0;
  for (unsigned p = first; p <= last; p++) {
    uint64_t chance = 1 << 22;
    for (int loss = best - gains[p]; loss > 0 && chance > 0; loss--)
      chance = chance * heat >> 16;
    sums[p] = sum += (unsigned)chance;
  }
  unsigned to = first;
  for (unsigned drawn = random_below(search, sum); to < last && sums[to] <= drawn;)
    to++;
  if (to != from)
    orderings_move(search->orderings, row, from, to);
}

/* Each new row starts from one missing ordering, and no move lowers its gain, so this ends. */
static void complete_greedily(struct search *search) {
  struct orderings *orderings = search->orderings;
  g_autoptr(StepProgress) progress = step_begin("covering orderings", STEP_PERCENT);
  for (size_t index = 0; orderings->missing > 0; index = (index + 1) % orderings->size) {
    if (orderings->counts[index])
      continue;
    event_id wish[MAX_STRENGTH + MAX_EVENTS] = {0};
    orderings_spell(orderings, index, wish);
    event_id *shuffled = wish + orderings->strength;
    for (unsigned e = 0; e < orderings->events; e++) {
      unsigned other = random_below(search, e + 1);
      shuffled[e] = shuffled[other];
      shuffled[other] = (event_id)e;
    }
    event_id *row = add_row(search, wish, orderings->strength + orderings->events);
    for (unsigned step = 0; step < 2 * orderings->events; step++)
      reinsert(search, row, random_below(search, orderings->events), 0);
    step_reach(progress,
               (unsigned)(STEP_PERCENT - STEP_PERCENT * orderings->missing / orderings->allowed));
  }
}

static void drop_least_useful_row(struct search *search) {
  size_t least = SIZE_MAX;
  unsigned chosen = 0;
  for (unsigned r = 0; r < search->rows->len; r++) {
    orderings_count_row(search->orderings, row_at(search, r), -1);
    if (search->orderings->missing < least) {
      least = search->orderings->missing;
      chosen = r;
    }
    orderings_count_row(search->orderings, row_at(search, r), 1);
  }
  orderings_count_row(search->orderings, row_at(search, chosen), -1);
  g_array_remove_index(search->rows, chosen);
}

/* About how many counts one step reads, with its fixed costs in the same unit. */
static uint64_t work_of_step(const struct orderings *orderings) {
  uint64_t choices = 1;
  for (unsigned i = 1; i < orderings->strength; i++)
    choices = choices * (orderings->events - i) / i;
  return choices * orderings->strength + 20UL * orderings->events;
}

struct budget {
  uint64_t steps, spent;
  struct step_progress *progress;
};

/* Cools again and again until nothing is missing. Returns false if the steps run out first. */
static bool anneal(struct search *search, struct budget *budget) {
  uint64_t events = search->orderings->events;
  uint64_t period = events * COOLING_SWEEPS * search->rows->len;
  /* Longer rows have more places that lose little, and need less heat. Fitted on 6 to 20 events. */
  uint64_t cold = CLAMP(100000 / (events * events), 500, 2500);
  for (uint64_t step = 0; search->orderings->missing > 0; step++, budget->spent++) {
    if (budget->spent == budget->steps)
      return false;
    if (budget->progress)
      step_reach(budget->progress, (unsigned)(STEP_PERCENT * budget->spent / budget->steps));
    /* Most rows go without heat, so that is tried first. */
    uint64_t warmth = step < period / 8 ? 0 : period - step % period;
    unsigned heat = (unsigned)(cold + 3 * cold * warmth / period);
    event_id *row = row_at(search, random_below(search, search->rows->len));
    reinsert(search, row, random_below(search, search->orderings->events), heat);
  }
  return true;
}

GArray *array_build(const struct orderings *wanted, uint32_t seed, unsigned effort) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  struct search search = search_new(wanted, random);
  complete_greedily(&search);
  if (wanted->strength <= 3) {
    struct search constructed = search_new(wanted, random);
    add_tarui_rows(&constructed);
    complete_greedily(&constructed);
    bool is_smaller = constructed.rows->len <= search.rows->len;
    search_clear(is_smaller ? &search : &constructed);
    if (is_smaller)
      search = constructed;
  }
  GArray *best = g_array_copy(search.rows);
  /* A small problem has shown all that it has long before the work is spent. */
  uint64_t steps = effort * MIN(WORK_PER_EFFORT / work_of_step(wanted),
                                (uint64_t)3 * wanted->allowed * wanted->allowed);
  g_autoptr(StepProgress) progress = step_begin("dropping tests", STEP_PERCENT);
  struct budget budget = {steps, 0, progress};
  for (unsigned least = orderings_least_rows(wanted); best->len > least;) {
    drop_least_useful_row(&search);
    if (!anneal(&search, &budget))
      break;
    g_array_unref(best);
    best = g_array_copy(search.rows);
  }
  search_clear(&search);
  return best;
}
