// The checks on the memory of views, which a call makes before it writes anything.
#pragma once

#include <initializer_list>

#include "matrix_view.hpp"
#include "status.hpp"

namespace h16::detail {

// The bytes of a view, whatever it holds.
class footprint {
 public:
  template <class T>
  HALF16_HOST_FUNCTION footprint(matrix_view<T> view)
      : start_(reinterpret_cast<size_t>(view.data())),
        rows_(view.empty() ? 0 : view.rows()),
        length_(view.cols() * sizeof(T)),
        stride_(rows_ > 1 ? view.row_stride() * sizeof(T) : length_) {
    const size_t room = (~size_t{0} - start_) / sizeof(T);
    if (rows_ == 0) return;
    if (start_ == 0) {
      fault_ = status::null_pointer;
    } else if (start_ % alignof(T) != 0) {
      fault_ = status::misaligned;
    } else if (view.cols() > room || (rows_ > 1 && view.row_stride() > (room - view.cols()) / (rows_ - 1))) {
      fault_ = status::bad_layout;
    }
  }

  [[nodiscard]] HALF16_HOST_FUNCTION status fault() const { return fault_; }
  [[nodiscard]] HALF16_HOST_FUNCTION bool overlaps_itself() const { return rows_ > 1 && stride_ < length_; }

  [[nodiscard]] HALF16_HOST_FUNCTION bool is_same_as(const footprint& other) const {
    return start_ == other.start_ && rows_ == other.rows_ && length_ == other.length_ && stride_ == other.stride_;
  }

  // Views whose rows alternate, as blocks of columns do, share no byte.
  [[nodiscard]] HALF16_HOST_FUNCTION bool overlaps(const footprint& other) const {
    if (rows_ == 0 || other.rows_ == 0 || end() <= other.start_ || other.end() <= start_) return false;
    if (stride_ == other.stride_) return touches(other.start_, other.length_) || other.touches(start_, length_);
    for (size_t i = 0; i < rows_; ++i) {
      if (other.touches(start_ + i * stride_, length_)) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] HALF16_HOST_INLINE size_t end() const { return start_ + (rows_ - 1) * stride_ + length_; }

  [[nodiscard]] HALF16_HOST_INLINE bool touches(size_t first, size_t length) const {
    if (first >= end()) return false;
    const size_t rows_ended = first < start_ + length_ ? 0 : (first - start_ - length_) / stride_ + 1;
    return start_ + rows_ended * stride_ < first + length;
  }

  size_t start_;
  size_t rows_;
  size_t length_;
  size_t stride_;
  status fault_ = status::ok;
};

enum class output_is : bool { apart, apart_or_first_input };

HALF16_HOST_FUNCTION status check_memory(footprint out, std::initializer_list<footprint> inputs, output_is where) {
  if (out.fault() != status::ok) return out.fault();
  if (out.overlaps_itself()) return status::overlap;
  for (const footprint& in : inputs) {
    if (in.fault() != status::ok) return in.fault();
    const bool is_in_place = where == output_is::apart_or_first_input && &in == inputs.begin() && out.is_same_as(in);
    if (!is_in_place && out.overlaps(in)) return status::overlap;
  }
  return status::ok;
}

}  // namespace h16::detail
