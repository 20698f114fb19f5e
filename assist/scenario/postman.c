/* Solves the rural postman problem by branch and cut. A column says how often an arc is taken, and
   a row for each node balances them. That alone is a minimum-cost flow, whose loops may lie apart:

     0 <=> 1      2 <=> 3       the cut "the arcs into {2, 3} are taken at least once" joins them */
#include "assist/scenario/network.h"

#include <glpk.h>
#include <math.h>
#include <string.h>

#include "report/progress.h"

/* The unit of work is an arc looked at; a simplex iteration looks at about half the matrix. */
#define WORK_PER_SECOND 1.7e8
#define TOLERANCE 1e-6
#define NO_ARC UINT_MAX

struct solver {
  const struct network *network;
  glp_prob *program;
  int64_t grain;     /* divides every cost; GLPK rounds bounds up when costs are whole */
  GArray **incoming; /* by node: its arcs */
  double *values;    /* by arc, from 1 as GLPK wants them */
  unsigned *best;
  double bound; /* in grains */
  double work_left, budget;
  struct step_progress *progress;
  int iterations;
  bool has_offered;
};

static unsigned find_root(unsigned *parents, unsigned node) {
  while (parents[node] != node)
    node = parents[node] = parents[parents[node]];
  return node;
}

/* Gives each node the least node that required arcs, or those with `values`, join it to. */
static unsigned *find_parts(const struct network *network, const double *values) {
  unsigned *parts = g_new(unsigned, network->node_count);
  for (unsigned n = 0; n < network->node_count; n++)
    parts[n] = n;
  for (unsigned a = 0; a < network->arc_count; a++)
    if (network->arcs[a].is_required || (values && values[a + 1] > TOLERANCE)) {
      unsigned x = find_root(parts, network->arcs[a].from);
      unsigned y = find_root(parts, network->arcs[a].to);
      parts[MAX(x, y)] = MIN(x, y);
    }
  for (unsigned n = 0; n < network->node_count; n++)
    parts[n] = find_root(parts, n);
  return parts;
}

/* Flags the parts that have a required arc and lack node 0. */
static bool *find_islands(const struct network *network, const unsigned *parts) {
  bool *is_island = g_new0(bool, network->node_count);
  for (unsigned a = 0; a < network->arc_count; a++)
    is_island[parts[network->arcs[a].from]] |= network->arcs[a].is_required;
  is_island[0] = false;
  return is_island;
}

static void read_values(struct solver *solver, double (*value_of)(glp_prob *, int)) {
  for (unsigned a = 1; a <= solver->network->arc_count; a++)
    solver->values[a] = value_of(solver->program, (int)a);
}

static double work_of_iteration(const struct solver *solver) {
  return glp_get_num_nz(solver->program) / 2.0 + 2000;
}

static bool has_work_left(struct solver *solver) {
  int iterations = glp_get_it_cnt(solver->program);
  solver->work_left -= (iterations - solver->iterations) * work_of_iteration(solver);
  solver->iterations = iterations;
  if (solver->work_left <= 0)
    return false;
  step_reach(solver->progress,
             (unsigned)fmax(0, (double)STEP_PERCENT * (1 - solver->work_left / solver->budget)));
  return true;
}

static bool solve_relaxation(struct solver *solver) {
  glp_smcp settings;
  glp_init_smcp(&settings);
  settings.msg_lev = GLP_MSG_OFF;
  settings.meth = GLP_DUALP;
  if (!has_work_left(solver))
    return false;
  settings.it_lim = (int)MIN(solver->work_left / work_of_iteration(solver) + 1, INT_MAX - 1);
  solver->work_left -= 20 * work_of_iteration(solver);
  bool is_solved =
      glp_simplex(solver->program, &settings) == 0 && glp_get_status(solver->program) == GLP_OPT;
  read_values(solver, glp_get_col_prim);
  return is_solved;
}

static int64_t cost_of(const struct network *network, const unsigned *uses) {
  int64_t sum = 0;
  for (unsigned a = 0; a < network->arc_count; a++)
    sum += uses[a] * network->arcs[a].cost;
  return sum;
}

/* The values must be whole, and have no island. */
static void keep_if_cheaper(struct solver *solver) {
  const struct network *network = solver->network;
  g_autofree unsigned *uses = g_new(unsigned, network->arc_count);
  for (unsigned a = 0; a < network->arc_count; a++)
    uses[a] = (unsigned)lround(solver->values[a + 1]);
  if (cost_of(network, uses) <= cost_of(network, solver->best))
    memcpy(solver->best, uses, network->arc_count * sizeof *uses);
}

static void set_least_uses(struct solver *solver, unsigned arc, bool is_needed) {
  glp_set_col_bnds(solver->program, (int)arc + 1, GLP_LO, is_needed, 0);
}

/* Forces the arc of least reduced cost into each island. Returns false if there is no island. */
static bool force_bridges(struct solver *solver) {
  const struct network *network = solver->network;
  g_autofree unsigned *parts = find_parts(network, solver->values);
  g_autofree bool *is_island = find_islands(network, parts);
  g_autofree int *columns = g_new0(int, network->node_count);
  for (unsigned a = 0; a < network->arc_count; a++) {
    unsigned part = parts[network->arcs[a].to];
    if (is_island[part] && parts[network->arcs[a].from] != part &&
        (!columns[part] || glp_get_col_dual(solver->program, (int)a + 1) <
                               glp_get_col_dual(solver->program, columns[part])))
      columns[part] = (int)a + 1;
  }
  bool has_island = false;
  for (unsigned part = 0; part < network->node_count; part++)
    if (columns[part]) {
      set_least_uses(solver, (unsigned)columns[part] - 1, true);
      has_island = true;
    }
  return has_island;
}

/* A good walk to start from. With only bounds changed it is still a flow, so values stay whole. */
static void patch_islands(struct solver *solver) {
  bool is_solved = true;
  while (is_solved && force_bridges(solver))
    is_solved = solve_relaxation(solver);
  if (is_solved)
    keep_if_cheaper(solver);
  for (unsigned a = 0; a < solver->network->arc_count; a++)
    set_least_uses(solver, a, solver->network->arcs[a].is_required);
}

/* A maximum flow from node 0 to one island, with the values as capacities. */
struct flow {
  struct solver *solver;
  double *amounts;   /* by arc */
  unsigned *towards; /* by node: the arc that leads on to the island, with or against its way */
  GArray *reached;   /* the nodes that have one, and the island's */
};

static double room_from(const struct flow *flow, unsigned node, unsigned arc) {
  return flow->solver->network->arcs[arc].from == node
             ? flow->solver->values[arc + 1] - flow->amounts[arc]
             : flow->amounts[arc];
}

static unsigned other_end(const struct flow *flow, unsigned node, unsigned arc) {
  const struct arc *ends = &flow->solver->network->arcs[arc];
  return ends->from == node ? ends->to : ends->from;
}

static void reach_over(struct flow *flow, unsigned node, unsigned arc) {
  unsigned other = other_end(flow, node, arc);
  flow->solver->work_left--;
  if (flow->towards[other] == NO_ARC && room_from(flow, other, arc) > TOLERANCE) {
    flow->towards[other] = arc;
    g_array_append_val(flow->reached, other);
  }
}

/* Searches backwards from the island, and returns how much more it could send there. */
static double augment(struct flow *flow, unsigned island) {
  const struct network *network = flow->solver->network;
  memset(flow->towards, 0xff, network->node_count * sizeof *flow->towards);
  flow->towards[island] = 0;
  g_array_append_val(g_array_set_size(flow->reached, 0), island);
  for (unsigned i = 0; i < flow->reached->len && flow->towards[0] == NO_ARC; i++) {
    unsigned node = g_array_index(flow->reached, unsigned, i);
    const GArray *incoming = flow->solver->incoming[node];
    for (unsigned a = 0; a < incoming->len; a++)
      reach_over(flow, node, g_array_index(incoming, unsigned, a));
    for (unsigned a = network->first_arcs[node]; a < network->first_arcs[node + 1]; a++)
      reach_over(flow, node, a);
  }
  if (flow->towards[0] == NO_ARC)
    return 0;
  double amount = 1;
  for (unsigned node = 0; node != island; node = other_end(flow, node, flow->towards[node]))
    amount = MIN(amount, room_from(flow, node, flow->towards[node]));
  for (unsigned node = 0; node != island; node = other_end(flow, node, flow->towards[node]))
    flow->amounts[flow->towards[node]] +=
        network->arcs[flow->towards[node]].from == node ? amount : -amount;
  return amount;
}

/* Demands a way into the nodes that the last search reached. */
static void add_cut(const struct flow *flow) {
  const struct network *network = flow->solver->network;
  g_autofree int *columns = g_new(int, network->arc_count + 1UL);
  g_autofree double *ones = g_new(double, network->arc_count + 1UL);
  int count = 0;
  for (unsigned a = 0; a < network->arc_count; a++)
    if (flow->towards[network->arcs[a].from] == NO_ARC &&
        flow->towards[network->arcs[a].to] != NO_ARC) {
      columns[++count] = (int)a + 1;
      ones[count] = 1;
    }
  flow->solver->work_left -= network->arc_count;
  int row = glp_add_rows(flow->solver->program, 1);
  glp_set_row_bnds(flow->solver->program, row, GLP_LO, 1, 0);
  glp_set_mat_row(flow->solver->program, row, count, columns, ones);
}

static void add_broken_cuts(struct solver *solver) {
  const struct network *network = solver->network;
  g_autofree unsigned *parts = find_parts(network, NULL);
  g_autofree bool *is_island = find_islands(network, parts);
  g_autofree unsigned *towards = g_new(unsigned, network->node_count);
  g_autoptr(GArray) reached = g_array_new(false, false, sizeof(unsigned));
  for (unsigned island = 0; island < network->node_count; island++) {
    if (!is_island[island])
      continue;
    g_autofree double *amounts = g_new0(double, network->arc_count);
    struct flow flow = {solver, amounts, towards, reached};
    double missing = 0.999; /* less would barely move the bound; whole values miss it by far */
    double amount = 1;
    while (missing > 0 && amount > 0) {
      amount = augment(&flow, island);
      missing -= amount;
    }
    if (missing <= 0)
      continue;
    add_cut(&flow);
    for (unsigned i = 0; i < reached->len; i++)
      is_island[g_array_index(reached, unsigned, i)] = false;
  }
}

static void offer_best(struct solver *solver, glp_tree *tree) {
  for (unsigned a = 0; a < solver->network->arc_count; a++)
    solver->values[a + 1] = solver->best[a];
  glp_ios_heur_sol(tree, solver->values);
  solver->has_offered = true;
}

static void guide_search(glp_tree *tree, void *data) {
  struct solver *solver = data;
  int reason = glp_ios_reason(tree);
  if (reason == GLP_IHEUR && !solver->has_offered)
    offer_best(solver, tree);
  if (reason != GLP_IROWGEN)
    return;
  bool is_root = glp_ios_node_level(tree, glp_ios_curr_node(tree)) == 0;
  double bound = is_root ? glp_get_obj_val(solver->program)
                         : glp_ios_node_bound(tree, glp_ios_best_node(tree));
  solver->bound = MAX(solver->bound, bound);
  solver->work_left -= 40 * work_of_iteration(solver); /* to set up and branch */
  read_values(solver, glp_get_col_prim);
  if (has_work_left(solver))
    add_broken_cuts(solver);
  else
    glp_ios_terminate(tree);
}

static void branch_and_cut(struct solver *solver) {
  glp_iocp settings;
  glp_init_iocp(&settings);
  settings.msg_lev = GLP_MSG_OFF;
  settings.sr_heur = GLP_OFF; /* its solutions would not pass through the cuts */
  settings.tol_obj = 1e-11;
  settings.cb_func = guide_search;
  settings.cb_info = solver;
  glp_intopt(solver->program, &settings);
  int status = glp_mip_status(solver->program);
  if (status != GLP_OPT && status != GLP_FEAS)
    return;
  read_values(solver, glp_mip_col_val);
  keep_if_cheaper(solver);
  if (status == GLP_OPT)
    solver->bound = INFINITY;
}

static void state_program(struct solver *solver) {
  const struct network *network = solver->network;
  glp_add_rows(solver->program, (int)network->node_count);
  glp_add_cols(solver->program, (int)network->arc_count);
  for (unsigned n = 0; n < network->node_count; n++) {
    glp_set_row_bnds(solver->program, (int)n + 1, GLP_FX, 0, 0);
    solver->incoming[n] = g_array_new(false, false, sizeof(unsigned));
  }
  for (unsigned a = 0; a < network->arc_count; a++) {
    const struct arc *arc = &network->arcs[a];
    int64_t grains = arc->cost / solver->grain;
    g_array_append_val(solver->incoming[arc->to], a);
    glp_set_col_kind(solver->program, (int)a + 1, GLP_IV);
    set_least_uses(solver, a, arc->is_required);
    glp_set_obj_coef(solver->program, (int)a + 1, (double)grains);
    solver->bound += arc->is_required ? (double)grains : 0;
    if (arc->from != arc->to)
      glp_set_mat_col(solver->program, (int)a + 1, 2,
                      (int[]){0, (int)arc->from + 1, (int)arc->to + 1}, (double[]){0, -1, 1});
  }
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

/* The bound as a cost: a whole number of grains, and no more than that of the best walk. */
static int64_t proven_cost(const struct solver *solver) {
  int64_t best = cost_of(solver->network, solver->best) / solver->grain;
  double bound = ceil(solver->bound - MIN(0.5, TOLERANCE * (1 + solver->bound)));
  return (bound < (double)best ? (int64_t)bound : best) * solver->grain;
}

int64_t network_solve(const struct network *network, unsigned *uses, double seconds) {
  int64_t grain = 0;
  for (unsigned a = 0; a < network->arc_count; a++)
    grain = common_divisor(grain, network->arcs[a].cost);
  g_autofree GArray **incoming = g_new(GArray *, network->node_count);
  g_autofree double *values = g_new0(double, network->arc_count + 1UL);
  g_autoptr(StepProgress) progress = step_begin("searching", STEP_PERCENT);
  struct solver solver = {.network = network,
                          .program = glp_create_prob(),
                          .grain = MAX(grain, 1),
                          .incoming = incoming,
                          .values = values,
                          .work_left = seconds * WORK_PER_SECOND,
                          .budget = seconds * WORK_PER_SECOND,
                          .progress = progress};
  solver.best = uses;
  glp_term_out(GLP_OFF);
  state_program(&solver);
  if (solve_relaxation(&solver)) {
    solver.bound = glp_get_obj_val(solver.program);
    patch_islands(&solver);
    if (proven_cost(&solver) < cost_of(network, uses) && solve_relaxation(&solver))
      branch_and_cut(&solver);
  }
  glp_delete_prob(solver.program);
  glp_free_env();
  for (unsigned n = 0; n < network->node_count; n++)
    g_array_unref(incoming[n]);
  return proven_cost(&solver);
}
