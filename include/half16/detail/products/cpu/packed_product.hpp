// The general way to multiply: in double, packed and blocked for the caches as a BLAS does it.
//
// By Cauchy and Schwarz, S = sum |a_k b_k| <= sqrt(sum a_k^2) sqrt(sum b_k^2), so the error bound needs no second
// product. The packing adds up those squares, each sum within 2^-12, which the 1% that a size may lack allows for. The
// depth is cut into pieces. A product passes through at most the additions of its own piece, and one for each piece
// after it.
//
// Where a row and a column have their large elements in different places, as two softmaxes do, that bound is far above
// S. So a block that leaves many outputs open gets the second product after all: that of the magnitudes, which is S.
// If no factor is negative, the sums are that already.
//
// That is no help where the terms cancel. So a block of floats whose range allows it gets anchored tiles in its place.
#pragma once

#include "aligned_memory.hpp"
#include "anchored_tiles.hpp"
#include "blocking.hpp"
#include "estimates.hpp"
#include "exact_outputs.hpp"
#include "packing.hpp"
#include "sign_bits.hpp"

namespace h16::detail {

// For products that have the shape and the strides of the first, whose depth is not 0.
template <class H, class R>
class HALF16_PER_FLAGS packed_product {
 public:
  // A few outputs would leave most of a tile empty.
  HALF16_HOST_FUNCTION static bool suits(isa /*set*/, const product<H, R>& p) {
    return p.depth() != 0 && p.out.rows * p.out.cols > (p.b_is_transposed() ? 8 : 1);
  }

  HALF16_HOST_FUNCTION packed_product(isa set, const product<H, R>& first, exact_outputs<H, R>& exact)
      : set_(set),
        exact_(exact),
        block_(blocking_for(
            set, {first.out.rows, first.out.cols, first.depth(), first.b_is_transposed(), first.b.row_stride == 1})),
        memory_({block_.rows * block_.row_stride * sizeof(double),
                 is_packed() ? block_.piece * block_.panel_cols * sizeof(double) : 0,
                 block_.piece * block_.panel_cols * sizeof(H), block_.rows * sums_stride() * sizeof(double),
                 (block_.cols + block_.rows) * sizeof(double), (block_.cols + block_.rows) * sizeof(double),
                 (many_open(block_.rows, block_.cols) + block_.tile.rows * block_.panel_cols) * sizeof(place_in_block),
                 block_.rows * sums_stride() * sizeof(double), (block_.cols + block_.rows) * sizeof(double)}),
        rows_(memory_.as<double>(0), block_.rows, block_.piece, block_.row_stride),
        strips_(memory_.as<double>(1)),
        staged_(memory_.as<H>(2)),
        sums_(memory_.as<double>(3), block_.rows, block_.cols, sums_stride()),
        sizes_(memory_.as<double>(4)),
        units_(memory_.as<double>(5)),
        open_(memory_.as<place_in_block>(6)),
        magnitudes_(memory_.as<double>(7), block_.rows, block_.cols, sums_stride()),
        norms_(memory_.as<double>(8)) {}

  HALF16_HOST_FUNCTION void write(const product<H, R>& p) {
    for (size_t row = 0; row < p.out.rows; row += block_.rows) {
      for (size_t col = 0; col < p.out.cols; col += block_.cols) {
        write_block(p.block(row, col, clamped<size_t>(p.out.rows - row, 1, block_.rows),
                            clamped<size_t>(p.out.cols - col, 1, block_.cols)));
      }
    }
  }

 private:
  enum class pass : uint8 { plain, magnitudes, anchored };

  [[nodiscard]] HALF16_HOST_FUNCTION bool is_packed() const { return block_.kind == tile_kind::packed; }
  [[nodiscard]] HALF16_HOST_FUNCTION size_t sums_stride() const { return block_.cols + cache_line / sizeof(double); }

  // The exact sums of more outputs than this take longer than a second product.
  HALF16_HOST_FUNCTION static size_t many_open(size_t rows, size_t cols) { return rows * cols / 32 + 4; }

  HALF16_HOST_FUNCTION void write_block(const product<H, R>& p) {
    for (size_t i = 0; i < block_.cols + p.out.rows; ++i) sizes_[i] = least_squares, units_[i] = unit_of_zeros;
    for (size_t i = p.out.rows; i < rounded_up(p.out.rows, block_.tile.rows); ++i) {
      std::memset(rows_.row(i), 0, block_.piece * sizeof(double));
    }
    open_count_ = 0;
    add_up(p, sums_, pass::plain);
    if (open_count_ <= many_open(p.out.rows, p.out.cols)) return pass_on_open(p);
    open_count_ = 0;
    if (has_sign_bits(p.a) || has_sign_bits(p.b)) {
      std::memcpy(norms_, sizes_, (block_.cols + p.out.rows) * sizeof(double));
      const bool is_anchored =
          can_anchor && is_packed() &&
          suits_anchored_tiles(norms_at(block_.cols), norms_at(0), p.out.rows, p.out.cols, p.depth());
      return add_up(p, magnitudes_, is_anchored ? pass::anchored : pass::magnitudes);
    }
    for (size_t j = 0; j < p.out.cols; j += block_.panel_cols) {
      const size_t width = clamped<size_t>(p.out.cols - j, 1, block_.panel_cols);
      for (size_t i = 0; i < p.out.rows; i += block_.tile.rows) {
        round_tiles(p, i, j, sums_.block(i, j, clamped<size_t>(p.out.rows - i, 1, block_.tile.rows), width), true);
      }
    }
  }

  [[nodiscard]] HALF16_HOST_FUNCTION factor_bounds norms_at(size_t line) const {
    return {norms_ + line, units_ + line};
  }

  // Multiplies a block, or the magnitudes of its factors, and rounds each tile as soon as it is complete.
  HALF16_HOST_FUNCTION void add_up(const product<H, R>& p, matrix_view<double> to, pass kind) {
    const bool of_magnitudes = kind == pass::magnitudes;
    const size_t rows = p.out.rows;
    for (size_t k = 0; k < p.depth(); k += block_.piece) {
      const size_t depth = clamped<size_t>(p.depth() - k, 1, block_.piece);
      const bool is_last = k + depth == p.depth();
      pack_rows(p.a.block(0, k, rows, depth), of_magnitudes);
      if (is_last) take_sqrts(sizes_ + block_.cols, rows);
      for (size_t j = 0; j < p.out.cols; j += block_.panel_cols) {
        const size_t width = clamped<size_t>(p.out.cols - j, 1, block_.panel_cols);
        take_panel(p.b.block(k, j, depth, width), of_magnitudes, j,
                   to.block(0, j, rows, rounded_up(width, block_.tile.cols)), k == 0);
        if (is_last) take_sqrts(sizes_ + j, width);
        for (size_t i = 0; i < rows; i += block_.tile.rows) {
          const matrix_view<double> tiles = to.block(i, j, clamped<size_t>(rows - i, 1, block_.tile.rows), width);
          if (kind != pass::anchored) {
            if (is_packed()) run_on<tile_loop>(set_, rows_.row(i), strips_, depth, tiles, k == 0);
          } else if constexpr (can_anchor) {
            const anchored_tiles pairs{sums_.block(i, j, tiles.rows(), width),
                                       tiles,
                                       norms_at(block_.cols + i),
                                       norms_at(j),
                                       p.depth(),
                                       k == 0,
                                       is_last};
            run_on<anchored_tile_loop>(set_, rows_.row(i), strips_, depth, pairs);
          }
          if (is_last) round_tiles(p, i, j, tiles, kind != pass::plain);
        }
      }
    }
  }

  // Finds the bounds of a panel that starts at column j. Then it packs the panel or, for few rows, multiplies it.
  HALF16_HOST_FUNCTION void take_panel(const strided_matrix<const H>& b, bool of_magnitudes, size_t j,
                                       matrix_view<double> sums, bool is_first) {
    if (block_.kind == tile_kind::dot) {
      const matrix_view<const H> w = of_magnitudes ? staged(b.transposed(), b.rows, true) : b.transposed().view();
      const auto by = [&](auto loop) {
        run_on<on_one_register<decltype(loop)>>(set_, matrix_view<const double>(rows_), w, sums, sizes_ + j, units_ + j,
                                                is_first);
      };
      if (block_.tile.rows == 1) return by(dot_tile_loop<1>());
      if (block_.tile.rows == most_thin_rows) return by(dot_tile_loop<most_thin_rows>());
      return by(dot_tile_loop<thin_tile_loop::tile_rows>());
    }
    const matrix_view<const H> panel = panel_of(b, of_magnitudes);
    if (is_packed()) return run_on<column_packing_loop>(set_, panel, strips_, sizes_ + j, units_ + j);
    run_on<on_one_register<column_bounds_loop>>(set_, panel, sizes_ + j, units_ + j);
    run_on<on_one_register<thin_tile_loop>>(set_, rows_.data(), panel, sums, is_first);
  }

  // As many at a time as there is room to stage.
  HALF16_HOST_FUNCTION void pack_rows(const strided_matrix<const H>& a, bool of_magnitudes) {
    for (size_t i = 0; i < a.rows; i += block_.panel_cols) {
      const auto some = a.block(i, 0, clamped<size_t>(a.rows - i, 1, block_.panel_cols), a.cols);
      const bool is_in_place = a.has_dense_rows() && !of_magnitudes;
      run_on<row_packing_loop>(set_, is_in_place ? some.view() : staged(some, a.cols, of_magnitudes),
                               rows_.block(i, 0, some.rows, a.cols), sizes_ + block_.cols + i,
                               units_ + block_.cols + i);
    }
  }

  // With whole tiles. Strips are packed down the columns, which would be slow where the rows lie far apart.
  HALF16_HOST_FUNCTION matrix_view<const H> panel_of(const strided_matrix<const H>& b, bool of_magnitudes) {
    const size_t cols = rounded_up(b.cols, block_.tile.cols);
    const bool is_in_place = !is_packed() && b.has_dense_rows() && b.cols == cols && !of_magnitudes;
    return is_in_place ? b.view() : staged(b, cols, of_magnitudes);
  }

  HALF16_HOST_FUNCTION matrix_view<const H> staged(const strided_matrix<const H>& m, size_t cols, bool of_magnitudes) {
    const matrix_view<const H> copy = stage(set_, m, staged_, cols, cols);
    if (of_magnitudes) clear_signs(staged_, m.rows * cols);
    return copy;
  }

  HALF16_HOST_FUNCTION static void take_sqrts(double* x, size_t n) {
    for (size_t i = 0; i < n; ++i) x[i] = sqrt_or_more(x[i]);
  }

  // `tiles` are the sums at (i, j) in the block, or a size for each of them.
  HALF16_HOST_FUNCTION void round_tiles(const product<H, R>& p, size_t i, size_t j, matrix_view<double> tiles,
                                        bool are_sizes) {
    if (open_count_ > many_open(p.out.rows, p.out.cols)) return;
    const estimates block{sums_.block(i, j, tiles.rows(), tiles.cols()),
                          {are_sizes ? &estimates::ones[0] : sizes_ + block_.cols + i, units_ + block_.cols + i},
                          {are_sizes ? tiles.data() : sizes_ + j, units_ + j},
                          are_sizes ? tiles.row_stride() : 0,
                          block_.piece + p.depth() / block_.piece + (are_sizes && can_anchor ? 1 : 0)};
    place_in_block* const found = open_ + open_count_;
    const product<H, R> part = p.block(i, j, tiles.rows(), tiles.cols());
    const size_t count = run_on<rounding_loop>(set_, block, part.out, part.bias, found);
    for (size_t n = 0; n < count; ++n) found[n] = {uint16(found[n].row + i), uint16(found[n].col + j)};
    open_count_ += count;
    if (are_sizes) pass_on_open(p);
  }

  HALF16_HOST_FUNCTION void pass_on_open(const product<H, R>& p) {
    for (size_t n = 0; n < open_count_; ++n) exact_.add(p, open_[n].row, open_[n].col);
    open_count_ = 0;
  }

  // The exact sums of 16-bit numbers are quick enough.
  static constexpr bool can_anchor = is_same<H, float>;
  // Below any square. It keeps the bounds of rows of zeros out of the subnormal range, where CPUs are slow.
  static constexpr double least_squares = two_to(-600);
  // Finite, and above the unit of any number.
  static constexpr double unit_of_zeros = two_to(200);

  isa set_;
  exact_outputs<H, R>& exact_;
  blocking block_;
  aligned_arrays<9> memory_;

  matrix_view<double> rows_;
  double* strips_;
  H* staged_;
  matrix_view<double> sums_;
  // For the block's columns, and then its rows. The sizes are sums of squares until the last piece.
  double* sizes_;
  double* units_;
  place_in_block* open_;
  size_t open_count_ = 0;
  matrix_view<double> magnitudes_;  // Most products never touch this memory.
  double* norms_;                   // The sizes as the first pass left them, since packing again spoils those.
};

}  // namespace h16::detail
