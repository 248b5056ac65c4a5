// A whole warp does again an output that its tile's sum left open.
#pragma once

#include "../../exact/exact_sum.hpp"
#include "../../executor/gpu/thread_groups.hpp"
#include "../product.hpp"
#include "double_terms.hpp"

namespace h16::detail::gpu_product {

// First in double once more. The chains of additions are now 32 times shorter, and the bound comes from the terms
// themselves, which decides nearly all that a float output leaves open. Then exactly. `bias` may be null.
// Unless it is static, -rdc lets it take more registers than its kernel has, which is an error.
template <class H, class R>
static __device__ HALF16_NOINLINE void redo_in_warp(R* out, const H* a, size_t a_step, const H* b, size_t b_step,
                                                    size_t depth, const H* bias) {
  using Format = format_of<H>;
  const unsigned lane = threadIdx.x % warp_size;
  const bool takes_bias = lane == 0 && bias != nullptr;

  double sum = takes_bias ? read_as_double(bias) : minus_zero_double();
  auto sizes = size_summary<2 * Format::fraction_bits + 1>::empty();
  sizes.include_size(sum);
#pragma unroll 8
  for (size_t k = lane; k < depth; k += warp_size) {
    const double term = read_as_double(a + k * a_step) * read_as_double(b + k * b_step);
    sum += term;
    sizes.include_size(term);
  }
  sum = total_of_lanes(sum, warp_size);
  sizes = sizes.of_lanes(warp_size);
  const size_t additions = depth / warp_size + 1 + top_bit(warp_size);
  // Addition commutes, so all lanes have the same totals, and leave together.
  if (write_if_decided(lane == 0 ? out : nullptr, sum, error_of_sum<wide_lane>(sizes.total, sizes.unit(), additions))) {
    return;
  }

  exact_sum<Format, 2> total{};
  if (takes_bias) total.add_term(*bias, from_element_bits<H>(Format::one));
#pragma unroll 1
  for (size_t k = lane; k < depth; k += warp_size) total.add_term(a[k * a_step], b[k * b_step]);
  total = lane_group().total_in_first(total);
  if (lane == 0) *out = total.template rounded<R>();
}

// How many bits its lanes have set. The whole warp calls this.
__device__ inline uint32 count_in_warp(uint32 open_rows) {
  auto count = uint32(::__popc(open_rows));
#pragma unroll
  for (int distance = warp_size / 2; distance != 0; distance /= 2) {
    count += ::__shfl_xor_sync(whole_warp, count, distance);
  }
  return count;
}

// The whole warp calls this. Bit i of open_rows in lane j stands for the output at (top + i, left + j).
template <class H, class R>
__device__ void redo_open_outputs(const product<H, R>& p, size_t top, size_t left, uint32 open_rows) {
  for (uint32 lanes = ::__ballot_sync(whole_warp, open_rows != 0); lanes != 0; lanes &= lanes - 1) {
    const int lane = ::__ffs(int(lanes)) - 1;
    const size_t col = left + unsigned(lane);
    for (uint32 rows = ::__shfl_sync(whole_warp, open_rows, lane); rows != 0; rows &= rows - 1) {
      const size_t row = top + unsigned(::__ffs(int(rows)) - 1);
      redo_in_warp(&p.out(row, col), &p.a(row, 0), p.a.col_stride, &p.b(0, col), p.b.row_stride, p.depth(),
                   p.bias.block(row, col, 1, 1).data);
    }
  }
}

}  // namespace h16::detail::gpu_product
