// The later stages on a GPU. A block looks through a few rows for open outputs, and nearly always finds none. Otherwise
// all its threads settle that query: a thread for each key while they are weighed, and for each column while the values
// are added up.
#pragma once

#include "../../executor/gpu/launch.hpp"
#include "../exact_stage.hpp"
#include "../pair_stage.hpp"

namespace h16::detail {

static_assert(threads_per_block == widest_head);

// The shared memory that the later stages take in turn. With the kernel's other variables it comes to just under the
// 48 KiB that a kernel may declare. That holds numbers of over 84,000 bits for exact_stage.hpp. The device's heap would
// hold more, but once a kernel that calls malloc has run, a program can no longer set the size of that heap.
struct block_memory {
  static constexpr size_t most_ranked_keys = size_t{2} * threads_per_block;
  static constexpr size_t most_bytes = size_t{31} << 10;
  static constexpr int longest = 2636;

  __device__ static ranked_key* take_ranked_keys(size_t /*count*/) {
    __shared__ ranked_key keys[most_ranked_keys];
    return &keys[0];
  }

  // It starts as zeros, so that copying a struct reads no padding that was never written.
  __device__ HALF16_ALWAYS static void* take(size_t bytes) {
    __shared__ uint64 words[most_bytes / sizeof(uint64)];
    __syncthreads();
    for (size_t i = threadIdx.x; i * sizeof(uint64) < bytes; i += threads_per_block) words[i] = 0;
    __syncthreads();
    return &words[0];
  }
};

struct any_thread {
  __device__ void add(any_thread other) { is_so |= other.is_so; }

  uint32 is_so = 0;
};

// Returns whether this thread's column is still open.
template <class H>
__device__ HALF16_ALWAYS inline bool settle_in_pairs(const attention_problem<H>& p, const query_place& at,
                                                     bool is_open) {
  const key_scorer<H> scorer(p, at);
  const head_row<H> out = p.output_row(at);
  highest_scores own;
  for (size_t key = at.keys.first + threadIdx.x; key < at.keys.end; key += threads_per_block) {
    own.include(scorer.rounded(key), key);
  }
  const highest_scores highest = whole_block().total(own);
  if (!highest.has_finite_top()) {
    if (is_open) write_output(out[threadIdx.x], highest.output_without_finite_top<format_of<H>>());
    return false;
  }

  const pair_weigher weigher(p, at, highest);
  auto* const tile_weights =
      static_cast<pair_weight<wide_lane>*>(block_memory::take(threads_per_block * sizeof(pair_weight<wide_lane>)));
  weight_sums weights;
  column_sums<wide_lane> column;
  for (size_t first = at.keys.first; first < at.keys.end; first += threads_per_block) {
    tile_weights[threadIdx.x] = weigher.weigh(scorer.in_pairs(first + threadIdx.x));
    __syncthreads();
    for (size_t j = 0; is_open && j < at.keys.tile_at(first, threads_per_block).size(); ++j) {
      const pair_weight<wide_lane> weight = tile_weights[j];
      if (weight.is_hidden()) continue;
      weights.include(weight);
      const wide_lane v = load_as_doubles<wide_lane>(&p.value_row(at, first + j)[threadIdx.x]);
      if (weight.is_level()) {
        column.include_level(v);
      } else {
        column.include_other(weight, v);
      }
    }
    __syncthreads();
  }
  if (!is_open) return false;
  const pair_verdict verdict = decide_in_pairs<format_of<H>>(weights, column);
  write_output(out[threadIdx.x], verdict.bits);
  return verdict.is_open;
}

template <class H>
__device__ HALF16_ALWAYS inline void settle_exactly(const attention_problem<H>& p, const query_place& at,
                                                    bool is_open) {
  __shared__ open_columns open;
  open.start<format_of<H>>(threadIdx.x, is_open);
  __syncthreads();
  block_memory memory;
  exact_stage(p, at, open, whole_block(), memory).write_outputs();
}

template <class H>
HALF16_GLOBAL void settle_attention(const attention_problem<H> given, const unsigned block_rows) {
  // The later stages take these by reference, and so would copy them to every thread's stack.
  __shared__ attention_problem<H> p;
  __shared__ query_place places[warp_size];
  const size_t first_row = size_t{blockIdx.x} * block_rows;
  const size_t count = clamped<size_t>(given.groups() * given.rows_in_group() - first_row, 1, block_rows);
  if (threadIdx.x == 0) p = given;
  __syncthreads();
  if (const size_t row = first_row + threadIdx.x; threadIdx.x < count) {
    places[threadIdx.x] = p.place_of(row / p.rows_in_group(), row % p.rows_in_group());
  }
  __syncthreads();

  // A bit for each row.
  any_thread own;
  for (unsigned r = 0; r < count && threadIdx.x < p.value_width; ++r) {
    own.is_so |= uint32{is_open_output(p.output_row(places[r])[threadIdx.x])} << r;
  }
  const uint32 open_rows = whole_block().total(own).is_so;
  for (unsigned r = 0; r < count; ++r) {
    if ((open_rows >> r & 1) == 0) continue;
    const bool is_open = settle_in_pairs(p, places[r], (own.is_so >> r & 1) != 0);
    if (whole_block().total(any_thread{is_open}).is_so != 0) settle_exactly(p, places[r], is_open);
  }
}

}  // namespace h16::detail
