/* Changes a unit by the sidecar's own layout tables, and writes it with a right checksum. */
#include "testsuite/fuzz/mutators.h"

#include <elf.h>
#include <string.h>

#include "model/sidecar.h"
#include "model/sidecar_layout.h"
#include "report/embedded.h"
#include "report/runs/coding.h"
#include "runtime/embedded_sidecar.h"

static void change_place(struct place *place) {
  uint32_t *parts[] = {&place->source, &place->line, &place->line, &place->column};
  uint32_t *part = ANY_OF(parts);
  *part = awkward_number(*part);
}

static void change_field(const struct field *field, char *object) {
  void *value = object + field->offset;
  switch (field->type) {
  case FIELD_NUMBER:
  case FIELD_FACT:
    *(uint32_t *)value = awkward_number(*(uint32_t *)value);
    break;
  case FIELD_CHOICE:
    *(uint32_t *)value = below(g_strv_length((GStrv)field->choices));
    break;
  case FIELD_FLAG:
    *(bool *)value = !*(bool *)value;
    break;
  case FIELD_PLACE:
    change_place(value);
    break;
  case FIELD_FINGERPRINT:
    memset(value, 0, FINGERPRINT_SIZE); /* so that two may become equal */
    break;
  default:
    *(const char **)value = field->is_optional && one_in(2) ? NULL : awkward_text();
  }
}

static void change_list(const struct list *list, void *owner) {
  uint32_t count = list_count(list, owner);
  void *to = list_item(list, owner, below(count));
  const void *from = list_item(list, owner, below(count));
  if (list->count_offset == NULL_TERMINATED || one_in(3))
    memmove(to, from, list->of->size);
  else
    MEMBER(uint32_t, owner, list->count_offset) = one_in(2) ? 0 : below(count);
}

/* Something to change: a field or a list of an object. */
struct site {
  const struct field *field;
  const struct list *list;
  void *object;
};

/* Descending at random would favour what is near the root, and picking among all objects would
   favour the long lists. So each list offers the sites of one of its items. */
static void gather_sites(GArray *sites, const struct record *record, void *object) {
  for (const struct field *field = record->fields; field->name; field++)
    g_array_append_vals(sites, &(struct site){field, NULL, object}, 1);
  for (const struct list *list = record->lists; list->name; list++) {
    uint32_t count = list_count(list, object);
    if (count == 0)
      continue;
    g_array_append_vals(sites, &(struct site){NULL, list, object}, 1);
    gather_sites(sites, list->of, list_item(list, object, below(count)));
  }
}

/* Frees the unit. */
static void write_changed(GString *xml, struct unit *unit) {
  g_assert_nonnull(unit);
  g_autoptr(GArray) sites = g_array_new(false, false, sizeof(struct site));
  gather_sites(sites, &unit_record, unit);
  do {
    struct site site = g_array_index(sites, struct site, below(sites->len));
    if (site.field)
      change_field(site.field, site.object);
    else if (list_count(site.list, site.object) > 0)
      change_list(site.list, site.object);
  } while (one_in(3));
  g_autoptr(GBytes) bytes = sidecar_format(unit);
  g_string_truncate(xml, 0);
  g_string_append_len(xml, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
  unit_free(unit);
}

void mutate_sidecar(GString *file) {
  g_autoptr(GBytes) xml = g_bytes_new(file->str, file->len);
  write_changed(file, sidecar_parse(xml, "the sample", NULL));
}

static Elf64_Shdr *find_copies(const GString *file) {
  const Elf64_Ehdr *header = (const void *)file->str;
  Elf64_Shdr *section = (void *)(file->str + header->e_shoff);
  const char *names = file->str + section[header->e_shstrndx].sh_offset;
  while (!g_str_equal(names + section->sh_name, EMBEDDED_SIDECAR_SECTION))
    section++;
  return section;
}

static GString *changed_copy(const char *copy) {
  struct embedded_sidecar header;
  memcpy(&header, copy, sizeof header);
  g_autoptr(GBytes) old = g_bytes_new(copy + sizeof header, header.frame_size);
  g_autoptr(GString) xml = g_string_new(NULL);
  write_changed(xml, embedded_parse(old, "the sample", NULL));
  GString *frame = g_string_new(NULL);
  put_frame(frame, xml);
  header.frame_size = (uint32_t)frame->len;
  if (one_in(3))
    g_string_truncate(frame, below(32));
  return g_string_prepend_len(frame, (const char *)&header, sizeof header);
}

/* The sample is a 64-bit object. Its section moves to the end, where it may have any size. */
void mutate_object(GString *file) {
  Elf64_Shdr *section = find_copies(file);
  g_autoptr(GString) copy = changed_copy(file->str + section->sh_offset);
  if (one_in(2))
    mutate_bytes(copy);
  section->sh_offset = one_in(16) ? awkward_number((uint32_t)file->len) : file->len;
  section->sh_size = one_in(16) ? awkward_number((uint32_t)copy->len) : copy->len;
  g_string_append_len(file, copy->str, (gssize)copy->len);
}
