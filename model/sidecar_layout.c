/* The tables that map a unit's structs to the sidecar's elements, and the checksum over them. */
#include "model/sidecar_layout.h"

#include <string.h>

#include "model/printable.h"

/* Each macro refers to a member of the struct that OWNER names at that point. */
#define AT(member) offsetof(struct OWNER, member)
#define FIELD(name, type, member) {name, FIELD_##type, AT(member), false, 0, NULL}
#define OPTIONAL(name, type, member) {name, FIELD_##type, AT(member), true, 0, NULL}
#define USUALLY(name, member, value) {name, FIELD_NUMBER, AT(member), true, value, NULL}
#define CHOICE(name, member, names) {name, FIELD_CHOICE, AT(member), false, 0, names}
#define ELEMENTS(name, type, array, count) {name, &type##_record, AT(array), AT(count), false}
#define ROWS(name, type, array, count) {name, &type##_record, AT(array), AT(count), true}
#define STRINGS(name, array) {name, &string_record, AT(array), NULL_TERMINATED, false}
#define FIELDS(...)                                                                                \
  sizeof(struct OWNER), (const struct field[]) { __VA_ARGS__, {0} }
#define LISTS(...)                                                                                 \
  (const struct list[]) { __VA_ARGS__, {0} }

static const struct list no_lists[] = {{0}};

static const char *const term_kinds[] = {"condition", "not", "and", "or", NULL};
static const char *const decision_kinds[] = {"if", "while", "do", "for", "select", "value", NULL};
static const char *const edge_kinds[] = {"jump", "false", "true", "case", NULL};

/* clang-format off */
static const struct record string_record = {
  sizeof(char *), (const struct field[]){{"value", FIELD_BYTES, 0, false, 0, NULL}, {0}}, no_lists};

#define OWNER inference
static const struct record inference_record = {
  FIELDS(FIELD("from", NUMBER, from), FIELD("to", NUMBER, to), USUALLY("count", count, 1),
         USUALLY("span", span, 1), USUALLY("stride", stride, 1)),
  no_lists};
#undef OWNER

#define OWNER statement
static const struct record statement_record = {
  FIELDS(FIELD("at", PLACE, at), FIELD("began", FACT, began)), no_lists};
#undef OWNER

#define OWNER call
static const struct record call_record = {
  FIELDS(FIELD("at", PLACE, at), OPTIONAL("callee", TEXT, callee), FIELD("made", FACT, made)),
  no_lists};
#undef OWNER

#define OWNER exit_point
static const struct record exit_record = {
  FIELDS(FIELD("at", PLACE, at), FIELD("reached", FACT, reached),
         OPTIONAL("closing-brace", FLAG, is_closing_brace)),
  no_lists};
#undef OWNER

#define OWNER term
static const struct record term_record = {
  FIELDS(CHOICE("kind", kind, term_kinds), FIELD("left", NUMBER, left), USUALLY("right", right, 0)),
  no_lists};
#undef OWNER

#define OWNER condition
static const struct record condition_record = {
  FIELDS(FIELD("at", PLACE, at), FIELD("text", TEXT, text), OPTIONAL("expansion", TEXT, expansion),
         OPTIONAL("constant", FLAG, is_constant), FIELD("false", FACT, seen[0]),
         FIELD("true", FACT, seen[1])),
  no_lists};
#undef OWNER

#define OWNER vector
static const struct record vector_record = {
  FIELDS(FIELD("values", TEXT, values), FIELD("seen", FACT, seen)), no_lists};
#undef OWNER

#define OWNER decision
static const struct record decision_record = {
  FIELDS(FIELD("at", PLACE, at), CHOICE("kind", kind, decision_kinds), FIELD("text", TEXT, text),
         OPTIONAL("constant", FLAG, is_constant), USUALLY("set-offset", set.offset, 0),
         USUALLY("set-capacity", set.capacity, 0), FIELD("false", FACT, outcome[0]),
         FIELD("true", FACT, outcome[1])),
  LISTS(ROWS("terms", term, terms, term_count),
        ELEMENTS("condition", condition, conditions, condition_count),
        ROWS("vectors", vector, vectors, vector_count))};
#undef OWNER

#define OWNER case_label
static const struct record case_record = {
  FIELDS(FIELD("at", PLACE, at), FIELD("text", TEXT, text), FIELD("taken", FACT, taken)), no_lists};
#undef OWNER

#define OWNER switch_statement
static const struct record switch_record = {
  FIELDS(FIELD("at", PLACE, at), FIELD("text", TEXT, text)),
  LISTS(ELEMENTS("case", case, cases, case_count))};
#undef OWNER

#define OWNER node
static const struct record node_record = {
  FIELDS(FIELD("at", PLACE, at), FIELD("last-line", NUMBER, last_line),
         FIELD("visited", FACT, visited)),
  no_lists};
#undef OWNER

#define OWNER flow_edge
static const struct record edge_record = {
  FIELDS(FIELD("from", NUMBER, from), FIELD("to", NUMBER, to), FIELD("taken", FACT, taken),
         CHOICE("kind", kind, edge_kinds), USUALLY("owner", owner, 0), USUALLY("part", part, 0)),
  no_lists};
#undef OWNER

#define OWNER step
static const struct record step_record = {
  FIELDS(FIELD("previous", NUMBER, previous), FIELD("edge", NUMBER, edge)), no_lists};
#undef OWNER

#define OWNER tour
static const struct record tour_record = {
  FIELDS(FIELD("path", NUMBER, path), FIELD("toured", FACT, toured),
         {"with-sidetrips", FIELD_FACT, AT(with_sidetrips), true, FACT_NEVER, NULL}),
  no_lists};
#undef OWNER

#define OWNER route
static const struct record route_record = {
  FIELDS(FIELD("node", NUMBER, node), FIELD("path", NUMBER, tour.path),
         FIELD("toured", FACT, tour.toured)),
  no_lists};
#undef OWNER

#define OWNER global_access
static const struct record global_record = {
  FIELDS(FIELD("name", TEXT, name), FIELD("declared", PLACE, declared_at), FIELD("at", PLACE, at),
         OPTIONAL("write", FLAG, is_write), USUALLY("tag", tag, 0),
         USUALLY("set-offset", set.offset, 0), USUALLY("set-capacity", set.capacity, 0)),
  no_lists};
#undef OWNER

#define OWNER definition
static const struct record definition_record = {
  FIELDS(FIELD("at", PLACE, at), FIELD("node", NUMBER, node), OPTIONAL("entry", FLAG, is_entry),
         OPTIONAL("dead", FLAG, is_dead)),
  no_lists};
#undef OWNER

#define OWNER pair
static const struct record pair_record = {
  FIELDS(FIELD("definition", NUMBER, definition), FIELD("use", PLACE, use_at),
         FIELD("node", NUMBER, use_node), USUALLY("edge", edge, NONE),
         FIELD("covered", FACT, covered)),
  LISTS(ROWS("du-paths", tour, du_paths, du_path_count))};
#undef OWNER

#define OWNER variable
static const struct record variable_record = {
  FIELDS(FIELD("name", TEXT, name), OPTIONAL("approximate", FLAG, is_approximate)),
  LISTS(ELEMENTS("definition", definition, definitions, definition_count),
        ELEMENTS("pair", pair, pairs, pair_count))};
#undef OWNER

/* "facts" comes before any fact, since the reader checks each against it. */
#define OWNER function
const struct record function_record = {
  FIELDS(FIELD("name", TEXT, name), FIELD("at", PLACE, at), FIELD("last-line", NUMBER, last_line),
         FIELD("fingerprint", FINGERPRINT, fingerprint),
         OPTIONAL("unmeasured", TEXT, unmeasured_reason), OPTIONAL("opaque", FLAG, is_opaque),
         OPTIONAL("static", FLAG, is_static),
         FIELD("first-probe", NUMBER, first_probe), FIELD("probes", NUMBER, probe_count),
         FIELD("facts", NUMBER, fact_count), FIELD("entered", FACT, entered)),
  LISTS(ROWS("statements", statement, statements, statement_count),
        ELEMENTS("call", call, calls, call_count),
        ROWS("exits", exit, exits, exit_count),
        ELEMENTS("decision", decision, decisions, decision_count),
        ELEMENTS("switch", switch, switches, switch_count),
        ROWS("nodes", node, nodes, node_count),
        ROWS("edges", edge, edges, edge_count),
        ROWS("steps", step, steps, step_count),
        ELEMENTS("variable", variable, variables, variable_count),
        ROWS("edge-pairs", route, routes[ROUTE_EDGE_PAIR], route_counts[ROUTE_EDGE_PAIR]),
        ROWS("prime-paths", route, routes[ROUTE_PRIME_PATH], route_counts[ROUTE_PRIME_PATH]),
        ROWS("paths", route, routes[ROUTE_COMPLETE_PATH], route_counts[ROUTE_COMPLETE_PATH]),
        ELEMENTS("global", global, globals, global_count),
        ROWS("probe-inferences", inference, probe_inferences, probe_inference_count),
        ROWS("inferences", inference, inferences, inference_count))};
#undef OWNER

#define OWNER source
static const struct record source_record = {
  FIELDS(FIELD("path", BYTES, path), OPTIONAL("sha256", TEXT, sha256),
         OPTIONAL("excluded", FLAG, is_excluded)),
  no_lists};
#undef OWNER

#define OWNER joint
static const struct record joint_record = {
  FIELDS(FIELD("joint", NUMBER, joint), FIELD("member", NUMBER, member)), no_lists};
#undef OWNER

#define OWNER unit
const struct record unit_record = {
  FIELDS(FIELD("fingerprint", FINGERPRINT, fingerprint), FIELD("language", TEXT, language),
         FIELD("compiler", TEXT, compiler), FIELD("target", TEXT, target),
         FIELD("directory", BYTES, directory), OPTIONAL("driver", BYTES, driver),
         FIELD("groups", NUMBER, groups),
         FIELD("du-path-limit", NUMBER, du_path_limit), FIELD("path-limit", NUMBER, path_limit),
         FIELD("probes", NUMBER, probe_count),
         FIELD("set-size", NUMBER, set_size)),
  LISTS(STRINGS("option", options), STRINGS("plugin-option", plugin_options),
        STRINGS("include", includes), STRINGS("exclude", excludes),
        ELEMENTS("source", source, sources, source_count),
        ELEMENTS("function", function, functions, function_count),
        ROWS("joints", joint, joints, joint_count))};
#undef OWNER
/* clang-format on */

uint32_t list_count(const struct list *list, const void *owner) {
  if (list->count_offset != NULL_TERMINATED)
    return MEMBER(uint32_t, owner, list->count_offset);
  char **strings = MEMBER(char **, owner, list->array_offset);
  return strings ? g_strv_length(strings) : 0;
}

#define CHECKSUM_SEED 0xcbf29ce484222325U

/* FNV-1a, a word at a time: GChecksum would cost more than parsing these millions of numbers. */
static uint64_t mix(uint64_t hash, uint32_t word) { return (hash ^ word) * 0x100000001b3U; }

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = mix(hash, ((const uint8_t *)bytes)[i]);
  return hash;
}

static uint64_t mix_string(uint64_t hash, const char *string, enum field_type type) {
  if (!string)
    return mix(hash, NONE);
  g_autofree char *stored = type == FIELD_TEXT && !is_printable(string) ? printable(string) : NULL;
  if (stored)
    string = stored;
  return mix_bytes(hash, string, strlen(string) + 1);
}

static uint64_t mix_field(uint64_t hash, const struct field *field, const void *value) {
  const struct place *place = value;
  switch (field->type) {
  case FIELD_FLAG:
    return mix(hash, *(const bool *)value);
  case FIELD_PLACE:
    return mix(mix(mix(hash, place->source), place->line), place->column);
  case FIELD_FINGERPRINT:
    return mix_bytes(hash, value, FINGERPRINT_SIZE);
  case FIELD_TEXT:
  case FIELD_BYTES:
    return mix_string(hash, *(const char *const *)value, field->type);
  default:
    return mix(hash, *(const uint32_t *)value);
  }
}

/* A unit's functions are left to their own checksums. */
static uint64_t mix_records(uint64_t hash, const struct record *record, const char *object,
                            uint32_t count) {
  for (; count > 0; count--, object += record->size) {
    for (const struct field *field = record->fields; field->name; field++)
      hash = mix_field(hash, field, object + field->offset);
    for (const struct list *list = record->lists; list->name; list++) {
      uint32_t items = list_count(list, object);
      hash = mix(hash, items);
      if (items > 0 && list->of != &function_record)
        hash = mix_records(hash, list->of, list_item(list, object, 0), items);
    }
  }
  return hash;
}

uint64_t function_checksum(const struct function *function) {
  return mix_records(CHECKSUM_SEED, &function_record, (const char *)function, 1);
}

uint64_t unit_checksum(const struct unit *unit, const uint64_t *function_checksums) {
  uint64_t hash = mix_records(CHECKSUM_SEED, &unit_record, (const char *)unit, 1);
  for (uint32_t f = 0; f < unit->function_count; f++)
    hash = mix(mix(hash, (uint32_t)function_checksums[f]), (uint32_t)(function_checksums[f] >> 32));
  return hash;
}
