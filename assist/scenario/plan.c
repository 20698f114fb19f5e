/* Turns scenarios into one closed walk, and back. Every state has a free arc to one more node, the
   end, whose only arc is the reset:

     start --> a --> b
       ^       |     |
       '------ end <-'                                                                         */
#include "assist/scenario/plan.h"

#include "assist/scenario/network.h"

/* Each state's steps are followed by its arc to the end, and the last arc is the reset. */
static struct network network_of(const struct machine *machine, bool is_blind) {
  unsigned end = machine->states->len;
  struct network network = {end + 1, 0, g_new(struct arc, machine->steps->len + end + 1UL),
                            g_new(unsigned, end + 2UL)};
  for (unsigned state = 0; state < end; state++) {
    network.first_arcs[state] = network.arc_count;
    for (unsigned s = machine_first_step(machine, state);
         s < machine_first_step(machine, state + 1); s++) {
      const struct step *step = machine_step(machine, s);
      network.arcs[network.arc_count++] = (struct arc){
          state, step->target, is_blind ? 1 : step->time + step->wait, step->is_required};
    }
    network.arcs[network.arc_count++] = (struct arc){state, end, 0, false};
  }
  network.first_arcs[end] = network.arc_count;
  network.arcs[network.arc_count++] =
      (struct arc){end, 0, is_blind ? 1 : machine->chart->reset, true};
  network.first_arcs[end + 1] = network.arc_count;
  return network;
}

static void cut_at_resets(struct plan *plan, const struct network *network, const GArray *walk) {
  unsigned end = network->node_count - 1;
  GPtrArray *scenario = NULL;
  for (unsigned i = 0; i < walk->len; i++) {
    unsigned index = g_array_index(walk, unsigned, i);
    const struct arc *arc = &network->arcs[index];
    if (arc->from == end || arc->to == end) {
      scenario = NULL;
      continue;
    }
    if (!scenario) {
      scenario = g_ptr_array_new();
      g_ptr_array_add(plan->scenarios, scenario);
      plan->total += plan->machine->chart->reset;
    }
    struct step *step = machine_step(plan->machine, index - arc->from);
    g_ptr_array_add(scenario, step);
    plan->total += step->time + step->wait;
  }
}

/* Adds the scenarios unless `plan` is NULL. Returns the solver's lower bound, or 0. */
static cost search(struct plan *plan, const struct machine *machine, enum method method,
                   double seconds) {
  struct network network = network_of(machine, method == METHOD_FEWEST_STEPS);
  g_autoptr(GArray) walk = network_walk_nearest(&network, network.arc_count - 1);
  cost bound = 0;
  if (method != METHOD_NEAREST) {
    g_autofree unsigned *uses = g_new0(unsigned, network.arc_count);
    for (unsigned i = 0; i < walk->len; i++)
      uses[g_array_index(walk, unsigned, i)]++;
    bound = network_solve(&network, uses, seconds);
    g_array_unref(walk);
    walk = network_walk_uses(&network, uses, network.node_count - 1);
  }
  if (plan)
    cut_at_resets(plan, &network, walk);
  g_free(network.arcs);
  g_free(network.first_arcs);
  return bound;
}

struct plan *plan_scenarios(const struct machine *machine, enum method method, double seconds) {
  struct plan *plan = g_new0(struct plan, 1);
  plan->machine = machine;
  plan->scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  if (machine->required_count == 0)
    return plan;
  cost bound = search(plan, machine, method, seconds);
  if (method != METHOD_CHEAPEST)
    bound = search(NULL, machine, METHOD_CHEAPEST, seconds);
  plan->lower_bound = bound;
  return plan;
}

void plan_free(struct plan *plan) {
  g_ptr_array_unref(plan->scenarios);
  g_free(plan);
}
