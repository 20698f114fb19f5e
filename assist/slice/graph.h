/* The system dependence graph (Horwitz, Reps and Binkley), as flat arrays that can be cached. */
#ifndef ASSIST_SLICE_GRAPH_H
#define ASSIST_SLICE_GRAPH_H

#include "assist/slice/slice.h"
#include "model/program.h"

/* Some lines of a file. Files are numbered through all units' sources. Line 0 is nowhere. */
struct span {
  uint32_t file, first_line, last_line;
};

enum dependence_kind {
  DEPENDENCE_LOCAL, /* within one activation; also a summary of a call */
  DEPENDENCE_CALL,
  DEPENDENCE_RETURN,
  DEPENDENCE_SHARED /* through memory whose accesses are in no order, so in no calling context */
};

/* A node's dependences are those from its own `first` up to the next node's. */
struct graph_node {
  struct span at;
  uint32_t first;
};

struct dependence {
  uint32_t on : 30;
  uint32_t kind : 2;
};

/* A place where the source names a variable. */
struct mention {
  struct span at;
  text_id name;
  uint32_t backward, forward; /* the nodes at which slices begin */
  uint32_t writes;            /* the node that depends on all the variable's writes */
};

enum port_kind { PORT_INPUT, PORT_OUTPUT, PORT_CONDITION };

struct port {
  enum port_kind kind;
  uint32_t function; /* NONE for an input of all */
  uint32_t node;
  text_id name;
};

struct graph_function {
  text_id name;
  struct span at;
};

#define GRAPH_ARRAYS(X)                                                                            \
  X(char, text)                                                                                    \
  X(struct graph_node, nodes) /* and one more, that ends the last one's dependences */             \
  X(struct dependence, dependences)                                                                \
  X(struct mention, mentions)                                                                      \
  X(struct port, ports)                                                                            \
  X(struct graph_function, functions)                                                              \
  X(text_id, unknown) /* functions that may use every public name */

struct graph {
#define DECLARE_ARRAY(type, name)                                                                  \
  const type *name;                                                                                \
  size_t name##_count;
  GRAPH_ARRAYS(DECLARE_ARRAY)
#undef DECLARE_ARRAY
  GVariant *storage; /* for each array, its size and its bytes; the size aligns them */
};

struct graph_options {
  char **libraries;   /* globs: external functions that use none of the program's names */
  char **assumptions; /* hold whenever the function at `assumed_at` is entered */
  const struct point *assumed_at;
  bool has_ports; /* each call is then taken alone: other roots do not interrupt it */
};

struct exported_unit {
  struct program *program;
  uint32_t *files;     /* for each of the program's sources, its number or NONE */
  bool *is_impossible; /* for each statement; or NULL */
};

/* Returns the storage of a struct graph. */
GVariant *graph_build(const struct exported_unit *units, unsigned count,
                      const struct graph_options *options);

/* Returns the project's graph, from the cache if that has it. */
struct graph *graph_load(const struct project *project, const struct graph_options *options,
                         GError **error);
void graph_free(struct graph *graph);

/* Sets is_impossible in each unit that has code at options->assumed_at. */
bool apply_assumptions(const struct project *project, struct exported_unit *units,
                       const struct graph_options *options, GError **error);

/* Returns each const struct source_file *, as spans number them. */
GPtrArray *numbered_files(const struct project *project);

/* Returns for each node whether it is in the slice from `seeds` (uint32_t); free it with g_free.
   Unless `leaves_function`, the callers of the seeds' function stay out. */
uint8_t *graph_reach(const struct graph *graph, const GArray *seeds, enum direction direction,
                     bool leaves_function);

typedef struct graph Graph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

#endif
