// Every result of a function of one argument, for long arrays of those that are slower to compute than to look up.
//
// A table starts as zeros in the context's memory, so it adds nothing to the program's file. Each call queues a brief
// kernel that fills it, and only then the one that reads it. So there is no state on the host, and no call depends on
// another, whatever their streams, graphs and devices.
#pragma once

#include "device_walk.hpp"
#include "shortcuts.hpp"

namespace h16::detail {

// Those for which bench/report/sass.py counts over 35 instructions an element, or a branch that some inputs take.
template <class Op>
inline constexpr bool has_result_table =
    runs_one_of<Op, log1p_kernel, log2p1_kernel, log10p1_kernel, logit_kernel, tan_kernel, tanpi_kernel, asin_kernel,
                acos_kernel, atan_kernel, asinpi_kernel, acospi_kernel, atanpi_kernel, asinh_kernel, acosh_kernel,
                atanh_kernel, erfinv_kernel, tgamma_kernel, lgamma_kernel>;

// Each of bfloat16's functions has such a branch, to a step in double.
#define HALF16_OR_RUNS(name) || (has_range_of_float<format_of<T>> && runs_one_of<Op, name##_kernel>)
template <class Op, class T>
inline constexpr bool has_result_table_for = has_result_table<Op> HALF16_UNARY_FUNCTIONS(HALF16_OR_RUNS);
#undef HALF16_OR_RUNS

// Below this the second launch, and bringing the table into each multiprocessor's cache, cost more than they save.
inline constexpr size_t least_for_table = size_t{1} << 23;

template <class T>
inline constexpr unsigned pairs_in_table = 1U << (format_of<T>::width - 1);

template <class Op, class T>
__device__ uint32* result_table() {
  static uint32 pairs[pairs_in_table<T>];
  return pairs;
}

// A pair that is already there is not written again. So once any launch of this has ended the table never changes,
// as __ldg requires, though other launches may be under way.
template <class Op, class T>
HALF16_GLOBAL void fill_table_kernel() {
  using bits = typename format_of<T>::bits;
  const size_t i = thread_in_grid();
  const uint32 results = Op{}(pair_for<T>(T::from_bits(bits(2 * i)), T::from_bits(bits(2 * i + 1)))).bits();
  if (results != 0) ::atomicCAS(result_table<Op, T>() + i, 0U, results);
}

template <class Op, class T>
struct table_lookup {
  __device__ T operator()(T x) const {
    return T::from_bits(
        ::__ldg(reinterpret_cast<const typename format_of<T>::bits*>(result_table<Op, T>()) + x.bits()));
  }
};

template <class Op, class T>
HALF16_LAUNCHER status launch_by_table(const gpu& on, size_t n, T* out, const T* in) {
  status queued = first_fault(check_array(out), check_array(in));
  if (queued == status::ok) queued = launch_blocks(on, pairs_in_table<T> / threads_per_block, fill_table_kernel<Op, T>);
  return queued != status::ok ? queued : launch_map(on, each_element<table_lookup<Op, T>>{}, n, out, in);
}

}  // namespace h16::detail
