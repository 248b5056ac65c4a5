// h16::device::linear and matmul, and their choice of tiles. No choice can change a result.
#pragma once

#include "../../executor/gpu/cuda_errors.hpp"
#include "product_kernel.hpp"

namespace h16 {
namespace detail::gpu_product {

// About those of a large card. Asking would cost a call to the driver.
inline constexpr size_t usual_multiprocessors = 128;

// Tiles are cut into slices until the card has several warps for each place, or a slice would have under two steps.
template <class Tile>
HALF16_HOST_FUNCTION unsigned slices_for(size_t tiles, size_t depth) {
  // The others wait for memory, not for arithmetic, and need more warps to hide that.
  constexpr size_t enough_warps = usual_multiprocessors * (is_same<Tile, square_tile> ? 16 : 64);
  unsigned slices = 1;
  while (slices < warps_per_product_block && tiles * slices < enough_warps && depth / slices >= 4 * Tile::step) {
    slices *= 2;
  }
  return slices;
}

template <class Tile, bool BIsTransposed, class H, class R>
HALF16_LAUNCHER cudaError_t launch_tiles(cudaStream_t stream, const product<H, R>& p) {
  const tile_grid<Tile> tiles(p.out.rows(), p.out.cols());
  const unsigned slices = slices_for<Tile>(tiles.size(), p.depth());
  const size_t blocks = (tiles.size() * slices - 1) / warps_per_product_block + 1;
  return launch_blocks(stream, blocks, product_kernel<Tile, BIsTransposed, H, R>, p, tiles, slices);
}

// In clocks of an H100, from those that a multiprocessor spends on one term of a whole tile. Settling counts as two
// steps. A tile cannot leave its block, so few tiles take as long as one for each multiprocessor.
template <class Tile, class H, class R>
HALF16_HOST_FUNCTION double estimated_time(const product<H, R>& p, double clocks_per_term) {
  const size_t tiles = tile_grid<Tile>(p.out.rows(), p.out.cols()).size();
  const size_t steps = (p.depth() + Tile::step - 1) / Tile::step + 2;
  return double(tiles < usual_multiprocessors ? usual_multiprocessors : tiles) * double(steps * Tile::step) *
         clocks_per_term;
}

template <bool BIsTransposed, class H, class R>
HALF16_LAUNCHER cudaError_t launch_product(cudaStream_t stream, const product<H, R>& p) {
  if (is_refused(check_product(p))) return cudaErrorInvalidValue;
  if (p.out.empty()) return cudaSuccess;
  if constexpr (BIsTransposed) {
    if (p.out.rows() == 1) return launch_tiles<four_output_tile, true>(stream, p);
  }
  // A multiprocessor does 128 multiply-adds or 16 conversions in a clock, or reads one line of its cache.
  const double square = estimated_time<square_tile>(p, 32 * 32 / 128.0);
  const double flat = estimated_time<flat_tile>(p, (8 + 32) / 16.0);
  const double four = estimated_time<four_output_tile>(p, BIsTransposed ? (1 + 4) / 16.0 : 1);
  if (four < flat && four < square) return launch_tiles<four_output_tile, BIsTransposed>(stream, p);
  if constexpr (!BIsTransposed) {
    if (p.out.rows() == 1) return launch_tiles<one_row_tile, false>(stream, p);
  }
  return flat < square ? launch_tiles<flat_tile, BIsTransposed>(stream, p)
                       : launch_tiles<square_tile, BIsTransposed>(stream, p);
}

}  // namespace detail::gpu_product

namespace device {

// As on the CPU, and with the same bits. After cudaErrorInvalidValue, last_status() says what was wrong.
template <class Out, class X = const Out, class W = X>
HALF16_LAUNCHER cudaError_t linear(matrix_view<X> x, matrix_view<W> w, matrix_view<Out> out,
                                   detail::column_values<detail::number_in<X>> bias = {},
                                   cudaStream_t stream = nullptr) {
  return detail::gpu_product::launch_product<true>(stream, detail::product_of(x, w, out, bias.data, true));
}

template <class Out, class A = const Out, class B = A>
HALF16_LAUNCHER cudaError_t matmul(matrix_view<A> a, matrix_view<B> b, matrix_view<Out> out,
                                   cudaStream_t stream = nullptr) {
  return detail::gpu_product::launch_product<false>(stream, detail::product_of(a, b, out, nullptr, false));
}

}  // namespace device
}  // namespace h16
