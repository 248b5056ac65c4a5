// What the late stages have learnt of a row, in forms that close the first try's intervals. Rows that are full of ties,
// or of one hard element, so stay out of those stages.
#pragma once

#include "../../exact/widening.hpp"
#include "../row_operation.hpp"

namespace h16::detail {

// Without columns, equal elements have equal results. So a row that is full of one hard element takes the later stages
// once. Both numbers are floats too.
struct known_result {
  template <class F>
  [[nodiscard]] HALF16_HOST_INLINE interval<F> put_in(const interval<F>& y, const F& x) const {
    using scalar = typename F::scalar;
    const auto is_known = x == F(scalar(element));
    const F end = F::from_bits(result_bits<typename F::format>());
    return {F::select(is_known, end, y.low), F::select(is_known, end, y.high)};
  }

  double element;
  double result;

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

// Decides ties from ends in float that are ready_to_narrow, in half the steps that the second stage takes.
//
// The boundary M is the nearest float with one bit more than Format has, and every midpoint is such a float. If both
// ends have the same M, no other midpoint lies between them. So an output that is above M rounds as M + 2^-14 |M| does,
// and likewise below. Even for the least midpoint of bfloat16 that step is a float. sides_of(M) takes lanes of double.
template <class Format, class F, class SidesOf>
HALF16_HOST_INLINE interval<F> with_ties_closed(const interval<F>& y, const SidesOf& sides_of) {
  using D = doubles_for<F>;
  constexpr uint32 spacing = uint32{1} << (binary32::fraction_bits - Format::fraction_bits - 1);
  constexpr uint32 readying = has_range_of_float<Format> ? spacing : 0;  // what ready_to_narrow added
  const auto boundary_near = [](const F& end) HALF16_ALWAYS {
    return add_bits(end, F::from_bits(spacing / 2 - readying)) & F::from_bits(0 - spacing);
  };
  const F boundary = boundary_near(y.low);
  const sides<D> side = sides_of(as_doubles(boundary));
  const D step = D::select(side.is_above, D::select(side.is_below, D(), two_to(-14)),
                           D::select(side.is_below, -two_to(-14), D::nan()));
  F end = fma(magnitude(boundary), nearest_floats<F>(step), boundary);
  // This leaves out a NaN, and a zero, whose sign the step cannot give.
  const auto is_closed = (boundary == boundary_near(y.high)) & (magnitude(end) > F());
  if constexpr (has_range_of_float<Format>) {
    // A tie goes to the even neighbour.
    end = add_bits(ready_to_narrow<Format>(end, -1), end.template shifted_right<16>() & F::from_bits(1));
  }
  return {F::select(is_closed, end, y.low), F::select(is_closed, end, y.high)};
}

}  // namespace h16::detail
