// How a block is divided among short rows.
//
//   team      the neighbouring threads that hold one row, a fragment each
//   segment   a power of two of a team's threads, within a warp, which add up their results by shuffles
//
// What is worked out once for a row takes a warp as long for 32 rows as for one, and is mostly in double. So a block
// takes as many rows as it can hold, and its first threads do that work for them all.
#pragma once

#include "../../executor/gpu/launch.hpp"

namespace h16::detail {

class row_teams {
 public:
  static constexpr unsigned most_segments = 64;  // in a block, and so the most teams

  // A row has at most threads_per_block fragments. Its team has at most 8 segments, of 4 threads or more if it has
  // several. So in a team of over 16, under a fifth of the threads are spare.
  HALF16_HOST_INLINE row_teams(unsigned fragments, size_t rows) {
    const int log_whole = top_bit(2 * fragments - 1);
    log_lanes_ = log_whole <= 5 ? clamped(log_whole, 0, 2) : log_whole - 3;
    segments_ = unsigned(pieces_of(fragments, size_t{1} << log_lanes_));
    const unsigned room = clamped(threads_per_block >> log_lanes_, 1U, most_segments);
    count_ = unsigned(clamped<size_t>(rows, 1, room / segments_));
  }

  [[nodiscard]] HALF16_INLINE unsigned count() const { return count_; }
  [[nodiscard]] HALF16_INLINE unsigned size() const { return segments_ << log_lanes_; }

  // Each thread passes its part of its own team's total, and gets the total of the team that it names, or Partial{} if
  // there is no such team. A part goes through at most 5 + 7 additions. The whole block calls this, once for each type.
  template <class Partial>
  __device__ Partial total(const Partial& own, unsigned team) const {
    __shared__ words_of<Partial> of_segment[most_segments];
    const lane_group segment(1U << log_lanes_);
    const Partial in_segment = segment.total_in_first(own);
    if (segment.rank == 0) of_segment[threadIdx.x >> log_lanes_] = bit_cast<words_of<Partial>>(in_segment);
    __syncthreads();
    if (team >= count_) return {};
    auto sum = bit_cast<Partial>(of_segment[team * segments_]);
#pragma unroll 1
    for (unsigned s = 1; s < segments_; ++s) sum.add(bit_cast<Partial>(of_segment[team * segments_ + s]));
    return sum;
  }

 private:
  int log_lanes_;  // of a segment
  unsigned segments_;
  unsigned count_;
};

}  // namespace h16::detail
