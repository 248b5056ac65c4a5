// How a product in double is cut up for the registers and the caches.
#pragma once

#include "dot_tiles.hpp"

namespace h16::detail {

struct product_shape {
  size_t rows;
  size_t cols;
  size_t depth;
  bool b_is_transposed;
  bool b_has_dense_columns;
};

// By tile_loop; or for so few rows that b is not packed, by thin_tile_loop or dot_tile_loop.
enum class tile_kind : uint8 { packed, thin, dot };

// A block of the output is added up piece by piece of the depth, and each piece panel by panel of the columns.
struct blocking {
  tile_kind kind;
  tile_shape tile;
  size_t rows;
  size_t cols;
  size_t panel_cols;
  size_t piece;
  size_t row_stride = tile_kernel::row_stride;  // of the packed rows
};

// The sums of a block fit in the last cache, and the strips of a panel in the second.
HALF16_HOST_FUNCTION blocking blocking_for(isa set, const product_shape& shape) {
  if (set == isa::scalar || shape.rows > most_thin_rows) {
    const tile_shape tile = run_on<tile_shape>(set);
    const size_t cols = even_piece(shape.cols, 512, widest_strip);
    return {tile_kind::packed,
            tile,
            even_piece(shape.rows, 44 * tallest_tile, tile.rows),
            cols,
            even_piece(cols, 128, widest_strip),
            even_piece(shape.depth, tile_loop::longest, widest_strip)};
  }
  const size_t width = register_width(set);
  const size_t tile_rows = shape.rows == 1 ? 1 : thin_tile_loop::tile_rows;
  const size_t rows = rounded_up(shape.rows, tile_rows);
  // In a shorter dot product, adding up each output's lanes takes longer than transposing b.
  if (shape.b_has_dense_columns && shape.depth % widest_strip == 0 && shape.depth >= 16 * width) {
    // The packed rows of a tile fit in the first cache. AVX2 has no registers for all eight.
    const tile_shape tile{set == isa::avx2 ? tile_rows : rows, widest_strip};
    const size_t cols = even_piece(shape.cols, 512, tile.cols);
    const size_t piece = even_piece(shape.depth, (tile.rows == most_thin_rows ? 32 : 64) * width, widest_strip);
    return {
        tile_kind::dot, tile, rows, cols, even_piece(cols, 64, tile.cols), piece, piece + cache_line / sizeof(double)};
  }
  // A thin panel is read more than once, so it fits in the first cache. Its long side is the one along which b lies.
  constexpr size_t area = 8192;
  const tile_shape tile{tile_rows, thin_tile_loop::registers * width};
  const size_t cols = even_piece(shape.cols, shape.b_is_transposed ? 512 : 2048, tile.cols);
  const size_t longest = shape.b_is_transposed ? 128 : clamped<size_t>(area / cols / 16 * 16, 16, 128);
  const size_t piece = even_piece(shape.depth, longest, widest_strip);
  const size_t panel_cols = even_piece(cols, area / piece / tile.cols * tile.cols, tile.cols);
  return {tile_kind::thin, tile, rows, cols, panel_cols, piece};
}

}  // namespace h16::detail
