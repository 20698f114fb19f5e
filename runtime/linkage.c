/* Writes the assembly that makes an object self-contained: the runtime, in a COMDAT group that all
   units share, and the unit's bytes, descriptor and sidecar, in a group named by its fingerprint.

   Link-time optimization joins the assembly of many units, so each part has a guard. Sections that
   nothing refers to by name are flagged R, which keeps them under --gc-sections. */
#include "runtime/linkage.h"

#include "model/sets.h"
#include "runtime/core/descriptor.h"
#include "runtime/core/dump_format.h"
#include "runtime/embedded_sidecar.h"
#include "runtime/events/format.h"

#include <string.h>
#include <zstd.h>

static_assert(RUN_FINGERPRINT_SIZE == FINGERPRINT_SIZE);

static const char runtime_for_4_byte_pointers[] = {
#embed "embedded4.s" suffix(, )
    0};
static const char runtime_for_8_byte_pointers[] = {
#embed "embedded8.s" suffix(, )
    0};
static const char event_log_for_4_byte_pointers[] = {
#embed "events4.s" suffix(, )
    0};
static const char event_log_for_8_byte_pointers[] = {
#embed "events8.s" suffix(, )
    0};
static const char tracer_for_4_byte_pointers[] = {
#embed "tracer4.s" suffix(, )
    0};
static const char tracer_for_8_byte_pointers[] = {
#embed "tracer8.s" suffix(, )
    0};
static const char runtime_for_cortex_m[] = {
#embed "cortex_m.s" suffix(, )
    0};
static const char set_bit_for_cortex_m[] = {
#embed "cortex_m/set_bit.s" suffix(, )
    0};

/* The assembler has no directive that restores a syntax, and under link-time optimization the
   unit's options do not tell which is in force. But `push 1` is two bytes long only in Intel's. */
static const char enter_att_syntax[] = "1: push 1\n"
                                       ".set .Lstructcov_push_size, . - 1b\n"
                                       ".att_syntax\n";
static const char restore_syntax[] = ".if .Lstructcov_push_size == 2\n"
                                     ".intel_syntax noprefix\n"
                                     ".endif\n";

/* Appends a piece of the runtime, unless its symbol is defined already. */
static void append_piece(GString *out, const char *runtime, const char *symbol, const char *text,
                         const char *group) {
  bool is_x86 = strstr(runtime, "endbr") != NULL;
  g_string_append_printf(out, ".ifndef %s\n.pushsection %s,\"axG\",%%progbits,%s,comdat\n", symbol,
                         text, group);
  g_string_append(out, is_x86 ? enter_att_syntax : "");
  g_string_append(out, runtime);
  g_string_append(out, is_x86 ? restore_syntax : "");
  g_string_append(out, ".popsection\n.endif\n");
}

static void append_runtime(GString *out, const char *runtime) {
  append_piece(out, runtime, RECORD_VECTOR_SYMBOL, ".text.__structcov", "__structcov_runtime");
}

char *linkage_event_assembly(unsigned pointer_size) {
  GString *out = g_string_new(NULL);
  append_piece(out,
               pointer_size == 8 ? event_log_for_8_byte_pointers : event_log_for_4_byte_pointers,
               LOG_EVENT_SYMBOL, ".text.__structcov_events", "__structcov_events");
  return g_string_free(out, false);
}

/* A string is the form that the assembler reads fastest, and few bytes in it need an escape. */
static void append_bytes(GString *out, const void *bytes, size_t size) {
  enum { BYTES_PER_LINE = 4096 };
  for (size_t first = 0; first < size; first += BYTES_PER_LINE) {
    g_string_append(out, ".ascii \"");
    for (size_t i = first; i < MIN(size, first + BYTES_PER_LINE); i++) {
      uint8_t byte = ((const uint8_t *)bytes)[i];
      if (byte == '\0' || byte == '\n' || byte == '\r' || byte == '"' || byte == '\\')
        g_string_append_printf(out, "\\%03o", byte);
      else
        g_string_append_c(out, (char)byte);
    }
    g_string_append(out, "\"\n");
  }
}

static void enter_section(GString *out, const char *name, const char *attributes,
                          const char *group) {
  g_string_append_printf(out, ".section %s,%s,%s,comdat\n", name, attributes, group);
}

static void append_hits(GString *out, const char *symbol, uint32_t probe_bytes, uint64_t size,
                        int alignment) {
  g_string_append_printf(out,
                         ".globl %1$s\n.hidden %1$s\n.type %1$s,%%object\n"
                         ".size %1$s,%2$" G_GUINT64_FORMAT "\n"
                         ".balign %3$d\n%1$s: .zero %2$" G_GUINT64_FORMAT "\n.balign %3$d\n",
                         symbol, MAX(size, 1), alignment);
  g_string_append_printf(out, ".globl %1$s%2$s\n.hidden %1$s%2$s\n.set %1$s%2$s,%1$s+%3$u\n",
                         symbol, SETS_SUFFIX, probe_bytes);
}

/* Appends each struct set_descriptor, and returns how many there are. */
static uint32_t append_sets(GString *out, const struct unit *unit) {
  uint32_t count = 0;
  for (uint32_t f = 0; f < unit->function_count; f++) {
    g_autoptr(GArray) sets = sets_of(&unit->functions[f]);
    for (uint32_t s = 0; s < sets->len; s++, count++) {
      struct keyed_set keyed = g_array_index(sets, struct keyed_set, s);
      g_string_append_printf(out, ".long %u,%u,%u\n", keyed.set->offset, keyed.set->capacity,
                             keyed.key_size);
    }
  }
  return count;
}

static void append_source(GString *out, const struct unit *unit) {
  const char *source = unit->source_count > 0 ? unit->sources[0].path : "";
  append_bytes(out, source, strlen(source) + 1);
}

static void append_descriptor(GString *out, const struct unit *unit, const char *symbol) {
  enter_section(out, ".rodata.__structcov_unit", "\"aG\",%progbits", symbol);
  g_string_append_printf(out, ".balign 4\n.L%s_sets:\n", symbol);
  uint32_t set_count = append_sets(out, unit);
  g_string_append_printf(out, ".L%s_source:\n", symbol);
  append_source(out, unit);

  enter_section(out, DESCRIPTOR_SECTION, "\"aGR\",%progbits", symbol);
  g_string_append(out, ".balign 4\n");
  append_bytes(out, unit->fingerprint.bytes, FINGERPRINT_SIZE);
  g_string_append_printf(out, ".long %u,%u,%u\n", unit->probe_count, unit->set_size, set_count);
  g_string_append_printf(out, ".long %1$s-.\n.long .L%1$s_sets-.\n.long .L%1$s_source-.\n", symbol);
}

static void append_sidecar(GString *out, const struct unit *unit, GBytes *sidecar,
                           const char *symbol) {
  size_t size;
  const void *xml = g_bytes_get_data(sidecar, &size);
  size_t room = ZSTD_compressBound(size);
  g_autofree void *frame = g_malloc(room);
  size_t frame_size = ZSTD_compress(frame, room, xml, size, 1);
  if (ZSTD_isError(frame_size))
    g_error("cannot compress the sidecar: %s", ZSTD_getErrorName(frame_size));
  enter_section(out, EMBEDDED_SIDECAR_SECTION, "\"GR\",%progbits", symbol);
  g_string_append_printf(out, ".4byte %d,%zu\n", EMBEDDED_SIDECAR_VERSION, frame_size);
  append_bytes(out, unit->fingerprint.bytes, FINGERPRINT_SIZE);
  append_bytes(out, frame, frame_size);
}

char *linkage_hits_symbol(const struct unit *unit) {
  GString *symbol = g_string_new("__structcov_hits_");
  for (size_t i = 0; i < FINGERPRINT_SIZE; i++)
    g_string_append_printf(symbol, "%02x", unit->fingerprint.bytes[i]);
  return g_string_free(symbol, false);
}

char *linkage_sidecar_assembly(const struct unit *unit, GBytes *sidecar) {
  g_autofree char *symbol = linkage_hits_symbol(unit);
  GString *out = g_string_new(".pushsection .text\n");
  append_sidecar(out, unit, sidecar, symbol);
  g_string_append(out, ".popsection\n");
  return g_string_free(out, false);
}

char *linkage_assembly(const struct unit *unit, const char *symbol, GBytes *sidecar,
                       unsigned pointer_size, GError **error) {
  const char *runtime = pointer_size == 8   ? runtime_for_8_byte_pointers
                        : pointer_size == 4 ? runtime_for_4_byte_pointers
                                            : "";
  if (!*runtime) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSYS,
                "the plugin holds no runtime for %u-bit code; install the C library's headers for "
                "that target (gcc-multilib for -m32) and build structcov again",
                pointer_size * 8);
    return NULL;
  }
  GString *out = g_string_new(NULL);
  append_runtime(out, runtime);
  g_string_append_printf(out, ".ifndef %s\n", symbol);
  g_string_append_printf(out, ".pushsection " HITS_SECTION ",\"awGR\",%%nobits,%s,comdat\n",
                         symbol);
  append_hits(out, symbol, unit->probe_count, (uint64_t)unit->probe_count + unit->set_size,
              HITS_ALIGNMENT);
  append_descriptor(out, unit, symbol);
  append_sidecar(out, unit, sidecar, symbol);
  g_string_append(out, ".popsection\n.endif\n");
  return g_string_free(out, false);
}

/* It is a second runtime, with a group and labels of its own. */
char *linkage_tracer_assembly(unsigned pointer_size) {
  const char *tracer = pointer_size == 8 ? tracer_for_8_byte_pointers : tracer_for_4_byte_pointers;
  if (!*tracer)
    return NULL;
  GString *out = g_string_new(NULL);
  append_runtime(out, tracer);
  g_string_replace(out, RECORD_VECTOR_SYMBOL, "__structcov_check", 0);
  g_string_replace(out, "__structcov_runtime", "__structcov_tracer", 0);
  g_string_replace(out, "__structcov.", "__structcov_tracer.", 0);
  g_string_replace(out, ".Lstructcov", ".Ltracer_of_structcov", 0);
  return g_string_free(out, false);
}

/* Returns how many of a unit's bytes come before its vector sets. */
static uint32_t linkage_probe_bytes(uint32_t probe_count, bool are_bits) {
  return are_bits ? (probe_count + 7) / 8 : probe_count;
}

/* A loaded section with a name of our own would land wherever the linker likes, which may be where
   the script loads .data from. So the table is in .rodata. The linker puts sections that are
   flagged `o` side by side, in the order of those that they name, which here are not loaded. */
static void enter_table(GString *out, const char *ordered_by, const char *group) {
  g_string_append_printf(out,
                         ".section .rodata,\"aoGR\",%%progbits,.L%s_place,%s,comdat\n.balign 4\n",
                         ordered_by, group);
}

/* It is ordered by an empty section at address 0, and so comes first. */
static void append_table_start(GString *out) {
  g_string_append(out, ".ifndef " FIRMWARE_TABLE_SYMBOL
                       "\n.pushsection .structcov.first,\"GR\",%progbits," FIRMWARE_TABLE_SYMBOL
                       ",comdat\n.L" FIRMWARE_TABLE_SYMBOL "_place:\n");
  enter_table(out, FIRMWARE_TABLE_SYMBOL, FIRMWARE_TABLE_SYMBOL);
  g_string_append(out, ".globl " FIRMWARE_TABLE_SYMBOL "\n" FIRMWARE_TABLE_SYMBOL
                       ":\n.popsection\n.endif\n");
}

/* Appends a struct firmware_unit, and as many bytes to the section that measures the table. */
static void append_firmware_unit(GString *out, const struct unit *unit, const char *symbol,
                                 uint32_t hits_size, bool are_bits) {
  enter_section(out, FIRMWARE_MEASURE_SECTION, "\"GR\",%progbits", symbol);
  g_string_append_printf(out, ".L%s_place: .zero 2f-1f\n", symbol);
  enter_table(out, symbol, symbol);
  g_string_append_printf(out, "1: .long %u,2f-1b,%s,%u,%u,%u\n", FIRMWARE_MAGIC, symbol, hits_size,
                         unit->probe_count, unit->set_size);
  append_bytes(out, unit->fingerprint.bytes, FINGERPRINT_SIZE);
  g_string_append_printf(out, ".long %d\n", are_bits ? 8 : 1);
  append_source(out, unit);
  g_string_append(out, ".balign 4\n2:\n");
}

static void append_set_bit(GString *out, const char *symbol) {
  enter_section(out, ".text", "\"axG\",%progbits", symbol);
  g_autoptr(GString) code = g_string_new(set_bit_for_cortex_m);
  g_string_replace(code, "HITS", symbol, 0);
  g_string_append(out, code->str);
}

/* Every linker script places .text, .rodata and .bss, and all start-up code clears .bss. */
char *linkage_firmware_assembly(const struct unit *unit, const char *symbol, GBytes *sidecar,
                                bool are_bits, bool has_exclusives) {
  uint32_t hits_size =
      linkage_probe_bytes(unit->probe_count, are_bits) + unit->set_size + FIRMWARE_GUARD_SIZE;
  GString *out = g_string_new(NULL);
  g_string_append_printf(out, ".set .Lstructcov_has_exclusives,%d\n", has_exclusives);
  append_runtime(out, runtime_for_cortex_m);
  append_table_start(out);
  g_string_append_printf(out, ".ifndef %1$s\n.pushsection .bss,\"awG\",%%nobits,%1$s,comdat\n",
                         symbol);
  /* A store relies on which addresses are odd. */
  append_hits(out, symbol, linkage_probe_bytes(unit->probe_count, are_bits), hits_size, 2);
  append_firmware_unit(out, unit, symbol, hits_size, are_bits);
  if (are_bits && unit->probe_count > 0)
    append_set_bit(out, symbol);
  append_sidecar(out, unit, sidecar, symbol);
  g_string_append(out, ".popsection\n.endif\n");
  return g_string_free(out, false);
}
