/* Sizes and encodings of scalars. */
#include "model/scalars.h"

bool is_modelled(const struct program_type *type) {
  if (type->kind == TYPE_KIND_FLOAT)
    return (type->size == 4 || type->size == 8) && type->precision == type->size * 8;
  return is_scalar(type) && type->size <= 8 && type->precision > 0;
}

uint64_t stride_of(const struct program_type *type) {
  return type->size == SIZE_UNKNOWN || type->size == 0 ? 1 : type->size;
}

union encoding {
  float narrow;
  uint32_t narrow_bits;
  double wide;
  uint64_t wide_bits;
};

double float_value(uint64_t bits, uint32_t width) {
  return width == 32 ? (union encoding){.narrow_bits = (uint32_t)bits}.narrow
                     : (union encoding){.wide_bits = bits}.wide;
}

uint64_t float_bits(double value, uint32_t width) {
  return width == 32 ? (union encoding){.narrow = (float)value}.narrow_bits
                     : (union encoding){.wide = value}.wide_bits;
}
