/* The part of server.c for the host: passes each batch on stdin to a worker, starts another when
   that one ends, and writes the records to stdout. */
#include <sys/socket.h>
#include <sys/wait.h>

enum { TEXT_SIZE = 512, PLACES = 1024, BUFFER_SIZE = 1 << 18, COST_OF_FORK = 1500000 };

void __sanitizer_symbolize_pc(void *pc, const char *format, char *text, size_t size);

/* Returns "LINE FILE". The symbolizer is slow, and most faults come again. */
static const char *place_of(void *block) {
  static struct {
    void *block;
    char text[TEXT_SIZE];
  } places[PLACES];
  size_t slot = (uintptr_t)block % PLACES;
  if (places[slot].block != block)
    __sanitizer_symbolize_pc(places[slot].block = block, "%l %s", places[slot].text, TEXT_SIZE);
  return places[slot].text;
}

static int read_batch(void) {
  shared->step_count = shared->next_step = shared->record_count = shared->first_record = 0;
  for (struct gen_step *step = shared->steps;
       shared->step_count++ < sizeof shared->steps / sizeof *step &&
       fread_unlocked(step, sizeof *step, 1, stdin);
       step++)
    if (step->action == GEN_STEP_END && !step->bits)
      return 1;
  return 0;
}

static int write_records(uint32_t first, uint32_t end) {
  return fwrite(shared->records + first, sizeof *shared->records, end - first, stdout) ==
         end - first;
}

/* Gives a fault that has no place that of its last block. */
static int write_batch(void) {
  uint32_t count = shared->record_count, first = 0;
  uint64_t line = 0;
  for (uint32_t r = 0; r < count; r++) {
    struct gen_record *record = &shared->records[r];
    if (record->tag == GEN_RECORD_PLACE) {
      char *file;
      line = strtoul(place_of((void *)(uintptr_t)record->a), &file, 10);
      shared->record_count = count;
      emit_text(*file ? file + 1 : file);
      if (!write_records(first, r) || !write_records(count, shared->record_count))
        return 0;
      first = r + 1;
    } else if (record->tag == GEN_RECORD_END && line) {
      record->b = line;
      line = 0;
    }
  }
  return write_records(first, count) && fflush(stdout) == 0;
}

static pid_t start_worker(int *bell) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
    return -1;
  /* ASan's handlers for fork take many times as long, and there is no other thread. */
  pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
  if (child == 0) {
    close(ends[0]);
    dup2(ends[1], BELL);
    work();
  }
  close(ends[1]);
  *bell = ends[0];
  emit((struct gen_record){GEN_RECORD_COST, 0, COST_OF_FORK, 0});
  return child;
}

static int run_batch(void) {
  static pid_t child;
  static int bell;
  while (shared->next_step < shared->step_count) {
    char ring = 0;
    if (!child && (child = start_worker(&bell)) < 0)
      return 0;
    if (send(bell, &ring, 1, MSG_NOSIGNAL) == 1 && read(bell, &ring, 1) == 1)
      continue;
    int status;
    if (waitpid(child, &status, 0) != child ||
        (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_UNCONFINED))
      return 0;
    close(bell);
    child = 0;
    if ((!WIFEXITED(status) || WEXITSTATUS(status) != STATUS_RETIRED) &&
        shared->next_step < shared->step_count) {
      shared->record_count = shared->first_record;
      emit_text("a crash\n");
      end_candidate(GEN_FAULTED, 0, 0);
    }
  }
  return 1;
}

int __wrap_main(void) {
  shared = map(sizeof *shared, MAP_SHARED);
  (void)setvbuf(stdin, map(BUFFER_SIZE, MAP_PRIVATE), _IOFBF, BUFFER_SIZE);
  (void)setvbuf(stdout, map(BUFFER_SIZE, MAP_PRIVATE), _IOFBF, BUFFER_SIZE);
  while (read_batch())
    if (!run_batch() || !write_batch())
      return 2;
  return 0;
}
