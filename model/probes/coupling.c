/* Lists a function's reads and writes of globals, and requests what records which write each read
   saw. Only the report knows all units, so it makes the pairs. */
#include "model/fingerprint.h"
#include "model/probes/planner.h"
#include "model/sets.h"

#include <string.h>

/* A read that sees more writes than this leaves its other pairs unmeasured. */
#define MAX_WRITES_SEEN 64

/* The same in every unit that compiles the function, and wherever the function is moved. */
static uint32_t tag_of(const struct function *function, const char *file, uint32_t index) {
  g_autoptr(GString) text =
      g_string_new_len((const char *)&function->fingerprint, FINGERPRINT_SIZE);
  g_string_append_printf(text, "%u %s", index, file);
  struct fingerprint hash = fingerprint_of(text->str, text->len);
  uint32_t tag;
  memcpy(&tag, hash.bytes, sizeof tag);
  return MAX(tag, 1); /* 0 is no tag */
}

/* The compiler can read twice what the user wrote once, as the index in a[g] += 1. */
static uint32_t find_read(const GArray *accesses, const struct global_access *read) {
  for (uint32_t a = accesses->len; a-- > 0;) {
    const struct global_access *other = BODY_ITEM(accesses, global_access, a);
    if (memcmp(&other->at, &read->at, sizeof read->at) != 0)
      break;
    if (!other->is_write && other->name == read->name)
      return a;
  }
  return NONE;
}

static void add_access(struct planner *planner, GArray *accesses, position where, uint32_t index,
                       bool is_probed) {
  const struct code *code = planner->graph->code;
  const struct instruction *instruction = instruction_at(code, where);
  const struct global *global = BODY_ITEM(code->globals, global, index);
  struct global_access access = {global->name, global->declared_at, instruction->at,
                                 .is_write = instruction->operation == OP_DEFINE};
  struct action action = {access.is_write ? ACTION_LEAVE_TAG : ACTION_RECORD_TAG, .source = index,
                          .target = access.is_write ? NONE : find_read(accesses, &access)};
  if (action.target == NONE) {
    action.target = accesses->len;
    if (is_probed && access.is_write)
      access.tag = tag_of(&planner->body->function, code->file_name, accesses->len);
    else if (is_probed)
      access.set = add_set_to_unit(planner->unit, MAX_WRITES_SEEN, TAG_SIZE);
    g_array_append_val(accesses, access);
  }
  request_action(planner, where, action);
}

void request_coupling(struct planner *planner, bool is_probed) {
  const struct code *code = planner->graph->code;
  GArray *accesses = g_array_new(false, false, sizeof(struct global_access));
  for (uint32_t i = 0; i < code->instructions->len; i++) {
    const struct instruction *instruction = instruction_at(code, i);
    if ((instruction->operation != OP_USE && instruction->operation != OP_DEFINE) ||
        !planner->graph->blocks[planner->block_of[i]].is_kept)
      continue;
    const struct object *object = BODY_ITEM(code->objects, object, instruction->index);
    for (uint32_t g = 0; g < object->global_count; g++)
      add_access(planner, accesses, i, object->first_global + g, is_probed);
  }
  struct function *function = &planner->body->function;
  function->globals = take_elements(accesses, &function->global_count);
}
