// A function in pieces: the input picks one of a few low-degree polynomials, whose coefficients are looked up in
// registers. Where a lookup is one instruction, that is faster than a long polynomial or a division.
#pragma once

#include "../../simd/optional_operations.hpp"
#include "../polynomial.hpp"
#include "coefficients.hpp"
#include "usual_inputs.hpp"

namespace h16::detail {

// The generator defines `char32_t values[]`: the bits of Count floats for each power, lowest first. It is a string
// because that costs a compiler far less to read than a list of numbers.
template <class Kernel, int Count>
struct piece_table {};

template <class Table>
inline constexpr int piece_count = 0;
template <class Kernel, int Count>
inline constexpr int piece_count<piece_table<Kernel, Count>> = Count;

// The polynomial in t of the piece that the low bits of `index` name.
template <class Table, int Power = 0, class F>
HALF16_INLINE F piecewise(const F& index, const F& t) {
  constexpr int count = piece_count<Table>;
  if constexpr (size_t{Power + 2} * count > sizeof(Table::values) / sizeof(char32_t)) {
    return lookup(Table::values + Power * count, index);
  } else {
    const F higher = piecewise<Table, Power + 1>(index, t);  // First, or all the coefficients would wait in registers.
    return fma(higher, t, lookup(Table::values + Power * count, index));
  }
}

// Pieces of one width, for an x from low to high. Each is a polynomial in the distance from its middle.
template <class Table, class F>
HALF16_INLINE F equal_pieces(const F& x, float low, float high) {
  const F scale = (piece_count<Table> - 1) / (high - low);
  const nearest_integer<F> k(x, scale);
  return piecewise<Table>(k.shifted, fma(x, scale, k.negated()));
}

// Polynomials in a t that is at hand save two steps, where their terms do not cancel too far.
template <class Table, class F>
HALF16_INLINE F equal_pieces(const F& x, float low, float high, const F& t) {
  return piecewise<Table>(nearest_integer<F>(x, (piece_count<Table> - 1) / (high - low)).shifted, t);
}

// Pieces that widen with a positive x: 2^Bits of them from each power of two to the next.
template <class Table, int Bits, class F>
HALF16_INLINE F widening_pieces(const F& x, const F& t) {
  return piecewise<Table>(x.template shifted_right<F::format::fraction_bits - Bits>(), t);
}

// An odd function whose result stops changing at `end`.
template <class Table, class F>
HALF16_INLINE F odd_pieces(const F& x, float end) {
  const F a = min(magnitude(x), end);
  return equal_pieces<Table>(a, 0, end, a) | sign_of(x);
}

// A function of |x| that falls until it rounds to 0 at `end`.
template <class Table, class F>
HALF16_INLINE F tail_pieces(const F& x, float end) {
  return equal_pieces<Table>(min(magnitude(x), end), 0, end);
}

// A function of x^2 on [-1, 1], in pieces that narrow toward the ends. The offset limits them to eight doublings.
template <class Table, at_zero AtEnds, class F>
HALF16_INLINE F unit_pieces(const F& x) {
  const F square = x * x;
  const F u = 1 - square;
  return where_positive<AtEnds>(u, widening_pieces<Table, 2>((1 + 0x1.4p-8f) - square, u));
}

// The kernel that runs a function's HALF16_PIECES on its table of Count pieces.
template <class Kernel, int Count>
struct in_pieces {
  static constexpr method kind = method::lanes;

  template <class F>
  HALF16_INLINE static F evaluate(const F& x) {
    return from_pieces(Kernel{}, piece_table<Kernel, Count>{}, x);
  }
};

}  // namespace h16::detail

// A second body for name_kernel, over lanes F and a Table of pieces.
#define HALF16_PIECES(name, x)    \
  template <class Table, class F> \
  HALF16_INLINE F from_pieces(name##_kernel /*function*/, Table /*table*/, const F& x)
