// Refuses cub::DeviceHistogram on our numbers with a version of CUB that cub_histogram.hpp does not know.
//
// A specialization of one of CUB's inner templates would silently stop applying if that were renamed. So this relies on
// the public names alone, and puts a class of its own in the place of DeviceHistogram. Other calls are not affected.
#pragma once

#include <cub/device/device_histogram.cuh>
#include <type_traits>

#include "../number/families.hpp"

namespace h16::detail::histogram {

// One of our numbers, or a pointer, an iterator or an array that leads to one.
template <class T, class = void>
inline constexpr bool leads_to_narrow = is_narrow<T>;
template <class T>
inline constexpr bool leads_to_narrow<T*> = leads_to_narrow<std::remove_cv_t<T>>;
template <class T>
inline constexpr bool leads_to_narrow<T, std::void_t<typename T::value_type>> =
    !is_same<T, typename T::value_type> && leads_to_narrow<std::remove_cv_t<typename T::value_type>>;

// It has no member `never`, so an overload that names one only checks the arguments, and is not called.
template <class... Arguments>
struct checked {
  static_assert(!(leads_to_narrow<std::decay_t<Arguments>> || ...),
                "half16: DeviceHistogram would miscount 8 and 16 bit floats with this version of CUB. Use CUB 2.8 to "
                "3.5, or give it float levels, and samples through an iterator that converts to float");
};

}  // namespace h16::detail::histogram

CUB_NAMESPACE_BEGIN

struct Half16CheckedDeviceHistogram : DeviceHistogram {
#define HALF16_CHECK(name, ...)                                                        \
  using DeviceHistogram::name;                                                         \
  template <__VA_ARGS__, int = ::h16::detail::histogram::checked<Arguments...>::never> \
  static void name(Arguments&&...);
  HALF16_CHECK(HistogramEven, class... Arguments)
  HALF16_CHECK(HistogramRange, class... Arguments)
  HALF16_CHECK(MultiHistogramEven, int Channels, int Active, class... Arguments)
  HALF16_CHECK(MultiHistogramRange, int Channels, int Active, class... Arguments)
#undef HALF16_CHECK
};

CUB_NAMESPACE_END

#define DeviceHistogram Half16CheckedDeviceHistogram
