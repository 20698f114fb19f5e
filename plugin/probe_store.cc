/* Stores one probe, in the way that suits the target. */
#include "plugin/probe_store.h"

#include "plugin/state.h"

namespace {

tree hits;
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
  /* GCC would move a plain store out of a loop, or delete it from one that never ends. */
  tree probe =
      build4(ARRAY_REF, unsigned_char_type_node, hits_array(), index, NULL_TREE, NULL_TREE);
  TREE_THIS_VOLATILE(probe) = TREE_SIDE_EFFECTS(probe) = true;
  out.emit(gimple_build_assign(probe, one));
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
  bit_calls.push_back(emit_assembly(out, "", {{"l", index}}, {"ip", "lr", "cc"}));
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

/* No pointer in the program can reach a probe, so its store disturbs no other access. */
tree hits_array() {
  if (!hits) {
    hits = keep(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("__structcov_hits"),
                           build_array_type(unsigned_char_type_node, NULL_TREE)));
    declare_hidden(hits);
    DECL_NONALIASED(hits) = TREE_ADDRESSABLE(hits) = true;
  }
  return hits;
}

void emit_probe_store(statement_sink &out, tree index, uint32_t first_probe) {
  if (are_bits)
    store_thumb_bit(out, index);
  else if (STRUCTCOV_BARE_METAL)
    store_thumb_byte(out, index, first_probe);
  else
    store_byte(out, index);
}

uint32_t finish_probe_stores(const char *hits_symbol, uint32_t probe_count) {
  DECL_NAME(hits_array()) = get_identifier(hits_symbol);
  std::string call = std::string("push {%0}\n\tbl ") + hits_symbol + SET_BIT_SUFFIX;
  for (gasm *statement : bit_calls)
    statement->string = ggc_strdup(call.c_str());
  return model::linkage_probe_bytes(probe_count, are_bits);
}

char *runtime_assembly(const model::unit *unit, GBytes *sidecar, GError **error) {
#if STRUCTCOV_BARE_METAL
  if (arm_arch_notm || BYTES_BIG_ENDIAN) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSYS,
                "the bare-metal runtime is for little-endian Cortex-M; name the core, as in "
                "-mcpu=cortex-m3");
    return nullptr;
  }
  return model::linkage_firmware_assembly(unit, sidecar, are_bits, TARGET_HAVE_LDREXBH);
#else
  return model::linkage_assembly(unit, sidecar, POINTER_SIZE / BITS_PER_UNIT, error);
#endif
}
