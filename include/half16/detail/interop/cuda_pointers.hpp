// Arrays of one of our types and of CUDA's, which have the same layout and stand in for each other.
#pragma once

#include "../number/operands.hpp"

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

}  // namespace h16
