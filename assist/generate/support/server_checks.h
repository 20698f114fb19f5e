/* The part of server.c that the compiler's coverage and UBSan instrumentation call. */

static uint32_t site_of(const void *code) {
  return (uint32_t)((uintptr_t)code - (uintptr_t)gen_call);
}

void __sanitizer_cov_trace_pc(void) {
  if (!is_running)
    return;
  note_block(__builtin_return_address(0), __builtin_frame_address(0));
  if (++blocks > GEN_MAX_BLOCKS)
    fault("no return within the limit", 0, 0);
  uint32_t site = site_of(__builtin_return_address(0));
  unsigned char *visits = &block_visits[site / 4 % SITES];
  if (*visits < UINT8_MAX)
    ++*visits;
  if ((*visits & (*visits - 1)) == 0 && ++block_records <= MAX_BLOCK_RECORDS)
    emit((struct gen_record){GEN_RECORD_BLOCK, site, *visits, 0});
}

static void compared(const void *code, uint64_t a, uint64_t b) {
  uint32_t site = site_of(code);
  unsigned char *visits = &comparison_visits[site / 4 % SITES];
  if (is_running && comparisons < MAX_COMPARISONS && *visits < 3) {
    ++*visits;
    comparisons++;
    emit((struct gen_record){GEN_RECORD_COMPARISON, site, a, b});
  }
}

#define TRACE(name, type, bits_of)                                                                 \
  void __sanitizer_cov_trace_##name(type a, type b) {                                              \
    compared(__builtin_return_address(0), bits_of(a), bits_of(b));                                 \
  }
#define TRACE_INTEGERS(size, type)                                                                 \
  TRACE(cmp##size, type, (uint64_t)) TRACE(const_cmp##size, type, (uint64_t))
TRACE_INTEGERS(1, uint8_t)
TRACE_INTEGERS(2, uint16_t)
TRACE_INTEGERS(4, uint32_t)
TRACE_INTEGERS(8, uint64_t)
TRACE(cmpf, float, gen_float)
TRACE(cmpd, double, gen_double)

void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) {
  if (cases[0] > 0)
    compared(__builtin_return_address(0), value, cases[2 + blocks % cases[0]]);
}

/* What UBSan's checks call, with their place first. Its own library is slow, and not on targets. */
struct source_place {
  const char *file;
  unsigned line;
};
#define UNDEFINED(name, what)                                                                      \
  void __ubsan_handle_##name(const struct source_place *at) { fault(what, at->file, at->line); }
UNDEFINED(add_overflow, "signed overflow")
UNDEFINED(sub_overflow, "signed overflow")
UNDEFINED(mul_overflow, "signed overflow")
UNDEFINED(negate_overflow, "signed overflow")
UNDEFINED(divrem_overflow, "division by zero or overflow")
UNDEFINED(shift_out_of_bounds, "a shift out of range")
UNDEFINED(out_of_bounds, "an index out of bounds")
UNDEFINED(type_mismatch_v1, "a null or misaligned pointer, or too small an object")
UNDEFINED(load_invalid_value, "an invalid value of its type")
UNDEFINED(float_cast_overflow, "a float out of an integer's range")
UNDEFINED(pointer_overflow, "pointer overflow")
UNDEFINED(vla_bound_not_positive, "an array size that is not positive")
UNDEFINED(nonnull_arg, "a null argument")
UNDEFINED(nonnull_return_v1, "a null result")
UNDEFINED(invalid_builtin, "an invalid argument of a built-in function")
UNDEFINED(builtin_unreachable, "code that is declared unreachable")
