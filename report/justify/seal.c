/* Seals justifications.

   An obligation is named by its numbers in a function. The same tokens can be numbered otherwise
   after a declaration changes, as when a callee becomes noreturn or takes a pointer to const. So a
   seal also covers what the numbers mean, and never a position. */
#include "report/justify/seal.h"

#include <nettle/base16.h>
#include <string.h>

#include "report/globals.h"

#define MEANING_SIZE 8

static void append_hex(GString *text, const uint8_t *bytes, size_t size) {
  size_t start = text->len;
  g_string_set_size(text, start + BASE16_ENCODE_LENGTH(size));
  base16_encode_update(text->str + start, size, bytes);
}

static void add_number(GString *meaning, uint32_t number) {
  uint32_t portable = GUINT32_TO_LE(number);
  g_string_append_len(meaning, (const char *)&portable, sizeof portable);
}

static void add_graph(GString *meaning, const struct function *function) {
  for (uint32_t e = 0; e < function->edge_count; e++) {
    add_number(meaning, function->edges[e].from);
    add_number(meaning, function->edges[e].to);
  }
}

static void add_data_flow(GString *meaning, const struct function *function,
                          const struct obligation *obligation) {
  const struct variable *variable = &function->variables[obligation->owner];
  g_string_append(meaning, variable->name);
  add_number(meaning, variable->definition_count);
  add_number(meaning, variable->pair_count);
  if (obligation->kind == OBLIGATION_DEFINITION) {
    add_number(meaning, variable->definitions[obligation->part].node);
    return;
  }
  const struct pair *pair = &variable->pairs[obligation->part];
  add_number(meaning, variable->definitions[pair->definition].node);
  add_number(meaning, pair->use_node);
  add_number(meaning, pair->edge);
  if (obligation->kind == OBLIGATION_DU_PATH && obligation->detail != NONE)
    for (uint32_t s = pair->du_paths[obligation->detail].path; s != NONE;
         s = function->steps[s].previous)
      add_number(meaning, function->steps[s].edge);
}

static void add_obligation(GString *meaning, const struct observation *observation,
                           const struct obligation *obligation) {
  const struct function *function = observation->function;
  g_autofree char *identity = obligation_identity(obligation);
  g_string_append(meaning, identity);
  if (obligation->kind == OBLIGATION_CALL && function->calls[obligation->owner].callee)
    g_string_append(meaning, function->calls[obligation->owner].callee);
  if (obligation->kind == OBLIGATION_CALL)
    add_number(meaning, function->call_count);
  if (obligation->kind == OBLIGATION_COUPLING) {
    const struct function *writer =
        function_of(write_of(observation->source, obligation)->function);
    append_hex(meaning, writer->fingerprint.bytes, FINGERPRINT_SIZE);
    g_string_append(meaning, function->globals[obligation->owner].name);
  }
  if (obligation->kind == OBLIGATION_DEFINITION || obligation->kind == OBLIGATION_PAIR ||
      obligation->kind == OBLIGATION_DU_PATH)
    add_data_flow(meaning, function, obligation);
}

struct sealer sealer_for(const struct observation *observation, enum justification_rule rule) {
  g_autoptr(GString) meaning = g_string_new(justification_rule_name(rule));
  add_graph(meaning, observation->function);
  struct sealer sealer = {.observation = observation, .rule = rule};
  sha256_init(&sealer.hash);
  sha256_update(&sealer.hash, meaning->len, (const uint8_t *)meaning->str);
  return sealer;
}

char *seal_of(struct sealer sealer, const struct obligation *obligation) {
  g_autoptr(GString) meaning = g_string_new(NULL);
  if (obligation)
    add_obligation(meaning, sealer.observation, obligation);
  uint8_t digest[MEANING_SIZE];
  sha256_update(&sealer.hash, meaning->len, (const uint8_t *)meaning->str);
  sha256_digest(&sealer.hash, sizeof digest, digest);
  GString *seal = g_string_new(NULL);
  append_hex(seal, sealer.observation->function->fingerprint.bytes, FINGERPRINT_SIZE);
  append_hex(g_string_append_c(seal, '-'), digest, sizeof digest);
  return g_string_free(seal, false);
}

bool seal_is_for(const char *seal, const struct function *function) {
  g_autoptr(GString) prefix = g_string_new(NULL);
  append_hex(prefix, function->fingerprint.bytes, FINGERPRINT_SIZE);
  return g_str_has_prefix(seal, prefix->str);
}
