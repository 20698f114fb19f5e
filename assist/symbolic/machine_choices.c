/* Records a run's choices, and changes inputs during the run without breaking one. */
#include "assist/symbolic/machine.h"

/* Later choices are not recorded, so nothing is steered after them. */
enum { MOST_CHOICES = 3000 };

static void note_uses(struct machine *m, formula held) {
  const GPtrArray *leaves = leaves_of(m->inverter, held);
  m->pool->work += 4 + leaves->len;
  for (guint l = 0; l < leaves->len; l++) {
    struct input *input = input_of(m->inputs, leaves->pdata[l]);
    if (input) {
      g_array_append_val(m->uses, ((struct use){held, input->last_use}));
      input->last_use = m->uses->len;
    }
  }
}

static void record(struct machine *m, struct choice choice) {
  if (m->has_failed || m->path->choices->len >= MOST_CHOICES)
    return;
  if (choice.held->kind != F_CONSTANT && g_hash_table_add(m->held, choice.held))
    note_uses(m, choice.held);
  else if (choice.kind == CHOICE_OWN)
    choice.held = f_truth(m->pool, true);
  else
    return;
  choice.statement = m->statement;
  choice.site = m->site;
  choice.edge_count = m->path->edges->len;
  choice.cause = m->cause;
  g_array_append_val(m->path->choices, choice);
  if (m->guide)
    count_sight(&m->guide->counts, &choice, true);
}

bool steer(struct machine *m, formula wanted) {
  if (wanted->kind == F_CONSTANT || m->has_failed || m->path->choices->len >= MOST_CHOICES ||
      g_hash_table_contains(m->held, f_not(m->pool, wanted)))
    return false;
  g_autoptr(GPtrArray) query = g_ptr_array_new();
  g_ptr_array_add(query, wanted);
  const GPtrArray *leaves = leaves_of(m->inverter, wanted);
  uint32_t visit = ++m->pool->visit;
  for (guint l = 0; l < leaves->len; l++) {
    formula leaf = leaves->pdata[l];
    const struct input *input = input_of(m->inputs, leaf);
    if (!input && leaf->kind == F_VARIABLE)
      return false; /* objects cannot be joined or parted once they exist */
    for (uint32_t u = input ? input->last_use : 0; u > 0; m->pool->work++) {
      struct use use = g_array_index(m->uses, struct use, u - 1);
      if (use.held->visit != visit)
        g_ptr_array_add(query, use.held);
      use.held->visit = visit;
      u = use.earlier;
    }
  }
  return adjust(m->inverter, query);
}

bool is_guided(const struct machine *m) {
  return m->guide && m->path->choices->len >= m->guide->start;
}

bool need(struct machine *m, formula truth) {
  if (f_evaluate(m->pool, truth) || steer(m, truth)) {
    if (truth->kind != F_CONSTANT)
      record(m, (struct choice){CHOICE_NEED, truth, truth, .way = 1});
  } else if (!m->has_failed) {
    m->path->cause = m->cause.statement ? m->cause : m->path->cause;
    m->path->unmet = truth->kind == F_CONSTANT ? NULL : truth;
    m->has_failed = true;
  }
  return !m->has_failed;
}

uint64_t fix_value(struct machine *m, formula value) {
  uint64_t bits = f_evaluate(m->pool, value);
  if (value->kind != F_CONSTANT) {
    formula held = f_with(m->pool, F_EQUAL, value, bits);
    record(m, (struct choice){CHOICE_VALUE, held, held, .way = 1});
  }
  return bits;
}

bool is_fixed_value(struct machine *m, formula value) {
  return value->kind == F_CONSTANT ||
         g_hash_table_contains(m->held,
                               f_with(m->pool, F_EQUAL, value, f_evaluate(m->pool, value)));
}

static uint32_t present_way(struct machine *m, formula subject) {
  const struct program_statement *s = &m->program->statements[m->statement];
  uint64_t value = f_evaluate(m->pool, subject);
  if (s->kind != STATEMENT_SWITCH)
    return (uint32_t)value;
  m->pool->work += s->jumps.count / 8;
  for (uint32_t j = 1; j < s->jumps.count; j++) {
    const struct program_jump *label = &m->program->jumps[s->jumps.first + j];
    if (((value - (uint64_t)label->low) & mask_of(subject->width)) <=
        (uint64_t)label->high - (uint64_t)label->low)
      return j;
  }
  return 0;
}

static uint32_t choose(struct machine *m, enum choice_kind kind, uint32_t function, formula subject,
                       uint32_t way, float gap) {
  struct choice choice = {kind, subject, subject, m->statement, way, m->site, .gap = gap};
  if (subject->kind == F_CONSTANT && kind != CHOICE_OWN)
    return way;
  if (subject->kind != F_CONSTANT) {
    uint32_t wanted = is_guided(m) ? guide_way(m->guide, function, &choice) : way;
    if (wanted != way && steer(m, truth_of_way(m->inputs, &choice, wanted)))
      choice.way = wanted;
    choice.held = truth_of_way(m->inputs, &choice, choice.way);
  }
  record(m, choice);
  return choice.way;
}

bool decide(struct machine *m, formula truth) {
  return choose(m, CHOICE_INSIDE, NONE, truth, (uint32_t)f_evaluate(m->pool, truth), 0);
}

uint32_t choose_way(struct frame *frame, formula subject, float gap) {
  return choose(frame->m, frame->is_own ? CHOICE_OWN : CHOICE_CALLEE, frame->function, subject,
                present_way(frame->m, subject), gap);
}

static bool is_one_in(const struct machine *m, uint64_t odds, uint32_t statement) {
  return (mix(mix(m->guide->salt, m->path->steps), statement) >> 16) % odds == 0;
}

bool decide_alike(struct machine *m, formula are_equal) {
  if (is_guided(m) && is_one_in(m, 2, 0) && m->guide->style.agrees &&
      !f_evaluate(m->pool, are_equal))
    steer(m, are_equal);
  return decide(m, are_equal);
}

void read_cause(struct machine *m, struct cause cause) {
  if (cause.statement && (!m->cause.statement || is_one_in(m, 2, cause.statement)))
    m->cause = cause;
}

void pass_assignment(struct frame *frame) {
  struct machine *m = frame->m;
  uint32_t statement = m->statement;
  if (!m->guide)
    return;
  if (!m->cause.statement && has_rivals(m->guide->detours, statement) && !is_one_in(m, 4, 1))
    m->cause = frame->control;
  if (has_rivals(m->guide->detours, statement) && (!m->cause.statement || is_one_in(m, 3, 0)))
    m->cause = (struct cause){statement + 1, m->site};
  if (statement == m->guide->detour.via && m->guide->passes_left > 0 && is_guided(m))
    m->guide->passes_left--;
}
