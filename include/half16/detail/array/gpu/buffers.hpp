// Arrays of one of our types and of CUDA's, which have the same layout and stand in for each other.
#pragma once

#include <type_traits>

#include "../../number/operands.hpp"

namespace h16 {

// For cuBLAS and other libraries that take __half.
HALF16_FUNCTION __half* as_cuda_pointer(half16* array) { return reinterpret_cast<__half*>(array); }
HALF16_FUNCTION const __half* as_cuda_pointer(const half16* array) { return reinterpret_cast<const __half*>(array); }
template <class T, detail::only_if<detail::is_single<T>> = 0>
HALF16_FUNCTION auto as_cuda_pointer(T* array) {
  return reinterpret_cast<typename detail::family_of<T>::cuda_single*>(array);
}
template <class T, detail::only_if<detail::is_single<T>> = 0>
HALF16_FUNCTION auto as_cuda_pointer(const T* array) {
  return reinterpret_cast<const typename detail::family_of<T>::cuda_single*>(array);
}
template <class T, detail::only_if<detail::is_our_float8<T>> = 0>
HALF16_FUNCTION auto as_cuda_pointer(T* array) {
  return reinterpret_cast<typename detail::family_of<T>::cuda_float8*>(array);
}
template <class T, detail::only_if<detail::is_our_float8<T>> = 0>
HALF16_FUNCTION auto as_cuda_pointer(const T* array) {
  return reinterpret_cast<const typename detail::family_of<T>::cuda_float8*>(array);
}

namespace detail {

// A parameter that takes either. Half is ours, and may be const.
template <class Half>
struct halves_pointer {
  HALF16_HOST_INLINE halves_pointer(Half* array) : data(array) {}

  template <class T>
  HALF16_HOST_INLINE halves_pointer(T* array)
      : data(reinterpret_cast<Half*>(const_cast<void*>(static_cast<const void*>(array)))) {
    static_assert(is_one_of<const T, const Half, const typename family_of<std::remove_const_t<Half>>::cuda_single>,
                  "half16: this call takes arrays of half16 or __half, or else of bfloat16 or __nv_bfloat16. "
                  "device::convert makes one from another type");
    static_assert(is_same<Half, const Half> || !is_same<T, const T>, "half16: the output array is const");
  }

  Half* data;
};

using input_halves = halves_pointer<const half16>;
using output_halves = halves_pointer<half16>;

template <class T>
using input_of_other_format = std::enable_if_t<is_half<T> && !is_same<ours<T>, half16>, halves_pointer<const ours<T>>>;

}  // namespace detail
}  // namespace h16
