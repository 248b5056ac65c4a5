// h16::linear and matmul.
#pragma once

#include "streamed_product.hpp"

namespace h16 {
namespace detail {

// Its memory comes from the heap, since a thread's stack may be small. make_unique would carry one file's -m flags into
// another's calls.
template <class H, class R>
HALF16_HOST_FUNCTION void multiply_share(isa set, const product<H, R>& p) {
  const std::unique_ptr<exact_outputs<H, R>> exact(new exact_outputs<H, R>(set, p));
  const size_t outputs = p.out.rows() * p.out.cols();
  const bool is_streamed = streamed_product<H, R>::suits(set, p);
  // A few outputs would leave most of a tile empty.
  if (p.depth() == 0 || (!is_streamed && p.b_is_transposed && outputs <= 8)) {
    for (size_t i = 0; i < outputs; ++i) exact->add(i / p.out.cols(), i % p.out.cols());
  } else if (is_streamed) {
    std::unique_ptr<streamed_product<H, R>>(new streamed_product<H, R>(set, p, *exact))->write();
  } else {
    packed_product<H, R>(set, p, 0, p.out.cols(), *exact).write();
  }
  exact->finish();
}

// A matrix times a vector is that vector, as a row, against the rows of the matrix.
template <class H, class R>
HALF16_HOST_FUNCTION product<H, R> with_vector_first(const product<H, R>& p) {
  const bool has_no_gaps = p.out.row_stride() == 1 && (p.b_is_transposed || p.b.row_stride() == 1);
  if (p.out.cols() != 1 || p.bias != nullptr || !has_no_gaps) return p;
  return {{p.b.data(), 1, p.depth()}, p.a, {p.out.data(), 1, p.out.rows()}, nullptr, true};
}

template <class Policy, class H, class R>
HALF16_HOST_FUNCTION status multiply(Policy policy, const product<H, R>& given) {
  if (const status fault = check_product(given); fault != status::ok || given.out.empty()) return fault;
  const product<H, R> p = with_vector_first(given);
  const isa set = active_isa();
  if (p.depth() == 0) {
    multiply_share(set, p);
    return status::ok;
  }
  // Each thread reads all of one factor, so that is the smaller one.
  const bool by_rows = p.out.rows() > p.out.cols();
  const size_t others = by_rows ? p.out.cols() : p.out.rows();
  constexpr size_t least_products = size_t{1} << 17;
  const size_t multiple = by_rows ? tallest_tile : cache_line / sizeof(H);
  spread(
      policy, by_rows ? p.out.rows() : p.out.cols(),
      [&](size_t first, size_t count) {
        multiply_share(set, by_rows ? rows_of(p, first, count) : columns_of(p, first, count));
      },
      grain{clamped(least_products / others / p.depth(), multiple, least_products), multiple});
  return status::ok;
}

}  // namespace detail

// linear gives x wᵀ + bias, where w has a row for each column of out, and matmul gives a b. Each output is the exact
// sum rounded once, to the type of the inputs or to float. out may not overlap an input.
#define HALF16_PRODUCTS(policy, ...)                                                                        \
  template <class Out, class X = const Out, class W = X>                                                    \
  [[nodiscard]] HALF16_HOST_FUNCTION status linear(__VA_ARGS__ matrix_view<X> x, matrix_view<W> w,          \
                                                   matrix_view<Out> out,                                    \
                                                   detail::column_values<detail::number_in<X>> bias = {}) { \
    return detail::multiply(policy, detail::product_of(x, w, out, bias.data, true));                        \
  }                                                                                                         \
  template <class Out, class A = const Out, class B = A>                                                    \
  [[nodiscard]] HALF16_HOST_FUNCTION status matmul(__VA_ARGS__ matrix_view<A> a, matrix_view<B> b,          \
                                                   matrix_view<Out> out) {                                  \
    return detail::multiply(policy, detail::product_of(a, b, out, nullptr, false));                         \
  }
HALF16_PRODUCTS(detail::serial, )
HALF16_PRODUCTS(policy, parallel_policy policy, )
#undef HALF16_PRODUCTS

}  // namespace h16
