// h16::matrix_view: rows of elements in memory that someone else owns.
#pragma once

#include "../base/traits.hpp"

namespace h16 {

// Row-major. Row i starts at data + i * row_stride, counted in elements. T may be const.
template <class T>
class matrix_view {
  using size_t = detail::size_t;

 public:
  using element_type = T;

  HALF16_FUNCTION constexpr matrix_view() {}
  HALF16_FUNCTION constexpr matrix_view(T* data, size_t rows, size_t cols) : matrix_view(data, rows, cols, cols) {}
  HALF16_FUNCTION constexpr matrix_view(T* data, size_t rows, size_t cols, size_t row_stride)
      : data_(data), rows_(rows), cols_(cols), row_stride_(row_stride) {}

  template <class Mutable, detail::only_if<detail::is_same<const Mutable, T>> = 0>
  HALF16_FUNCTION constexpr matrix_view(const matrix_view<Mutable>& other)
      : matrix_view(other.data(), other.rows(), other.cols(), other.row_stride()) {}

  [[nodiscard]] HALF16_FUNCTION constexpr T* data() const { return data_; }
  [[nodiscard]] HALF16_FUNCTION constexpr size_t rows() const { return rows_; }
  [[nodiscard]] HALF16_FUNCTION constexpr size_t cols() const { return cols_; }
  [[nodiscard]] HALF16_FUNCTION constexpr size_t row_stride() const { return row_stride_; }
  [[nodiscard]] HALF16_FUNCTION constexpr bool empty() const { return rows_ == 0 || cols_ == 0; }

  // These do not check their indices.
  [[nodiscard]] HALF16_FUNCTION constexpr T* row(size_t i) const { return data_ + i * row_stride_; }
  [[nodiscard]] HALF16_FUNCTION constexpr T& operator()(size_t i, size_t j) const { return row(i)[j]; }
  [[nodiscard]] HALF16_FUNCTION constexpr matrix_view block(size_t first_row, size_t first_col, size_t rows,
                                                            size_t cols) const {
    return {row(first_row) + first_col, rows, cols, row_stride_};
  }

 private:
  T* data_ = nullptr;
  size_t rows_ = 0;
  size_t cols_ = 0;
  size_t row_stride_ = 0;
};

}  // namespace h16
