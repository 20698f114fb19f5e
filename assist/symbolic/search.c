/* Shares the budget among the ways to search. The directed order takes turns while they lead
   somewhere new, pursues what is left, and asks the prover's formulas, which join all paths, for
   inputs that reach it. The other orders only take turns. */
#include "assist/symbolic/prover.h"
#include "assist/symbolic/pursuit.h"
#include "assist/symbolic/turns.h"

static const struct sequence one_call = {1, 0, 1};

/* Returns when this share of what is left will have been spent. */
static double after_share(struct searcher *searcher, double share) {
  double now = searcher_seconds(searcher);
  return now + (searcher->request->seconds - now) * share;
}

static void follow_suggestions(struct searcher *searcher, struct turns *turns, double end) {
  const struct search_request *request = searcher->request;
  if (searcher_is_over(searcher, end))
    return;
  struct prover *prover = prover_new_with(&request->subject, searcher->inputs);
  for (uint32_t o = 0; o < request->obligation_count && !searcher_is_over(searcher, end) &&
                       !prover_obstacle(prover).what;
       o++) {
    formula goals[2];
    unsigned count =
        searcher->progress->covered[o] ? 0 : goals_for(prover, &request->obligations[o], goals);
    for (unsigned g = 0; g < count && !searcher->progress->covered[o]; g++) {
      path_restore(searcher->inputs, NULL);
      if (!f_is(goals[g], 1) && suggest_inputs(prover, goals[g]))
        turns_explore(turns, one_call);
    }
  }
  prover_free(prover);
}

/* Static locals need more calls, and counters in them need one call many times. */
static void lengthen_sequences(struct searcher *searcher, struct turns *turns, double end) {
  static const struct sequence sequences[] = {{2, 0, 1},   {3, 0, 1},   {2, 0, 12},
                                              {4, 0, 1},   {3, 1, 12},  {6, 0, 1},
                                              {2, 0, 110}, {3, 1, 110}, {2, 0, 300}};
  enum { STARTS = 24, TURNS = 300 };
  const GPtrArray *paths = turns_paths(turns);
  guint known = paths->len;
  for (size_t s = 0; searcher->has_static_state && s < G_N_ELEMENTS(sequences); s++) {
    for (guint start = 0; start < MIN(known, STARTS) && !searcher_is_over(searcher, end); start++) {
      path_restore(searcher->inputs,
                   paths->pdata[known <= STARTS ? start : start * known / STARTS]);
      turns_explore(turns, sequences[s]);
    }
    turns_take(turns, LEVEL_AFTER_12, TURNS, end);
  }
}

static void pursue_while_it_pays(struct searcher *searcher, struct pursuit *pursuit) {
  for (uint32_t before = UINT32_MAX; searcher->progress->open_count < before;) {
    before = searcher->progress->open_count;
    pursue(pursuit, searcher_seconds(searcher) + searcher->request->seconds * 0.03);
  }
}

static void search_directed(struct searcher *searcher, struct turns *turns) {
  enum { EARLY_TURNS = 400 };
  struct pursuit *pursuit = pursuit_new(searcher);
  turns_take(turns, LEVEL_AFTER_2, EARLY_TURNS, after_share(searcher, 0.03));
  pursue_while_it_pays(searcher, pursuit);
  progress_prove(searcher->progress);
  follow_suggestions(searcher, turns, after_share(searcher, 0.04));
  lengthen_sequences(searcher, turns,
                     after_share(searcher, searcher->has_own_static_state ? 0.4 : 0.1));
  pursue(pursuit, after_share(searcher, 0.3));
  turns_take(turns, LEVEL_ANY, UINT32_MAX, after_share(searcher, 0.15));
  pursue(pursuit, after_share(searcher, 0.7));
  pursue_while_it_pays(searcher, pursuit);
  pursuit_free(pursuit);
}

struct unsupported search_tests(const struct search_request *request) {
  struct searcher searcher = searcher_new(request);
  struct turns *turns = turns_new(&searcher);
  turns_explore(turns, one_call);
  if (request->order == SEARCH_DIRECTED) {
    search_directed(&searcher, turns);
  } else {
    progress_prove(searcher.progress);
    turns_take(turns, LEVEL_ANY, UINT32_MAX, after_share(&searcher, 0.5));
    lengthen_sequences(&searcher, turns, DBL_MAX);
    turns_take(turns, LEVEL_ANY, UINT32_MAX, DBL_MAX);
  }
  turns_free(turns);
  searcher_clear(&searcher);
  return searcher.unsupported;
}
