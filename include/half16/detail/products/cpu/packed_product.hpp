// The general way to multiply: in double, packed and blocked for the caches as a BLAS does it.
//
// By Cauchy and Schwarz, S = sum |a_k b_k| <= sqrt(sum a_k^2) sqrt(sum b_k^2), so the error bound needs no second
// product. The packing adds up those squares, each sum within 2^-12, which the 1% that a size may lack allows for. The
// depth is cut into pieces. A product passes through at most the additions of its own piece, and one for each piece
// after it.
#pragma once

#include <iterator>

#include "aligned_memory.hpp"
#include "estimates.hpp"
#include "exact_outputs.hpp"
#include "packing.hpp"
#include "tile_kernel.hpp"

namespace h16::detail {

// Some columns of a product whose depth is not 0.
template <class H, class R>
class packed_product {
 public:
  HALF16_HOST_FUNCTION packed_product(isa set, const product<H, R>& p, size_t first_col, size_t cols,
                                      exact_outputs<H, R>& exact)
      : set_(set),
        p_(columns_of(p, first_col, cols)),
        first_col_(first_col),
        exact_(exact),
        tile_(run_on<tile_shape>(set)),
        block_rows_(even_piece(p.out.rows(), most_rows, tile_.rows)),
        block_cols_(even_piece(cols, most_cols, widest_strip)),
        panel_cols_(even_piece(block_cols_, most_panel_cols, widest_strip)),
        piece_(even_piece(p.depth(), tile_loop::longest, widest_strip)) {}

  HALF16_HOST_FUNCTION void write() {
    const size_t sums_stride = block_cols_ + line;
    const size_t sums_rows = piece_ < p_.depth() ? block_rows_ : tile_.rows;
    const size_t bounds = rounded_up(block_rows_, line) + block_cols_;
    const size_t lengths[] = {block_rows_ * tile_loop::row_stride,
                              piece_ * panel_cols_,
                              sums_rows * sums_stride,
                              bounds,
                              bounds,
                              piece_ * panel_cols_ * sizeof(H) / sizeof(double)};
    size_t starts[std::size(lengths) + 1]{};
    for (size_t i = 0; i < std::size(lengths); ++i) starts[i + 1] = starts[i] + lengths[i];
    const aligned_memory memory(starts[std::size(lengths)] * sizeof(double));
    double* const all = memory.as<double>();
    rows_ = {all, block_rows_, piece_, tile_loop::row_stride};
    strips_ = all + starts[1];
    sums_ = {all + starts[2], sums_rows, block_cols_, sums_stride};
    sizes_ = all + starts[3];
    units_ = all + starts[4];
    staged_ = reinterpret_cast<uint16*>(all + starts[5]);

    for (size_t row = 0; row < p_.out.rows(); row += block_rows_) {
      for (size_t col = 0; col < p_.out.cols(); col += block_cols_) write_block(row, col);
    }
  }

 private:
  // The sums of a block fit in the last cache, and the strips of a panel in the second.
  static constexpr size_t most_rows = 44 * tallest_tile;
  static constexpr size_t most_cols = 512;
  static constexpr size_t most_panel_cols = 128;

  static constexpr size_t line = cache_line / sizeof(double);

  HALF16_HOST_FUNCTION void write_block(size_t first_row, size_t first_col) {
    const size_t rows = clamped<size_t>(p_.out.rows() - first_row, 1, block_rows_);
    const size_t cols = clamped<size_t>(p_.out.cols() - first_col, 1, block_cols_);
    for (size_t i = 0; i < block_cols_ + rows; ++i) sizes_[i] = least_squares, units_[i] = unit_of_zeros;
    for (size_t i = rows; i < rounded_up(rows, tile_.rows); ++i) std::memset(rows_.row(i), 0, piece_ * sizeof(double));

    for (size_t k = 0; k < p_.depth(); k += piece_) {
      const size_t depth = clamped<size_t>(p_.depth() - k, 1, piece_);
      const bool is_last = k + depth == p_.depth();
      run_on<row_packing_loop>(set_, p_.a.block(first_row, k, rows, depth), rows_, sizes_ + block_cols_,
                               units_ + block_cols_);
      if (is_last) take_sqrts(sizes_ + block_cols_, rows);
      for (size_t j = 0; j < cols; j += panel_cols_) {
        const size_t width = clamped<size_t>(cols - j, 1, panel_cols_);
        run_on<column_packing_loop>(set_, stage(k, depth, first_col + j, width), strips_, sizes_ + j, units_ + j);
        if (is_last) take_sqrts(sizes_ + j, width);
        for (size_t i = 0; i < rows; i += tile_.rows) {
          const auto sums = sums_.block(i % sums_.rows(), j, clamped<size_t>(rows - i, 1, tile_.rows), width);
          run_on<tile_loop>(set_, rows_.row(i), strips_, depth, sums, k == 0);
          if (is_last) round_sums(sums, i, j, first_row + i, first_col + j);
        }
      }
    }
  }

  // A block of b with a column for each output, whichever way b lies, and zeros to fill the last strip.
  HALF16_HOST_FUNCTION matrix_view<const H> stage(size_t k, size_t depth, size_t col, size_t width) {
    const size_t stride = rounded_up(width, tile_.cols);
    if (stride != width) std::memset(staged_, 0, depth * stride * sizeof(H));
    if (p_.b_is_transposed) {
      run_on<transposition_loop>(set_, view_of_bits(p_.b.block(col, k, width, depth)), staged_, stride);
    } else {
      for (size_t i = 0; i < depth; ++i) {
        prefetch<most_panel_cols * sizeof(H)>(&p_.b(k + i, col), 8 * p_.b.row_stride() * sizeof(H));
        std::memcpy(staged_ + i * stride, &p_.b(k + i, col), width * sizeof(H));
      }
    }
    return {reinterpret_cast<const H*>(staged_), depth, stride};
  }

  HALF16_HOST_FUNCTION static void take_sqrts(double* x, size_t n) {
    for (size_t i = 0; i < n; ++i) x[i] = sqrt_or_more(x[i]);
  }

  // The sums are at (i, j) in the block, and at (row, col) in the output.
  HALF16_HOST_FUNCTION void round_sums(matrix_view<double> sums, size_t i, size_t j, size_t row, size_t col) {
    const estimates block{sums,
                          {sizes_ + block_cols_ + i, units_ + block_cols_ + i},
                          {sizes_ + j, units_ + j},
                          0,
                          piece_ + p_.depth() / piece_};
    const size_t count = run_on<rounding_loop>(set_, block, p_.bias == nullptr ? nullptr : p_.bias + col,
                                               p_.out.block(row, col, sums.rows(), sums.cols()), &open_[0]);
    for (size_t n = 0; n < count; ++n) exact_.add(row + open_[n].row, first_col_ + col + open_[n].col);
  }

  // Below any square. It keeps the bounds of rows of zeros out of the subnormal range, where CPUs are slow.
  static constexpr double least_squares = two_to(-600);
  // Finite, and above the unit of any number.
  static constexpr double unit_of_zeros = two_to(200);

  isa set_;
  product<H, R> p_;
  size_t first_col_;
  exact_outputs<H, R>& exact_;
  tile_shape tile_;
  size_t block_rows_;
  size_t block_cols_;
  size_t panel_cols_;
  size_t piece_;  // of the depth

  matrix_view<double> rows_;
  double* strips_ = nullptr;
  matrix_view<double> sums_;
  // For the block's columns, and then its rows. The sizes are sums of squares until the last piece.
  double* sizes_ = nullptr;
  double* units_ = nullptr;
  uint16* staged_ = nullptr;
  place_in_block open_[tallest_tile * most_panel_cols];
};

}  // namespace h16::detail
