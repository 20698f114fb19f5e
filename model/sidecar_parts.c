/* Reads a large sidecar on all cores, as several documents that share its head.

     head f1 f2 f3 f4 tail    ──▶    head f1 f2 </sidecar>        head f3 f4 tail

   The cuts are guesses, made without parsing. If a part is refused, or their union does not have
   the checksum, the sidecar is read again in one piece, which also finds the line to name. */
#include "model/sidecar.h"

#include <inttypes.h>
#include <libxml/parser.h>
#include <string.h>

#include "model/sidecar_layout.h"
#include "model/sidecar_read.h"

/* About 3 ms of work, so that the cores finish together. */
#define PART_SIZE (1 << 19)

static const char *next_function(const char *at, const char *end) {
  static const char tag[] = "<function ";
  const char *found = at < end ? memmem(at, (size_t)(end - at), tag, strlen(tag)) : NULL;
  return found ? found : end;
}

static GArray *split(struct span xml) {
  static const char closing[] = "</sidecar>";
  GArray *parts = g_array_new(false, false, sizeof(struct document));
  g_array_set_clear_func(parts, (GDestroyNotify)document_clear);
  struct span head = {xml.at, next_function(xml.at, xml.end)};
  ptrdiff_t size = MAX(PART_SIZE, head.end - head.at);
  for (const char *at = head.end, *cut; at < xml.end; at = cut) {
    cut = next_function(at + MIN(size, xml.end - at), xml.end);
    struct document part = {
        .text = {head, {at, cut}, {closing, closing + (cut < xml.end ? strlen(closing) : 0)}}};
    g_array_append_val(parts, part);
  }
  return parts;
}

static void read_part(void *part, [[maybe_unused]] void *unused) { document_read(part); }

static bool read_parts(struct document *parts, unsigned count) {
  GThreadPool *pool =
      g_thread_pool_new(read_part, NULL, (int)MIN(count, g_get_num_processors()), true, NULL);
  for (unsigned p = 0; p < count; p++)
    g_thread_pool_push(pool, &parts[p], NULL);
  g_thread_pool_free(pool, false, true);
  for (unsigned p = 0; p < count; p++)
    if (parts[p].fault || (p + 1 < count && parts[p].unit->joint_count > 0))
      return false;
  return true;
}

/* Gives the last part the functions of all. */
static struct document *join(struct document *parts, unsigned count) {
  GArray *functions = g_array_new(false, false, sizeof(struct function));
  GArray *checksums = g_array_new(false, false, sizeof(uint64_t));
  GSList *blocks = NULL;
  for (unsigned p = 0; p < count; p++) {
    struct unit *unit = parts[p].unit;
    g_array_append_vals(functions, unit->functions, unit->function_count);
    g_array_append_vals(checksums, parts[p].function_checksums->data, unit->function_count);
    blocks = g_slist_concat(g_steal_pointer(&unit->blocks), blocks);
    *unit = p + 1 < count ? (struct unit){.strings = unit->strings} : *unit;
  }
  struct document *last = &parts[count - 1];
  g_array_unref(last->function_checksums);
  last->function_checksums = checksums;
  last->unit->function_count = functions->len;
  last->unit->functions = (void *)g_array_free(functions, false);
  last->unit->blocks = g_slist_prepend(blocks, last->unit->functions);
  return last;
}

static bool is_sound(struct document *document) {
  if (document->fault)
    return false;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): without a fault, all of it was read. */
  const uint64_t *parts = (void *)document->function_checksums->data;
  g_autofree char *checksum =
      g_strdup_printf("%0*" PRIx64, CHECKSUM_DIGITS, unit_checksum(document->unit, parts));
  document->fault = g_strcmp0(checksum, document->checksum) != 0
                        ? g_strdup("its content does not match its checksum")
                        : unit_find_fault(document->unit);
  return !document->fault;
}

static struct unit *parse_in_parts(struct span xml) {
  g_autoptr(GArray) array = split(xml);
  struct document *parts = (void *)array->data;
  if (array->len < 2 || !read_parts(parts, array->len))
    return NULL;
  struct document *whole = join(parts, array->len);
  return is_sound(whole) ? g_steal_pointer(&whole->unit) : NULL;
}

struct unit *sidecar_parse(GBytes *xml, const char *name, GError **error) {
  size_t size;
  const char *bytes = g_bytes_get_data(xml, &size);
  struct document whole = {.text = {{bytes, size > 0 ? bytes + size : bytes}}};
  xmlInitParser();
  struct unit *unit = NULL;
  if (size > SIDECAR_MAX_SIZE) {
    whole.fault = g_strdup_printf("it is larger than %lu GiB", SIDECAR_MAX_SIZE >> 30);
  } else {
    unit = parse_in_parts(whole.text[0]);
    if (unit)
      return unit;
    document_read(&whole);
  }
  if (is_sound(&whole))
    unit = g_steal_pointer(&whole.unit);
  else
    g_set_error(error, g_quark_from_static_string("structcov"), 0,
                "%s is not a valid sidecar (%s); compile its source again", name, whole.fault);
  document_clear(&whole);
  return unit;
}
