// The inner loop of a large product: a tile of sums in double, held in registers.
#pragma once

#include <utility>

#include "../../base/cache_hints.hpp"
#include "../../view/matrix_view.hpp"
#include "strip.hpp"

namespace h16::detail {

struct tile_shape {
  size_t rows;
  size_t cols;

  template <class Lanes>
  HALF16_HOST_INLINE static tile_shape run() {
    return {strip_of<Lanes>::tile_rows, strip_of<Lanes>::doubles::size};
  }
};

// Adds the product of one tile's packed rows and some packed strips to `sums`, or with `is_first` stores it there.
struct tile_loop {
  // The rows stay in the first cache while the strips pass.
  static constexpr size_t longest = 256;
  static constexpr size_t row_stride = longest + cache_line / sizeof(double);

  template <class Lanes>
  HALF16_HOST_INLINE static void run(const double* rows, const double* strips, size_t depth, matrix_view<double> sums,
                                     bool is_first) {
    using D = typename strip_of<Lanes>::doubles;
    for (size_t j = 0; j < sums.cols(); j += D::size) {
      multiply_tile<D>(rows, strips + j * depth, depth, &sums(0, j), sums.row_stride(), is_first,
                       std::make_index_sequence<strip_of<Lanes>::tile_rows>());
    }
  }

 private:
  template <class D, size_t... Row>
  HALF16_HOST_INLINE static void multiply_tile(const double* rows, const double* strip, size_t depth, double* sums,
                                               size_t stride, bool is_first, std::index_sequence<Row...>) {
    (prefetch<D::size * sizeof(double)>(sums + Row * stride, 0), ...);
    add_up<D, Row...>(rows, strip, depth, sums, stride, is_first, (void(Row), D::minus_zero())...);
  }

  // A variable for each row, since GCC would keep an array of them in memory.
  template <class D, size_t... Row, class... Sum>
  HALF16_HOST_INLINE static void add_up(const double* rows, const double* strip, size_t depth, double* sums,
                                        size_t stride, bool is_first, Sum&&... sum) {
    for (const double* end = rows + depth; rows != end; ++rows, strip += D::size) {
      D b = load_doubles<D>(strip);
      ((sum = fnma(D(rows[Row * row_stride]), b, sum)), ...);
    }
    if (!is_first) ((sum = sum + load_doubles<D>(sums + Row * stride)), ...);
    (store_doubles(sums + Row * stride, sum), ...);
  }
};

}  // namespace h16::detail
