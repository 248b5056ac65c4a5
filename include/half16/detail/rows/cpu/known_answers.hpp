// What the late stages have learnt of a row, in forms that close the first try's intervals. Rows that are full of ties,
// or of one hard element, so stay out of those stages.
#pragma once

#include "../../exact/widening.hpp"
#include "../row_operation.hpp"

namespace h16::detail {

// Relative to a boundary. It is far less than the distance to the next, and far more than an ulp of float.
inline constexpr float step_past = 0x1p-14F;

// Decides ties from ends in float that are ready_to_narrow, in about half the steps that the second stage takes.
//
// The boundary M is the nearest float with one bit more than Format has, and every midpoint is such a float. If both
// ends have the same M, no other midpoint lies between them. So an output that is above M rounds as M + step_past |M|
// does, and likewise below. Even for the least midpoint of bfloat16 that product is a float. steps_from(M) gives
// step_past, its negative, 0 for an output that is M, or NaN where it cannot tell.
template <class Format, class F, class StepsFrom>
HALF16_HOST_INLINE interval<F> with_ties_closed(const interval<F>& y, const StepsFrom& steps_from) {
  constexpr uint32 spacing = uint32{1} << (binary32::fraction_bits - Format::fraction_bits - 1);
  constexpr uint32 readying = has_range_of_float<Format> ? spacing : 0;  // what ready_to_narrow added
  const auto boundary_near = [](const F& end) HALF16_ALWAYS {
    return add_bits(end, F::from_bits(spacing / 2 - readying)) & F::from_bits(0 - spacing);
  };
  const F boundary = boundary_near(y.low);
  F end = fma(magnitude(boundary), steps_from(boundary), boundary);
  // This leaves out a NaN, and a zero, whose sign the step cannot give.
  const auto is_closed = (boundary == boundary_near(y.high)) & (magnitude(end) > F());
  if constexpr (has_range_of_float<Format>) {
    // A tie goes to the even neighbour.
    end = add_bits(ready_to_narrow<Format>(end, -1), end.template shifted_right<16>() & F::from_bits(1));
  }
  return {F::select(is_closed, end, y.low), F::select(is_closed, end, y.high)};
}

// The steps that with_ties_closed takes, for outputs that lie on these sides of their boundaries.
template <class F, class D>
HALF16_HOST_INLINE F steps_to(const sides<D>& side) {
  const D step(double{step_past});
  return nearest_floats<F>(
      D::select(side.is_above, D::select(side.is_below, D(), step), D::select(side.is_below, -step, D::nan())));
}

// Without columns, equal elements have equal results. So a row that is full of one hard element takes the later stages
// once. Its numbers are floats too.
struct known_result {
  template <class F>
  [[nodiscard]] HALF16_HOST_INLINE interval<F> put_in(const interval<F>& y, const F& x) const {
    using scalar = typename F::scalar;
    const auto is_known = x == F(scalar(element));
    const F end = F::from_bits(result_bits<typename F::format>());
    return {F::select(is_known, end, y.low), F::select(is_known, end, y.high)};
  }

  // For log_softmax, whose outputs differ by just the scale times what their elements do. Where a boundary differs from
  // the known one by that too, the output lies on the same side of it. Gives steps for with_ties_closed.
  //
  // The fma gives 0 only where it is exact: a product of at least 2^-101 has no bit below 2^-149.
  template <class F>
  [[nodiscard]] HALF16_HOST_INLINE F steps_if_shifted(const F& boundary, const F& x, const F& scale) const {
    const F known_x(nearest_float(element));
    const F known_boundary(nearest_float(midpoint));
    const F shift = x - known_x;
    const F rise = boundary - known_boundary;
    const auto is_alike = is_exact_difference(shift, x, known_x) & is_exact_difference(rise, boundary, known_boundary) &
                          (fnma(shift, scale, rise) == F()) & ((shift == F()) | (magnitude(rise) > 0x1p-100F));
    return F::select(is_alike, holds(wide_lane(result) > midpoint) ? step_past : -step_past, F::nan());
  }

  double element;
  double result;
  double midpoint;  // between the two ends that were open, which are neighbours

 private:
  // As bits, which keep the sign of a zero under any flags.
  template <class Format>
  [[nodiscard]] HALF16_HOST_INLINE typename Format::bits result_bits() const {
    if constexpr (is_same<Format, binary64>) {
      return bits_of(result);
    } else {
      return bits_of(nearest_float(result));
    }
  }
};

}  // namespace h16::detail
