/* A state chart as its SCXML document has it. */
#ifndef ASSIST_SCENARIO_CHART_H
#define ASSIST_SCENARIO_CHART_H

#include "assist/scenario/expression.h"

/* Millionths of the model's unit, so that sums are exact. */
typedef int64_t cost;
#define COST_UNIT 1000000

/* Executable content. A <raise> has an event, an <assign> a value, and an <if> two branches. */
struct action {
  unsigned line;
  char *event;
  unsigned counter;
  struct expression *value, *condition;
  GPtrArray *then, *otherwise; /* struct action * */
};

struct transition {
  unsigned index, line, source;
  GStrv events; /* descriptors without a final ".*"; none if it is eventless */
  struct expression *condition;
  GArray *targets;    /* unsigned */
  GPtrArray *actions; /* struct action * */
  bool is_internal, is_required;
  cost time, wait;
  GStrv cases;
};

enum state_kind { ATOMIC, COMPOUND, PARALLEL, FINAL, SHALLOW_HISTORY, DEEP_HISTORY };

/* States are numbered in document order, from the root at 0. */
struct state {
  char *id;
  enum state_kind kind;
  unsigned parent, end;       /* its descendants follow it, up to `end` */
  GPtrArray *transitions;     /* struct transition *; borrowed, as `initial` is */
  struct transition *initial; /* of a compound state, or the default of a history */
  GPtrArray *on_entry, *on_exit;
  bool is_read_from_inside; /* a history that can be a target while its parent is active */
};

struct chart {
  char *path;
  GPtrArray *states;      /* struct state * */
  GPtrArray *transitions; /* struct transition *, initial ones too */
  GPtrArray *counters;    /* char * */
  GPtrArray *setup;       /* struct action *: gives the counters their first values */
  bool *is_guarding;      /* by counter: a condition depends on it */
  GHashTable *raised;     /* the events of <raise> */
  cost reset;
};

/* Returns NULL, with an error that gives the line, if the file is not in the supported SCXML. */
struct chart *chart_read(const char *path, GError **error);
void chart_free(struct chart *chart);

static inline struct state *chart_state(const struct chart *chart, unsigned index) {
  return chart->states->pdata[index];
}

static inline bool is_descendant(const struct chart *chart, unsigned state, unsigned ancestor) {
  return ancestor < state && state < chart_state(chart, ancestor)->end;
}

static inline bool is_history(const struct state *state) { return state->kind >= SHALLOW_HISTORY; }

/* Tells whether a descriptor is "*", the event, or its first words between dots. */
bool descriptor_matches(const char *descriptor, const char *event);

/* Tells whether the chart sends this event to itself, so that a test cannot. */
bool chart_is_internal(const struct chart *chart, const char *event);

typedef struct chart Chart;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

#endif
