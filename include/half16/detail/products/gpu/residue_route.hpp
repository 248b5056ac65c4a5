// A product from residues, panel by panel. Our kernels turn the factors into int8 and the sums into outputs, and the
// executor's library multiplies. Nothing is read back, so every launch is queued whatever the data.
#pragma once

#include "../../executor/gpu/scratch.hpp"
#include "interval_tiles.hpp"
#include "panels.hpp"
#include "tile_choice.hpp"

namespace h16::detail::gpu_product {

// The scratch memory of one factor. It remembers what it holds, since neighbouring panels share lines.
template <class H>
struct held_lines {
  scaled_line* scaled;
  signed char* residues;
  const H* first = nullptr;  // All panels of a call have the same strides, so this and the count tell the lines.
  size_t count = 0;
  size_t start = 0;  // of the terms that have residues
};

// Makes `held` describe these lines, and hold the residues of `depth` terms of each, from `start` on.
template <int Moduli, class H>
HALF16_LAUNCHER status prepare_lines(const gpu& on, held_lines<H>& held, const strided_matrix<const H>& lines,
                                     size_t start, size_t depth) {
  const size_t height = rounded_up(lines.rows, int8_products::size_multiple);
  const size_t width = rounded_up(depth, int8_products::size_multiple);
  const size_t blocks_down = height / place_in_lines::side;
  const bool is_measured = held.first == lines.data && held.count == lines.rows;
  if (is_measured && held.start == start) return status::ok;
  held = {held.scaled, held.residues, lines.data, lines.rows, start};
  if (!is_measured) {
    const status queued = launch_blocks(on, blocks_down, measure_lines<H>, lines, most_squares(Moduli), held.scaled);
    if (queued != status::ok) return queued;
  }
  return launch_blocks(on, blocks_down * pieces_of(depth, place_in_lines::step), write_residues<Moduli, H>,
                       lines.block(0, start, lines.rows, depth), held.scaled, height, width, held.residues);
}

template <class H>
struct residue_scratch {
  HALF16_HOST_FUNCTION residue_scratch(char* start, const panel_layout& layout)
      : open_counts(reinterpret_cast<uint32*>(start + layout.open_counts)),
        open_rows(reinterpret_cast<uint32*>(start + layout.open_rows)),
        rows{reinterpret_cast<scaled_line*>(start + layout.scaled_rows),
             reinterpret_cast<signed char*>(start + layout.row_residues)},
        cols{reinterpret_cast<scaled_line*>(start + layout.scaled_cols),
             reinterpret_cast<signed char*>(start + layout.col_residues)},
        sums(reinterpret_cast<int*>(start + layout.sums)),
        spare(start + layout.spare) {}

  uint32* open_counts;
  uint32* open_rows;
  held_lines<H> rows;
  held_lines<H> cols;
  int* sums;
  void* spare;
};

// To another library a null stream is always the legacy one, whatever it means to this file.
HALF16_LAUNCHER cudaStream_t stream_for_library(const gpu& on) {
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
  if (on.stream() == nullptr) return cudaStreamPerThread;
#endif
  return on.stream();
}

// Each kernel takes the tiles in which the one before has left many outputs open. Where double is fast, a tile takes
// less time in double than in intervals.
template <int Moduli, bool BIsTransposed, class H, class R>
HALF16_LAUNCHER status round_panel(const gpu& on, const product<H, R>& p, const integer_sums& sums,
                                   const residue_scratch<H>& scratch) {
  const bool takes_intervals = !current_card_has_fast_double();
  const tile_grid<square_tile> tiles(1, p.out.rows, p.out.cols);
  const size_t blocks = pieces_of(tiles.size(), warps_per_product_block);
  const open_outputs open{{scratch.open_counts, tiles.across},
                          scratch.open_rows,
                          takes_intervals ? most_before_intervals<R> : open_counts::most_for_redo};
  status queued = launch_blocks(on, blocks, round_integer_sums<Moduli, H, R>, p, sums, open);
  if (queued == status::ok && takes_intervals) {
    queued = launch_blocks(on, blocks, round_intervals<BIsTransposed, H, R>, p, sums, open);
  }
  return queued != status::ok ? queued : launch_tiles<square_tile, BIsTransposed>(on, p, batch_layout(), open.counts);
}

// p is one panel, whose sums are multiplied `piece` terms at a time.
template <int Moduli, bool BIsTransposed, class H, class R>
HALF16_LAUNCHER status launch_panel(const gpu& on, const product<H, R>& p, size_t piece, residue_scratch<H>& scratch) {
  const size_t height = rounded_up(p.out.rows, int8_products::size_multiple);
  const size_t width = rounded_up(p.out.cols, int8_products::size_multiple);
  const size_t area = height * width;
  for (size_t start = 0; start < p.depth(); start += piece) {
    const size_t depth = clamped<size_t>(p.depth() - start, 1, piece);
    status queued = prepare_lines<Moduli>(on, scratch.rows, p.a, start, depth);
    if (queued == status::ok) queued = prepare_lines<Moduli>(on, scratch.cols, p.b.transposed(), start, depth);
    if (queued == status::ok && start != 0) {
      queued = launch_blocks(on, area / threads_per_block, reduce_sums<Moduli>, scratch.sums, area);
    }
    if (queued == status::ok) {
      const int8_products products{scratch.rows.residues,
                                   scratch.cols.residues,
                                   scratch.sums,
                                   Moduli,
                                   int(height),
                                   int(width),
                                   int(rounded_up(depth, int8_products::size_multiple)),
                                   start != 0,
                                   scratch.spare};
      queued = on.library().queue(on.library().handle, stream_for_library(on), products);
    }
    if (queued != status::ok) return queued;
  }

  return round_panel<Moduli, BIsTransposed>(
      on, p, {scratch.rows.scaled, scratch.cols.scaled, scratch.sums, width, area}, scratch);
}

template <bool BIsTransposed, class H, class R>
HALF16_LAUNCHER status launch_panels(const gpu& on, const product<H, R>& first, const batch_layout& batch,
                                     panel_shape panel, residue_scratch<H> scratch) {
  for (size_t item = 0; item < batch.count(); ++item) {
    const product<H, R> p = first.in_batch(batch, item);
    for (size_t row = 0; row < p.out.rows; row += panel.rows) {
      for (size_t col = 0; col < p.out.cols; col += panel.cols) {
        const product<H, R> part = p.block(row, col, clamped<size_t>(p.out.rows - row, 1, panel.rows),
                                           clamped<size_t>(p.out.cols - col, 1, panel.cols));
        const status queued = moduli_of(p) == moduli_for<H, R>
                                  ? launch_panel<moduli_for<H, R>, BIsTransposed>(on, part, panel.depth, scratch)
                                  : launch_panel<moduli_for_short<H, R>, BIsTransposed>(on, part, panel.depth, scratch);
        if (queued != status::ok) return queued;
      }
    }
  }
  return status::ok;
}

// Without scratch memory, or on a card that cannot multiply int8, the product is made in double after all.
template <bool BIsTransposed, class H, class R>
HALF16_LAUNCHER status launch_residues(const gpu& on, const product<H, R>& p, const batch_layout& batch,
                                       panel_shape panel) {
  const panel_layout layout(moduli_of(p), panel);
  return with_scratch(on, true, layout.bytes, [&](void* memory) {
    if (memory != nullptr) {
      char* const start =
          static_cast<char*>(memory) + (0 - reinterpret_cast<size_t>(memory)) % int8_products::alignment;
      const status queued = launch_panels<BIsTransposed>(on, p, batch, panel, residue_scratch<H>(start, layout));
      if (queued != status::bad_dtype) return queued;
    }
    return launch_best_tiles<BIsTransposed>(on, p, batch);
  });
}

}  // namespace h16::detail::gpu_product
