/* Links operations into a function's flow. */
#include "testsuite/reference/functions/builder.h"

void say(struct builder *builder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(builder->routine->text, format, arguments);
  va_end(arguments);
}

struct op *op_new(struct builder *builder, struct op op) {
  op.index = builder->routine->ops->len;
  struct op *copy = g_memdup2(&op, sizeof op);
  g_ptr_array_add(builder->routine->ops, copy);
  return copy;
}

struct op *label_new(struct builder *builder) {
  return op_new(builder, (struct op){.opcode = OP_LABEL});
}

void add_successor(struct op *from, struct op *to) {
  g_assert(from->next_count < MAX_SUCCESSORS);
  from->next[from->next_count++] = to;
}

void jump(struct builder *builder, struct op *target) {
  if (builder->last)
    add_successor(builder->last, target);
  builder->last = NULL;
}

void place(struct builder *builder, struct op *op) {
  jump(builder, op);
  builder->last = op;
}

void emit(struct builder *builder, struct op op) { place(builder, op_new(builder, op)); }

void emit_mark(struct builder *builder, enum mark mark) {
  emit(builder, (struct op){.opcode = OP_MARK, .mark = mark});
}
