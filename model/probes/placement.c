/* Places as few probes as prove everything requested.

   What has run but is not yet recorded is owed, and one later probe pays for all of it. The debt
   follows control into both sides of a branch, and is paid at the latest

     - before a call, which may never return;
     - before anything that can fault, if it is owed for an earlier node;
     - where control joins, since a later probe could not tell which way it came.

   So a probe only ever proves what came before it, with one exception: the start of a join is
   proved by the edges into it, as nothing can stop the program in between. */
#include "model/probes/planner.h"

#include <string.h>

/* Readings of several registers share a probe while its table has at most this many bytes. */
#define MAX_SHARED_TABLE 256
/* Each side of a branch repeats the inferences for the readings owed, so they are bounded. */
#define MAX_OWED_READINGS 32

struct debt {
  fact_id fact;    /* implies every other fact owed; NONE if there is none */
  bool is_current; /* nothing can have stopped or diverted control since `fact` became true */
  bool is_for_earlier_node;
  uint32_t join; /* the block, while control is still sure to get here from its start */
  uint32_t first_owed, end_owed; /* in placer.owed: readings and late actions */
};

struct placer {
  struct planner *planner;
  const struct graph *graph;
  GPtrArray *owed; /* of requests; a stack, whose top part belongs to the branch being placed */
  GArray *from_probes, *backward, *forward;
  fact_id *arrival; /* for each arc, the fact that is proved just when control takes it */
  GArray **arcs_into;
  uint32_t instruction, arc; /* where actions go */
  uint32_t obstacles;        /* the traps, calls and branches passed so far */
};

static void emit(struct placer *placer, struct action action) {
  action.instruction = placer->instruction;
  action.arc = placer->arc;
  g_array_append_val(placer->planner->plan.actions, action);
}

static const struct request *owed_at(const struct placer *placer, uint32_t index) {
  return placer->owed->pdata[index];
}

static bool same_reading(struct reading a, struct reading b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

struct probe {
  struct action action;
  struct reading readings[MAX_PROBE_INDEXES];
  uint32_t size;
};

/* Returns the stride of the reading in the probe's table, adding it if there is room; else 0. */
static uint32_t stride_in_probe(struct probe *probe, struct reading reading) {
  struct action *action = &probe->action;
  for (uint32_t i = 0; i < action->index_count; i++)
    if (same_reading(probe->readings[i], reading))
      return action->indexes[i].stride;
  if (action->index_count == MAX_PROBE_INDEXES ||
      (action->index_count > 0 && (uint64_t)probe->size * reading.count > MAX_SHARED_TABLE))
    return 0;
  uint32_t stride = probe->size;
  probe->readings[action->index_count] = reading;
  action->indexes[action->index_count++] = (struct probe_index){reading.source, stride};
  action->value -= (int32_t)(reading.low * stride);
  probe->size *= reading.count;
  return stride;
}

/* Emits a probe for the fact and as many of the readings as fit, and removes those. */
static void emit_probe(struct placer *placer, fact_id fact, GPtrArray *readings) {
  struct function *function = &placer->planner->body->function;
  uint32_t first = function->probe_count, first_inference = placer->from_probes->len, left = 0;
  struct probe probe = {{ACTION_PROBE, .value = (int32_t)first}, .size = 1};
  if (fact != NONE)
    add_inference(placer->from_probes, first, fact);
  for (uint32_t r = 0; r < readings->len; r++) {
    const struct request *request = readings->pdata[r];
    struct inference inference = {first, 0, request->first_fact,
                                  stride_in_probe(&probe, request->reading),
                                  request->reading.count};
    if (inference.stride)
      g_array_append_val(placer->from_probes, inference);
    else
      readings->pdata[left++] = readings->pdata[r];
  }
  g_ptr_array_set_size(readings, (gint)left);
  for (uint32_t i = first_inference; i < placer->from_probes->len; i++)
    BODY_ITEM(placer->from_probes, inference, i)->count = probe.size;
  function->probe_count += probe.size;
  emit(placer, probe.action);
}

static bool prove_by_arrival(struct placer *placer, const struct debt *debt) {
  const GArray *arcs = debt->join == NONE ? NULL : placer->arcs_into[debt->join];
  if (!arcs || arcs->len != placer->graph->blocks[debt->join].live_arrivals)
    return false;
  for (uint32_t a = 0; a < arcs->len; a++)
    add_inference(placer->forward, placer->arrival[g_array_index(arcs, uint32_t, a)], debt->fact);
  return true;
}

static void pay(struct placer *placer, struct debt *debt) {
  g_autoptr(GPtrArray) readings = g_ptr_array_new();
  for (uint32_t o = debt->first_owed; o < debt->end_owed; o++)
    if (owed_at(placer, o)->kind == REQUEST_READING)
      g_ptr_array_add(readings, placer->owed->pdata[o]);
  if (readings->len > 0 || (debt->fact != NONE && !prove_by_arrival(placer, debt)))
    emit_probe(placer, debt->fact, readings);
  while (readings->len > 0)
    emit_probe(placer, NONE, readings);
  for (uint32_t o = debt->first_owed; o < debt->end_owed; o++)
    if (owed_at(placer, o)->kind == REQUEST_LATE_ACTION)
      emit(placer, owed_at(placer, o)->action);
  *debt =
      (struct debt){NONE, .join = NONE, .first_owed = debt->end_owed, .end_owed = debt->end_owed};
}

/* Returns the fact that control came to this position. */
static fact_id current_fact(struct placer *placer, struct debt *debt) {
  if (!debt->is_current) {
    fact_id fact = new_facts(placer->planner, 1);
    if (debt->fact != NONE)
      add_inference(placer->backward, fact, debt->fact);
    debt->fact = fact;
    debt->is_current = true;
  }
  return debt->fact;
}

static void owe(struct placer *placer, struct debt *debt, struct request *request) {
  if (request->kind == REQUEST_FACT && *request->fact == FACT_REQUESTED) {
    *request->fact = current_fact(placer, debt);
  } else if (request->kind == REQUEST_FACT) {
    add_inference(placer->planner->conclusions, current_fact(placer, debt), *request->fact);
  } else if (request->kind == REQUEST_READING && request->reading.count == 1) {
    add_inference(placer->planner->conclusions, current_fact(placer, debt), request->first_fact);
  } else {
    g_ptr_array_set_size(placer->owed, (gint)debt->end_owed++);
    g_ptr_array_add(placer->owed, request);
  }
}

/* Whether the debt has to be paid before a reading or an action: one would read a register that
   the other changes. */
static bool conflicts(const struct placer *placer, const struct debt *debt,
                      const struct request *request) {
  const struct action *action = &request->action;
  bool is_action = request->kind == REQUEST_ACTION;
  uint32_t changed = is_action && action->kind <= ACTION_LOOK_UP ? action->target : NONE;
  uint32_t added_to = action->kind == ACTION_ADD ? action->source : NONE;
  uint32_t read = is_action ? added_to : request->reading.source;
  for (uint32_t o = debt->first_owed; o < debt->end_owed; o++) {
    const struct request *owed = owed_at(placer, o);
    if (owed->kind == REQUEST_READING ? owed->reading.source == changed
                                      : owed->action.target == read)
      return true;
  }
  return false;
}

static struct request *request_or_null(const struct placer *placer, uint32_t index) {
  return index == NONE ? NULL : BODY_ITEM(placer->planner->requests, request, index);
}

static struct request *first_request(const struct placer *placer, position where) {
  return request_or_null(placer, placer->planner->requests_at[where].first - 1);
}

static void take_on_requests(struct placer *placer, struct debt *debt, position where) {
  for (struct request *request = first_request(placer, where); request;
       request = request_or_null(placer, request->next)) {
    if (request->kind == REQUEST_READING && conflicts(placer, debt, request))
      pay(placer, debt);
    if (request->kind != REQUEST_ACTION)
      owe(placer, debt, request);
  }
}

/* Actions come after the probes of their position, which read the registers as they were. */
static void run_actions(struct placer *placer, struct debt *debt, position where) {
  for (struct request *request = first_request(placer, where); request;
       request = request_or_null(placer, request->next)) {
    if (request->kind != REQUEST_ACTION)
      continue;
    if (conflicts(placer, debt, request))
      pay(placer, debt);
    emit(placer, request->action);
  }
}

static void pass_uncertainty(struct debt *debt) {
  debt->is_current = false;
  debt->join = NONE;
}

static bool starts_afresh(const struct graph *graph, uint32_t block) {
  return graph->blocks[block].live_arrivals > 1 ||
         instruction_at(graph->code, graph->blocks[block].first)->part == LABEL_ENTRY;
}

static void place_in_block(struct placer *placer, uint32_t index, struct debt debt);

static void place_along_arc(struct placer *placer, uint32_t index, struct debt debt) {
  const struct arc *arc = &placer->graph->arcs[index];
  position where = along_arc(placer->planner, index);
  placer->instruction = placer->graph->blocks[arc->from].last;
  placer->arc = index;
  take_on_requests(placer, &debt, where);
  if (starts_afresh(placer->graph, arc->to)) {
    if (debt.is_current) {
      placer->arrival[index] = debt.fact;
      if (!placer->arcs_into[arc->to])
        placer->arcs_into[arc->to] = g_array_new(false, false, sizeof(uint32_t));
      g_array_append_val(placer->arcs_into[arc->to], index);
    }
    pay(placer, &debt);
    run_actions(placer, &debt, where);
    return;
  }
  if (debt.end_owed - debt.first_owed > MAX_OWED_READINGS)
    pay(placer, &debt);
  run_actions(placer, &debt, where);
  if (arc->edge != NONE && (debt.fact != NONE || debt.end_owed > debt.first_owed))
    debt.is_for_earlier_node = true;
  place_in_block(placer, arc->to, debt);
}

/* Where each side of a test holds a probe and nothing that could stop the program, one probe before
   it is indexed by the outcome. That leaves the compiler free to compute both sides and not branch:

     if (x > max) { hit[5]; x = max; } else hit[4];         hit[4 + (x > max)]; x = MIN (x, max); */
static void probe_before_branch(struct placer *placer, uint32_t test, uint32_t first_action) {
  GArray *actions = placer->planner->plan.actions;
  uint32_t found[2], count = 0;
  for (uint32_t a = first_action; a < actions->len; a++)
    if (BODY_ITEM(actions, action, a)->kind == ACTION_PROBE && count++ < 2)
      found[count - 1] = a;
  if (count != 2 || found[false] != first_action)
    return;
  struct action probe = *BODY_ITEM(actions, action, found[false]);
  const struct action *other = BODY_ITEM(actions, action, found[true]);
  if (probe.index_count > 0 || other->index_count > 0)
    return;
  probe.indexes[probe.index_count++] =
      (struct probe_index){SOURCE_OUTCOME, (uint32_t)(other->value - probe.value)};
  probe.instruction = test;
  probe.arc = NONE;
  g_array_remove_index(actions, found[true]);
  *BODY_ITEM(actions, action, found[false]) = probe;
}

static void place_in_block(struct placer *placer, uint32_t index, struct debt debt) {
  const struct block *block = &placer->graph->blocks[index];
  for (uint32_t i = block->first; i <= block->last; i++) {
    enum operation operation = instruction_at(placer->graph->code, i)->operation;
    /* Nothing may go before a label: it would be outside the block. */
    placer->instruction = MAX(i, block->first + 1);
    placer->arc = NONE;
    take_on_requests(placer, &debt, i);
    if (operation == OP_CALL || operation == OP_RETURN || operation == OP_STOP ||
        (operation == OP_TRAP && debt.is_for_earlier_node))
      pay(placer, &debt);
    run_actions(placer, &debt, i);
    if (operation == OP_TRAP)
      pass_uncertainty(&debt);
    placer->obstacles += operation == OP_TRAP || operation == OP_CALL;
  }
  if (block->arc_count > 1) {
    pass_uncertainty(&debt);
    placer->obstacles++;
  }
  uint32_t obstacles = placer->obstacles, first_action = placer->planner->plan.actions->len;
  for (uint32_t a = block->first_arc; a < block->first_arc + block->arc_count; a++)
    place_along_arc(placer, a, debt);
  if (placer->planner->favours_speed && placer->obstacles == obstacles &&
      ending_of(placer->graph, index)->operation == OP_TEST)
    probe_before_branch(placer, block->last, first_action);
}

/* A fact comes after all that imply it: later ones of a run before earlier ones, then joins in
   the order of execution, and obligations last. */
static void order_inferences(struct placer *placer, struct function *function) {
  GArray *inferences = g_array_new(false, false, sizeof(struct inference));
  for (uint32_t i = placer->backward->len; i-- > 0;)
    g_array_append_val(inferences, *BODY_ITEM(placer->backward, inference, i));
  g_array_append_vals(inferences, placer->forward->data, placer->forward->len);
  GArray *conclusions = placer->planner->conclusions;
  g_array_append_vals(inferences, conclusions->data, conclusions->len);
  function->inferences = take_elements(inferences, &function->inference_count);
}

void place_probes(struct planner *planner) {
  const struct graph *graph = planner->graph;
  struct function *function = &planner->body->function;
  g_autoptr(GPtrArray) owed = g_ptr_array_new();
  g_autoptr(GArray) backward = g_array_new(false, false, sizeof(struct inference));
  g_autoptr(GArray) forward = g_array_new(false, false, sizeof(struct inference));
  g_autofree fact_id *arrival = g_new(fact_id, graph->arc_count);
  g_autofree GArray **arcs_into = g_new0(GArray *, graph->block_count);
  struct placer placer = {
      planner,  graph,   owed,    g_array_new(false, false, sizeof(struct inference)),
      backward, forward, arrival, arcs_into,
      0,        NONE,    0};
  g_autoptr(GArray) from_criteria = planner->conclusions;
  planner->conclusions = g_array_new(false, false, sizeof(struct inference));
  for (uint32_t o = 0; o < graph->order_count; o++) {
    uint32_t block = graph->order[o];
    if (graph->blocks[block].is_live && starts_afresh(graph, block))
      place_in_block(&placer, block, (struct debt){NONE, .join = block});
  }
  g_array_append_vals(planner->conclusions, from_criteria->data, from_criteria->len);
  order_inferences(&placer, function);
  function->probe_inferences = take_elements(placer.from_probes, &function->probe_inference_count);
  for (uint32_t b = 0; b < graph->block_count; b++)
    if (arcs_into[b])
      g_array_unref(arcs_into[b]);
}
