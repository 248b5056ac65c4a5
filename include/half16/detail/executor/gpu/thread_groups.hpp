// Threads of a kernel that add up their partial results: exact sums, or anything else with an add, for which Partial{}
// changes nothing. Every thread of the group must call total, and gets it.
#pragma once

#include "../../number/families.hpp"

namespace h16::detail {

inline constexpr unsigned warp_size = 32;

template <class T>
struct words_of {
  uint32 items[sizeof(T) / sizeof(uint32)];
};

template <class T, class ShuffleWord>
__device__ T shuffle_words(T x, ShuffleWord shuffle) {
  if constexpr (is_ours<T>) {
    return T::from_bits(decltype(x.bits())(shuffle(x.bits())));
  } else {
    auto moved = bit_cast<words_of<T>>(x);
#pragma unroll
    for (uint32& word : moved.items) word = shuffle(word);
    return bit_cast<T>(moved);
  }
}

// Warps are made of consecutive ranks, in a block of any shape.
__device__ inline unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned size_of_block() { return blockDim.x * blockDim.y * blockDim.z; }

// Consecutive lanes of a warp: a power of two, or as many of those as the end of the block leaves.
class lane_group {
 public:
  __device__ explicit lane_group(unsigned width = warp_size) : rank(rank_in_block() & (width - 1)), width_(width) {
    const unsigned first = rank_in_block() - rank;
    size = clamped(size_of_block() - first, 1U, width);
    mask_ = ~0U >> (warp_size - size) << first % warp_size;
  }

  // A thread may write what the others read as soon as it has the total. Shuffles order no memory, so the barrier does.
  template <class Partial>
  __device__ Partial total(const Partial& own) const {
    ::__syncwarp(mask_);
    return shuffle_words(total_in_first(own), [&](uint32 word) { return ::__shfl_sync(mask_, word, 0, int(width_)); });
  }

  // Only rank 0 gets it.
  template <class Partial>
  __device__ Partial total_in_first(Partial own) const {
#pragma unroll 1
    for (unsigned distance = width_ / 2; distance != 0; distance /= 2) {
      const Partial other =
          shuffle_words(own, [&](uint32 word) { return ::__shfl_down_sync(mask_, word, distance, int(width_)); });
      if (rank + distance >= size) continue;
      if constexpr (is_accumulator<Partial>) {
        own += other;
      } else {
        own.add(other);
      }
    }
    return own;
  }

  // What `make` gives for the total. Lanes run side by side, so each works it out.
  template <class Partial, class Make>
  __device__ auto make_from_total(const Partial& own, Make make) const {
    return make(total(own));
  }

  // Each thread then sees what the others wrote before.
  __device__ void synchronize() const { ::__syncwarp(mask_); }

  // Whether the condition holds in every thread. It synchronizes too.
  [[nodiscard]] __device__ bool all(bool condition) const {
    synchronize();
    return ::__all_sync(mask_, int{condition}) != 0;
  }

  unsigned rank;
  unsigned size;

 private:
  unsigned width_;
  unsigned mask_;
};

class whole_block {
 public:
  // Each place in shared memory is read before the barrier that the next call's write to it follows.
  template <class Partial>
  __device__ Partial total(const Partial& own) const {
    __shared__ words_of<Partial> of_block;
    const Partial in_block = total_in_first(own);
    if (rank == 0) of_block = bit_cast<words_of<Partial>>(in_block);
    __syncthreads();
    return bit_cast<Partial>(of_block);
  }

  // The shared memory in which Partials are added up. From the barrier after that until the barrier before the next
  // such total, it is free for other work.
  template <class Partial>
  static constexpr int word_count_for_total = int{warp_size * sizeof(Partial) / sizeof(uint32)};
  template <class Partial>
  __device__ static uint32* words_for_total() {
    __shared__ uint32 words[word_count_for_total<Partial>];
    return &words[0];
  }

  // Only rank 0 gets it. A barrier must come before the next call.
  template <class Partial>
  __device__ Partial total_in_first(const Partial& own) const {
    auto* const of_warp = reinterpret_cast<words_of<Partial>*>(words_for_total<Partial>());
    const lane_group warp;
    const Partial in_warp = warp.total_in_first(own);
    if (warp.rank == 0) of_warp[rank / warp_size] = bit_cast<words_of<Partial>>(in_warp);
    __syncthreads();
    if (rank >= warp_size) return in_warp;
    return warp.total_in_first(rank * warp_size < size ? bit_cast<Partial>(of_warp[rank]) : Partial{});
  }

  // One thread works it out, in shared memory. It stays there until the block next comes to this call.
  template <class Partial, class Make>
  __device__ const auto& make_from_total(const Partial& own, Make make) const {
    using Result = decltype(make(own));
    __shared__ uint64 words[(sizeof(Result) - 1) / sizeof(uint64) + 1];
    auto* const result = reinterpret_cast<Result*>(&words[0]);
    const Partial in_block = total_in_first(own);
    if (rank == 0) *result = make(in_block);
    __syncthreads();
    return *result;
  }

  __device__ void synchronize() const { __syncthreads(); }
  [[nodiscard]] __device__ bool all(bool condition) const { return ::__syncthreads_and(int{condition}) != 0; }

  unsigned rank = rank_in_block();
  unsigned size = size_of_block();
};

}  // namespace h16::detail
