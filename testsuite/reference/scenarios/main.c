/* Makes a random flat state machine, and judges scenarios for it.

     scenarios model SEED STATES TRANSITIONS PERCENT_REQUIRED    prints its SCXML
     scenarios least ...     prints the least cost, by trying every (state, transitions covered)
     scenarios cost ...      reads events, with "reset" before each scenario, and prints the cost;
                             exits with 1 if they are no walks or miss a reachable requirement */
#include <glib.h>
#include <stdio.h>

enum { MAX_TRANSITIONS = 20000, MAX_SEARCHED = 16 };

static struct transition {
  unsigned source, target, time, wait;
  bool is_required, is_taken;
} transitions[MAX_TRANSITIONS];
static unsigned state_count, count, reset;
static bool is_reachable[MAX_TRANSITIONS] = {true};

static unsigned number(const char *text) { return (unsigned)g_ascii_strtoull(text, NULL, 10); }

static unsigned below(GRand *random, unsigned end) { return g_rand_int(random) % end; }

/* Most states hang on an earlier one, and the other transitions go anywhere. */
static void generate(unsigned seed, unsigned percent_required) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  reset = below(random, 4) ? below(random, 30) : 0;
  for (unsigned t = 0; t < count; t++) {
    bool joins = t + 1 < state_count && below(random, 10);
    transitions[t].source = below(random, joins ? t + 1 : state_count);
    transitions[t].target = joins ? t + 1 : below(random, state_count);
    transitions[t].time = below(random, 10);
    transitions[t].wait = below(random, 5) ? 0 : below(random, 60);
    transitions[t].is_required = below(random, 100) < percent_required;
    if (seed % 2 == 0) { /* only loops are required: a travelling salesman's problem */
      transitions[t].is_required &= !joins && t % 2;
      transitions[t].target =
          transitions[t].is_required ? transitions[t].source : transitions[t].target;
    }
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (unsigned t = 0; t < count; t++)
      if (is_reachable[transitions[t].source] && !is_reachable[transitions[t].target])
        has_grown = is_reachable[transitions[t].target] = true;
  }
}

static void print_model(void) {
  printf("<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:s='urn:structcov:scenario'"
         " s:reset='%u'>\n",
         reset);
  for (unsigned state = 0; state < state_count; state++) {
    printf("<state id='s%u'>\n", state);
    for (unsigned t = 0; t < count; t++)
      if (transitions[t].source == state)
        printf("<transition event='%u' target='s%u' s:time='%u' s:wait='%u' s:required='%s'/>\n", t,
               transitions[t].target, transitions[t].time, transitions[t].wait,
               transitions[t].is_required ? "true" : "false");
    puts("</state>");
  }
  puts("</scxml>");
}

static bool is_wanted(unsigned t) {
  return transitions[t].is_required && is_reachable[transitions[t].source];
}

static void lower(unsigned *known, unsigned cost) { *known = MIN(*known, cost); }

static unsigned least_cost(void) {
  unsigned bits[MAX_TRANSITIONS] = {0};
  unsigned goal = 0;
  for (unsigned t = 0; t < count; t++)
    if (is_wanted(t)) {
      bits[t] = goal + 1;
      goal |= bits[t];
      g_assert(goal >> MAX_SEARCHED == 0);
    }
  size_t size = (goal + 1UL) * state_count;
  g_autofree unsigned *costs = memset(g_new(unsigned, size), 0x7f, size * sizeof *costs);
  costs[0] = reset;
  unsigned least = goal ? UINT_MAX : 0;
  for (size_t set = 0; set <= goal; set++)
    for (unsigned round = 0; round <= state_count; round++)
      for (unsigned t = 0; t < count; t++) {
        const struct transition *step = &transitions[t];
        size_t next = (set | bits[t]) * state_count;
        unsigned cost = costs[set * state_count + step->source] + step->time + step->wait;
        lower(&costs[next + step->target], cost);
        lower(&costs[next], cost + reset);
      }
  for (unsigned state = 0; state < state_count; state++)
    lower(&least, costs[goal * state_count + state]);
  return least;
}

static int print_cost(void) {
  unsigned cost = 0;
  unsigned state = 0;
  bool is_valid = true;
  for (char word[20]; scanf("%19s", word) == 1;) {
    struct transition *step = &transitions[number(word) % count];
    bool is_reset = g_str_equal(word, "reset");
    is_valid &= is_reset || step->source == state;
    step->is_taken |= !is_reset;
    cost += is_reset ? reset : step->time + step->wait;
    state = is_reset ? 0 : step->target;
  }
  for (unsigned t = 0; t < count; t++)
    is_valid &= transitions[t].is_taken || !is_wanted(t);
  printf("%u\n", cost);
  return !is_valid;
}

int main(int argc, char **argv) {
  g_assert(argc == 6);
  state_count = number(argv[3]);
  count = number(argv[4]);
  g_assert(state_count > 0 && state_count <= count && count <= MAX_TRANSITIONS);
  generate(number(argv[2]), number(argv[5]));
  if (g_str_equal(argv[1], "cost"))
    return print_cost();
  if (g_str_equal(argv[1], "model"))
    print_model();
  else
    printf("%u\n", least_cost());
  return 0;
}
