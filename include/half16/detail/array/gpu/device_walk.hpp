// The kernel behind every element-wise call on the device.
//
// A step is called as step(out, i, in...), and fills the chunk `out` from the inputs' chunks, which begin at element i.
#pragma once

#include "../in_place.hpp"
#include "tiles.hpp"

namespace h16::detail {

// The step of a function that needs neither neighbours nor the index.
template <class Function>
struct each_element {
  template <class Out, int Length, class... Chunks>
  __device__ void operator()(chunk<Out, Length>& out, size_t /*i*/, const Chunks&... in) {
#pragma unroll
    for (int k = 0; k < Length; ++k) out.items[k] = function(in[k]...);
  }

  Function function;
};

// Overloaded for a step whose arguments only the device can check.
template <class Step>
__device__ bool is_cancelled(const Step& /*step*/) {
  return false;
}

template <int Length, class Step, class Out, class... Fragments>
__device__ void map_fragment(Step& step, size_t i, Out* out, const Fragments&... in) {
  chunk<Out, Length> results;
  step(results, i, in.first...);
  results.store(out + i);
  step(results, i + tiling<Length>::second_chunk, in.second...);
  results.store(out + i + tiling<Length>::second_chunk);
}

// It has no loop, so all of a thread's loads are under way before it computes.
template <int Length, class Step, class Out, class... Inputs>
HALF16_GLOBAL void map_kernel(Step step, tiling<Length> parts, Out* out, Inputs... in) {
  if (is_cancelled(step)) return;
  const size_t thread = thread_in_grid();
  if (thread < parts.fragments) {
    const size_t i = parts.start_of_fragment(thread);
    map_fragment<Length>(step, i, out, load_fragment<Length>(in, i)...);
  } else if (thread - parts.fragments < parts.leftovers) {
    const size_t i = parts.index_of_leftover(thread - parts.fragments);
    chunk<Out, 1> result;
    step(result, i, load_leftover(in, i)...);
    out[i] = result[0];
  }
}

// An input is a pointer to const or a single_value. `out` may start where an input does. If their elements differ in
// size that takes a launch for each of about log2(n) ranges, since threads run in any order.
template <class Step, class Out, class Input, class... Others>
HALF16_LAUNCHER status launch_map(const gpu& on, Step step, size_t n, Out* out, Input in, Others... others) {
  if (n == 0) return status::ok;
  status queued = first_fault(check_array(out), check_array(in), check_array(others)...);
  constexpr int length = chunk_length<const Out*, Input, Others...>();
  const auto launch = [&](size_t first, size_t count) {
    if (queued != status::ok) return;
    const tiling<length> parts(out, first, count);
    const size_t blocks = (parts.fragments + parts.leftovers - 1) / threads_per_block + 1;
    queued =
        launch_blocks(on, blocks, map_kernel<length, Step, Out, Input, Others...>, step, parts, out, in, others...);
  };
  if constexpr (element_size<Input> != 0 && element_size<Input> != element_size<const Out*>) {
    if (static_cast<const void*>(out) == in) {
      in_safe_order<(element_size<const Out*> > element_size<Input>)>(n, launch);
      return queued;
    }
  }
  launch(0, n);
  return queued;
}

}  // namespace h16::detail
