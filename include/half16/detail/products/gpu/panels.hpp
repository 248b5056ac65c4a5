// Which products are worth making from residues, and the panels in which they fit the scratch memory.
#pragma once

#include "residue_rounding.hpp"

namespace h16::detail::gpu_product {

// The fewest that leave almost no output open. Floats would need integers of over 64 bits, so they stay in double.
template <class H, class R>
inline constexpr int moduli_for = is_same<H, float>                  ? 0
                                  : has_range_of_float<format_of<R>> ? 7
                                                                     : 8;

// The share of outputs that stay open grows as k^1.5. Up to this k, 7 moduli leave under 0.05% of half16's open, and
// redoing those should take no longer than an eighth product.
inline constexpr size_t longest_short_depth = 4096;
template <class H, class R>
inline constexpr int moduli_for_short = is_same<R, float> ? moduli_for<H, R> : 7;

template <class H, class R>
HALF16_HOST_FUNCTION int moduli_of(const product<H, R>& p) {
  return p.depth() <= longest_short_depth ? moduli_for_short<H, R> : moduli_for<H, R>;
}

// A product of 4,096 cubed then has two panels, and makes each residue once.
inline constexpr size_t most_residue_bytes = size_t{512} << 20;

// Some of a product's outputs, and the terms of their sums that are multiplied at once.
struct panel_shape {
  size_t rows;
  size_t cols;
  size_t depth;
};

// Where a panel's arrays start, in bytes from an aligned address.
struct panel_layout {
  HALF16_HOST_FUNCTION panel_layout(int moduli, panel_shape panel) {
    const auto take = [end = &bytes](size_t size) {
      const size_t start = *end;
      *end += rounded_up(size, int8_products::alignment);
      return start;
    };
    const size_t rows = rounded_up(panel.rows, int8_products::size_multiple);
    const size_t cols = rounded_up(panel.cols, int8_products::size_multiple);
    const size_t depth = rounded_up(panel.depth, int8_products::size_multiple);
    const size_t tiles = pieces_of(rows, square_tile::rows) * pieces_of(cols, square_tile::cols);
    open_counts = take(tiles * sizeof(uint32));
    open_rows = take(tiles * square_tile::cols * sizeof(uint32));
    scaled_rows = take(rows * sizeof(scaled_line));
    scaled_cols = take(cols * sizeof(scaled_line));
    row_residues = take(size_t(moduli) * rows * depth);
    col_residues = take(size_t(moduli) * cols * depth);
    sums = take(size_t(moduli) * rows * cols * sizeof(int));
    spare = take(int8_products::spare_bytes);
    bytes += int8_products::alignment;  // A workspace may be less aligned.
  }

  size_t bytes = 0;
  size_t open_counts;
  size_t open_rows;
  size_t scaled_rows;
  size_t scaled_cols;
  size_t row_residues;
  size_t col_residues;
  size_t sums;
  size_t spare;
};

// Where residues begin to gain on double, as estimated from the cards' stated rates. A panel costs some 100 µs in
// launches, and 20 bytes of traffic for each factor and 64 for each output.
HALF16_HOST_FUNCTION bool gains_from_residues(panel_shape panel, bool double_is_fast) {
  const size_t side = panel.rows < panel.cols ? panel.rows : panel.cols;
  const double volume = double(panel.rows) * double(panel.cols) * double(panel.depth);
  return double_is_fast ? side >= 512 && panel.depth >= 1024 && volume >= two_to(33)
                        : side > 16 && panel.depth >= 64 && volume >= two_to(26);
}

// Halves the longest side until the panel fits. The depth counts for less, since cutting it costs a pass over the sums.
// Returns no rows if no panel fits.
HALF16_HOST_FUNCTION panel_shape panel_within(size_t bytes, int moduli, panel_shape whole) {
  constexpr size_t least = int8_products::size_multiple;
  constexpr size_t longest_side = size_t{1} << 24;  // Far more than fits, and no product of sizes overflows.
  panel_shape panel{clamped<size_t>(whole.rows, 1, longest_side), clamped<size_t>(whole.cols, 1, longest_side),
                    rounded_up(pieces_of(whole.depth, pieces_of(whole.depth, longest_int8_depth)), least)};
  while (panel_layout(moduli, panel).bytes > bytes) {
    size_t& side = panel.rows < panel.cols ? panel.cols : panel.rows;
    size_t& longest = panel.depth / 16 > side ? panel.depth : side;
    if (longest <= least) return {};
    longest = rounded_up(pieces_of(longest, 2), least);
  }
  return panel;
}

// If CUDA cannot tell, the launches will fail too, and report why.
HALF16_HOST_FUNCTION bool current_card_has_fast_double() {
  int device = 0;
  int major = 0;
  int minor = 0;
  return cudaGetDevice(&device) == cudaSuccess &&
         cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) == cudaSuccess &&
         cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device) == cudaSuccess &&
         has_fast_double(100 * major + 10 * minor);
}

// It has no rows if the product is better made in double.
HALF16_HOST_FUNCTION panel_shape panel_for(const gpu& on, int moduli, panel_shape whole) {
  if (on.library().queue == nullptr || whole.depth > longest_residue_depth || !gains_from_residues(whole, false)) {
    return {};
  }
  const size_t bytes =
      on.has_workspace() ? clamped<size_t>(on.workspace_bytes(), 0, most_residue_bytes) : most_residue_bytes;
  const panel_shape panel = panel_within(bytes, moduli, whole);
  return gains_from_residues(panel, current_card_has_fast_double()) ? panel : panel_shape{};
}

}  // namespace h16::detail::gpu_product
