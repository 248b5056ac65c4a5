// One warp's sums for a tile of a few rows, in floats alone. Such a product should go at the speed of memory, and a
// card with slow double has time for hardly one instruction in double for each weight.
#pragma once

#include "compensated_sum.hpp"
#include "tile_sums.hpp"

namespace h16::detail::gpu_product {

// Calls add(of_a, of_b) for the terms of the run at `start` that are within the depth. Each of the two takes the number
// of one of its reader's lines, and gives that line's factor as a float.
template <class H, int Length, class A, class B, class Add>
__device__ HALF16_ALWAYS inline void for_each_term_of_run(const A& a, const B& b, bool is_aligned, unsigned start,
                                                          unsigned depth, const Add& add) {
  if (is_aligned && start + Length <= depth) {
    const auto of_a = a.read_run(start);
    const auto of_b = b.read_run(start);
#pragma unroll
    for (int k = 0; k < Length; ++k) {
      add([&](int line) { return of_a.as_float(line, k); }, [&](int line) { return of_b.as_float(line, k); });
    }
  } else {
#pragma unroll 1
    for (unsigned k = start; k < start + Length && k < depth; ++k) {
      add([&](int line) { return word_as_float<format_of<H>>(read_bits(a.address(line, k)), 0); },
          [&](int line) { return word_as_float<format_of<H>>(read_bits(b.address(line, k)), 0); });
    }
  }
}

// A lane has the four columns that it has in tile_sums. In a tile of one row, its neighbours take turns at their terms.
// In a flat one they have other rows, two each, and read the same weights.
template <class Tile, class H>
class float_tile_sums {
  using Format = format_of<H>;
  static constexpr int rows_per_lane = Tile::rows == 1 ? 1 : Tile::rows / Tile::lanes_along;
  static constexpr unsigned lanes_on_a_sum = Tile::rows == 1 ? Tile::lanes_along : 1;
  static constexpr int run_length = Tile::run_length;

 public:
  __device__ float_tile_sums() {
    for_each_sum([&](int r, int i) { sums_[r][i] = compensated_sum::empty(); });
  }

  template <bool BIsTransposed, class R>
  __device__ void add_products(const product<H, R>& p, const tile_place& place) {
    const row_reader<H, rows_per_lane, run_length> a(p.a, place.row + first_row());
    const weight_reader<BIsTransposed, H, run_length> b(BIsTransposed ? p.b.transposed() : p.b,
                                                        place.col + first_col());
    const bool is_aligned = a.is_aligned() && b.is_aligned();
    const auto depth = unsigned(p.depth());
    const unsigned stride = place.slices * lanes_on_a_sum * run_length;
    unsigned start = (place.slice * lanes_on_a_sum + threadIdx.x % lanes_on_a_sum) * run_length;
#pragma unroll 1
    for (unsigned runs = 1; start < depth; start += stride, ++runs) {
      for_each_term_of_run<H, run_length>(a, b, is_aligned, start, depth,
                                          [&](auto of_a, auto of_b) { add_term(of_a, of_b); });
      if (runs % 4 == 0) for_each_sum([&](int r, int i) { sums_[r][i].renormalize(); });
    }
    if (may_have_underflowed()) for_each_sum([&](int r, int i) { sums_[r][i].include_underflow(depth); });
  }

  // Whether this lane's factors may have any. Only sums that can underflow gain by knowing.
  [[nodiscard]] __device__ bool has_minus_signs() const { return !can_underflow<Format> || signs_ >= binary32::sign; }

  // The whole warp calls this.
  __device__ void store(compensated_sum (&to)[Tile::rows][Tile::cols]) const {
    for_each_sum([&](int r, int i) {
      const compensated_sum whole = lane_group(lanes_on_a_sum).total_in_first(sums_[r][i]);
      if (threadIdx.x % lanes_on_a_sum == 0) to[first_row() + unsigned(r)][first_col() + unsigned(i)] = whole;
    });
  }

 private:
  __device__ static unsigned first_row() {
    return Tile::rows == 1 ? 0 : threadIdx.x % Tile::lanes_along * rows_per_lane;
  }
  __device__ static unsigned first_col() { return threadIdx.x % warp_size / Tile::lanes_along * cols_per_lane; }

  template <class Visit>
  __device__ HALF16_ALWAYS static void for_each_sum(const Visit& visit) {
#pragma unroll
    for (int n = 0; n < rows_per_lane * cols_per_lane; ++n) visit(n / cols_per_lane, n % cols_per_lane);
  }

  template <class A, class B>
  __device__ void add_term(A of_a, B of_b) {
    gpu_float of_rows[rows_per_lane];
    gpu_float of_cols[cols_per_lane];
#pragma unroll
    for (int r = 0; r < rows_per_lane; ++r) include(least_of_a_, of_rows[r] = scaled_up<Format>(of_a(r)));
#pragma unroll
    for (int i = 0; i < cols_per_lane; ++i) include(least_of_b_, of_cols[i] = of_b(i));
    for_each_sum([&](int r, int i) { sums_[r][i].template add_product<Format>(of_rows[r], of_cols[i]); });
  }

  __device__ void include(least_word& least, const gpu_float& factor) {
    least.include(uint32(factor.part[0]));
    signs_ |= uint32(factor.part[0]);
  }

  // Whether the product of the factors' units is below that of float.
  [[nodiscard]] __device__ bool may_have_underflowed() const {
    const auto unit_exponent = [](least_word factors) {
      return int(factors.least() >> binary32::fraction_bits) - binary32::bias - Format::fraction_bits;
    };
    return can_underflow<Format> && unit_exponent(least_of_a_) + unit_exponent(least_of_b_) < binary32::unit_exponent;
  }

  compensated_sum sums_[size_t{rows_per_lane}][cols_per_lane];
  least_word least_of_a_ = least_word::of_none();
  least_word least_of_b_ = least_word::of_none();
  uint32 signs_ = 0;
};

}  // namespace h16::detail::gpu_product
