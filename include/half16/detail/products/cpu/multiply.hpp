// Products on the CPU: the choice of method, and how threads divide the outputs.
#pragma once

#include "streamed_product.hpp"

namespace h16::detail {

// Its memory comes from the heap, since a thread's stack may be small. make_unique would carry one file's -m flags into
// another's calls. It is not inlined, as standard_mode requires.
template <class H, class R>
HALF16_PER_FLAGS HALF16_NOINLINE void multiply_part(isa set, const product<H, R>& p) {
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

// The arguments have been checked, and there are outputs.
template <bool BIsTransposed, class Executor, class H, class R>
HALF16_HOST_FUNCTION status run_product(Executor on, const product<H, R>& given) {
  const standard_mode mode;
  const product<H, R> p = with_vector_first(given);
  const isa set = active_isa();
  if (p.depth() == 0) {
    multiply_part(set, p);
    return status::ok;
  }
  // Each thread reads all of one factor, so that is the smaller one.
  const bool by_rows = p.out.rows() > p.out.cols();
  const size_t others = by_rows ? p.out.cols() : p.out.rows();
  constexpr size_t least_products = size_t{1} << 17;
  const size_t multiple = by_rows ? tallest_tile : cache_line / sizeof(H);
  spread(
      on, by_rows ? p.out.rows() : p.out.cols(),
      [&](size_t first, size_t count) {
        multiply_part(set, by_rows ? rows_of(p, first, count) : columns_of(p, first, count));
      },
      grain{clamped(least_products / others / p.depth(), multiple, least_products), multiple});
  return status::ok;
}

}  // namespace h16::detail
