// h16::device::sum, mean and dot: exact, then rounded once, so the grid cannot change the result.
#pragma once

#include "../../array/gpu/buffers.hpp"
#include "long_statistics.hpp"

namespace h16 {
namespace device {

// What a workspace of sum, mean or dot must hold, for any length. It must be aligned to 8 bytes.
inline constexpr size_t reduce_workspace_bytes = 256;

}  // namespace device

namespace detail {

struct reduce_workspace {
  void* data;
  size_t bytes;
};

template <statistic Kind, class R, class T, class... Others>
HALF16_LAUNCHER cudaError_t launch_reduce(cudaStream_t stream, const reduce_workspace* workspace, size_t n, R* result,
                                          const T* in, const Others*... others) {
  constexpr bool is_kept_exact = Kind == statistic::sum && is_accumulator<R>;
  constexpr bool is_result = is_half<R> || is_one_of<R, float, double> || is_kept_exact;
  static_assert(is_result,
                "half16: sum, mean and dot write to a 16-bit number, a float or a double in device memory, and sum "
                "and dot also to an accumulator");
  using Out = conditional<is_result, ours<R>, T>;
  using Total = atomic_total<partial_statistic<Kind, T, 1 + sizeof...(Others)>>;
  static_assert(sizeof(Total) <= device::reduce_workspace_bytes);
  Out* const out = reinterpret_cast<Out*>(result);
  if (!is_usable(out) || (n != 0 && !(is_usable(in) && ... && is_usable(others)))) return cudaErrorInvalidValue;
  if (workspace != nullptr &&
      (!is_usable(static_cast<Total*>(workspace->data)) || workspace->bytes < device::reduce_workspace_bytes)) {
    return cudaErrorInvalidValue;
  }
  return launch_long_statistics<Kind>(stream, workspace != nullptr ? workspace->data : nullptr, out,
                                      matrix_view(in, 1, n), matrix_view(others, 1, n)...);
}

}  // namespace detail

namespace device {

// *out is in device memory, and R is a 16-bit number of ours or CUDA's, float or double, or an accumulator to leave a
// sum unrounded. A mean of no elements is NaN. The forms with a workspace use that device memory, which may hold
// anything. Calls that can run at once need one each.
#define HALF16_LIST(...) __VA_ARGS__
#define HALF16_REDUCTION(name, kind, types, inputs, ...)                                                          \
  template <HALF16_LIST types>                                                                                    \
  HALF16_LAUNCHER cudaError_t name(HALF16_LIST inputs, R* out, size_t n, cudaStream_t stream = nullptr) {         \
    return detail::launch_reduce<detail::statistic::kind>(stream, nullptr, n, out, __VA_ARGS__);                  \
  }                                                                                                               \
  template <HALF16_LIST types>                                                                                    \
  HALF16_LAUNCHER cudaError_t name(HALF16_LIST inputs, R* out, size_t n, void* workspace, size_t workspace_bytes, \
                                   cudaStream_t stream = nullptr) {                                               \
    const detail::reduce_workspace given{workspace, workspace_bytes};                                             \
    return detail::launch_reduce<detail::statistic::kind>(stream, &given, n, out, __VA_ARGS__);                   \
  }
HALF16_REDUCTION(sum, sum, (class R), (detail::input_halves in), in.data)
HALF16_REDUCTION(mean, mean, (class R), (detail::input_halves in), in.data)
HALF16_REDUCTION(dot, sum, (class R), (detail::input_halves a, detail::input_halves b), a.data, b.data)

// The same for any other format.
#define HALF16_TYPES (class R, class T, class In = detail::input_of_other_format<T>)
HALF16_REDUCTION(sum, sum, HALF16_TYPES, (const T* in), In(in).data)
HALF16_REDUCTION(mean, mean, HALF16_TYPES, (const T* in), In(in).data)
HALF16_REDUCTION(dot, sum, HALF16_TYPES, (const T* a, detail::input_of_other_format<T> b), In(a).data, b.data)
#undef HALF16_TYPES
#undef HALF16_REDUCTION
#undef HALF16_LIST

}  // namespace device
}  // namespace h16
