/* The part of server.c for firmware: runs the batch that is linked in, and prints the records. */
enum { ARENA_SIZE = 16384, GAP = 16 };

extern const struct gen_step gen_batch[], gen_batch_end[];
static _Alignas(GAP) unsigned char arena[ARENA_SIZE];
static unsigned long arena_used;

static void print_number(uint64_t number) {
  if (number > 15)
    print_number(number >> 4);
  gen_write_byte("0123456789abcdef"[number & 15]);
}

static void emit(struct gen_record record) {
  const uint64_t fields[] = {record.tag, record.site, record.a, record.b};
  gen_print("@gen");
  for (unsigned f = 0; f < 4; f++) {
    gen_write_byte(' ');
    print_number(fields[f]);
  }
  gen_write_byte('\n');
}

/* The gap after an object is filled like the stack, so that a read past its end shows. */
static void *allocate(unsigned long size) {
  unsigned long room = (size + GAP - 1) / GAP * GAP + GAP;
  if (room > ARENA_SIZE - arena_used)
    fault("", 0, 0);
  unsigned char *object = arena + arena_used;
  arena_used += room;
  gen_fill_bytes(object, room, gen_fill);
  gen_fill_bytes(object, size, 0);
  return object;
}

static void allocate_objects(enum gen_layout layout) {
  for (unsigned n = 0; n < object_count; n++) {
    unsigned o = layout == GEN_DESCENDING ? object_count - 1 - n : n;
    objects[o] = allocate(sizes[o]);
  }
}

static int is_live(const void *address) { return address != 0; }

static void note_block(void *code, const char *frame) { (void)code, (void)frame; }

static void finish(enum gen_ending ending, unsigned line) {
  for (unsigned o = 0; o < object_count && ending != GEN_FAULTED; o++)
    for (unsigned g = 0; g < GAP; g++)
      if (((unsigned char *)objects[o])[sizes[o] + g] != gen_fill)
        fault("a write past the end of an object", 0, 0);
  emit((struct gen_record){GEN_RECORD_END, ending, blocks, line});
  __builtin_longjmp(next_candidate, 1);
}

int __wrap_main(void) {
  char state[gen_state_size()];
  gen_save_state(state);
  gen_print("@gen start\n");
  for (const struct gen_step *step = gen_batch; step != gen_batch_end; step++)
    if (step->action == GEN_STEP_BEGIN) {
      gen_restore_state(state);
      arena_used = 0;
      run_candidate(step);
    }
  return 0;
}
