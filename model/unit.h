/* The obligations of one translation unit, and how probes prove them. A sidecar is this, as XML.

     probe bytes --probe_inferences--> facts --inferences--> facts <-- each obligation names one

   A reader applies the inferences in order and needs to know nothing else about instrumentation. */
#ifndef MODEL_UNIT_H
#define MODEL_UNIT_H

#include <glib.h>
#include <stdint.h>

/* An index that refers to nothing. */
#define NONE UINT32_MAX

/* Something that may have happened in a run; an index below the function's fact_count, or: */
typedef uint32_t fact_id;
#define FACT_NEVER UINT32_MAX            /* no probe proves it: the obligation stays open */
#define FACT_UNMEASURED (UINT32_MAX - 1) /* past a stated limit */

/* For each i below count: if from + i holds, so does to + (i / stride) % span. */
struct inference {
  uint32_t from, count;
  fact_id to;
  uint32_t stride, span;
};

/* Where the user sees something: for a macro's text, the place where the macro is used.
   Lines and byte columns start at 1; column 0 means unknown. */
struct place {
  uint32_t source, line, column;
};

struct statement {
  struct place at;
  fact_id began;
};

struct call {
  struct place at;
  const char *callee; /* NULL for a call through a pointer */
  fact_id made;
};

struct exit_point {
  struct place at;
  bool is_closing_brace;
  fact_id reached;
};

/* A decision's formula is in postfix order, so the last term is the whole.
   For TERM_CONDITION, left is the condition's index; otherwise left and right are earlier terms. */
enum term_kind { TERM_CONDITION, TERM_NOT, TERM_AND, TERM_OR };
struct term {
  enum term_kind kind;
  uint32_t left, right;
};

struct condition {
  struct place at;
  const char *text;      /* as written, where macros allow */
  const char *expansion; /* after macro expansion; NULL if it is the same */
  bool is_constant;
  fact_id seen[2]; /* false, true */
};

/* One character for each condition: 'T', 'F', or '-' for not evaluated. */
struct vector {
  const char *values;
  fact_id seen;
};

/* Holds the vectors seen of a decision that has too many to list. Its bytes are an overflow flag,
   then `capacity` slots of a state byte (2 when complete) and (conditions + 7) / 8 key bytes.
   Bit i % 8 of key byte i / 8 is set when condition i was evaluated and true. */
struct vector_set {
  uint32_t offset;   /* from the start of the unit's set bytes */
  uint32_t capacity; /* 0: the decision has no set */
};

/* Every kind but DECISION_VALUE also has two branch obligations, covered as its outcomes are. */
enum decision_kind {
  DECISION_IF,
  DECISION_WHILE,
  DECISION_DO,
  DECISION_FOR,
  DECISION_SELECT, /* ?: */
  DECISION_VALUE
};

struct decision {
  struct place at;
  enum decision_kind kind;
  const char *text;
  bool is_constant; /* listed, but no obligation; it has no terms, conditions or vectors */
  struct term *terms;
  struct condition *conditions;
  /* Every possible vector; or none, when there is a set or when MC/DC is unmeasured. */
  struct vector *vectors;
  uint32_t term_count, condition_count, vector_count;
  struct vector_set set;
  fact_id outcome[2]; /* false, true */
};

struct case_label {
  struct place at;  /* of the switch, for a default that is not written */
  const char *text; /* "case 3", "default" */
  fact_id taken;
};

struct switch_statement {
  struct place at;
  const char *text; /* the controlling expression */
  struct case_label *cases;
  uint32_t case_count;
};

/* Node 0 is where the function is entered. */
struct node {
  struct place at;
  uint32_t last_line;
  fact_id visited;
};

enum edge_kind {
  EDGE_JUMP,
  EDGE_FALSE, /* owner is a decision, and part one of its conditions */
  EDGE_TRUE,
  EDGE_CASE /* owner is a switch, and part one of its cases */
};

/* Edges are sorted by `from`. */
struct flow_edge {
  uint32_t from, to;
  enum edge_kind kind;
  uint32_t owner, part;
  fact_id taken;
};

/* Paths share their prefixes: a path is named by its last step, and NONE is the empty path. */
struct step {
  uint32_t previous; /* an earlier step, or NONE */
  uint32_t edge;
};

struct tour {
  uint32_t path;
  fact_id toured;
  fact_id with_sidetrips; /* a du-path that was what remained after erasing loops */
};

/* An edge pair, prime path or complete path. Past the limit, a function has instead one route that
   is FACT_UNMEASURED. */
struct route {
  uint32_t node; /* where it starts */
  struct tour tour;
};
enum route_kind { ROUTE_EDGE_PAIR, ROUTE_PRIME_PATH, ROUTE_COMPLETE_PATH, ROUTE_KINDS };

/* A read or write of a global, or of one of its members. Each write leaves its tag in a word that
   belongs to the global, and each read adds that word to its set, lowest byte first. */
#define TAG_SIZE 4
struct global_access {
  const char *name;
  struct place declared_at; /* of a static; line 0 for one that all units share */
  struct place at;
  bool is_write;
  uint32_t tag;          /* a write's; 0 if it leaves none */
  struct vector_set set; /* a read's; no capacity if it is unmeasured */
};

struct definition {
  struct place at;
  uint32_t node;
  bool is_entry; /* the value held when the function is entered */
  bool is_dead;  /* to be listed as dead; any definition without a pair is no obligation */
};

struct pair {
  uint32_t definition;
  struct place use_at;
  uint32_t use_node;
  uint32_t edge; /* the outcome that a p-use belongs to; NONE for a c-use */
  fact_id covered;
  /* From the definition's node to the node of the read, without a p-use's edge. None are listed
     when the variable has too many: then the pair is one unmeasured all-du-paths obligation. */
  struct tour *du_paths;
  uint32_t du_path_count;
};

struct variable {
  const char *name;
  bool is_approximate; /* an array or union */
  struct definition *definitions;
  struct pair *pairs;
  uint32_t definition_count, pair_count;
};

#define FINGERPRINT_SIZE 16
struct fingerprint {
  uint8_t bytes[FINGERPRINT_SIZE];
};

struct function {
  const char *name;
  struct place at;
  uint32_t last_line;
  struct fingerprint fingerprint; /* of its tokens, not its position */
  const char *unmeasured_reason;  /* why some facts are FACT_UNMEASURED, or NULL */
  bool is_opaque; /* nothing is listed: it is one unmeasured obligation under every criterion */
  bool is_static;
  fact_id entered;

  struct statement *statements;
  struct call *calls;
  struct exit_point *exits;
  struct decision *decisions;
  struct switch_statement *switches;
  uint32_t statement_count, call_count, exit_count, decision_count, switch_count;

  struct node *nodes;
  struct flow_edge *edges;
  struct step *steps;
  struct variable *variables;
  uint32_t node_count, edge_count, step_count, variable_count;

  struct route *routes[ROUTE_KINDS];
  struct global_access *globals;
  uint32_t route_counts[ROUTE_KINDS], global_count;

  uint32_t first_probe, probe_count; /* its share of the unit's probes */
  uint32_t fact_count;
  struct inference *probe_inferences; /* `from` counts probes from first_probe */
  struct inference *inferences;       /* `from` counts facts; one pass in order is enough */
  uint32_t probe_inference_count, inference_count;
};

/* The probe `joint` is stored in place of several others, of which `member` is one. */
struct joint {
  uint32_t joint, member;
};

struct source {
  const char *path;   /* absolute, as it was compiled; any bytes, not only UTF-8 */
  const char *sha256; /* in hex; NULL for a name that only #line gave */
  bool is_excluded;   /* it defines functions that the include and exclude globs left out */
};

/* Control flow to `edge` and logic are always measured; these are the optional groups. */
enum criteria_group {
  GROUP_EDGE_PAIRS = 1 << ROUTE_EDGE_PAIR,
  GROUP_PRIME_PATHS = 1 << ROUTE_PRIME_PATH,
  GROUP_COMPLETE_PATHS = 1 << ROUTE_COMPLETE_PATH,
  GROUP_DATA_FLOW = 8,
  GROUP_SIDETRIPS = 16, /* these two come with data flow */
  GROUP_COUPLING = 32
};

/* A NULL-terminated list. */
typedef const char **string_list;

struct unit {
  struct fingerprint fingerprint; /* runs count only for the unit with the same one */
  const char *language;           /* "C"; a unit in another language has no functions */
  const char *compiler, *target;  /* "GCC 12.2.0", "x86_64-linux-gnu" */
  const char *directory;          /* where the compiler ran */
  const char *driver;             /* the program that was run as the compiler */
  string_list plugin_options;     /* those that load and set up the plugin */
  string_list options;            /* the compiler's arguments */
  string_list includes, excludes; /* globs */
  unsigned groups;                /* enum criteria_group */
  uint32_t du_path_limit, path_limit;

  struct source *sources; /* source 0 is the main file; system headers are not listed */
  struct function *functions;
  uint32_t source_count, function_count;

  /* In memory and in a run, a unit is one byte for each probe and then its vector sets. */
  uint32_t probe_count, set_size;
  struct joint *joints; /* sorted by joint; those come after every function's probes */
  uint32_t joint_count;

  GStringChunk *strings; /* owns every string above; each array is its own allocation */
  GSList *blocks;        /* or, in a unit that was read, these hold every string and array */
};

/* Returns an empty unit with its string chunk. */
struct unit *unit_new(void);
void unit_free(struct unit *unit);

/* Frees the arrays of a function that is in no unit. */
void function_clear(struct function *function);

#endif
