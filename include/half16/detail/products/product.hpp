// The arguments of linear and matmul as one thing, and their checks.
#pragma once

#include "../view/view_arguments.hpp"

namespace h16::detail {

// out = a b + bias. H is half16 or bfloat16, and R is H or float.
template <class H, class R>
struct product {
  matrix_view<const H> a;
  matrix_view<const H> b;
  matrix_view<R> out;
  const H* bias;         // an entry for each column of out, or null
  bool b_is_transposed;  // b has a row for each column of out, as in linear

  // The length of each sum, without its bias.
  [[nodiscard]] HALF16_FUNCTION size_t depth() const { return a.cols(); }
};

// The product that gives only these columns of the output. The depth is not 0.
template <class H, class R>
HALF16_FUNCTION product<H, R> columns_of(const product<H, R>& p, size_t first, size_t count) {
  return {p.a, p.b_is_transposed ? p.b.block(first, 0, count, p.depth()) : p.b.block(0, first, p.depth(), count),
          p.out.block(0, first, p.out.rows(), count), p.bias == nullptr ? nullptr : p.bias + first, p.b_is_transposed};
}

template <class H, class R>
HALF16_FUNCTION product<H, R> rows_of(const product<H, R>& p, size_t first, size_t count) {
  return {p.a.block(first, 0, count, p.depth()), p.b, p.out.block(first, 0, count, p.out.cols()), p.bias,
          p.b_is_transposed};
}

template <class A, class B, class Out>
HALF16_HOST_FUNCTION auto product_of(matrix_view<A> a, matrix_view<B> b, matrix_view<Out> out, const number_in<A>* bias,
                                     bool b_is_transposed) {
  using H = number_in<A>;
  using R = number_in<Out>;
  static_assert(is_one_of<R, H, float>, "half16: the output of a product has the type of its inputs, or is float");
  return product<H, R>{input_view<H>(a), input_view<H>(b), output_view(out), bias, b_is_transposed};
}

template <class H, class R>
HALF16_HOST_FUNCTION status check_product(const product<H, R>& p) {
  const size_t b_depth = p.b_is_transposed ? p.b.cols() : p.b.rows();
  const size_t b_cols = p.b_is_transposed ? p.b.rows() : p.b.cols();
  if (p.depth() != b_depth || p.out.rows() != p.a.rows() || p.out.cols() != b_cols) return status::shape_mismatch;
  return check_memory(p.out, {p.a, p.b, column_values<H>(p.bias).as_row(b_cols)}, output_is::apart);
}

}  // namespace h16::detail
