/* What the machine's objects hold, byte by byte. */
#include "assist/symbolic/machine.h"

/* A byte is the 8 bits of `whole` from `shift`. Only the bits in `known` have been given a value.
 */
struct cell {
  formula whole;
  uint8_t shift, known;
  struct cause cause; /* only in a value's first byte */
};
enum { PAGE = 32 };

/* Most objects are used in one page, and most accesses follow one nearby. */
static void turn_to_page(struct object *object, uint64_t number) {
  if (object->page && !object->pages)
    object->pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  if (object->page)
    g_hash_table_insert(object->pages, GSIZE_TO_POINTER(object->page_number), object->page);
  void *page = NULL;
  if (object->pages)
    g_hash_table_steal_extended(object->pages, GSIZE_TO_POINTER(number), NULL, &page);
  object->page = page ? page : g_new0(struct cell, PAGE);
  object->page_number = number;
}

static struct cell *cell_at(struct object *object, uint64_t byte) {
  if (!object->page || object->page_number != byte / PAGE)
    turn_to_page(object, byte / PAGE);
  return &object->page[byte % PAGE];
}

void forget_object(struct object *object) {
  g_clear_pointer(&object->page, g_free);
  g_clear_pointer(&object->pages, g_hash_table_unref);
}

/* The part of a value that lies in one byte. */
struct piece {
  struct cell *cell;
  uint32_t width, in_byte, in_value;
  uint8_t mask;
};

static struct piece piece_at(struct machine *m, struct spot spot, uint32_t width, uint32_t done) {
  uint32_t start = (spot.bit + done) % 8, count = MIN(8 - start, width - done);
  bool is_big_endian = m->program->target->is_big_endian;
  struct piece piece = {cell_at(spot.object, (spot.bit + done) / 8), count,
                        is_big_endian ? 8 - start - count : start,
                        is_big_endian ? width - done - count : done, 0};
  piece.mask = (uint8_t)(mask_of(count) << piece.in_byte);
  m->pool->work++;
  return piece;
}

static formula bits_of(struct machine *m, const struct cell *cell, uint32_t shift, uint32_t width) {
  return cell->whole ? f_extract(m->pool, cell->whole, cell->shift + shift, width)
                     : f_constant(m->pool, width, 0);
}

static formula placed(struct machine *m, formula bits, uint32_t shift, uint32_t width) {
  return f_with(m->pool, F_SHIFT_LEFT, f_resize(m->pool, bits, width, false), shift);
}

static void put(struct machine *m, struct spot spot, formula bits, bool keeps_known) {
  struct piece piece;
  for (uint32_t done = 0; done < bits->width; done += piece.width) {
    piece = piece_at(m, spot, bits->width, done);
    struct cell *cell = piece.cell;
    if (keeps_known && (cell->known & piece.mask) == piece.mask)
      continue;
    if (piece.width == 8) {
      *cell = (struct cell){bits, (uint8_t)piece.in_value, .known = UINT8_MAX};
      continue;
    }
    formula part =
        placed(m, f_extract(m->pool, bits, piece.in_value, piece.width), piece.in_byte, 8);
    formula rest = f_with(m->pool, F_AND, bits_of(m, cell, 0, 8), (uint8_t)~piece.mask);
    *cell = (struct cell){f_or(m->pool, rest, part), .known = cell->known | piece.mask};
  }
}

void store(struct machine *m, struct spot spot, formula bits) {
  if (!spot.object || !need(m, f_truth(m->pool, !spot.object->is_read_only)))
    return;
  put(m, spot, bits, false);
  cell_at(spot.object, spot.bit / 8)->cause = m->cause;
}

static formula get(struct machine *m, struct spot spot, uint32_t width) {
  formula whole = cell_at(spot.object, spot.bit / 8)->whole;
  bool is_whole = whole && whole->width == width;
  struct piece piece;
  for (uint32_t done = 0; is_whole && done < width; done += piece.width) {
    piece = piece_at(m, spot, width, done);
    is_whole =
        piece.width == 8 && piece.cell->whole == whole && piece.cell->shift == piece.in_value;
  }
  formula value = is_whole ? whole : f_constant(m->pool, width, 0);
  for (uint32_t done = 0; !is_whole && done < width; done += piece.width) {
    piece = piece_at(m, spot, width, done);
    value =
        f_or(m->pool, value,
             placed(m, bits_of(m, piece.cell, piece.in_byte, piece.width), piece.in_value, width));
  }
  return value;
}

static uint32_t known_bits(struct machine *m, struct spot spot, uint32_t width) {
  uint32_t count = 0;
  struct piece piece;
  for (uint32_t done = 0; done < width; done += piece.width) {
    piece = piece_at(m, spot, width, done);
    count += (piece.cell->known & piece.mask) == piece.mask ? piece.width : 0;
  }
  return count;
}

bool is_cleared(struct machine *m, struct spot spot, uint32_t width) {
  return known_bits(m, spot, width) == width && f_is(get(m, spot, width), 0);
}

/* Evaluates an address in an initialiser. */
static formula constant_address(struct machine *m, uint32_t expression) {
  const struct program_expression *e = &m->program->expressions[expression];
  uint64_t offset = (uint64_t)e->value;
  if (e->kind == EXPRESSION_SYMBOL || e->kind == EXPRESSION_STRING)
    return address_of(m, static_object(m, expression));
  if (e->kind == EXPRESSION_MEMBER)
    offset = (uint64_t)m->program->members[e->index].position / 8;
  if (e->kind == EXPRESSION_ELEMENT)
    offset = (uint64_t)m->program->expressions[e->index].value * m->program->types[e->type].size;
  if (e->base == NONE || e->kind > EXPRESSION_SUM)
    return f_constant(m->pool, m->pointer_width, e->kind == EXPRESSION_INTEGER ? offset : 0);
  return f_with(m->pool, F_ADD, constant_address(m, e->base), offset);
}

/* Gives the place's scalar the value that it had when the call began. */
static void fill(struct machine *m, struct object *object, struct input_place place) {
  const struct program_type *type = &m->program->types[place.type];
  struct spot spot = {object, place.bit};
  uint32_t width = place_width(m->program, &place), other = NONE;
  uint64_t bits = 0;
  formula value;
  if (object->initial != NONE &&
      !initial_bits(m->program, object->initial, place.bit, width, &bits, &other)) {
    value = other == NONE ? f_truth(m->pool, false) : constant_address(m, other);
  } else if (object->kind == OBJECT_INPUT && is_modelled(type) &&
             (!type->is_const || object->root.root != ROOT_GLOBAL ||
              !m->program->symbols[object->symbol].is_defined) &&
             known_bits(m, spot, width) == 0) {
    place.root = object->root.root;
    place.index = object->root.index;
    place.occurrence = object->root.occurrence;
    value = take_input(m, place);
  } else {
    value = f_constant(m->pool, width, bits);
  }
  put(m, spot, f_resize(m->pool, value, width, false), true);
}

/* Fills the scalars that the object's own type has there. */
static void fill_as_declared(struct machine *m, struct spot spot, uint32_t width,
                             bool fills_pointers) {
  for (uint64_t bit = spot.bit; bit < spot.bit + width && spot.object->type != NONE;) {
    struct input_place place = {.bit = bit};
    bool is_found = (int64_t)bit >= 0 && find_scalar(m->program, spot.object->type, &place) &&
                    (fills_pointers || m->program->types[place.type].kind != TYPE_KIND_POINTER);
    uint32_t found = is_found ? place_width(m->program, &place) : 1;
    if (is_found && known_bits(m, (struct spot){spot.object, place.bit}, found) < found)
      fill(m, spot.object, place);
    bit = MAX(bit + 1, is_found ? place.bit + found : 0);
  }
}

static bool is_output(struct spot spot) {
  return spot.bit >= spot.object->output.bit && spot.bit < spot.object->output_end;
}

/* What is not set, the last stub that was given its address may have written. */
static bool fill_from_stub(struct machine *m, struct spot spot, struct input_place place) {
  struct input_place output = spot.object->output;
  if (!is_output(spot) || !is_modelled(&m->program->types[place.type]))
    return false;
  output.bit = spot.bit - output.bit;
  output.type = place.type;
  output.is_bit_field = place.is_bit_field;
  put(m, spot, take_input(m, output), true);
  return true;
}

formula load(struct machine *m, struct spot spot, uint32_t type, bool is_bit_field) {
  struct input_place place = {.bit = spot.bit, .type = type, .is_bit_field = is_bit_field};
  uint32_t width = place_width(m->program, &place), known;
  if (!spot.object)
    return f_constant(m->pool, width, 0);
  known = known_bits(m, spot, width);
  if (known < width && (known > 0 || !fill_from_stub(m, spot, place))) {
    if (spot.object->kind == OBJECT_LOCAL)
      need(m, f_truth(m->pool, known > 0));
    else if (known == 0 && (width != 8 || is_bit_field))
      fill(m, spot.object, place);
    else
      fill_as_declared(m, spot, width, spot.object->kind != OBJECT_INPUT);
    if (spot.object->kind != OBJECT_LOCAL && known_bits(m, spot, width) == 0)
      fill(m, spot.object, place);
  }
  m->cause = cell_at(spot.object, spot.bit / 8)->cause;
  return get(m, spot, width);
}

formula load_byte(struct machine *m, struct spot spot) {
  if (!spot.object)
    return f_constant(m->pool, 8, 0);
  bool is_unset = spot.object->kind == OBJECT_LOCAL && !is_output(spot);
  if (is_unset || known_bits(m, spot, 8) == 8)
    return get(m, spot, 8);
  if (m->inputs->byte != NONE)
    return load(m, spot, m->inputs->byte, false);
  fill_as_declared(m, spot, 8, true);
  return get(m, spot, 8);
}

void forget_bytes(struct machine *m, struct spot spot, uint64_t size) {
  for (; size-- > 0; spot.bit += 8, m->pool->work++)
    *cell_at(spot.object, spot.bit / 8) = (struct cell){0};
}

void copy_bytes(struct machine *m, struct spot to, struct spot from, uint64_t size) {
  if (!to.object || !from.object || !need(m, f_truth(m->pool, !to.object->is_read_only)))
    return;
  bool goes_down = to.object == from.object && (int64_t)to.bit > (int64_t)from.bit;
  bool is_bytes = from.object->pointer && !is_scalar(&m->program->types[from.object->type]) &&
                  m->program->types[from.object->type].members.count == 0;
  for (uint64_t done = 0; done < size; done++) {
    uint64_t byte = goes_down ? size - 1 - done : done;
    struct spot source = {from.object, from.bit + byte * 8};
    if (is_output(source))
      load_byte(m, source);
    if (from.object->kind != OBJECT_LOCAL && known_bits(m, source, 8) < 8)
      fill_as_declared(m, source, 8, true);
    if (is_bytes)
      load_byte(m, source);
    struct cell cell = *cell_at(from.object, source.bit / 8);
    cell.known = UINT8_MAX;
    *cell_at(to.object, (to.bit + byte * 8) / 8) = cell;
    m->pool->work += 3;
  }
}
