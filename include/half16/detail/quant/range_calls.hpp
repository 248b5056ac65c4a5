// The CPU's quantized arrays as contiguous ranges.
#pragma once

#include "../view/ranges.hpp"
#include "cpu_calls.hpp"

namespace h16 {
namespace detail {

// A range with an entry for each channel, or null.
template <class T>
struct channel_range {
  HALF16_HOST_FUNCTION channel_range(std::nullptr_t) {}
  template <class Range, if_ranges<0, const Range> = 0>
  HALF16_HOST_FUNCTION channel_range(const Range& entries)
      : data(std::data(entries)), size(size_t(std::size(entries))) {}

  HALF16_HOST_INLINE bool suits(quant::layout shape) const { return size == shape.channels || size == not_given; }

  static constexpr size_t not_given = ~size_t{0};
  const T* data = nullptr;
  size_t size = not_given;
};

// Two built-in arrays with a layout are the call on pointers, which may use less than all of each.
template <class In, class Out>
inline constexpr bool are_built_in_arrays = std::is_array_v<In>&& std::is_array_v<std::remove_reference_t<Out>>;

}  // namespace detail

namespace quant {

// `extent` is the length n or a layout, and `fits` says whether the other arguments agree with n.
#define HALF16_LIST(...) __VA_ARGS__
#define HALF16_RANGE_CALL(name, applies, fits, parameters, ...)                                                    \
  template <class In, class Out, class Policy, detail::if_policy<Policy> = 0,                                      \
            detail::if_ranges<!(applies), const In, Out> = 0>                                                      \
  [[nodiscard]] HALF16_HOST_FUNCTION status name(Policy policy, const In& in, Out&& out, HALF16_LIST parameters) { \
    return detail::on_ranges(                                                                                      \
        [&](std::size_t n, auto* to, const auto* from) {                                                           \
          return fits ? quant::name(policy, from, to, __VA_ARGS__) : status::size_mismatch;                        \
        },                                                                                                         \
        out, in);                                                                                                  \
  }                                                                                                                \
  template <class In, class Out, detail::if_ranges<!(applies), const In, Out> = 0>                                 \
  [[nodiscard]] HALF16_HOST_FUNCTION status name(const In& in, Out&& out, HALF16_LIST parameters) {                \
    return detail::on_ranges(                                                                                      \
        [&](std::size_t n, auto* to, const auto* from) {                                                           \
          return fits ? quant::name(from, to, __VA_ARGS__) : status::size_mismatch;                                \
        },                                                                                                         \
        out, in);                                                                                                  \
  }
#define HALF16_PER_TENSOR(name, parameters, ...) HALF16_RANGE_CALL(name, true, true, parameters, n, __VA_ARGS__)
#define HALF16_PER_CHANNEL(name, tables_fit, parameters, ...)                                                     \
  HALF16_RANGE_CALL(name, (!detail::are_built_in_arrays<In, Out>), n == detail::elements_of(shape) && tables_fit, \
                    (layout shape, HALF16_LIST parameters), shape, __VA_ARGS__)

HALF16_PER_TENSOR(quantize, (float scale, int zero_point, rounding mode = rounding::nearest_away), scale, zero_point,
                  mode)
HALF16_PER_TENSOR(dequantize, (float scale, int zero_point), scale, zero_point)
HALF16_PER_TENSOR(requantize, (multiplier m, int zero_point, scheme how = scheme::tflite), m, zero_point, how)

HALF16_PER_CHANNEL(quantize, scales.suits(shape) && zero_points.suits(shape),
                   (detail::channel_range<float> scales, detail::channel_range<int> zero_points,
                    rounding mode = rounding::nearest_away),
                   scales.data, zero_points.data, mode)
HALF16_PER_CHANNEL(dequantize, scales.suits(shape) && zero_points.suits(shape),
                   (detail::channel_range<float> scales, detail::channel_range<int> zero_points), scales.data,
                   zero_points.data)
HALF16_PER_CHANNEL(requantize, multipliers.suits(shape),
                   (detail::channel_range<multiplier> multipliers, int zero_point, scheme how = scheme::tflite),
                   multipliers.data, zero_point, how)

#undef HALF16_PER_CHANNEL
#undef HALF16_PER_TENSOR
#undef HALF16_RANGE_CALL
#undef HALF16_LIST

}  // namespace quant
}  // namespace h16
