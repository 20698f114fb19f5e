/* Picks ways by their distance to the aim or to a return, and leaves the rest to chance. */
#include "assist/symbolic/guide.h"

#include <string.h>

static uint32_t below(const struct guide *guide, uint32_t limit) {
  return (uint32_t)g_rand_int_range(guide->random, 0, (int)limit);
}

static bool happens(const struct guide *guide, uint8_t percent) {
  return percent > 0 && (percent == 100 || below(guide, 100) < percent);
}

#define ONE_OF(guide, ...)                                                                         \
  ((const uint8_t[]){__VA_ARGS__})[below(guide, sizeof((const uint8_t[]){__VA_ARGS__}))]

size_t key_of_way(const struct choice *choice) {
  return (size_t)mix(mix(mix(choice->statement, choice->site), choice->kind), choice->way);
}

void *count_sight(struct sight_counts *counts, const struct choice *choice, bool is_taken) {
  enum { MOST_COUNTED = 40 };
  size_t key = key_of_way(choice);
  uint8_t *count = &counts->counts[key % COUNTED_BRANCHES];
  if (!is_open_choice(choice) || choice->kind == CHOICE_VALUE || *count == MOST_COUNTED)
    return NULL;
  key += *count;
  *count = (uint8_t)(*count + is_taken);
  return GSIZE_TO_POINTER(key);
}

void guide_draw_style(struct guide *guide) {
  guide->salt = g_rand_int(guide->random);
  guide->passes = guide->detour.via == NONE ? 0 : ONE_OF(guide, 1, 1, 1, 1, 2, 4, 8, 16);
  guide->style.noise = ONE_OF(guide, 0, 0, 0, 3, 10, 25);
  guide->style.early_haste = ONE_OF(guide, 0, 0, 30, 100);
  guide->style.late_haste = ONE_OF(guide, 0, 70, 100, 100);
  guide->style.curiosity = ONE_OF(guide, 0, 100);
  guide->style.wanderlust = ONE_OF(guide, 0, 0, 0, 50, 100);
  guide->style.imitation = ONE_OF(guide, 0, 100);
  guide->style.diligence = ONE_OF(guide, 0, 0, 0, 60, 100);
  guide->style.spread = ONE_OF(guide, 0, 70, 100, 100);
  guide->style.joining = ONE_OF(guide, 0, 0, 0, 0, 30, 100);
  guide->style.agrees = ONE_OF(guide, 0, 1, 1);
  guide->style.most_rounds = ONE_OF(guide, 1, 2, 2, 3, 5, 10, 40);
}

void guide_set_model(struct guide *guide, const struct path *path, uint32_t end) {
  memset(guide->model, 0, sizeof guide->model);
  for (uint32_t c = 0; c < end; c++) {
    const struct choice *choice = choice_at(path, c);
    if (choice->kind == CHOICE_CALLEE)
      guide->model[choice->statement % COUNTED_BRANCHES] =
          (struct habit){choice->statement, choice->way, 1};
  }
}

void guide_draw_habit(struct guide *guide, const struct choice *choice, uint32_t way) {
  if (choice->kind <= CHOICE_CALLEE)
    guide->habit = (struct habit){choice->statement, way, ONE_OF(guide, 0, 0, 0, 0, 3, 20, 255)};
}

void guide_begin(struct guide *guide) {
  guide->matched = 0;
  guide->passes_left = guide->passes;
  guide->detour_turns = guide->habit_turns = 0;
  guide->counts = (struct sight_counts){0};
  memset(guide->rounds, 0, sizeof guide->rounds);
}

void guide_note_edge(struct guide *guide, uint32_t edge) {
  guide->matched = aim_advance(guide->aim, guide->matched, edge);
}

bool guide_spreads(struct guide *guide) { return happens(guide, guide->style.spread); }

bool guide_joins(struct guide *guide) { return happens(guide, guide->style.joining); }

static uint32_t nearest_to_exit(struct guide *guide, uint32_t function,
                                const struct choice *choice) {
  struct items ways = guide->program->statements[choice->statement].jumps;
  const struct program_jump *jumps = &guide->program->jumps[ways.first];
  uint32_t best = choice->way;
  uint64_t least = steps_to_exit(guide->exits, function, jumps[best].to);
  for (uint32_t way = 0; way < ways.count; way++) {
    uint64_t steps = steps_to_exit(guide->exits, function, jumps[way].to);
    /* Among many ways, the very shortest may never be open. */
    if (steps < least && (ways.count == 2 || below(guide, 3) > 0)) {
      least = steps;
      best = way;
    }
  }
  return best;
}

/* Returns NONE if no way leads there. */
static uint32_t way_to_aim(struct guide *guide, const struct choice *choice, bool takes_any) {
  uint32_t best = NONE, least = FAR, count = 0;
  for (uint32_t way = 0; way < way_count(guide->program, choice); way++) {
    uint32_t edge = edge_of_way(guide->program, choice, way);
    uint32_t distance = edge == NONE ? FAR : aim_distance_after(guide->aim, guide->matched, edge);
    if (distance < guide->aim->edges->len)
      return way;
    if (distance < FAR &&
        (takes_any ? below(guide, ++count) == 0
                   : distance < least || (distance == least && way == choice->way))) {
      least = distance;
      best = way;
    }
  }
  return best;
}

static uint32_t way_to_unknown(const struct guide *guide, const struct choice *choice) {
  for (uint32_t way = 0; way < 2 && way_count(guide->program, choice) == 2; way++) {
    uint32_t edge = edge_of_way(guide->program, choice, choice->way ^ way);
    if (edge != NONE && !guide->is_known_edge[edge])
      return choice->way ^ way;
  }
  return NONE;
}

static uint32_t way_to_new_sight(struct guide *guide, struct choice choice) {
  uint32_t count = way_count(guide->program, &choice);
  for (int turn = 0; turn < 2 && count > 1; turn++) {
    void *sight = count_sight(&guide->counts, &choice, false);
    if (sight && !g_hash_table_contains(guide->sights, sight))
      return choice.way;
    choice.way = (choice.way + 1 + below(guide, count - 1)) % count;
  }
  return NONE;
}

static uint32_t way_into_callee(struct guide *guide, uint32_t function,
                                const struct choice *choice) {
  const struct habit *model = &guide->model[choice->statement % COUNTED_BRANCHES];
  if (model->times > 0 && model->statement == choice->statement &&
      happens(guide, guide->style.imitation))
    return model->way;
  struct items ways = guide->program->statements[choice->statement].jumps;
  if (ways.count != 2 || !happens(guide, guide->style.diligence))
    return NONE;
  const struct program_jump *jumps = &guide->program->jumps[ways.first];
  uint32_t if_false = steps_to_exit(guide->exits, function, jumps[0].to);
  uint32_t if_true = steps_to_exit(guide->exits, function, jumps[1].to);
  return if_false == if_true ? NONE : if_true > if_false;
}

static uint32_t way_by_style(struct guide *guide, uint32_t function, const struct choice *choice) {
  const struct style *style = &guide->style;
  uint8_t *rounds = &guide->rounds[choice->statement % COUNTED_BRANCHES];
  if (*rounds < UINT8_MAX)
    ++*rounds;
  bool has_arrived = guide->matched == guide->aim->edges->len;
  bool is_weary = *rounds > style->most_rounds, is_noise = happens(guide, style->noise);
  uint32_t way = NONE;
  if (choice->kind == CHOICE_OWN && edge_of_way(guide->program, choice, 0) == NONE)
    return choice->way;
  if (choice->kind == CHOICE_OWN && !has_arrived && !is_weary)
    way = way_to_aim(guide, choice, is_noise || *rounds > 1);
  if (way == NONE && choice->kind == CHOICE_OWN && !is_weary && happens(guide, style->curiosity))
    way = way_to_unknown(guide, choice);
  if (choice->kind != CHOICE_OWN && !has_arrived && happens(guide, style->wanderlust))
    way = way_to_new_sight(guide, *choice);
  if (way == NONE && choice->kind == CHOICE_CALLEE && !has_arrived && !is_noise &&
      *rounds <= 4 * style->most_rounds)
    way = way_into_callee(guide, function, choice);
  if (way != NONE)
    return way;
  if (is_noise)
    return below(guide, way_count(guide->program, choice));
  if (choice->kind == CHOICE_INSIDE)
    return choice->way;
  bool is_late = has_arrived || choice->kind == CHOICE_OWN;
  /* A callee that is called often is no loop. */
  bool must_leave = choice->kind == CHOICE_OWN ? is_weary : *rounds > 4 * style->most_rounds;
  return must_leave || happens(guide, is_late ? style->late_haste : style->early_haste)
             ? nearest_to_exit(guide, function, choice)
             : choice->way;
}

static uint32_t way_on_detour(struct guide *guide, uint32_t function, const struct choice *choice) {
  enum { MOST_DETOUR_TURNS = 200 };
  if (guide->passes_left == 0 || function != guide->detour.function ||
      (choice->kind == CHOICE_CALLEE && choice->site != guide->detour.site) ||
      guide->detour_turns++ >= MOST_DETOUR_TURNS)
    return NONE;
  return way_of_detour(guide->program, &guide->detour, choice);
}

/* No style goes into a failed assertion. */
uint32_t guide_way(struct guide *guide, uint32_t function, const struct choice *choice) {
  uint32_t way = way_on_detour(guide, function, choice);
  if (way == NONE && choice->kind != CHOICE_INSIDE && choice->statement == guide->habit.statement &&
      guide->habit_turns++ < guide->habit.times)
    way = guide->habit.way;
  way = way == NONE ? way_by_style(guide, function, choice) : way;
  if (choice->kind == CHOICE_INSIDE)
    return way;
  const struct program *program = guide->program;
  uint32_t next = program->jumps[program->statements[choice->statement].jumps.first + way].to;
  return steps_to_exit(guide->exits, function, next) < NO_EXIT
             ? way
             : nearest_to_exit(guide, function, choice);
}
