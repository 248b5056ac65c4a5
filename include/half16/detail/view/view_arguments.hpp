// What the calls on rows and matrices take, in our own types.
#pragma once

#include <type_traits>

#include "../number/type.hpp"
#include "footprint.hpp"

namespace h16::detail {

// Our type for the elements of a view, which may be const, and may be CUDA's or the compiler's.
template <class T>
using number_in = ours<std::remove_const_t<T>>;

template <class H, class T>
HALF16_HOST_FUNCTION matrix_view<const H> input_view(matrix_view<T> view) {
  static_assert(is_single<H> && is_same<number_in<T>, H>,
                "half16: the matrices of a call must all hold half16, or all bfloat16. convert makes one from another "
                "type");
  return {reinterpret_cast<const H*>(view.data()), view.rows(), view.cols(), view.row_stride()};
}

template <class T>
HALF16_HOST_FUNCTION matrix_view<number_in<T>> output_view(matrix_view<T> view) {
  static_assert(!std::is_const_v<T>, "half16: the output matrix is const");
  void* const data = const_cast<std::remove_const_t<T>*>(view.data());
  return {static_cast<number_in<T>*>(data), view.rows(), view.cols(), view.row_stride()};
}

// A weight or a bias: an entry for each column, or null.
template <class H>
struct column_values {
  HALF16_HOST_FUNCTION column_values(const H* values = nullptr) : data(values) {}
  template <class T>
  HALF16_HOST_FUNCTION column_values(const T* values) : data(reinterpret_cast<const H*>(values)) {
    static_assert(is_same<ours<T>, H>, "half16: a weight or a bias must have the type of the input matrix");
  }

  [[nodiscard]] HALF16_HOST_FUNCTION matrix_view<const H> as_row(size_t cols) const {
    return {data, data == nullptr ? 0U : 1U, cols};
  }

  const H* data;
};

}  // namespace h16::detail
