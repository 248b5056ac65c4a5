// The one loop behind every element-wise call on the CPU. It sees to threads, tails, overlap and the cache.
//
// A step is called on the elements of one index. If it has_lanes, on_lanes<F> does the same for what load_block gives,
// and returns the like; floats for an array of 8 or 16 bit floats are rounded to nearest, and integers saturate.
// Such a step also says whether it outruns_memory.
#pragma once

#include "../../executor/cpu/isa.hpp"
#include "../../executor/cpu/parallel.hpp"
#include "../in_place.hpp"
#include "sources.hpp"

namespace h16::detail {

// A multiple of one target's lane count.
HALF16_HOST_INLINE size_t block_size_of(isa set) { return set == isa::avx512 ? block_size : block_size / 2; }

// A call that reads and writes this many bytes would push its own results out of the cache.
inline constexpr size_t streaming_threshold = size_t{32} << 20;

template <class T>
HALF16_HOST_INLINE decltype(auto) as_ours(const T& x) {
  if constexpr (is_foreign_half<T>) {
    return ours<T>(x);
  } else {
    return x;
  }
}

// Results are written as bytes, since they may land on inputs of another type.
template <class Step, class Out, class... Sources>
HALF16_PER_FLAGS HALF16_NOINLINE void walk_elements(Step& step, size_t n, Out* out, Sources... in) {
  for (size_t i = 0; i < n; ++i) {
    const auto result = step(detail::as_ours(in[i])...);
    static_assert(sizeof result == sizeof(Out));
    std::memcpy(static_cast<void*>(out + i), &result, sizeof result);
  }
}

template <bool Streams, class Out, class T, class F>
HALF16_HOST_INLINE void store_block(Out* out, const batch<T, F>& x) {
  x.template store<Streams>(out);
}
template <bool Streams, class Out, class F>
HALF16_HOST_INLINE void store_block(Out* out, const F& x) {
  if constexpr (is_half<Out> && !Streams && !has_range_of_float<format_of<Out>>) {
    x.store(out);
  } else if constexpr (is_half<Out>) {
    store_block<Streams>(out, batch<ours<Out>, F>(x));
  } else if constexpr (is_float8<Out>) {
    integer_lanes<F>::template store<Streams>(reinterpret_cast<uint8*>(out), to_float8<format_of<Out>>(x));
  } else {
    integer_lanes<F>::template store<Streams>(out, x);
  }
}

// A large array's results go around the cache where the arithmetic is quick enough to wait on memory. In AVX-512 it
// always is.
template <class Step>
HALF16_HOST_INLINE constexpr bool gains_by_streaming(size_t block) {
  return has_streaming_stores && (Step::outruns_memory || block == block_size);
}

// Does n elements, rounded up to a multiple of F::size. To stream, out starts a cache line.
struct block_loop {
  // One core has more misses in flight when it takes several distant parts of an array by turns.
  template <class Step>
  static constexpr size_t parts = Step::outruns_memory ? 4 : 1;

  template <class F, class Step, class Out, class... Sources>
  HALF16_HOST_INLINE static void run([[maybe_unused]] Step step, [[maybe_unused]] bool streams,
                                     [[maybe_unused]] size_t n, [[maybe_unused]] Out* out,
                                     [[maybe_unused]] Sources... in) {
    if constexpr (F::size > 1) {
      const bool by_turns = parts<Step> > 1 && streams;
      const size_t part = by_turns ? n / parts<Step> : n;
      const size_t turn = by_turns ? block_size : n;
      const size_t lead = by_turns ? 768 : 1536;  // bytes
      for (size_t first = 0; first < part; first += turn) {
        for (size_t start = first; start < n; start += part) {
          for (size_t i = start; i < start + turn; i += F::size) {
            (prefetch_block<F::size>(in + i, lead), ...);
            const auto results = step.template on_lanes<F>(load_block<F>(in + i)...);
            if (gains_by_streaming<Step>(F::size) && HALF16_UNLIKELY(streams)) {
              store_block<true>(out + i, results);
            } else {
              prefetch<F::size * sizeof(Out)>(out + i, 768);  // A store must read its line first.
              store_block<false>(out + i, results);
            }
          }
        }
      }
    }
  }
};

// The last few elements go through buffers, so that no byte outside the arrays is touched.
template <class Step, class Out, class... Sources>
HALF16_PER_FLAGS HALF16_NOINLINE void walk_blocks(isa set, const Step& step, size_t n, Out* out, Sources... in) {
  const size_t rest = n & (block_size_of(set) - 1);
  const size_t whole = n - rest;
  if (whole != 0) run_on<block_loop>(set, step, false, whole, out, in...);
  if (rest != 0) {
    alignas(Out) uint8 last[block_size * sizeof(Out)];
    run_on<block_loop>(set, step, false, rest, reinterpret_cast<Out*>(last),
                       padded<Sources>(in + whole, rest).source...);
    std::memcpy(static_cast<void*>(out + whole), last, rest * sizeof(Out));
  }
}

// For at least a thread's part of a large array.
template <class Step, class Out, class... Sources>
HALF16_HOST_FUNCTION void walk_streaming(isa set, const Step& step, size_t n, Out* out, Sources... in) {
  constexpr size_t round = block_loop::parts<Step> * block_size;
  const size_t head = (0 - reinterpret_cast<size_t>(out)) % cache_line / sizeof(Out);
  // An odd number of turns keeps the parts from competing for the same cache sets.
  const size_t end = head + (((n - head) / round - 1) | 1) * round;
  walk_blocks(set, step, head, out, in...);
  run_on<block_loop>(set, step, true, end - head, out + head, (in + head)...);
  finish_streaming();
  walk_blocks(set, step, n - end, out + end, (in + end)...);
}

// out[i] = step(in[i]...). out may start where an input does, whatever their sizes. Each thread has its own step.
template <class Executor, class Step, class Out, class... Sources>
HALF16_HOST_FUNCTION void walk(Executor on, isa set, Step step, size_t n, Out* out, Sources... in) {
  const bool in_place = (starts_at(in, out) || ...);
  [[maybe_unused]] const bool is_large =
      n >= streaming_threshold / (sizeof(Out) + ... + bytes_of<Sources>)&&!in_place &&
      reinterpret_cast<size_t>(out) % sizeof(Out) == 0;
  const auto on_range = [&](Step& own, size_t first, size_t count) {
    if constexpr (Step::has_lanes) {
      if (set != isa::scalar) {
        if (is_large && gains_by_streaming<Step>(block_size_of(set))) {
          return walk_streaming(set, own, count, out + first, (in + first)...);
        }
        return walk_blocks(set, own, count, out + first, (in + first)...);
      }
    }
    walk_elements(own, count, out + first, (in + first)...);
  };
  // In place and to another size, results land on other elements' inputs, so order matters.
  if (((sizeof(Out) > bytes_of<Sources> && starts_at(in, out)) || ...)) {
    in_safe_order<true>(n, [&](size_t first, size_t count) { on_range(step, first, count); });
  } else if (is_same<Executor, serial_executor> || ((sizeof(Out) < bytes_of<Sources> && starts_at(in, out)) || ...)) {
    on_range(step, 0, n);
  } else if constexpr (!is_same<Executor, serial_executor>) {
    spread(on, n, [&](size_t first, size_t count) {
      Step own = step;
      on_range(own, first, count);
    });
  }
}

}  // namespace h16::detail
