/* Feeds a fork server on the host, or links batches into firmware for the runner. */
#include "assist/generate/execution.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "assist/generate/build.h"
#include "assist/program/compile.h"

enum { SILENCE_MILLISECONDS = 15000, MAX_OUTPUT = 1 << 28, PIPE_BYTES = 1 << 18 };

/* In nanoseconds, both here and in the harness. On a board, a candidate shares its batch's link and
 * start. */
enum { COST_OF_BATCH = 40000, COST_OF_CANDIDATE = 9000, COST_OF_STEP = 180, COST_OF_RECORD = 50 };
enum { COST_OF_BLOCK = 20, COST_ON_BOARD = 10000000 };

/* Without the gap's protection, registers can lie at any 32-bit address but in the shadow. */
#define SANITIZER_OPTIONS                                                                          \
  "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"                \
  "protect_shadow_gap=0:max_allocation_size_mb=64:malloc_context_size=0:verify_asan_link_order=0:" \
  "detect_stack_use_after_return=0:detect_odr_violation=0:malloc_fill_byte=0:"                     \
  "quarantine_size_mb=1:thread_local_quarantine_size_kb=64:allocator_release_to_os_interval_ms=-1"

struct executor {
  const struct goal *goal;
  char *folder;
  GPid server; /* 0 until it is started */
  FILE *to, *from;
  char buffers[2][PIPE_BYTES];
};

struct executor *executor_new(const struct goal *goal) {
  struct executor *executor = g_new0(struct executor, 1);
  executor->goal = goal;
  executor->folder = g_strdup_printf("%s/%u", goal->bench->folder, goal->function);
  return executor;
}

void executor_free(struct executor *executor) {
  if (executor->server) {
    (void)fclose(executor->to);
    (void)fclose(executor->from);
    waitpid(executor->server, NULL, 0);
  }
  g_free(executor->folder);
  g_free(executor);
}

static void outcome_free(void *data) {
  struct outcome *outcome = data;
  g_string_free(outcome->fault, true);
  g_array_unref(outcome->probes);
  g_free(outcome->sets);
  g_array_unref(outcome->comparisons);
  g_array_unref(outcome->visits);
  g_array_unref(outcome->outputs);
  g_free(outcome);
}

static struct outcome *outcome_new(void) {
  struct outcome *outcome = g_new(struct outcome, 1);
  *outcome = (struct outcome){.ending = GEN_FAULTED,
                              .fault = g_string_new(NULL),
                              .probes = g_array_new(false, false, sizeof(uint32_t)),
                              .comparisons = g_array_new(false, false, sizeof(struct gen_record)),
                              .visits = g_array_new(false, false, sizeof(struct gen_record)),
                              .outputs = g_array_new(false, false, sizeof(struct output))};
  return outcome;
}

/* Returns true at the outcome's last record. The code under test may have damaged any of them. */
static bool take_record(struct outcome *outcome, const struct unit *unit,
                        struct gen_record record) {
  if (record.tag == GEN_RECORD_COMPARISON)
    g_array_append_val(outcome->comparisons, record);
  if (record.tag == GEN_RECORD_BLOCK)
    g_array_append_val(outcome->visits, record);
  for (uint64_t text = record.a; record.tag == GEN_RECORD_TEXT && text; text >>= 8)
    g_string_append_c(outcome->fault, (char)text);
  outcome->cost += record.tag == GEN_RECORD_COST ? record.a : COST_OF_RECORD;
  if (record.tag == GEN_RECORD_WATCH && outcome->watched < outcome->outputs->len) {
    struct output *output = &g_array_index(outcome->outputs, struct output, outcome->watched++);
    output->before = record.a;
    output->after = record.b;
  }
  if (record.tag == GEN_RECORD_HIT && record.a < unit->probe_count) {
    g_array_append_vals(outcome->probes, &(uint32_t){(uint32_t)record.a}, 1);
  } else if (record.tag == GEN_RECORD_HIT && record.a - unit->probe_count < unit->set_size) {
    outcome->sets = outcome->sets ? outcome->sets : g_malloc0(unit->set_size);
    outcome->sets[record.a - unit->probe_count] = (uint8_t)record.b;
  }
  if (record.tag != GEN_RECORD_END)
    return false;
  outcome->ending = MIN(record.site, GEN_FAULTED);
  outcome->blocks = record.a;
  outcome->cost += record.a * COST_OF_BLOCK;
  outcome->line = (unsigned)record.b;
  return true;
}

/* Fixed addresses keep the comparisons, and so the search, the same from run to run. */
static void prepare_child(void *is_anywhere) {
  if (!is_anywhere)
    personality(ADDR_NO_RANDOMIZE);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
}

static bool start_server(struct executor *executor, GError **error) {
  g_autofree char *path = g_build_filename(executor->goal->bench->folder, "harness", NULL);
  g_autofree char *runs = g_strconcat("STRUCTCOV_DIR=", executor->folder, NULL);
  char *environment[] = {runs, "ASAN_OPTIONS=" SANITIZER_OPTIONS, NULL};
  int to, from;
  if (!g_spawn_async_with_pipes(executor->goal->bench->folder, (char *[]){path, NULL}, environment,
                                G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, NULL, &executor->server,
                                &to, &from, NULL, error))
    return false;
  executor->to = fdopen(to, "w");
  executor->from = fdopen(from, "r");
  (void)setvbuf(executor->to, executor->buffers[0], _IOFBF, PIPE_BYTES);
  (void)setvbuf(executor->from, executor->buffers[1], _IOFBF, PIPE_BYTES);
  fcntl(to, F_SETPIPE_SZ, PIPE_BYTES);
  fcntl(from, F_SETPIPE_SZ, PIPE_BYTES);
  return true;
}

/* Runs as much of the batch from *next as the harness takes at once, and moves that past it. */
static bool run_on_host(struct executor *executor, const GPtrArray *batch,
                        const GPtrArray *outcomes, unsigned *next, GError **error) {
  if (!executor->server && !start_server(executor, error))
    return false;
  unsigned end = MIN(*next + GEN_MAX_BATCH, batch->len);
  for (unsigned b = *next; b < end; b++) {
    const GArray *steps = batch->pdata[b];
    g_array_index(steps, struct gen_step, steps->len - 1).bits = b + 1 < end;
    (void)fwrite(steps->data, sizeof(struct gen_step), steps->len, executor->to);
  }
  ((struct outcome *)outcomes->pdata[*next])->cost += COST_OF_BATCH;
  struct gen_record record;
  if (fflush(executor->to) == 0)
    while (*next < end && fread_unlocked(&record, sizeof record, 1, executor->from) == 1)
      *next += take_record(outcomes->pdata[*next], executor->goal->bench->harness, record);
  return *next == end || fail(error, "its harness stopped");
}

static char *output_of(GPtrArray *command, char **environment, const char *last, unsigned count,
                       bool is_anywhere, GError **error) {
  g_autofree char **words = g_new0(char *, command->len + 1UL);
  memcpy(words, command->pdata, command->len * sizeof *words);
  GPid child;
  struct pollfd from = {.events = POLLIN};
  if (!g_spawn_async_with_pipes(NULL, words, environment,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, prepare_child,
                                GINT_TO_POINTER(is_anywhere), &child, NULL, &from.fd, NULL, error))
    return NULL;
  GString *text = g_string_new(NULL);
  char buffer[BUFSIZ];
  size_t line = 0;
  for (ssize_t size; count > 0 && text->len < MAX_OUTPUT &&
                     poll(&from, 1, SILENCE_MILLISECONDS) > 0 &&
                     (size = read(from.fd, buffer, sizeof buffer)) > 0;)
    for (ssize_t i = 0; i < size && count > 0; i++) {
      g_string_append_c(text, buffer[i] ? buffer[i] : ' ');
      if (buffer[i] == '\n') {
        count -= last && g_str_has_prefix(text->str + line, last);
        line = text->len;
      }
    }
  kill(-child, SIGKILL);
  waitpid(child, NULL, 0);
  close(from.fd);
  return g_string_free(text, false);
}

char *run_for_output(GPtrArray *command, char **environment, const char *last, unsigned count,
                     GError **error) {
  return output_of(command, environment, last, count, false, error);
}

char *run_anywhere(GPtrArray *command, char **environment, GError **error) {
  return output_of(command, environment, NULL, 1, true, error);
}

static bool link_batch(const struct executor *executor, const GPtrArray *batch, unsigned first,
                       const char *image, GError **error) {
  const struct bench *bench = executor->goal->bench;
  g_autoptr(GString) text =
      g_string_new(".section .rodata\n.balign 8\n.globl gen_batch, gen_batch_end\ngen_batch:\n");
  for (unsigned b = first; b < batch->len; b++) {
    const GArray *steps = batch->pdata[b];
    for (size_t w = 0; w < steps->len * sizeof(struct gen_step) / sizeof(uint32_t); w++)
      g_string_append_printf(text, ".long %u\n", ((const uint32_t *)(void *)steps->data)[w]);
  }
  g_string_append(text, "gen_batch_end:\n");
  g_autoptr(GPtrArray) command = link_command(bench);
  g_ptr_array_add(command, g_build_filename(executor->folder, "batch.s", NULL));
  for (const char *const *name = (const char *[]){"server.o", "support.o", "unit.o", NULL}; *name;
       name++)
    g_ptr_array_add(command, g_build_filename(bench->folder, *name, NULL));
  add_words(command, "-o", image, NULL);
  end_link_command(command, bench);
  return write_file(executor->folder, "batch.s", text->str, error) &&
         run_command(command, NULL, error);
}

/* Runs the batch from *next, and moves that past the candidates that ended or stopped the board. */
static bool run_on_target(const struct executor *executor, const GPtrArray *batch,
                          const GPtrArray *outcomes, unsigned *next, GError **error) {
  const struct bench *bench = executor->goal->bench;
  g_autofree char *image = g_build_filename(executor->folder, "batch.elf", NULL);
  g_autoptr(GPtrArray) command = runner_command(bench->generation, image);
  g_autofree char *last = g_strdup_printf("@gen %x ", GEN_RECORD_END);
  g_autofree char *log = link_batch(executor, batch, *next, image, error)
                             ? run_for_output(command, NULL, last, batch->len - *next, error)
                             : NULL;
  if (!log)
    return false;
  char *line = strstr(log, "@gen start");
  if (!line)
    return fail(error,
                "the runner printed nothing of the firmware's; it has to copy what %s "
                "writes to its standard output",
                bench->generation->output_function);
  while (*next < batch->len && (line = strstr(line + 1, "@gen ")) && line[5] != 's') {
    uint64_t fields[4];
    line += strlen("@gen");
    for (size_t f = 0; f < G_N_ELEMENTS(fields); f++)
      fields[f] = g_ascii_strtoull(line, &line, 16);
    struct gen_record record = {(uint32_t)fields[0], (uint32_t)fields[1], fields[2], fields[3]};
    *next += take_record(outcomes->pdata[*next], bench->harness, record);
    line--;
  }
  if (*next < batch->len)
    g_string_assign(((struct outcome *)outcomes->pdata[(*next)++])->fault, "a crash or hang\n");
  return true;
}

GPtrArray *execute(struct executor *executor, const GPtrArray *tests, struct manner manner,
                   GError **error) {
  bool is_host = !executor->goal->bench->generation->runner;
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func(outcome_free);
  g_autoptr(GPtrArray) batch = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GPtrArray) awaited = g_ptr_array_new();
  for (unsigned t = 0; t < tests->len; t++) {
    struct outcome *outcome = outcome_new();
    g_autoptr(GArray) steps = g_array_sized_new(false, false, sizeof(struct gen_step), 64);
    g_ptr_array_add(outcomes, outcome);
    bool fits = encode_test(steps, outcome->outputs, executor->goal, tests->pdata[t], manner);
    outcome->cost = (is_host ? COST_OF_CANDIDATE : COST_ON_BOARD) + steps->len * COST_OF_STEP;
    if (fits) {
      g_ptr_array_add(batch, g_steal_pointer(&steps));
      g_ptr_array_add(awaited, outcome);
    }
  }
  bool is_ok = true;
  for (unsigned next = 0; is_ok && next < batch->len;)
    is_ok = is_host ? run_on_host(executor, batch, awaited, &next, error)
                    : run_on_target(executor, batch, awaited, &next, error);
  return is_ok ? g_steal_pointer(&outcomes) : NULL;
}
