/* Where scalars lie in types, and what initialisers put there. */
#include "assist/symbolic/layout.h"

#include "assist/symbolic/formula.h"

uint32_t value_width(const struct program_type *type) {
  return is_modelled(type) ? type->precision : 64;
}

uint32_t stored_width(const struct program_type *type, bool is_bit_field) {
  return is_bit_field || !is_modelled(type) ? value_width(type) : (uint32_t)type->size * 8;
}

uint32_t place_width(const struct program *program, const struct input_place *place) {
  return stored_width(&program->types[place->type], place->is_bit_field);
}

uint32_t byte_type(const struct program *program) {
  for (uint32_t t = 0; t < program->types_count; t++) {
    const struct program_type *type = &program->types[t];
    if (type->kind == TYPE_KIND_INTEGER && type->precision == 8 && type->name &&
        type->members.count == 0 && !type->is_const && !type->is_volatile)
      return t;
  }
  return NONE;
}

bool *find_parameter_targets(const struct program *program) {
  bool *found = g_new0(bool, program->types_count);
  for (size_t s = 0; s < program->symbols_count; s++) {
    const struct program_type *type = &program->types[program->symbols[s].type];
    if (program->symbols[s].kind == SYMBOL_PARAMETER && type->kind == TYPE_KIND_POINTER)
      found[type->target] = program->types[type->target].kind == TYPE_KIND_STRUCT;
  }
  return found;
}

bool is_bit_field(const struct program *program, uint32_t expression) {
  const struct program_expression *e = &program->expressions[expression];
  return e->kind == EXPRESSION_MEMBER && program->members[e->index].is_bit_field;
}

bool is_volatile(const struct program *program, uint32_t expression) {
  const struct program_expression *e = &program->expressions[expression];
  bool is_part =
      e->kind == EXPRESSION_MEMBER || e->kind == EXPRESSION_ELEMENT || e->kind == EXPRESSION_BITS;
  if (e->kind == EXPRESSION_POINTEE && type_of(program, e->base)->kind == TYPE_KIND_POINTER &&
      program->types[type_of(program, e->base)->target].is_volatile)
    return true;
  return program->types[e->type].is_volatile || (is_part && is_volatile(program, e->base));
}

bool is_read_only(const struct program *program, const struct program_symbol *symbol) {
  const struct program_type *type = &program->types[symbol->type];
  while (type->kind == TYPE_KIND_ARRAY && !type->is_const)
    type = &program->types[type->target];
  return type->is_const && !type->is_volatile;
}

static bool holds_bit(const struct program *program, const struct program_member *member,
                      uint64_t bit) {
  const struct program_type *type = &program->types[member->type];
  uint64_t start = (uint64_t)member->position;
  bool is_open_ended = type->size == SIZE_UNKNOWN;
  return bit >= start &&
         (is_open_ended || bit - start < (member->is_bit_field ? type->precision : type->size * 8));
}

static bool find_scalar_from(const struct program *program, uint32_t index, uint64_t start,
                             struct input_place *place) {
  const struct program_type *type = &program->types[index];
  if (type->kind == TYPE_KIND_ARRAY) {
    uint64_t stride = stride_of(&program->types[type->target]) * 8;
    return find_scalar_from(program, type->target, place->bit - (place->bit - start) % stride,
                            place);
  }
  if (is_scalar(type)) {
    place->bit = start;
    place->type = index;
    return true;
  }
  bool has_fields = type->kind == TYPE_KIND_STRUCT || type->kind == TYPE_KIND_UNION;
  for (uint32_t m = 0; has_fields && m < type->members.count; m++) {
    const struct program_member *member = &program->members[type->members.first + m];
    place->is_bit_field = member->is_bit_field;
    if (holds_bit(program, member, place->bit - start) && (member->name || !member->is_bit_field) &&
        find_scalar_from(program, member->type, start + (uint64_t)member->position, place))
      return true;
  }
  return false;
}

bool find_scalar(const struct program *program, uint32_t type, struct input_place *place) {
  const struct program_type *whole = &program->types[type];
  place->is_bit_field = false;
  return find_scalar_from(
      program, type,
      whole->kind == TYPE_KIND_ARRAY ? 0 : place->bit - place->bit % (stride_of(whole) * 8), place);
}

static bool is_way_to(GString *text, const struct program *program, uint32_t index, uint64_t bit,
                      const struct input_place *place) {
  const struct program_type *type = &program->types[index], *wanted = &program->types[place->type];
  if (is_scalar(type))
    return bit == 0 && type->kind == wanted->kind && type->precision == wanted->precision;
  gsize length = text->len;
  if (type->kind == TYPE_KIND_ARRAY) {
    uint64_t stride = stride_of(&program->types[type->target]) * 8;
    g_string_append_printf(text, "[%" G_GUINT64_FORMAT "]", bit / stride);
    if (bit / 8 < type->size && is_way_to(text, program, type->target, bit % stride, place))
      return true;
  }
  bool has_fields = type->kind == TYPE_KIND_STRUCT || type->kind == TYPE_KIND_UNION;
  for (uint32_t m = 0; has_fields && m < type->members.count; m++) {
    const struct program_member *member = &program->members[type->members.first + m];
    if (!holds_bit(program, member, bit) || (member->is_bit_field && !member->name))
      continue;
    if (member->name)
      g_string_append_printf(text, ".%s", program_text(program, member->name));
    if (is_way_to(text, program, member->type, bit - (uint64_t)member->position, place))
      return true;
    g_string_truncate(text, length);
  }
  g_string_truncate(text, length);
  return false;
}

bool append_designator(GString *text, const struct program *program, uint32_t type,
                       const struct input_place *place) {
  return is_way_to(text, program, type, place->bit, place);
}

/* The innermost part of an initialiser that holds some bit. */
struct initial_part {
  uint32_t expression; /* NONE among the zeros that are left out */
  uint64_t start, width;
};

static uint64_t width_of_part(const struct program *program, const struct program_type *whole,
                              const struct program_expression *part) {
  const struct program_type *type = &program->types[part->type];
  for (uint32_t m = 0; whole->kind != TYPE_KIND_ARRAY && m < whole->members.count; m++) {
    const struct program_member *member = &program->members[whole->members.first + m];
    if (member->is_bit_field && member->position == part->value &&
        program->types[member->type].precision == type->precision)
      return type->precision;
  }
  return type->size == SIZE_UNKNOWN ? UINT64_MAX : type->size * 8;
}

static struct initial_part part_at(const struct program *program, uint32_t initial, uint64_t bit) {
  struct initial_part at = {initial, 0, initial == NONE ? 0 : type_of(program, initial)->size * 8};
  while (at.expression != NONE && program->expressions[at.expression].kind == EXPRESSION_BRACES) {
    const struct program_expression *braces = &program->expressions[at.expression];
    const uint32_t *parts = &program->operands[braces->base];
    uint32_t low = 0;
    for (uint32_t high = braces->index; low < high;) {
      uint32_t middle = (low + high) / 2;
      if ((uint64_t)program->expressions[parts[middle]].value <= bit - at.start)
        low = middle + 1;
      else
        high = middle;
    }
    if (low == 0)
      return (struct initial_part){NONE, 0, 0};
    const struct program_expression *part = &program->expressions[parts[low - 1]];
    at = (struct initial_part){part->base, at.start + (uint64_t)part->value,
                               width_of_part(program, &program->types[braces->type], part)};
    if (bit - at.start >= at.width)
      at.expression = NONE;
  }
  return at;
}

/* Narrows a string to one byte of it. Returns false for what is no plain number. */
static bool number_in(const struct program *program, struct initial_part *part, uint64_t bit,
                      uint64_t *number) {
  if (part->expression == NONE) {
    *part = (struct initial_part){NONE, bit, 1};
    *number = 0;
    return true;
  }
  const struct program_expression *e = &program->expressions[part->expression];
  if (e->kind == EXPRESSION_STRING) {
    uint64_t byte = (bit - part->start) / 8;
    *number = byte < (uint64_t)e->value ? (uint8_t)program->text[e->index + byte] : 0;
    *part = (struct initial_part){NONE, part->start + byte * 8, 8};
    return true;
  }
  *number = (uint64_t)e->value;
  if (e->kind == EXPRESSION_FLOAT)
    *number = float_bits(float_value(*number, 64), (uint32_t)part->width);
  return e->kind <= EXPRESSION_FLOAT && is_modelled(&program->types[e->type]);
}

bool initial_bits(const struct program *program, uint32_t initial, uint64_t bit, uint32_t width,
                  uint64_t *bits, uint32_t *other) {
  bool is_big_endian = program->target->is_big_endian;
  *bits = 0;
  for (uint64_t at = bit, end; at < bit + width; at = end) {
    struct initial_part part = part_at(program, initial, at);
    uint64_t number;
    if (!number_in(program, &part, at, &number)) {
      *other = part.start == bit && part.width == width ? part.expression : NONE;
      return false;
    }
    end = MIN(part.start + part.width, bit + width);
    if (end <= at)
      break;
    number >>= is_big_endian ? part.start + part.width - end : at - part.start;
    *bits |= (number & mask_of((uint32_t)(end - at)))
             << (is_big_endian ? bit + width - end : at - bit);
  }
  return true;
}

uint32_t edge_ahead(const struct program *program, uint32_t statement) {
  enum { FARTHEST = 6 };
  for (int step = 0; step < FARTHEST; step++) {
    const struct program_statement *s = &program->statements[statement];
    if (s->kind == STATEMENT_EDGE)
      return s->edge;
    if (s->kind == STATEMENT_GOTO && s->operands.count == 0)
      statement = program->jumps[s->jumps.first].to;
    else if (s->kind == STATEMENT_ASSIGN)
      statement++;
    else
      break;
  }
  return NONE;
}

uint32_t callee_of(const struct program *program, const struct program_statement *call) {
  const struct program_expression *e = &program->expressions[operand_of(program, call, 0)];
  if (e->kind != EXPRESSION_ADDRESS)
    return NONE;
  e = &program->expressions[e->base];
  return e->kind == EXPRESSION_SYMBOL && program->symbols[e->index].kind == SYMBOL_FUNCTION
             ? e->index
             : NONE;
}

const char *plain_name(const struct program *program, uint32_t symbol) {
  static const char prefix[] = "__builtin_";
  const char *name = program_text(program, program->symbols[symbol].name);
  return g_str_has_prefix(name, prefix) ? name + sizeof prefix - 1 : name;
}

uint32_t symbol_around(const struct program *program, uint32_t expression) {
  const struct program_expression *e = &program->expressions[expression];
  if (e->kind == EXPRESSION_SYMBOL)
    return e->index;
  bool is_part = e->kind == EXPRESSION_MEMBER || e->kind == EXPRESSION_ELEMENT ||
                 e->kind == EXPRESSION_BITS || e->kind == EXPRESSION_OTHER;
  return is_part && e->base != NONE ? symbol_around(program, e->base) : NONE;
}
