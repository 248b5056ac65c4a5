// The inner loops of a product in double that has few rows. Packing b would take longer than its few uses, so it is
// widened in registers, once for every four rows.
#pragma once

#include "tile_kernel.hpp"

namespace h16::detail {

inline constexpr size_t most_thin_rows = 8;

// As tile_loop, but for all the rows. b has a multiple of four registers of columns.
struct thin_tile_loop : tile_kernel {
  static constexpr size_t tile_rows = 4;
  static constexpr size_t registers = 4;

  template <class F, class H>
  HALF16_HOST_INLINE static void run(const double* rows, matrix_view<const H> b, matrix_view<double> sums,
                                     bool is_first) {
    using Four = floats<typename F::target, 0, 1, 2, 3>;
    // AVX2 has half as many registers as the others.
    using Some = conditional<F::size == 8, F, floats<typename F::target, 0, 1>>;
    for (size_t j = 0; j < b.cols(); j += Four::size) {
      const matrix_view<const H> strips = b.block(0, j, b.rows(), Four::size);
      if (sums.rows() == 1) {
        multiply<Four, doubles_for<Four>>(rows, strips, &sums(0, j), 0, is_first, std::index_sequence<0>());
        continue;
      }
      for (size_t i = 0; i < sums.rows(); i += tile_rows) {
        for (size_t n = 0; n < Four::size; n += Some::size) {
          multiply<Some, doubles_for<Some>>(rows + i * row_stride, strips.block(0, n, b.rows(), Some::size),
                                            &sums(i, j + n), sums.row_stride(), is_first,
                                            std::make_index_sequence<tile_rows>());
        }
      }
    }
  }
};

// What column_packing_loop finds on its way, for F::size columns, from their least and greatest magnitudes. The squares
// of a column add up to at most their number times the greatest.
template <class F, class H>
HALF16_HOST_INLINE void add_column_bounds(const H* least, const H* greatest, size_t depth, double* squares,
                                          double* units) {
  using D = doubles_for<F>;
  D size = load_as_doubles<F>(greatest);
  D unit = unit_of_half_binade<format_of<H>>(half_binade(load_as_doubles<F>(least)));
  fma(size * double(int64(depth)), size, D::load(squares)).store(squares);
  min(D::load(units), unit).store(units);
}

// Finds each column's least and greatest magnitude on the bits, which takes a fraction of the work in double.
struct column_bounds_loop {
  template <class F, class H>
  HALF16_HOST_INLINE static void run(matrix_view<const H> strips, double* squares, double* units) {
    using Target = typename F::target;
    using Format = format_of<H>;
    using packed = conditional<sizeof(H) == 2, typename Target::packed_halves, typename Target::word>;
    constexpr size_t length = sizeof(packed) / sizeof(H);
    for (size_t j = 0; j < strips.cols(); j += length) {
      packed key_of_least{};
      packed greatest{};
      for (size_t k = 0; k < strips.rows(); ++k) {
        prefetch<1>(&strips(k, j), 8 * cache_line);
        packed x{};
        packed keys[2];
        std::memcpy(&x, &strips(k, j), sizeof x);
        magnitude_range<Format>::make_keys(x, keys[0], keys[1]);
        Target::greatest(key_of_least, key_of_least, keys[0]);
        Target::greatest(greatest, greatest, keys[1]);
      }
      // The key of a key is the magnitude again.
      packed least{};
      magnitude_range<Format>::make_keys(key_of_least, least, key_of_least);
      H ends[2][length];
      Target::template write<false>(&ends[0], least);
      Target::template write<false>(&ends[1], greatest);
      for (size_t n = 0; n < length; n += F::size) {
        add_column_bounds<F>(&ends[0][n], &ends[1][n], strips.rows(), squares + j + n, units + j + n);
      }
    }
  }
};

}  // namespace h16::detail
