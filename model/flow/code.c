/* Builds a function's code. */
#include "model/flow/code.h"

struct code *code_new(void) {
  struct code *code = g_new0(struct code, 1);
  code->instructions = g_array_new(false, false, sizeof(struct instruction));
  code->targets = g_array_new(false, false, sizeof(struct target));
  code->objects = g_array_new(false, false, sizeof(struct object));
  code->globals = g_array_new(false, false, sizeof(struct global));
  return code;
}

void code_free(struct code *code) {
  g_array_unref(code->instructions);
  g_array_unref(code->targets);
  g_array_unref(code->objects);
  g_array_unref(code->globals);
  g_free(code);
}

uint32_t code_new_label(struct code *code) { return code->label_count++; }

static uint32_t append(struct code *code, struct instruction instruction) {
  instruction.first_target = code->targets->len;
  instruction.target_count = 0;
  g_array_append_val(code->instructions, instruction);
  return code->instructions->len - 1;
}

uint32_t code_add(struct code *code, struct instruction instruction) {
  uint32_t count = code->instructions->len;
  bool is_in_block = count > 0 && !ends_block(instruction_at(code, count - 1)->operation);
  struct instruction glue = instruction;
  if (instruction.operation == OP_LABEL && is_in_block) {
    glue.operation = OP_JUMP;
    append(code, glue);
    code_add_target(code, instruction.index, NONE);
  } else if (instruction.operation != OP_LABEL && !is_in_block) {
    glue.operation = OP_LABEL;
    glue.index = code_new_label(code);
    bool follows_stop = instruction_at(code, count - 1)->operation == OP_STOP;
    glue.part = follows_stop ? LABEL_AFTER_STOP : LABEL_PLAIN;
    append(code, glue);
  }
  return append(code, instruction);
}

void code_add_target(struct code *code, uint32_t label, uint32_t case_index) {
  struct target target = {label, case_index};
  g_array_append_val(code->targets, target);
  instruction_at(code, code->instructions->len - 1)->target_count++;
}
