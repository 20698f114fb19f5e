/* Describes this program's or library's units. Each has its own copy of the runtime.

     structcov_hits:  | unit | unit | unit |   padding   | structcov_hits_end
                      ^ page                             ^ page                  */
#include "runtime/posix/module.h"

#include "runtime/posix/system.h"

#define STRING_OF(value) #value
#define STRING(value) STRING_OF(value)
/* An empty piece aligns a whole section. Linkers place sections that their script does not name in
   the order in which they meet them. */
#define PAGE_ALIGNED(section)                                                                      \
  ".pushsection " section ",\"awGR\",%nobits,__structcov_runtime,comdat\n"                         \
  ".balign " STRING(MODULE_PAGE_SIZE) "\n"
__asm__(PAGE_ALIGNED(HITS_SECTION) ".popsection");
__asm__(PAGE_ALIGNED(HITS_END_SECTION) ".zero 1\n.popsection");

#define LINKER_SYMBOL(name) __asm__(name) __attribute__((visibility("hidden")))
extern const struct unit_descriptor units_start[] LINKER_SYMBOL("__start_" DESCRIPTOR_SECTION);
extern const struct unit_descriptor units_stop[] LINKER_SYMBOL("__stop_" DESCRIPTOR_SECTION);
extern uint8_t hits_start[] LINKER_SYMBOL("__start_" HITS_SECTION);
extern uint8_t hits_stop[] LINKER_SYMBOL("__stop_" HITS_SECTION);
extern uint8_t hits_end[] LINKER_SYMBOL("__start_" HITS_END_SECTION);
/* GCC does not declare the visibility of a symbol that is renamed. */
__asm__(".hidden __start_" DESCRIPTOR_SECTION ", __stop_" DESCRIPTOR_SECTION "\n"
        ".hidden __start_" HITS_SECTION ", __stop_" HITS_SECTION ", __start_" HITS_END_SECTION);

static uint32_t whole_pages(size_t size) {
  return (uint32_t)(size + MODULE_PAGE_SIZE - 1) / MODULE_PAGE_SIZE * MODULE_PAGE_SIZE;
}

static uint32_t offset_in_hits(const void *address) {
  return (uint32_t)((uintptr_t)address - (uintptr_t)hits_start);
}

static size_t unit_count(void) {
  return ((uintptr_t)units_stop - (uintptr_t)units_start) / sizeof *units_start;
}

static void describe_unit(const struct unit_descriptor *unit, struct run_unit *entry) {
  for (size_t i = 0; i < RUN_FINGERPRINT_SIZE; i++)
    entry->fingerprint[i] = unit->fingerprint[i];
  entry->offset = offset_in_hits(relative_target(&unit->hits));
  entry->probe_count = unit->probe_count;
  entry->set_size = unit->set_size;
}

void module_measure(struct run_header *header, const char *test) {
  size_t size = sizeof *header + string_size(test);
  header->layout = RUN_HASH_SEED;
  header->unit_count = (uint32_t)unit_count();
  for (size_t i = 0; i < header->unit_count; i++) {
    struct run_unit entry;
    describe_unit(&units_start[i], &entry);
    const char *source = relative_target(&units_start[i].source);
    size_t source_size = string_size(source);
    header->layout = run_hash(run_hash(header->layout, &entry, sizeof entry), source, source_size);
    size += sizeof entry + source_size;
  }
  header->description_size = (uint32_t)size;
  header->hits_offset = whole_pages(size);
  header->hits_size = whole_pages(offset_in_hits(hits_stop));
}

static char *put_string(char *to, const char *string) {
  while ((*to++ = *string++))
    continue;
  return to;
}

void module_describe(struct run_header *header, const char *test) {
  struct run_unit *entries = (struct run_unit *)(header + 1);
  char *text = put_string((char *)(entries + header->unit_count), test);
  for (size_t i = 0; i < header->unit_count; i++) {
    describe_unit(&units_start[i], &entries[i]);
    text = put_string(text, relative_target(&units_start[i].source));
  }
  header->checksum = run_checksum(header);
}

void *module_pages(void) {
  /* Hidden from the optimizer, which knows less about the address than the linker does. */
  volatile uintptr_t start = (uintptr_t)hits_start;
  bool is_alone = start % MODULE_PAGE_SIZE == 0 &&
                  offset_in_hits(hits_end) == whole_pages(offset_in_hits(hits_stop));
  return is_alone ? hits_start : NULL;
}

void module_add_hits(uint8_t *image) {
  /* MADV_POPULATE_READ: one call in place of a fault for each page that was never touched. */
  enum { POPULATE_READ = 22 };
  SYSTEM(madvise, hits_start, offset_in_hits(hits_stop), POPULATE_READ);
  for (size_t i = 0; i < unit_count(); i++)
    hits_add(&units_start[i], image + offset_in_hits(relative_target(&units_start[i].hits)));
}

void module_clear_hits(void) {
  for (size_t i = 0; i < offset_in_hits(hits_stop); i++)
    hits_start[i] = 0;
}
