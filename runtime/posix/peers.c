/* Finds the copies of the runtime in a process through their ELF notes. */
#include "runtime/posix/peers.h"

#include "runtime/core/descriptor.h"

#include <link.h>

__attribute__((used)) struct peer own_peer;

/* The type is the version of struct peer and struct test. */
struct peer_note {
  uint32_t name_size, description_size, type;
  char name[12];
  relative_pointer peer;
};
static const struct peer_note model_note = {sizeof "structcov", 4, 1, "structcov", 0};
__asm__(".pushsection .note.structcov,\"aGR\",%note,__structcov_runtime,comdat\n"
        ".balign 4\n"
        ".long 10, 4, 1\n"
        ".ascii \"structcov\\0\\0\\0\"\n"
        ".long own_peer - .\n"
        ".popsection");

struct peer_search {
  peer_visitor *visit;
  void *data;
};

static bool is_peer_note(const char *note) {
  for (size_t i = 0; i < offsetof(struct peer_note, peer); i++)
    if (note[i] != ((const char *)&model_note)[i])
      return false;
  return true;
}

/* Linkers join notes of unlike alignment, so look at every word rather than trust their sizes. */
static void search_notes(const char *notes, size_t size, const struct peer_search *search) {
  for (size_t at = 0; at + sizeof model_note <= size; at += 4)
    if (is_peer_note(notes + at)) {
      struct peer *peer = relative_target(&((const struct peer_note *)(notes + at))->peer);
      if (peer->switch_test)
        search->visit(peer, search->data);
    }
}

static int search_module(struct dl_phdr_info *module, size_t size, void *search) {
  (void)size;
  for (const ElfW(Phdr) *segment = module->dlpi_phdr;
       segment < module->dlpi_phdr + module->dlpi_phnum; segment++)
    if (segment->p_type == PT_NOTE)
      search_notes((const char *)(module->dlpi_addr + segment->p_vaddr), segment->p_memsz, search);
  return 0;
}

void peers_visit(peer_visitor *visit, void *data) {
  struct peer_search search = {visit, data};
  dl_iterate_phdr(search_module, &search);
}
