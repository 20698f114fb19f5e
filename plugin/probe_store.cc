/* Stores one probe, in the way that suits the target. */
#include "plugin/probe_store.h"

#include "plugin/late_probes.h"
#include "plugin/state.h"

namespace {

tree hits, sets;
bool are_bits;
std::vector<gasm *> bit_calls; /* the name of what they call is known only at the end */

void store_byte(statement_sink &out, tree index) {
  tree one = build_one_cst(unsigned_char_type_node);
  if (flag_sanitize & SANITIZE_THREAD) { /* it would report two threads storing 1 as a race */
    tree address =
        out.compute(POINTER_PLUS_EXPR, build_fold_addr_expr(hits_array()), index, ptr_type_node);
    out.emit(gimple_build_call(builtin_decl_explicit(BUILT_IN_ATOMIC_STORE_1), 3, address, one,
                               integer_zero_node));
    return;
  }
  out.emit(build_byte_store(index));
}

tree declare_bytes() {
  tree bytes = keep(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("__structcov_bytes"),
                               build_array_type(unsigned_char_type_node, NULL_TREE)));
  declare_hidden(bytes);
  TREE_ADDRESSABLE(bytes) = true;
  return bytes;
}

tree string_of(const char *text) { return build_string(strlen(text) + 1, text); }

gasm *emit_assembly(statement_sink &out, const char *text,
                    std::initializer_list<std::pair<const char *, tree>> operands,
                    std::initializer_list<const char *> registers) {
  vec<tree, va_gc> *inputs = nullptr;
  vec<tree, va_gc> *clobbers = nullptr;
  for (auto [constraint, value] : operands)
    vec_safe_push(inputs,
                  build_tree_list(build_tree_list(NULL_TREE, string_of(constraint)), value));
  for (const char *name : registers)
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, string_of(name)));
  gasm *statement = gimple_build_asm_vec(text, inputs, nullptr, clobbers, nullptr);
  gimple_asm_set_volatile(statement, true);
  out.emit(statement);
  return statement;
}

/* An odd address is its own non-zero value, so one register is both base and data, and a 16-bit
   instruction reaches 32 probes from it. Each function has its own bases, which GCC shares. */
void store_thumb_byte(statement_sink &out, tree index, uint32_t first_probe) {
  constexpr HOST_WIDE_INT reach = 32;
  bool is_constant = TREE_CODE(index) == INTEGER_CST;
  HOST_WIDE_INT base = (HOST_WIDE_INT(first_probe) - 1) | 1;
  if (is_constant)
    base += (tree_to_shwi(index) - base) / reach * reach;
  tree offset = is_constant ? size_int(tree_to_shwi(index) - base)
                            : out.compute(MINUS_EXPR, index, size_int(base));
  tree address = out.compute(POINTER_PLUS_EXPR, build_fold_addr_expr(hits_array()), size_int(base),
                             ptr_type_node);
  emit_assembly(out, "strb %0, [%0, %1]", {{"l", address}, {is_constant ? "n" : "l", offset}}, {});
}

/* A real call would cost spills, and destroy the registers that the user has set up for an `svc`.
   A linker's veneer may use ip. */
void store_thumb_bit(statement_sink &out, tree index) {
  bool is_inline = TREE_CODE(index) == INTEGER_CST && tree_to_shwi(index) <= UINT16_MAX;
  const char *text = is_inline ? "bl HITS" SET_INLINE_BIT_SUFFIX "\n\t.short %c0"
                               : "push {%0}\n\tbl HITS" SET_PUSHED_BIT_SUFFIX;
  bit_calls.push_back(
      emit_assembly(out, text, {{is_inline ? "n" : "l", index}}, {"ip", "lr", "cc"}));
}

} // namespace

bool choose_probe_size(const char *value) {
  are_bits = g_ascii_strcasecmp(value, "bits") == 0;
  if (!are_bits && g_ascii_strcasecmp(value, "bytes") != 0) {
    error("structcov: %<probes%> is %<bytes%> or %<bits%>, not %qs", value);
    return false;
  }
  if (are_bits && !STRUCTCOV_BARE_METAL) {
    error("structcov: %<probes=bits%> is for Cortex-M firmware; leave it out for %s, where bytes "
          "give the same figures",
          STRUCTCOV_TARGET);
    return false;
  }
  return true;
}

bool probes_are_bits() { return are_bits; }

void declare_hidden(tree declaration) {
  DECL_EXTERNAL(declaration) = TREE_PUBLIC(declaration) = DECL_ARTIFICIAL(declaration) = true;
  DECL_IGNORED_P(declaration) = DECL_VISIBILITY_SPECIFIED(declaration) = true;
  DECL_VISIBILITY(declaration) = VISIBILITY_HIDDEN;
}

/* No pointer in the program can reach a probe, so its store need disturb no other access. But once
   the optimiser is done, seeming to keeps the scheduler from moving it before one that faults. */
tree hits_array() {
  if (!hits) {
    hits = declare_bytes();
    DECL_NONALIASED(hits) = !are_probes_late();
  }
  return hits;
}

tree sets_array() { return sets ? sets : sets = declare_bytes(); }

gimple *build_byte_store(tree index) {
  tree probe =
      build4(ARRAY_REF, unsigned_char_type_node, hits_array(), index, NULL_TREE, NULL_TREE);
  /* GCC would move a plain store out of a loop, or delete it from one that never ends. */
  TREE_THIS_VOLATILE(probe) = true;
  TREE_SIDE_EFFECTS(probe) = true;
  TREE_THIS_NOTRAP(probe) = true;
  return gimple_build_assign(probe, build_one_cst(unsigned_char_type_node));
}

void emit_probe_store(statement_sink &out, tree index, uint32_t first_probe) {
  if (are_probes_late())
    out.emit(build_late_probe(index));
  else if (are_bits)
    store_thumb_bit(out, index);
  else if (STRUCTCOV_BARE_METAL)
    store_thumb_byte(out, index, first_probe);
  else
    store_byte(out, index);
}

void name_probe_stores(const char *hits_symbol) {
  DECL_NAME(hits_array()) = get_identifier(hits_symbol);
  DECL_NAME(sets_array()) = get_identifier((std::string(hits_symbol) + SETS_SUFFIX).c_str());
  for (gasm *statement : bit_calls) {
    g_autoptr(GString) text = g_string_new(statement->string);
    g_string_replace(text, "HITS", hits_symbol, 1);
    statement->string = ggc_strdup(text->str);
  }
}

char *runtime_assembly(const model::unit *unit, const char *symbol, GBytes *sidecar,
                       GError **error) {
#if STRUCTCOV_BARE_METAL
  if (arm_arch_notm || BYTES_BIG_ENDIAN) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSYS,
                "the bare-metal runtime is for little-endian Cortex-M; name the core, as in "
                "-mcpu=cortex-m3");
    return nullptr;
  }
  return model::linkage_firmware_assembly(unit, symbol, sidecar, are_bits, TARGET_HAVE_LDREXBH);
#else
  return model::linkage_assembly(unit, symbol, sidecar, POINTER_SIZE / BITS_PER_UNIT, error);
#endif
}
