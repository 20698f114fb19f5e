/* Writes a program of random functions and its tests; prints the figures that they must earn.
   usage: functions SEED DU_PATH_LIMIT [PATH_LIMIT edge-pair|prime-path|path|sidetrip...]
   It writes subject.c, driver.c, input.txt and output.txt. A du-path limit of 0 leaves data flow
   out. */
#include "testsuite/reference/functions/graph.h"

#include <stdlib.h>

/* Most functions are tiny, so that a fault shows in one that is easy to read. */
enum { ROUTINE_COUNT = 40, TINY_ROUTINES = 28, MAX_TESTS = 8, MAX_ATTEMPTS = 40 };

static void save_program(const GPtrArray *routines) {
  GString *subject = g_string_new("extern unsigned g, h;\nunsigned may_leave(unsigned);\n");
  GString *driver =
      g_string_new("#include \"functions_driver.h\"\n"
                   "static unsigned call(unsigned index, unsigned p, unsigned q) {\n");
  for (unsigned i = 0; i < routines->len; i++) {
    const struct routine *routine = routines->pdata[i];
    g_string_append(subject, routine->text->str);
    g_string_append_printf(driver, "  %s f%u(unsigned, unsigned);\n",
                           routine->is_void ? "void" : "unsigned", i);
    g_string_append_printf(driver, "  if (index == %u) return f%u(p, q)%s;\n", i, i,
                           routine->is_void ? ", 0" : "");
  }
  save_text("subject.c", subject);
  save_text("driver.c", g_string_append(driver, "  abort();\n}\n"));
}

static void run_tests(struct routine *routine, GString *input, GString *output) {
  unsigned wanted = 1 + random_below(MAX_TESTS);
  for (unsigned attempt = 0; wanted && attempt < MAX_ATTEMPTS; attempt++) {
    unsigned values[FIRST_LOCAL];
    for (unsigned i = 0; i < FIRST_LOCAL; i++)
      values[i] = one_in(4) ? 0 : random_below(35);
    if (!run_routine(routine, values, output))
      continue;
    g_string_append_printf(input, "%u %u %u %u %u\n", routine->index, values[0], values[1],
                           values[2], values[3]);
    wanted--;
  }
}

int main(int argc, char **argv) {
  if (argc < 3)
    g_error("usage: functions SEED DU_PATH_LIMIT [PATH_LIMIT CRITERION...]");
  g_random_set_seed((guint32)strtoul(argv[1], NULL, 10));
  unsigned du_path_limit = (unsigned)strtoul(argv[2], NULL, 10);

  g_autoptr(GPtrArray) routines = g_ptr_array_new_with_free_func(routine_free);
  GString *input = g_string_new(""), *output = g_string_new("");
  for (unsigned i = 0; i < ROUTINE_COUNT; i++) {
    add_random_routine(routines, i < TINY_ROUTINES ? 1 + i / 6 : 6 + random_below(10));
    run_tests(routines->pdata[i], input, output);
  }
  save_program(routines);
  save_text("input.txt", input);
  save_text("output.txt", output);

  for (unsigned i = 0; i < routines->len; i++) {
    struct graph *graph = graph_new(routines->pdata[i]);
    print_control_flow_figures(graph);
    bool allows_sidetrips = false;
    for (int j = 4; j < argc; j++)
      if (g_str_equal(argv[j], "sidetrip"))
        allows_sidetrips = true;
      else
        print_route_figure(graph, argv[j], (unsigned)strtoul(argv[3], NULL, 10));
    if (du_path_limit)
      print_data_flow_figures(graph, du_path_limit, allows_sidetrips);
    graph_free(graph);
  }
  return EXIT_SUCCESS;
}
