// The first stage on a GPU. A block takes some rows of one group, and one part of their keys, a tile at a time. All its
// threads widen the tile into shared memory, 32 columns at once. Each warp has `Rows` of the rows. For the scores a
// lane takes two keys, and for the values one of the 32 columns.
#pragma once

#include "../../exact/gpu_lanes.hpp"
#include "../../executor/gpu/launch.hpp"
#include "../estimate_stage.hpp"

namespace h16::detail {

inline constexpr unsigned attention_warps = threads_per_block / warp_size;
inline constexpr unsigned gpu_key_tile = 2 * warp_size;

// Where the keys are divided, each row of each part leaves its estimates in scratch memory.
struct part_estimates {
  static constexpr size_t scalars = 3;

  HALF16_INLINE static size_t doubles(size_t value_width) { return scalars + 2 * value_width; }

  [[nodiscard]] __device__ double& reference() const { return memory[0]; }
  [[nodiscard]] __device__ double& total() const { return memory[1]; }
  [[nodiscard]] __device__ double& squares() const { return memory[2]; }  // |q|^2 times a bound on |k|^2
  [[nodiscard]] __device__ double& sum(size_t column) const { return memory[scalars + 2 * column]; }
  [[nodiscard]] __device__ double& value_squares(size_t column) const { return memory[scalars + 2 * column + 1]; }

  double* memory;
};

struct key_parts {
  // Rows are counted over all groups.
  [[nodiscard]] __device__ part_estimates of(size_t row, size_t part, size_t value_width) const {
    return {scratch + (row * count + part) * part_estimates::doubles(value_width)};
  }

  double* scratch;
  size_t count;
};

template <class H>
__device__ void write_estimate(H& output, const interval<quick_lane>& y) {
  const interval<uint16> ends = rounded_ends<format_of<H>>({value_of(y.low), value_of(y.high)});
  output = H::from_bits(ends.low == ends.high ? ends.low : format_of<H>::nan);
}

// Every lane gets the same result, since each step combines the same two numbers in both lanes.
template <class Combine>
__device__ quick_lane across_warp(quick_lane x, Combine combine) {
#pragma unroll
  for (int distance = warp_size / 2; distance != 0; distance /= 2) {
    x = combine(x, quick_lane::from_bits(::__shfl_xor_sync(~0U, bits_of(x), distance)));
  }
  return x;
}
__device__ inline quick_lane warp_total(const quick_lane& x) {
  return across_warp(x, [](const quick_lane& a, const quick_lane& b) { return a + b; });
}
// The caller keeps NaN out.
__device__ inline quick_lane warp_greatest(const quick_lane& x) {
  return across_warp(x, [](const quick_lane& a, const quick_lane& b) { return max(a, b); });
}

template <class H, unsigned Rows>
class estimating_block {
  using D = quick_lane;
  static constexpr unsigned column_steps = widest_head / warp_size;

 public:
  static constexpr unsigned block_rows = attention_warps * Rows;

  struct shared_memory {
    double tile[gpu_key_tile][warp_size + 1];  // The spare column puts neighbouring keys in different banks.
    double queries[block_rows][warp_size];
    double weights[block_rows][gpu_key_tile];
    query_place places[block_rows];
    uint64 seen_by_warp[attention_warps];
  };

  __device__ estimating_block(const attention_problem<H>& p, shared_memory& shared, size_t group, size_t first_row)
      : p_(p), shared_(shared), rows_(unsigned(clamped<size_t>(p.rows_in_group() - first_row, 1, block_rows))) {
    // Rows past the last repeat it, and are never written.
    if (threadIdx.x < block_rows) {
      shared.places[threadIdx.x] = p.place_of(group, first_row + clamped(threadIdx.x, 0U, rows_ - 1));
    }
    __syncthreads();
  }

  __device__ void add_keys(size_t part, size_t parts) {
    const key_range all{shared_.places[0].keys.first, shared_.places[rows_ - 1].keys.end};
    const key_range keys = all.part(part, parts, gpu_key_tile);
    for (size_t first = keys.first; first < keys.end; first += gpu_key_tile) {
      D addends[Rows][2];
      const uint64 used = read_addends(first, addends);
      if (used == 0) continue;
      D dots[Rows][2];
      multiply_keys(first, used, dots);
      if (has_rows()) weigh(dots, addends);
      add_values(first, used);
    }
  }

  // Writes the outputs, or with several parts this one's estimates. `first_row` is counted over all groups.
  __device__ void finish(size_t first_row, size_t part, const key_parts& parts) const {
    const D key_squares = warp_greatest(key_squares_);
#pragma unroll
    for (unsigned r = 0; r < Rows; ++r) {
      if (row(r) >= rows_) break;
      const query_place& at = shared_.places[row(r)];
      const running_weights<D> weights{weights_[r].reference, warp_total(weights_[r].total)};
      const D squares = query_squares(at) * key_squares;
      if (parts.count == 1) {
        const output_intervals<D> intervals(p_, at.key_count, weights, squares);
        each_column([&](unsigned step, size_t c) {
          write_estimate(p_.output_row(at)[c], intervals.of_column(sums_[r][step], value_squares_[step]));
        });
      } else {
        const part_estimates kept = parts.of(first_row + row(r), part, p_.value_width);
        if (lane_ == 0) {
          kept.reference() = value_of(weights.reference);
          kept.total() = value_of(weights.total);
          kept.squares() = value_of(squares);
        }
        each_column([&](unsigned step, size_t c) {
          kept.sum(c) = value_of(sums_[r][step]);
          kept.value_squares(c) = value_of(value_squares_[step]);
        });
      }
    }
  }

 private:
  [[nodiscard]] __device__ unsigned row(unsigned r) const { return warp_ * Rows + r; }
  [[nodiscard]] __device__ bool has_rows() const { return row(0) < rows_; }

  template <class Visit>
  __device__ void each_column(Visit visit) const {
#pragma unroll
    for (unsigned step = 0; step < column_steps; ++step) {
      if (const unsigned c = step * warp_size + lane_; c < p_.value_width) visit(step, c);
    }
  }

  [[nodiscard]] __device__ D query_squares(const query_place& at) const {
    D squares;
    for (size_t c = lane_; c < p_.width; c += warp_size) {
      const D x = as_double(p_.query_row(at)[c]);
      squares = fma(x, x, squares);
    }
    return warp_total(squares);
  }

  // Returns a bit for each key of the tile that any row of the block sees.
  __device__ uint64 read_addends(size_t first, D (&addends)[Rows][2]) const {
    uint64 seen = 0;
#pragma unroll
    for (unsigned half = 0; half < 2; ++half) {
      bool is_seen = false;
#pragma unroll
      for (unsigned r = 0; r < Rows; ++r) {
        const size_t key = first + size_t{half} * warp_size + lane_;
        const uint64 addend = has_rows() ? p_.addend(shared_.places[row(r)], key) : hiding_addend;
        addends[r][half] = D::from_bits(addend);
        is_seen = is_seen || addend != hiding_addend;
      }
      seen |= uint64{::__ballot_sync(~0U, is_seen)} << half * warp_size;
    }
    __syncthreads();
    if (lane_ == 0) shared_.seen_by_warp[warp_] = seen;
    __syncthreads();
    for (const uint64 of_warp : shared_.seen_by_warp) seen |= of_warp;
    return seen;
  }

  // Keys that no row sees are not read, and count as zeros, as do the columns past the last.
  __device__ void widen_tile(const head_array<const H>& array, size_t width, size_t first, uint64 used,
                             size_t first_column) const {
    const query_place& at = shared_.places[0];
    const size_t c = first_column + lane_;
#pragma unroll
    for (unsigned i = 0; i < gpu_key_tile / attention_warps; ++i) {
      const unsigned j = i * attention_warps + warp_;
      const bool is_there = c < width && (used >> j & 1) != 0;
      shared_.tile[j][lane_] = value_of(as_double(is_there ? array.row(at.batch, at.key_head, first + j)[c] : H()));
    }
  }

  __device__ void multiply_keys(size_t first, uint64 used, D (&dots)[Rows][2]) {
    D squares[2];
    for (size_t first_column = 0; first_column < p_.width; first_column += warp_size) {
      __syncthreads();
      widen_tile(p_.k, p_.width, first, used, first_column);
#pragma unroll
      for (unsigned r = 0; r < Rows; ++r) {
        const size_t c = first_column + lane_;
        shared_.queries[row(r)][lane_] =
            value_of(as_double(c < p_.width ? p_.query_row(shared_.places[row(r)])[c] : H()));
      }
      __syncthreads();
      if (!has_rows()) continue;
#pragma unroll 4
      for (unsigned c = 0; c < warp_size; ++c) {
#pragma unroll
        for (unsigned half = 0; half < 2; ++half) {
          const D k = shared_.tile[half * warp_size + lane_][c];
          squares[half] = fma(k, k, squares[half]);
#pragma unroll
          for (unsigned r = 0; r < Rows; ++r) dots[r][half] = fma(k, shared_.queries[row(r)][c], dots[r][half]);
        }
      }
    }
    key_squares_ = max(max(key_squares_, squares[0]), squares[1]);  // max drops a NaN on its right.
  }

  __device__ void weigh(const D (&dots)[Rows][2], const D (&addends)[Rows][2]) {
    const D rate = D(p_.scale) * log2_of_e;
#pragma unroll
    for (unsigned r = 0; r < Rows; ++r) {
      const D exponents[2] = {key_exponent(dots[r][0], rate, addends[r][0]),
                              key_exponent(dots[r][1], rate, addends[r][1])};
      const D top = warp_greatest(max(max(-D::infinity(), exponents[0]), exponents[1]));
      if (holds(top > weights_[r].reference)) {
        const D factor = weights_[r].raise_reference(running_weights<D>::reference_above(top));
#pragma unroll
        for (D& sum : sums_[r]) sum = sum * factor;
      }
      const D own[2] = {key_weight(exponents[0], weights_[r].reference),
                        key_weight(exponents[1], weights_[r].reference)};
      weights_[r].total = weights_[r].total + (own[0] + own[1]);
      shared_.weights[row(r)][lane_] = value_of(own[0]);
      shared_.weights[row(r)][warp_size + lane_] = value_of(own[1]);
    }
  }

  __device__ void add_values(size_t first, uint64 used) {
#pragma unroll
    for (unsigned step = 0; step < column_steps; ++step) {
      if (size_t{step} * warp_size >= p_.value_width) break;
      __syncthreads();
      widen_tile(p_.v, p_.value_width, first, used, size_t{step} * warp_size);
      __syncthreads();
      if (!has_rows()) continue;
      D sums[Rows];
      D squares;
#pragma unroll 4
      for (unsigned j = 0; j < gpu_key_tile; ++j) {
        const D v = shared_.tile[j][lane_];
        squares = fma(v, v, squares);
#pragma unroll
        for (unsigned r = 0; r < Rows; ++r) sums[r] = fma(v, shared_.weights[row(r)][j], sums[r]);
      }
      value_squares_[step] = max(value_squares_[step], squares);
#pragma unroll
      for (unsigned r = 0; r < Rows; ++r) sums_[r][step] = sums_[r][step] + sums[r];
    }
  }

  const attention_problem<H>& p_;
  shared_memory& shared_;
  unsigned rows_;
  unsigned warp_ = threadIdx.x / warp_size;
  unsigned lane_ = threadIdx.x % warp_size;
  running_weights<D> weights_[Rows];  // Each lane has the total of its own keys.
  D sums_[Rows][column_steps];
  D value_squares_[column_steps];
  D key_squares_;
};

template <class H, unsigned Rows>
HALF16_GLOBAL void estimate_attention(const attention_problem<H> p, const key_parts parts) {
  using block_type = estimating_block<H, Rows>;
  __shared__ typename block_type::shared_memory shared;
  const size_t part = blockIdx.x % parts.count;
  const size_t index = blockIdx.x / parts.count;
  // Under a causal mask the last rows take longest, so they start first.
  const size_t blocks_in_group = (p.rows_in_group() - 1) / block_type::block_rows + 1;
  const size_t group = index % p.groups();
  const size_t first_row = (blocks_in_group - 1 - index / p.groups()) * block_type::block_rows;
  block_type block(p, shared, group, first_row);
  block.add_keys(part, parts.count);
  block.finish(group * p.rows_in_group() + first_row, part, parts);
}

// A thread for each output.
template <class H>
HALF16_GLOBAL void merge_attention(const attention_problem<H> p, const key_parts parts) {
  const size_t row = thread_in_grid() / p.value_width;
  const size_t c = thread_in_grid() % p.value_width;
  if (row >= p.groups() * p.rows_in_group()) return;
  running_weights<quick_lane> weights;
  quick_lane sum;
  quick_lane squares;
  quick_lane value_squares;
  for (size_t part = 0; part < parts.count; ++part) {
    const part_estimates kept = parts.of(row, part, p.value_width);
    const auto factors = weights.merge({kept.reference(), kept.total()});
    sum = fma(sum, factors.own, factors.other * kept.sum(c));
    squares = max(squares, kept.squares());
    value_squares = max(value_squares, kept.value_squares(c));
  }
  const query_place at = p.place_of(row / p.rows_in_group(), row % p.rows_in_group());
  const output_intervals<quick_lane> intervals(p, at.key_count, weights, squares);
  write_estimate(p.output_row(at)[c], intervals.of_column(sum, value_squares));
}

}  // namespace h16::detail
