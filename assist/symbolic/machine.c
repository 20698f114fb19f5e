/* Sets up a run, and makes its sequence of calls. */
#include "assist/symbolic/machine.h"

enum { MOST_STEPS = 60000 };

static void run_outermost(struct machine *m) {
  const struct program *program = m->program;
  struct items parameters = program->functions[m->request->subject.function].parameters;
  struct frame frame = frame_new(m, m->request->subject.function, true);
  g_hash_table_remove_all(m->occurrences);
  for (guint o = 0; o < m->objects->len; o++) {
    struct object *object = m->objects->pdata[o];
    if (object->kind == OBJECT_INPUT)
      forget_object(object);
  }
  for (uint32_t p = 0; p < parameters.count; p++) {
    struct input_place place = {ROOT_PARAMETER, p,
                                .type = program->symbols[parameters.first + p].type};
    if (is_scalar(&program->types[place.type])) {
      set_local(&frame, parameters.first + p,
                is_modelled(&program->types[place.type]) ? take_input(m, place)
                                                         : f_truth(m->pool, false));
    } else {
      struct object *object = local_object(&frame, parameters.first + p);
      object->kind = OBJECT_INPUT;
      object->root = place;
    }
  }
  meet_assumptions(m, NULL);
  run_body(&frame);
  g_array_append_val(m->path->edges, (uint32_t){NONE});
  if (m->guide)
    guide_note_edge(m->guide, NONE);
}

/* Also readies the inputs for the next run. */
static void keep_values(struct machine *m) {
  for (guint i = 0; i < m->taken->len; i++) {
    struct input *input = m->taken->pdata[i];
    const formula variables[] = {input->variable, input->tie};
    for (size_t v = 0; v < G_N_ELEMENTS(variables); v++)
      if (variables[v] && variables[v]->value != variables[v]->usual)
        g_array_append_val(m->path->values, ((struct value){variables[v], variables[v]->value}));
    input->is_taken = false;
    input->last_use = 0;
  }
}

static struct trace *run_once(const struct search_request *request, struct inverter *inverter,
                              struct sequence sequence, struct guide *guide, bool *must_restart) {
  const struct program *program = request->subject.program;
  struct trace *trace = g_new(struct trace, 1);
  *trace = (struct trace){path_new(sequence), .begun = g_hash_table_new(NULL, NULL)};
  g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(object_free),
                       taken = g_ptr_array_new();
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL), held = g_hash_table_new(NULL, NULL),
                        occurrences = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) uses = g_array_new(false, false, sizeof(struct use));
  uint32_t width = program->target->pointer_size * 8;
  struct machine m = {.request = request,
                      .program = program,
                      .inputs = inverter->inputs,
                      .inverter = inverter,
                      .pool = inverter->inputs->pool,
                      .guide = guide,
                      .trace = trace,
                      .path = trace->path,
                      .objects = objects,
                      .taken = taken,
                      .named = named,
                      .held = held,
                      .uses = uses,
                      .occurrences = occurrences,
                      .pointer_width = width,
                      .offset_width = width / 2 + (width == 64 ? 16 : 1),
                      .statement = program->functions[request->subject.function].statements.first,
                      .most_steps = guide ? MIN(guide->most_steps, MOST_STEPS) : MOST_STEPS};
  if (guide)
    guide_begin(guide);
  for (; m.call < sequence.calls && !m.has_failed; m.call++)
    for (uint32_t left = m.call == sequence.repeated ? sequence.repeats : 1;
         left > 0 && !m.has_failed; left--)
      run_outermost(&m);
  trace->test = m.has_failed && !m.has_left ? NULL : test_of_run(&m);
  trace->path->has_ended = trace->test != NULL;
  keep_values(&m);
  *must_restart = m.must_restart;
  return trace;
}

struct trace *machine_run(const struct search_request *request, struct inverter *inverter,
                          struct sequence sequence, struct guide *guide) {
  enum { MOST_RESTARTS = 8 };
  for (int restarts = 0;; restarts++) {
    bool must_restart;
    struct trace *trace = run_once(request, inverter, sequence, guide, &must_restart);
    if (!must_restart || restarts == MOST_RESTARTS)
      return trace;
    trace_free(trace);
  }
}

void trace_free(struct trace *trace) {
  path_unref(trace->path);
  g_hash_table_unref(trace->begun);
  test_case_free(trace->test);
  g_free(trace);
}
