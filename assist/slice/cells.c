/* Cuts objects into cells where their accesses begin and end, finds the cells that each routine
   touches, and chooses those whose accesses are followed in order and in calling context. */
#include "assist/slice/code.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CELLS 256  /* in one object; with more it is a single cell */
#define MOST_TARGETS 64 /* of a pointer whose accesses tell offsets apart */
#define NODE_BUDGET 1e6 /* for passing cells to and from calls; it takes about a second */

/* What accesses with the same footprint have in common. */
struct shape {
  uint32_t base; /* an object, or a points-to set */
  uint16_t is_indirect, is_write;
  int64_t offset, bits;
};

static struct shape shape_of(const struct code *code, const struct access *access) {
  struct shape shape = {access->object, access->is_indirect, access->mode >= ACCESS_WRITE,
                        access->offset, access->bits};
  if (access->is_indirect)
    shape.base = OBJECT(code, access->object)->points_to;
  if (shape.offset == ANYWHERE ||
      (access->is_indirect && set_size(code->sets, shape.base) > MOST_TARGETS)) {
    shape.offset = ANYWHERE;
    shape.bits = 0;
  }
  return shape;
}

static unsigned hash_shape(const void *key) {
  const struct shape *shape = key;
  return (shape->base * 2 + shape->is_write) * 0x9e3779b1 + (unsigned)shape->offset;
}

static gboolean are_same_shape(const void *left, const void *right) {
  return memcmp(left, right, sizeof(struct shape)) == 0;
}

/* Returns each distinct struct shape, numbered as the accesses' footprints then are. */
static GPtrArray *find_shapes(struct code *code) {
  GPtrArray *shapes = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) known = g_hash_table_new(hash_shape, are_same_shape);
  for (uint32_t a = 0; a < code->accesses->len; a++) {
    struct shape shape = shape_of(code, ACCESS(code, a));
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(known, &shape));
    if (number == 0) {
      g_ptr_array_add(shapes, g_memdup2(&shape, sizeof shape));
      number = shapes->len;
      g_hash_table_insert(known, shapes->pdata[number - 1], GUINT_TO_POINTER(number));
    }
    ACCESS(code, a)->footprint = number - 1;
  }
  return shapes;
}

struct extent {
  uint32_t object;
  int64_t from, to;
  bool is_exact;
};

static void add_extent(const struct code *code, const struct shape *shape, struct target start,
                       GArray *extents) {
  const struct object *object = OBJECT(code, start.object);
  if (object->is_function || start.object == OBJECT_LITERAL ||
      (shape->is_write && object->is_constant))
    return;
  struct extent extent = {start.object, 0, object->bits, false};
  if (start.offset != ANYWHERE && shape->offset != ANYWHERE) {
    int64_t from = start.offset + shape->offset;
    if (from >= 0 && from < object->bits)
      extent = (struct extent){start.object, from, MIN(from + shape->bits, object->bits), true};
  }
  append(extents, &extent);
}

static void find_extents(const struct code *code, const struct shape *shape, GArray *extents) {
  g_array_set_size(extents, 0);
  if (!shape->is_indirect)
    add_extent(code, shape, (struct target){shape->base, 0}, extents);
  else
    FOR_MEMBERS (t, code->sets, shape->base)
      add_extent(code, shape, *TARGET(code, t), extents);
}

static int compare_cuts(const void *left, const void *right) {
  const struct target *a = left;
  const struct target *b = right;
  return a->object != b->object ? (a->object > b->object) - (a->object < b->object)
                                : (a->offset > b->offset) - (a->offset < b->offset);
}

static GArray *find_cuts(const struct code *code, const GPtrArray *shapes, GArray *extents) {
  GArray *cuts = g_array_new(false, false, sizeof(struct target));
  for (uint32_t s = 0; s < shapes->len; s++) {
    find_extents(code, shapes->pdata[s], extents);
    for (uint32_t e = 0; e < extents->len; e++) {
      const struct extent *extent = ITEM(extents, struct extent, e);
      if (extent->from > 0)
        append(cuts, &(struct target){extent->object, extent->from});
      if (extent->to < OBJECT(code, extent->object)->bits)
        append(cuts, &(struct target){extent->object, extent->to});
    }
  }
  g_array_sort(cuts, compare_cuts);
  return cuts;
}

/* Shared cells come first, which keeps their sets short. */
static void cut_objects(struct code *code, const GArray *cuts, bool are_shared) {
  const struct target *cut = (const void *)cuts->data;
  for (uint32_t o = 0, c = 0; o < code->objects->len; o++) {
    struct object *object = OBJECT(code, o);
    object->is_shared |= object->owner == NONE;
    if (object->is_shared != are_shared || object->is_function)
      continue;
    object->is_many |=
        are_shared && object->owner != NONE && ROUTINE(code, object->owner)->is_recursive;
    uint32_t first = append(code->cells, &(struct cell){o, 0, object->bits, false});
    for (; c < cuts->len && cut[c].object <= o; c++)
      if (cut[c].object == o && cut[c].offset > CELL(code, code->cells->len - 1)->from) {
        CELL(code, code->cells->len - 1)->to = cut[c].offset;
        append(code->cells, &(struct cell){o, cut[c].offset, object->bits, false});
      }
    if (code->cells->len - first > MOST_CELLS) {
      g_array_set_size(code->cells, first + 1);
      CELL(code, first)->to = object->bits;
    }
    object->cells = (struct items){first, code->cells->len - first};
  }
}

static void add_footprint(struct code *code, const GArray *extents) {
  struct footprint footprint = {.ordered = numbers_new()};
  g_autoptr(GArray) shared = numbers_new();
  for (uint32_t e = 0; e < extents->len; e++) {
    const struct extent *extent = ITEM(extents, struct extent, e);
    const struct object *object = OBJECT(code, extent->object);
    FOR_ITEMS (c, object->cells)
      if (CELL(code, c)->from < extent->to && CELL(code, c)->to > extent->from)
        append(object->is_shared ? shared : footprint.ordered, &c);
    if (extents->len == 1 && extent->is_exact && !object->is_many) {
      footprint.from = extent->from;
      footprint.to = extent->to;
    }
  }
  if (shared->len > 0)
    footprint.shared = set_of(code->sets, (void *)shared->data, shared->len);
  append(code->footprints, &footprint);
}

static void unorder(struct code *code, set_id cells) {
  FOR_MEMBERS (c, code->sets, cells)
    CELL(code, c)->is_unordered = true;
}

static void find_own_effects(struct code *code, struct routine *routine) {
  routine->may_halt = routine->is_irregular;
  FOR_ITEMS (a, routine->actions) {
    routine->may_halt |= ACTION(code, a)->may_halt;
    FOR_ITEMS (i, ACTION(code, a)->accesses) {
      const struct access *access = ACCESS(code, i);
      set_id cells = FOOTPRINT(code, access->footprint)->shared;
      routine->touched = set_union(code->sets, routine->touched, cells);
      if (access->mode >= ACCESS_WRITE)
        routine->written = set_union(code->sets, routine->written, cells);
      if (access->is_volatile)
        unorder(code, cells);
    }
  }
}

/* Returns, for each routine, the shared cells that end with its one activation. */
static set_id *find_frames(struct code *code) {
  set_id *frames = g_new0(set_id, code->routines->len);
  for (uint32_t c = 0; c < code->cells->len; c++) {
    const struct object *object = OBJECT(code, CELL(code, c)->object);
    if (object->is_shared && object->owner != NONE && !object->is_many)
      frames[object->owner] =
          set_union(code->sets, frames[object->owner], set_of(code->sets, &c, 1));
  }
  return frames;
}

static void add_effects_of_callees(struct code *code) {
  g_autofree set_id *frames = find_frames(code);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (uint32_t r = 0; r < code->routines->len; r++) {
      struct routine *routine = ROUTINE(code, r);
      struct routine was = *routine;
      FOR_MEMBERS (c, code->sets, routine->callees) {
        routine->touched = set_union(code->sets, routine->touched, ROUTINE(code, c)->touched);
        routine->written = set_union(code->sets, routine->written, ROUTINE(code, c)->written);
        routine->may_halt |= ROUTINE(code, c)->may_halt;
      }
      routine->touched = set_minus(code->sets, routine->touched, frames[r]);
      routine->written = set_minus(code->sets, routine->written, frames[r]);
      has_changed |= routine->touched != was.touched || routine->written != was.written ||
                     routine->may_halt != was.may_halt;
    }
  }
}

struct price {
  uint32_t cell;
  double nodes;
};

static int compare_prices(const void *left, const void *right) {
  const struct price *a = left;
  const struct price *b = right;
  return a->nodes != b->nodes ? (a->nodes > b->nodes) - (a->nodes < b->nodes)
                              : (a->cell > b->cell) - (a->cell < b->cell);
}

/* A cell costs nodes at each call and join of each routine that it passes through, and summary
   edges with the other cells there. The dearest are given up. */
static void keep_to_budget(struct code *code) {
  g_autofree double *calls = g_new0(double, code->routines->len);
  for (uint32_t c = 0; c < code->calls->len; c++)
    FOR_MEMBERS (r, code->sets, CALL(code, c)->callees)
      calls[r]++;
  g_autofree struct price *prices = g_new0(struct price, code->cells->len);
  uint32_t count = 0;
  for (; count < code->cells->len && OBJECT(code, CELL(code, count)->object)->is_shared; count++)
    prices[count].cell = count;
  for (uint32_t r = 0; r < code->routines->len; r++) {
    const struct routine *routine = ROUTINE(code, r);
    double nodes = (calls[r] + 1) * (2 + set_size(code->sets, routine->written) / 32.0) +
                   routine->actions.count / 8.0;
    FOR_MEMBERS (c, code->sets, routine->touched)
      prices[c].nodes += CELL(code, c)->is_unordered ? 0 : nodes;
  }
  qsort(prices, count, sizeof *prices, compare_prices);
  double spent = 0;
  for (uint32_t p = 0; p < count; p++) {
    spent += prices[p].nodes;
    CELL(code, prices[p].cell)->is_unordered |= spent > NODE_BUDGET;
  }
}

static void choose_ordered_cells(struct code *code) {
  for (uint32_t r = 0; r < code->routines->len; r++) {
    const struct routine *routine = ROUTINE(code, r);
    if (routine->is_irregular || routine->is_callback ||
        (routine->is_root && !code->options->has_ports))
      unorder(code, routine->touched);
    if (routine->is_callback)
      CELL(code, OBJECT(code, OBJECT_OUTSIDE)->cells.first)->is_unordered = true;
  }
  keep_to_budget(code);
  g_autoptr(GArray) cells = numbers_new();
  for (uint32_t c = 0; c < code->cells->len; c++)
    if (CELL(code, c)->is_unordered)
      append(cells, &c);
  set_id unordered = set_of(code->sets, (void *)cells->data, cells->len);
  for (uint32_t r = 0; r < code->routines->len; r++) {
    ROUTINE(code, r)->touched = set_minus(code->sets, ROUTINE(code, r)->touched, unordered);
    ROUTINE(code, r)->written = set_minus(code->sets, ROUTINE(code, r)->written, unordered);
  }
  for (uint32_t f = 0; f < code->footprints->len; f++)
    FOR_MEMBERS (c, code->sets, FOOTPRINT(code, f)->shared)
      if (!CELL(code, c)->is_unordered)
        append(FOOTPRINT(code, f)->ordered, &c);
}

void find_cells(struct code *code) {
  g_autoptr(GPtrArray) shapes = find_shapes(code);
  g_autoptr(GArray) extents = g_array_new(false, false, sizeof(struct extent));
  g_autoptr(GArray) cuts = find_cuts(code, shapes, extents);
  cut_objects(code, cuts, true);
  cut_objects(code, cuts, false);
  for (uint32_t s = 0; s < shapes->len; s++) {
    find_extents(code, shapes->pdata[s], extents);
    add_footprint(code, extents);
  }
  for (uint32_t r = 0; r < code->routines->len; r++)
    find_own_effects(code, ROUTINE(code, r));
  add_effects_of_callees(code);
  choose_ordered_cells(code);
}

/* Returns the member of a struct that holds the bits from `from` to `to`, or NULL. */
static const struct program_member *member_around(const struct program *program, uint32_t type,
                                                  int64_t from, int64_t to) {
  if (program->types[type].kind != TYPE_KIND_STRUCT)
    return NULL;
  const struct program_member *found = NULL;
  FOR_ITEMS (m, program->types[type].members)
    if (program->members[m].position <= from)
      found = &program->members[m];
    else if (program->members[m].position < to)
      return NULL;
  return found;
}

char *cell_name(const struct code *code, uint32_t cell) {
  const struct cell *part = CELL(code, cell);
  const struct object *object = OBJECT(code, part->object);
  GString *name = g_string_new(*object->name ? object->name : "(unnamed)");
  uint32_t type = object->type;
  int64_t start = 0;
  const struct program_member *member;
  while (object->program &&
         (member = member_around(object->program, type, part->from - start, part->to - start))) {
    if (member->name != 0)
      g_string_append_printf(name, ".%s", program_text(object->program, member->name));
    start += member->position;
    type = member->type;
  }
  return g_string_free(name, false);
}
