// The rounding test on a CPU's registers. Each write_ function stores the low ends as outputs, and returns 16 bits for
// each register, which are 0 if its high ends round to the same.
#pragma once

#include "../../exact/interval.hpp"
#include "../../exact/widening.hpp"

namespace h16::detail {

// Rounds register Part to nearest, or for an output of float takes it as it is.
template <int Part, class R, class F>
HALF16_HOST_INLINE uint32 write_register(R* out, const interval<F>& y) {
  using Target = typename F::target;
  if constexpr (is_same<R, float>) {
    using packed = typename Target::packed_halves;
    Target::template write<false>(out + Part * Target::width, y.low.part[Part]);
    return uint32{Target::differences(packed(y.low.part[Part]), packed(y.high.part[Part])) != 0};
  } else {
    typename Target::halves low{};
    typename Target::halves high{};
    Target::narrow(low, y.low.part[Part], format_of<R>{});
    Target::narrow(high, y.high.part[Part], format_of<R>{});
    Target::template write<false>(out + Part * Target::width, low);
    return Target::differences(low, high);
  }
}

// Registers Part and Part + 1 of ends that are ready_to_narrow.
template <int Part, class R, class F>
HALF16_HOST_INLINE uint32 write_pair(R* out, const interval<F>& y) {
  using Target = typename F::target;
  if constexpr (is_same<format_of<R>, bfloat16_format>) {
    typename Target::packed_halves low{};
    typename Target::packed_halves high{};
    Target::join_top_halves(low, y.low.part[Part], y.low.part[Part + 1]);
    Target::join_top_halves(high, y.high.part[Part], y.high.part[Part + 1]);
    Target::template write<false>(out + Part * Target::width, low);
    return Target::differences(low, high);
  } else {
    return write_register<Part>(out, y) | write_register<Part + 1>(out, y) << 16;
  }
}

// Ends in double as floats that are ready_to_narrow, which is far quicker than rounding them to 16 bits. Midpoints are
// floats, so rounding an end to float may put it on one, but not across. Cutting off would then round it away from
// zero. That is outward for a low end that is negative or a high end that is positive, and any other is first moved one
// float towards zero.
template <class F, class D>
HALF16_HOST_INLINE interval<F> ready_for_bfloat16(const interval<D>& y) {
  const F low = nearest_floats<F>(y.low);
  const F high = nearest_floats<F>(y.high);
  return {add_bits(ready_to_narrow<bfloat16_format>(low, -1), low.template shifted_right<31>()),
          subtract_bits(ready_to_narrow<bfloat16_format>(high), high.template shifted_right<31>())};
}

// Ends in double, for F's one or two registers.
template <class F, class R, class D>
HALF16_HOST_INLINE uint32 write_doubles(R* out, const interval<D>& y) {
  const interval<F> ends{floats_that_round_alike<F, R>(y.low), floats_that_round_alike<F, R>(y.high)};
  if constexpr (F::size == F::target::width) {
    return write_register<0>(out, ends);
  } else {
    return write_register<0>(out, ends) | write_register<1>(out, ends) << 16;
  }
}

}  // namespace h16::detail
