/* Andersen's analysis, with the call graph found on the way. A pointer's target has an offset, but
   all the pointers within one object share a set. Few sets are distinct, so each round does a load,
   store or shift once for each set, and not once for each pointer. */
#include "assist/slice/code.h"

/* Beyond these, offsets would cost more than they tell. */
#define MOST_OFFSETS 64 /* in one object */
#define MOST_SHIFTED 64 /* targets in one set */

struct solver {
  struct code *code;
  GHashTable *targets; /* struct target -> its index + 1 */
  GHashTable *shifts;  /* struct target, whose object is a set -> a set */
  GHashTable *loads;   /* a set -> what it holds, in this round */
  GHashTable *stores;  /* a set -> what is stored in it, in this round */
  uint32_t *offset_counts;
  set_id *seen_pointers; /* by call */
  bool has_changed;
};

static unsigned hash_target(const void *key) {
  const struct target *target = key;
  return target->object * 0x9e3779b1 + (unsigned)target->offset;
}

static gboolean are_same_target(const void *left, const void *right) {
  const struct target *a = left;
  const struct target *b = right;
  return a->object == b->object && a->offset == b->offset;
}

static uint32_t target_at(struct solver *solver, uint32_t index, int64_t offset) {
  struct object *object = OBJECT(solver->code, index);
  struct target target = {
      index, offset < 0 || offset >= object->bits || object->is_function ? ANYWHERE : offset};
  uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(solver->targets, &target));
  if (known != 0)
    return known - 1;
  if (target.offset != ANYWHERE && solver->offset_counts[index]++ >= MOST_OFFSETS)
    return target_at(solver, index, ANYWHERE);
  object->is_shared = true;
  known = append(solver->code->targets, &target);
  g_hash_table_insert(solver->targets, g_memdup2(&target, sizeof target),
                      GUINT_TO_POINTER(known + 1));
  return known;
}

static set_id shifted(struct solver *solver, set_id set, int64_t offset) {
  struct code *code = solver->code;
  if (offset == 0 || set == EMPTY_SET)
    return set;
  struct target key = {set, set_size(code->sets, set) > MOST_SHIFTED ? ANYWHERE : offset};
  set_id result = GPOINTER_TO_UINT(g_hash_table_lookup(solver->shifts, &key));
  if (result != EMPTY_SET)
    return result;
  g_autoptr(GArray) members = numbers_new();
  FOR_MEMBERS (t, code->sets, set) {
    struct target from = *TARGET(code, t);
    bool is_known = from.offset != ANYWHERE && key.offset != ANYWHERE;
    append(members, &(uint32_t){target_at(solver, from.object,
                                          is_known ? from.offset + key.offset : ANYWHERE)});
  }
  result = set_of(code->sets, (void *)members->data, members->len);
  g_hash_table_insert(solver->shifts, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(result));
  return result;
}

static void include(struct solver *solver, uint32_t index, set_id set) {
  struct object *object = OBJECT(solver->code, index);
  set_id united = set_union(solver->code->sets, object->points_to, set);
  solver->has_changed |= united != object->points_to;
  object->points_to = united;
}

static set_id points_to(const struct solver *solver, uint32_t object) {
  return OBJECT(solver->code, object)->points_to;
}

static set_id loaded(struct solver *solver, set_id pointers) {
  void *known;
  if (g_hash_table_lookup_extended(solver->loads, GUINT_TO_POINTER(pointers), NULL, &known))
    return GPOINTER_TO_UINT(known);
  set_id content = EMPTY_SET;
  FOR_MEMBERS (t, solver->code->sets, pointers)
    content =
        set_union(solver->code->sets, content, points_to(solver, TARGET(solver->code, t)->object));
  g_hash_table_insert(solver->loads, GUINT_TO_POINTER(pointers), GUINT_TO_POINTER(content));
  return content;
}

static void apply_store(void *pointers, void *content, void *data) {
  struct solver *solver = data;
  FOR_MEMBERS (t, solver->code->sets, GPOINTER_TO_UINT(pointers))
    if (!OBJECT(solver->code, TARGET(solver->code, t)->object)->is_constant)
      include(solver, TARGET(solver->code, t)->object, GPOINTER_TO_UINT(content));
}

static void apply(struct solver *solver, const struct constraint *constraint) {
  set_id from = points_to(solver, constraint->from);
  if (from == EMPTY_SET)
    return;
  if (constraint->kind == CONSTRAINT_COPY) {
    include(solver, constraint->to, shifted(solver, from, constraint->offset));
  } else if (constraint->kind == CONSTRAINT_LOAD) {
    include(solver, constraint->to, loaded(solver, from));
  } else if (constraint->kind == CONSTRAINT_STORE) {
    void *pointers = GUINT_TO_POINTER(points_to(solver, constraint->to));
    set_id stored = GPOINTER_TO_UINT(g_hash_table_lookup(solver->stores, pointers));
    g_hash_table_insert(solver->stores, pointers,
                        GUINT_TO_POINTER(set_union(solver->code->sets, stored, from)));
  }
}

static void take_address(struct solver *solver, uint32_t to, uint32_t object, int64_t offset) {
  include(solver, to,
          set_of(solver->code->sets, &(uint32_t){target_at(solver, object, offset)}, 1));
}

static void add_definitions(const struct code *code, uint32_t index, GArray *routines) {
  const struct object *object = OBJECT(code, index);
  if (index == OBJECT_OUTSIDE || (object->is_function && object->body == NONE))
    append(routines, &(uint32_t){ROUTINE_OUTSIDE});
  for (uint32_t r = object->body; r != NONE; r = ROUTINE(code, r)->rival)
    append(routines, &r);
}

static void find_callees(struct solver *solver, uint32_t index) {
  struct code *code = solver->code;
  struct call_site *call = CALL(code, index);
  set_id pointers = points_to(solver, call->pointer);
  if (call->is_direct ? call->callees != EMPTY_SET : pointers == solver->seen_pointers[index])
    return;
  solver->seen_pointers[index] = pointers;
  g_autoptr(GArray) routines = numbers_new();
  if (call->is_direct)
    add_definitions(code, call->pointer, routines);
  FOR_MEMBERS (t, code->sets, pointers)
    add_definitions(code, TARGET(code, t)->object, routines);
  call->callees = set_of(code->sets, (void *)routines->data, routines->len);
  struct routine *caller = ROUTINE(code, call->caller);
  caller->callees = set_union(code->sets, caller->callees, call->callees);
}

static void apply_call(struct solver *solver, const struct call_site *call) {
  const struct code *code = solver->code;
  FOR_MEMBERS (r, code->sets, call->callees) {
    const struct routine *callee = ROUTINE(code, r);
    struct items parameters = callee->parameters;
    for (uint32_t a = 0; a < call->arguments.count; a++)
      if (a < parameters.count || callee->is_variadic)
        include(solver, NUMBER(code->parameters, parameters.first + MIN(a, parameters.count - 1)),
                points_to(solver, call->arguments.first + a));
    include(solver, call->result, points_to(solver, callee->result));
  }
}

static void apply_outside(struct solver *solver) {
  struct code *code = solver->code;
  set_id escaped = points_to(solver, OBJECT_OUTSIDE);
  include(solver, OBJECT_EXPOSED, escaped);
  apply(solver, &(struct constraint){CONSTRAINT_COPY, OBJECT_OUTSIDE, OBJECT_OUTSIDE, ANYWHERE});
  apply(solver, &(struct constraint){CONSTRAINT_LOAD, OBJECT_OUTSIDE, OBJECT_OUTSIDE, 0});
  apply(solver, &(struct constraint){CONSTRAINT_STORE, OBJECT_OUTSIDE, OBJECT_OUTSIDE, 0});
  FOR_MEMBERS (t, code->sets, escaped)
    for (uint32_t r = OBJECT(code, TARGET(code, t)->object)->body; r != NONE;
         r = ROUTINE(code, r)->rival)
      ROUTINE(code, r)->is_callback = ROUTINE(code, r)->is_root = true;
  for (uint32_t r = 0; r < code->routines->len; r++) {
    const struct routine *routine = ROUTINE(code, r);
    if (!routine->is_root && !routine->is_main)
      continue;
    FOR_ITEMS (p, routine->parameters) {
      const struct object *parameter = OBJECT(code, NUMBER(code->parameters, p));
      if (!parameter->program ||
          parameter->program->types[parameter->type].kind != TYPE_KIND_INTEGER)
        include(solver, NUMBER(code->parameters, p), escaped);
    }
    if (routine->is_root)
      include(solver, OBJECT_OUTSIDE, points_to(solver, routine->result));
  }
}

static void solve(struct solver *solver) {
  struct code *code = solver->code;
  do {
    solver->has_changed = false;
    apply_outside(solver);
    for (uint32_t c = 0; c < code->constraints->len; c++)
      apply(solver, ITEM(code->constraints, struct constraint, c));
    for (uint32_t c = 0; c < code->calls->len; c++) {
      find_callees(solver, c);
      apply_call(solver, CALL(code, c));
    }
    g_hash_table_foreach(solver->stores, apply_store, solver);
    g_hash_table_remove_all(solver->stores);
    g_hash_table_remove_all(solver->loads);
  } while (solver->has_changed);
}

/* Code that is not in the program, and is no library's, may use every public name. */
static void escape_names(struct solver *solver) {
  struct code *code = solver->code;
  bool has_main = false;
  for (uint32_t r = 0; r < code->routines->len; r++)
    has_main |= ROUTINE(code, r)->is_main;
  for (uint32_t o = 0; o < code->objects->len; o++)
    if (OBJECT(code, o)->is_function && OBJECT(code, o)->body == NONE &&
        !OBJECT(code, o)->is_system)
      g_ptr_array_add(code->unknown, (void *)OBJECT(code, o)->name);
  bool is_open = code->unknown->len > 0;
  for (uint32_t o = 0; o < code->objects->len; o++) {
    const struct object *object = OBJECT(code, o);
    bool is_named = object->is_function
                        ? is_open && !g_str_equal(object->name, "main")
                        : is_open || !has_main || code->has_asm || !object->is_defined;
    if (o == OBJECT_OUTSIDE || (object->is_public && is_named))
      take_address(solver, OBJECT_OUTSIDE, o, ANYWHERE);
  }
}

/* Returns `routines` with all that they call, directly or not. */
static set_id with_callees(struct code *code, set_id routines) {
  for (set_id done = EMPTY_SET; done != routines;) {
    set_id added = set_minus(code->sets, routines, done);
    done = routines;
    FOR_MEMBERS (r, code->sets, added)
      routines = set_union(code->sets, routines, ROUTINE(code, r)->callees);
  }
  return routines;
}

/* What main does not reach is a library's interface, an interrupt handler or a constructor. */
static void find_roots(struct code *code) {
  g_autoptr(GArray) mains = numbers_new();
  g_autofree bool *is_called = g_new0(bool, code->routines->len);
  for (uint32_t r = 0; r < code->routines->len; r++)
    if (ROUTINE(code, r)->is_main)
      append(mains, &r);
  for (uint32_t c = 0; c < code->calls->len; c++)
    FOR_MEMBERS (r, code->sets, CALL(code, c)->callees)
      is_called[r] |= CALL(code, c)->is_direct && r != CALL(code, c)->caller;
  set_id reached = with_callees(code, set_of(code->sets, (void *)mains->data, mains->len));
  for (uint32_t r = ROUTINE_OUTSIDE + 1; r < code->routines->len; r++) {
    const struct object *object = OBJECT(code, ROUTINE(code, r)->object);
    ROUTINE(code, r)->is_root |= set_next(code->sets, reached, r) != r && !object->is_system &&
                                 (object->is_public || !is_called[r]);
  }
}

/* Marks what `first` calls, directly or not, with `mark`. */
static void mark_callees(const struct code *code, uint32_t first, uint32_t *marks, uint32_t mark) {
  g_autoptr(GArray) queue = numbers_new();
  append(queue, &first);
  for (uint32_t q = 0; q < queue->len && marks[first] != mark; q++)
    FOR_MEMBERS (r, code->sets, ROUTINE(code, NUMBER(queue, q))->callees)
      if (marks[r] != mark) {
        marks[r] = mark;
        append(queue, &r);
      }
}

/* A callback may be entered again while it runs, and so may all that it calls. */
static void find_recursion(struct code *code) {
  g_autoptr(GArray) reentered = numbers_new();
  g_autofree uint32_t *marks = g_new0(uint32_t, code->routines->len);
  for (uint32_t r = 0; r < code->routines->len; r++) {
    struct routine *routine = ROUTINE(code, r);
    mark_callees(code, r, marks, r + 1);
    routine->is_recursive = marks[r] == r + 1 || routine->is_irregular;
    if (routine->is_callback)
      append(reentered, &r);
  }
  set_id all = with_callees(code, set_of(code->sets, (void *)reentered->data, reentered->len));
  FOR_MEMBERS (r, code->sets, all)
    ROUTINE(code, r)->is_recursive = true;
}

void solve_points_to(struct code *code) {
  g_autoptr(GHashTable) targets = g_hash_table_new_full(hash_target, are_same_target, g_free, NULL);
  g_autoptr(GHashTable) shifts = g_hash_table_new_full(hash_target, are_same_target, g_free, NULL);
  g_autoptr(GHashTable) loads = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) stores = g_hash_table_new(NULL, NULL);
  g_autofree uint32_t *offset_counts = g_new0(uint32_t, code->objects->len);
  g_autofree set_id *seen_pointers = g_new0(set_id, code->calls->len);
  struct solver solver = {code,   targets,       shifts,        loads,
                          stores, offset_counts, seen_pointers, false};
  escape_names(&solver);
  for (uint32_t c = 0; c < code->constraints->len; c++) {
    const struct constraint *constraint = ITEM(code->constraints, struct constraint, c);
    if (constraint->kind == CONSTRAINT_ADDRESS)
      take_address(&solver, constraint->to, constraint->from, constraint->offset);
  }
  solve(&solver);
  find_roots(code);
  solve(&solver);
  find_recursion(code);
}
