// The last step of bfloat16's compoundn: (1 + x)^n in over 250 bits, of which n < 2^64 leaves about 190 right.
#pragma once

#include "../../format/long_float.hpp"
#include "bfloat16_kernel.hpp"

namespace h16::detail::bf {

// `lower` or the next value, for a (1 + x)^n that is near the midpoint between them. A power that is exactly on it has
// few digits, and so is not truncated.
template <class H>
HALF16_FUNCTION constexpr H nearer_to_power(H lower, H x, exact_integer n) {
  using format = format_of<H>;
  const decoded<format> below(lower.bits());
  long_float<10> base(1);
  base.add(short_float::from_bits<format>(x.bits()));
  long_float<10> power = base;
  for (int bit = top_bit(n.size) - 1; bit >= 0; --bit) {
    power.multiply(power);
    if ((n.size >> bit & 1) != 0) power.multiply(base);
  }
  const short_float midpoint(2 * int64{below.significand} + 1, below.exponent - format::fraction_bits - 1);
  if (n.value < 0) power.multiply(midpoint);
  power.subtract(n.value < 0 ? short_float(1) : midpoint);
  const int side = n.value < 0 ? -power.sign() : power.sign();
  return with_bits<H>(lower.bits() + (side == 0 ? lower.bits() & 1 : int{side > 0}));
}

}  // namespace h16::detail::bf
