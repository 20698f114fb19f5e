/* Builds a unit again inside a file that includes it, so that tests can name what is static. */
#include "assist/generate/build.h"

#include <stdio.h>
#include <string.h>

#include "assist/generate/c_text.h"
#include "assist/generate/externals.h"
#include "assist/generate/support_files.h"
#include "assist/program/compile.h"
#include "model/sidecar.h"
#include "report/folders.h"

#define HITS_PREFIX "__structcov_hits_"

void add_words(GPtrArray *command, ...) {
  va_list words;
  va_start(words, command);
  for (const char *word; (word = va_arg(words, const char *));)
    g_ptr_array_add(command, g_strdup(word));
  va_end(words);
}

bool write_file(const char *folder, const char *name, const char *text, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  if (!make_folder(folder, error))
    return false;
  (void)remove(path); /* with no old file to replace, GLib does not wait for the disk */
  return g_file_set_contents(path, text, -1, error);
}

char *wrapper_text(const struct bench *bench, const char *header) {
  return g_strdup_printf("/* The code under test, and then its tests. */\n"
                         "#include \"generated.h\"\n%s#include \"%s\"\n#include \"%s\"\n",
                         bench->generation->runner ? "GEN_MARK_STATE;\n" : "",
                         bench->origin->sources[0], header);
}

GPtrArray *unit_command(const struct bench *bench) {
  GPtrArray *command = compile_command(bench->origin);
  for (unsigned w = command->len; w-- > 1;)
    if (g_str_has_prefix(command->pdata[w], "-fplugin-arg-structcov-probes="))
      g_ptr_array_remove_index(command, w);
  /* As a whole program, the unit cannot replace a function that the C library or CUnit calls. */
  add_words(command, "-w", "-fwhole-program", "-fno-lto", "-fno-common", "-fno-data-sections",
            "-fno-strict-aliasing", "-fno-profile-arcs", "-fno-test-coverage", "-U_FORTIFY_SOURCE",
            NULL);
  /* Else it may take it that an allocation succeeds, whatever the test says. */
  if (strverscmp(bench->origin->unit->compiler, "GCC 15") >= 0)
    add_words(command, "-fno-malloc-dce", NULL);
  /* UBSan reorders operands, so without it a unit that had it would be a variant. Traps need no
     library. */
  add_words(command, "-fno-sanitize=address,kernel-address,hwaddress,thread",
            "-fno-sanitize=pointer-compare,pointer-subtract", "-fsanitize-undefined-trap-on-error",
            NULL);
  if (!bench->generation->runner)
    add_words(command, "-fPIE", NULL);
  return command;
}

GPtrArray *link_command(const struct bench *bench) {
  const struct generation *generation = bench->generation;
  GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
  add_words(command, bench->origin->unit->driver, "-O1", "-w", NULL);
  for (string_list option = bench->origin->unit->options; *option; option++)
    if (g_str_has_prefix(*option, "-m") && !g_str_has_prefix(*option, "-mlibarch"))
      add_words(command, *option, NULL);
    else if (strcmp(*option, "-isysroot") == 0 && option[1]) /* what the driver made of --sysroot */
      g_ptr_array_add(command, g_strconcat("--sysroot=", option[1], NULL));
  if (generation->runner)
    g_ptr_array_add(command, g_strconcat("-DGEN_OUTPUT=", generation->output_function, NULL));
  else
    add_words(command, "-fPIE", "-pie", NULL);
  return command;
}

void end_link_command(GPtrArray *command, const struct bench *bench) {
  add_words(command, "-Wl,--wrap=main", NULL);
  for (char **word = bench->generation->link; word && *word; word++)
    add_words(command, *word, NULL);
  add_words(command, "-lm", NULL);
}

GPtrArray *runner_command(const struct generation *generation, const char *image) {
  GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
  bool is_placed = false;
  for (char **word = generation->runner; *word; word++) {
    GString *filled = g_string_new(*word);
    is_placed |= g_string_replace(filled, "{}", image, 0) > 0;
    g_ptr_array_add(command, g_string_free(filled, false));
  }
  if (!is_placed)
    add_words(command, image, NULL);
  return command;
}

/* Returns what keeps a test from calling the function, or NULL. */
static const char *obstacle_of(const struct goal *goal) {
  const struct program *program = goal->bench->program;
  const struct program_type *signature = signature_of(goal);
  if (signature->is_variadic)
    return "a variable number of arguments";
  if (strcmp(program_text(program, program->functions[goal->function].irregular),
             "a nested function") == 0)
    return "a nested function";
  for (uint32_t p = 0; p < parameter_count(goal); p++) {
    const struct program_type *type = &program->types[parameter_of(goal, p)->type];
    g_autofree char *spelled = spell_type(program, parameter_of(goal, p)->type);
    if (type->kind == TYPE_KIND_POINTER &&
        strstr(program_text(program, program->types[type->target].name), "__va_list"))
      return "a va_list parameter";
    if (!spelled)
      return "a parameter whose type has no name";
  }
  return NULL;
}

bool bench_export(struct bench *bench, GError **error) {
  if (strpbrk(bench->origin->sources[0], "\"\n"))
    return fail(error, "#include cannot name a path with a quote or a line break");
  const char *target = bench->origin->unit->target;
  if (!bench->generation->runner && !strstr(target, "linux"))
    return fail(error, "it is compiled for %s; name a simulator with --runner", target);
  if (bench->generation->runner && strstr(target, "linux"))
    return fail(error, "it is compiled for %s, and --runner is for firmware", target);
  bench->program = program_of_unit(bench->origin, error);
  for (unsigned g = 0; bench->program && g < bench->goals->len; g++) {
    struct goal *goal = bench->goals->pdata[g];
    goal->function = program_find_function(bench->program, goal->copy->function);
    const char *obstacle = goal->function == NONE ? "a function without code" : obstacle_of(goal);
    if (obstacle) {
      goal_note(goal, (struct place){0}, "not supported: %s", obstacle);
      goal->function = NONE;
    } else {
      goal->reach = reach_new(bench->program, goal->function);
    }
  }
  return bench->program != NULL;
}

static void append_call(GString *text, const struct goal *goal) {
  const struct program *program = goal->bench->program;
  const struct program_type *result = &program->types[signature_of(goal)->target];
  g_autofree char *spelled = spell_type(program, signature_of(goal)->target);
  g_string_append_printf(text, "  case %u: {\n    ", goal->function);
  if (spelled)
    g_string_append_printf(text, "%s gen_result = %s", spelled,
                           result->kind == TYPE_KIND_POINTER ? "(void *)" : "");
  append_callee(text, program, goal->function);
  for (uint32_t p = 0; p < parameter_count(goal); p++) {
    g_autofree char *type = spell_type(program, parameter_of(goal, p)->type);
    g_string_append_printf(text, "%s*(%s *)gen_objects[%u]", p ? ", " : "", type, p + 1);
  }
  g_string_append_printf(
      text, ");\n%s    return;\n  }\n",
      spelled ? "    __builtin_memcpy(gen_objects[0], &gen_result, sizeof gen_result);\n" : "");
}

static void append_addresses(GString *text, const struct bench *bench) {
  const struct program *program = bench->program;
  g_autofree bool *is_done = g_new0(bool, program->symbols_count + program->types_count);
  g_autoptr(GString) cases = g_string_new(NULL);
  for (const struct program_type *t = program->types; t < program->types + program->types_count;
       t++)
    if (t->kind == TYPE_KIND_POINTER && program->types[t->target].kind == TYPE_KIND_FUNCTION &&
        !is_done[callback_number(program, t->target)]) {
      uint32_t number = callback_number(program, t->target);
      is_done[number] = true;
      append_stub(text, program, number);
      g_string_append_printf(cases, "  case %u: return (void *)gen_stub_", number);
      append_stub_name(cases, program, number);
      g_string_append(cases, ";\n");
    }
  for (unsigned g = 0; g < bench->goals->len; g++) {
    const struct reach *reach = ((struct goal *)bench->goals->pdata[g])->reach;
    for (unsigned r = 0; reach && r < reach->roots->len; r++) {
      const struct input_place *place = &g_array_index(reach->roots, struct input_root, r).place;
      if (place->root != ROOT_GLOBAL || is_done[place->index])
        continue;
      is_done[place->index] = true;
      g_string_append_printf(cases, "  case %u: return (void *)&%s;\n", (unsigned)place->index,
                             program_text(program, program->symbols[place->index].name));
    }
  }
  g_string_append_printf(text,
                         "GEN_EXPORT void *gen_address(unsigned gen_symbol) {\n"
                         "  switch (gen_symbol) {\n%s  }\n  return 0;\n}\n",
                         cases->str);
}

static char *driver_text(const struct bench *bench) {
  GString *text = g_string_new("#pragma GCC system_header\n");
  append_externals(text, bench->program, !bench->generation->runner);
  append_addresses(text, bench);
  g_string_append(text, "__attribute__((__no_sanitize_coverage__, __no_sanitize_address__))\n"
                        "GEN_EXPORT void gen_call(unsigned gen_function, void **gen_objects) {\n"
                        "  switch (gen_function) {\n");
  for (unsigned g = 0; g < bench->goals->len; g++)
    if (((struct goal *)bench->goals->pdata[g])->function != NONE)
      append_call(text, bench->goals->pdata[g]);
  g_string_append(text, "  }\n}\n");
  return g_string_free(text, false);
}

static GBytes *read_bytes(const char *folder, const char *name, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
  return file ? g_mapped_file_get_bytes(file) : NULL;
}

static const struct function *function_in_harness(const struct goal *goal) {
  const struct unit *unit = goal->bench->harness;
  for (const struct function *f = unit->functions; f < unit->functions + unit->function_count; f++)
    if (f->at.line == goal->copy->function->at.line &&
        strcmp(f->name, goal->copy->function->name) == 0)
      return f;
  return NULL;
}

static bool compile_harness(struct bench *bench, GError **error) {
  g_autofree char *wrapper = wrapper_text(bench, "driver.h"), *driver = driver_text(bench);
  g_autofree char *source = g_build_filename(bench->folder, "unit.c", NULL);
  g_autofree char *object = g_build_filename(bench->folder, "unit.o", NULL);
  g_autofree char *directory = compile_directory(bench->origin);
  g_autoptr(GPtrArray) command = unit_command(bench);
  add_words(command, "-g1", "-fno-sanitize=all", "-fno-sanitize-undefined-trap-on-error",
            "-fsanitize=undefined,float-cast-overflow", "-fsanitize-recover=all",
            "-fsanitize-coverage=trace-pc,trace-cmp", "-c", source, "-o", object, NULL);
  if (!bench->generation->runner)
    add_words(command, "-fsanitize=address,pointer-subtract", NULL);
  for (const struct support_file *file = support_files; file->name; file++)
    if (!write_file(bench->folder, file->name, file->text, error))
      return false;
  if (!write_file(bench->folder, "unit.c", wrapper, error) ||
      !write_file(bench->folder, "driver.h", driver, error) ||
      !run_command(command, directory, error))
    return false;
  g_autoptr(GBytes) xml = read_bytes(bench->folder, "unit" SIDECAR_SUFFIX, error);
  bench->harness = xml ? sidecar_parse(xml, object, error) : NULL;
  for (unsigned g = 0; bench->harness && g < bench->goals->len; g++) {
    struct goal *goal = bench->goals->pdata[g];
    goal->in_harness = function_in_harness(goal);
  }
  return bench->harness != NULL;
}

/* The bytes are named before the unit's fingerprint is final, so only the object knows the name. */
static char *hits_definition(const struct bench *bench, GError **error) {
  g_autoptr(GBytes) object = read_bytes(bench->folder, "unit.o", error);
  if (!object)
    return NULL;
  const char *name = memmem(g_bytes_get_data(object, NULL), g_bytes_get_size(object), HITS_PREFIX,
                            strlen(HITS_PREFIX));
  if (!name) {
    fail(error, "its object has no probes");
    return NULL;
  }
  return g_strdup_printf("-DGEN_HITS=%.*s", (int)strlen(HITS_PREFIX) + 2 * FINGERPRINT_SIZE, name);
}

bool bench_build(struct bench *bench, GError **error) {
  g_autofree char *hits = compile_harness(bench, error) ? hits_definition(bench, error) : NULL;
  if (!hits)
    return false;
  g_autoptr(GPtrArray) command = link_command(bench);
  add_words(command, hits, "server.c", "support.c", NULL);
  if (bench->generation->runner) {
    add_words(command, "-c", NULL);
    return run_command(command, bench->folder, error);
  }
  /* Binding every symbol once saves doing it in each child. */
  add_words(command, "-O2", "unit.o", "-lasan", "-Wl,-z,now", "-o", "harness",
            "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=free", NULL);
  end_link_command(command, bench);
  return run_command(command, bench->folder, error);
}
