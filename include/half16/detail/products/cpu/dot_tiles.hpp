// The inner loop of a product in double that has few rows, where b is stored as linear's weights are. The lanes run
// along the depth, as in a dot product, so b needs no transposition. It is widened in registers.
#pragma once

#include "../../exact/key_search.hpp"
#include "thin_tiles.hpp"

namespace h16::detail {

// Does the work of column_bounds_loop and thin_tile_loop. w is the transpose of b, and its rows are a multiple of
// widest_strip long. The sums and the bounds go on to the end of a strip, and the packed rows to the end of a tile.
template <size_t TileRows>
struct dot_tile_loop {
  template <class F, class H>
  HALF16_HOST_INLINE static void run(matrix_view<const double> rows, matrix_view<const H> w, matrix_view<double> sums,
                                     double* squares, double* units, bool is_first) {
    using Format = format_of<H>;
    constexpr size_t width = F::size;
    // The sums take half of the registers. AVX2 has half as many as the others.
    constexpr size_t tile_cols = clamped<size_t>((width == 8 ? 8 : 16) / TileRows, 1, 4);
    for (size_t strip = 0; strip < w.rows(); strip += width) {
      H least[width];
      H greatest[width];
      uint64 totals[most_thin_rows][width];
      for (size_t j = 0; j < width; j += tile_cols) {
        const H* lines[tile_cols];
        for (size_t n = 0; n < tile_cols; ++n) {
          lines[n] = w.row(clamped<size_t>(strip + j + n, 0, w.rows() - 1));
          const auto range = find_keys<F, magnitude_range<Format>>(lines[n], w.cols());
          least[j + n] = from_element_bits<H>(typename Format::bits(range.least()));
          greatest[j + n] = from_element_bits<H>(typename Format::bits(range.greatest()));
        }
        for (size_t i = 0; i < sums.rows(); i += TileRows) {
          multiply<F>(rows.block(i, 0, TileRows, w.cols()), lines, tile_cols * w.row_stride() * sizeof(H),
                      &totals[i][j], std::make_index_sequence<TileRows * tile_cols>());
        }
      }
      add_column_bounds<F>(&least[0], &greatest[0], w.cols(), squares + strip, units + strip);
      for (size_t i = 0; i < sums.rows(); ++i) {
        using D = doubles_for<F>;
        D sum = D::load(&totals[i][0]);
        if (!is_first) sum = sum + D::load(&sums(i, strip));
        sum.store(&sums(i, strip));
      }
    }
  }

 private:
  // The outputs of a tile are numbered along its rows. The next tile's lines are `lead` bytes further on.
  template <class F, class H, size_t Cols, size_t... Output>
  HALF16_HOST_INLINE static void multiply(matrix_view<const double> rows, const H* const (&lines)[Cols], size_t lead,
                                          uint64* totals, std::index_sequence<Output...>) {
    using D = floats<typename doubles_for<F>::target, 0>;
    add_up<F, Output...>(rows, lines, lead, totals, std::make_index_sequence<Cols>(),
                         (void(Output), D::minus_zero())...);
  }

  // A variable for each output, since GCC would keep an array of them in memory.
  template <class F, size_t... Output, class H, size_t... Col, class... D>
  HALF16_HOST_INLINE static void add_up(matrix_view<const double> rows, const H* const* lines, size_t lead,
                                        uint64* totals, std::index_sequence<Col...>, D&&... sum) {
    constexpr size_t cols = sizeof...(Col);
    for (size_t k = 0; k < rows.cols(); k += F::size) {
      (prefetch<1>(lines[Col] + k, lead), ...);
      doubles_for<F> w[] = {load_as_doubles<F>(lines[Col] + k)...};
      (add_part<0>(sum, &rows(Output / cols, k), w[Output % cols]), ...);
      (add_part<1>(sum, &rows(Output / cols, k), w[Output % cols]), ...);
    }
    ((totals[Output / cols * F::size + Output % cols] = total_of_lanes(sum)), ...);
  }

  // A register of floats widens to two of doubles.
  template <int Part, class D, class Both>
  HALF16_HOST_INLINE static void add_part(D& sum, const double* x, const Both& w) {
    D part;
    part.part[0] = w.part[Part];
    sum = fnma(D::load(x + Part * D::size), part, sum);
  }
};

}  // namespace h16::detail
