/* Reads the section that runtime/embedded_sidecar.h describes. */
#include "report/embedded.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "model/sidecar.h"
#include "runtime/embedded_sidecar.h"

struct scan {
  const char *path;
  embedded_visitor *visit;
  void *data;
};

static bool fail_as_damaged(const char *path, GError **error) {
  return fail(error, "the copy of a sidecar in %s is damaged; build that file again", path);
}

static uint32_t in_host_order(uint32_t word, const GElf_Ehdr *file) {
  return file->e_ident[EI_DATA] == ELFDATA2MSB ? GUINT32_FROM_BE(word) : GUINT32_FROM_LE(word);
}

static bool visit_section(const struct scan *scan, const GElf_Ehdr *file, Elf_Scn *section,
                          bool is_own, GError **error) {
  const Elf_Data *content = elf_rawdata(section, NULL);
  if (!content)
    return fail_as_damaged(scan->path, error);
  const uint8_t *next = content->d_buf;
  for (size_t left = next ? content->d_size : 0; left > 0;) {
    struct embedded_sidecar header;
    if (left < sizeof header)
      return fail_as_damaged(scan->path, error);
    memcpy(&header, next, sizeof header);
    if (in_host_order(header.version, file) != EMBEDDED_SIDECAR_VERSION)
      return fail(error, "%s was built with another version of structcov; build it again",
                  scan->path);
    size_t size = in_host_order(header.frame_size, file);
    if (size > left - sizeof header)
      return fail_as_damaged(scan->path, error);
    struct fingerprint fingerprint;
    memcpy(fingerprint.bytes, header.fingerprint, FINGERPRINT_SIZE);
    g_autoptr(GBytes) frame = g_bytes_new_static(next + sizeof header, size);
    scan->visit(&fingerprint, frame, is_own, scan->data);
    next += sizeof header + size;
    left -= sizeof header + size;
  }
  return true;
}

static bool visit_elf(const struct scan *scan, Elf *elf, bool is_member, GError **error) {
  GElf_Ehdr file;
  if (!gelf_getehdr(elf, &file))
    return true;
  size_t names = SHN_UNDEF; /* here and below, what cannot be read leaves a section nameless */
  elf_getshdrstrndx(elf, &names);
  g_autoptr(GPtrArray) sections = g_ptr_array_new();
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header = {0};
    gelf_getshdr(section, &header);
    if (g_strcmp0(elf_strptr(elf, names, header.sh_name), EMBEDDED_SIDECAR_SECTION) == 0)
      g_ptr_array_add(sections, section);
  }
  /* A partial link keeps a section for each unit. */
  bool is_own = !is_member && file.e_type == ET_REL && sections->len == 1;
  for (unsigned s = 0; s < sections->len; s++)
    if (!visit_section(scan, &file, sections->pdata[s], is_own, error))
      return false;
  return true;
}

static bool visit_archive(const struct scan *scan, int descriptor, Elf *archive, GError **error) {
  bool is_ok = true;
  Elf_Cmd command = ELF_C_READ_MMAP;
  for (Elf *member; is_ok && (member = elf_begin(descriptor, command, archive)); elf_end(member)) {
    is_ok = visit_elf(scan, member, true, error);
    command = elf_next(member);
  }
  return is_ok;
}

bool embedded_visit(const char *path, embedded_visitor *visit, void *data, GError **error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) /* leaving it out could shrink the total */
    return fail(error, "cannot read %s: %s", path, g_strerror(errno));
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  const struct scan scan = {path, visit, data};
  bool is_ok = elf_kind(elf) == ELF_K_AR ? visit_archive(&scan, descriptor, elf, error)
                                         : visit_elf(&scan, elf, false, error);
  elf_end(elf);
  close(descriptor);
  return is_ok;
}

struct unit *embedded_parse(GBytes *frame, const char *path, GError **error) {
  size_t frame_size;
  const void *packed = g_bytes_get_data(frame, &frame_size);
  unsigned long long size = ZSTD_getFrameContentSize(packed, frame_size);
  g_autofree void *text = size <= SIDECAR_MAX_SIZE ? g_try_malloc(size) : NULL;
  if (!text || ZSTD_decompress(text, size, packed, frame_size) != size) {
    fail_as_damaged(path, error);
    return NULL;
  }
  g_autoptr(GBytes) xml = g_bytes_new_static(text, size);
  return sidecar_parse(xml, path, error);
}
