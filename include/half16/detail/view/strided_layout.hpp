// The axes that the operands of a call walk together, merged where they are dense, and the offset of each operand at
// any step of that walk. It is made on the host, and a kernel takes it by value.
#pragma once

#include "tensor_view.hpp"

namespace h16::detail {

// Division by a constant d of indices n, both below 2^31, as a multiplication and a shift (Granlund and Montgomery).
// With 2^(s-1) < d <= 2^s and m = ceil(2^(31+s) / d), m < 2^32 and 0 <= m d - 2^(31+s) < 2^s. So n m / 2^(31+s) exceeds
// n / d by less than 1 / d, and has the same integer part.
class index_divisor {
 public:
  static constexpr size_t limit = size_t{1} << 31;

  HALF16_FUNCTION constexpr index_divisor() {}
  HALF16_FUNCTION constexpr explicit index_divisor(uint32 d)
      : shift_(d == 1 ? 31 : 32 + uint32(top_bit(d - 1))), multiplier_(uint32(((uint64{1} << shift_) + d - 1) / d)) {}

  [[nodiscard]] HALF16_FUNCTION constexpr uint32 divide(uint32 n) const {
    return uint32(uint64{n} * multiplier_ >> shift_);
  }

 private:
  uint32 shift_ = 31;
  uint32 multiplier_ = 1U << 31;
};

// In elements, for each of N operands.
template <int N>
struct operand_offsets {
  size_t of[size_t{N}];

  [[nodiscard]] HALF16_FUNCTION constexpr size_t operator[](int operand) const { return of[operand]; }
};

// Axis 0 is the innermost. Axes of size 1 are left out, so a layout of one step has none.
template <int N>
class strided_layout {
 public:
  HALF16_FUNCTION constexpr strided_layout() {}

  // Puts an axis outside those that it has, of which there may be 8 in all. It joins the outermost of them if every
  // operand runs on from that one into it. The product of the sizes may not overflow, unless one of them is 0.
  HALF16_FUNCTION constexpr void add_outer_axis(size_t size, const operand_offsets<N>& strides) {
    if (size == 1) return;
    count_ *= size;
    bool joins = rank_ > 0;
    for (int k = 0; k < N && joins; ++k) joins = strides[k] == axes_[rank_ - 1].size * axes_[rank_ - 1].strides[k];
    if (joins) {
      axes_[rank_ - 1].size *= size;
    } else {
      axes_[rank_++] = {size, strides, {}};
    }
    // Nothing is divided by the size of the outermost axis, and the one inside it is now final.
    if (!joins && rank_ > 1 && count_ != 0 && axes_[rank_ - 2].size < index_divisor::limit) {
      axes_[rank_ - 2].divisor = index_divisor(uint32(axes_[rank_ - 2].size));
    }
  }

  // The number of steps.
  [[nodiscard]] HALF16_FUNCTION constexpr size_t count() const { return count_; }
  [[nodiscard]] HALF16_FUNCTION constexpr int rank() const { return rank_; }

  // An axis that it lacks has the size 1 and strides of 0.
  [[nodiscard]] HALF16_FUNCTION constexpr size_t size(int axis) const { return axis < rank_ ? axes_[axis].size : 1; }
  [[nodiscard]] HALF16_FUNCTION constexpr operand_offsets<N> strides(int axis) const {
    return axis < rank_ ? axes_[axis].strides : operand_offsets<N>{};
  }

  // What is left to walk when a loop takes one axis whole.
  [[nodiscard]] HALF16_FUNCTION constexpr strided_layout without_axis(int taken) const {
    strided_layout rest;
    for (int axis = 0; axis < rank_; ++axis) {
      if (axis != taken) rest.add_outer_axis(axes_[axis].size, axes_[axis].strides);
    }
    return rest;
  }

  // For step < count(), with the innermost axis varying fastest.
  [[nodiscard]] HALF16_FUNCTION constexpr operand_offsets<N> offsets(size_t step) const {
    operand_offsets<N> at{};
    for (int axis = 0; axis < rank_; ++axis) {
      size_t outer = 0;
      if (axis + 1 < rank_) {
        outer = count_ <= index_divisor::limit ? axes_[axis].divisor.divide(uint32(step)) : step / axes_[axis].size;
      }
      const size_t index = step - outer * axes_[axis].size;
      for (int k = 0; k < N; ++k) at.of[k] += index * axes_[axis].strides[k];
      step = outer;
    }
    return at;
  }

 private:
  struct axis_data {
    size_t size;
    operand_offsets<N> strides;
    index_divisor divisor;
  };

  size_t count_ = 1;
  int rank_ = 0;
  axis_data axes_[max_axes] = {};
};

// The layout of all but the last `inner` axes of some views, in row-major order. The first view gives the sizes. The
// others line up with it at their last axes, and repeat where they have a size of 1 or no axis: check beforehand that
// they broadcast.
template <class T, class... U>
HALF16_FUNCTION constexpr strided_layout<1 + int(sizeof...(U))> leading_layout(int inner, const tensor_view<T>& first,
                                                                               const tensor_view<U>&... rest) {
  strided_layout<1 + int(sizeof...(U))> layout;
  for (int axis = -inner - 1; axis >= -first.rank(); --axis) {
    layout.add_outer_axis(first.size(axis), {{first.stride(axis), (rest.size(axis) == 1 ? 0 : rest.stride(axis))...}});
  }
  return layout;
}

// Whether the sizes of `in` before its last `inner` broadcast to those of `out` before its last `inner`.
HALF16_FUNCTION constexpr bool leading_axes_broadcast(int inner, const axis_list& in, const axis_list& out) {
  for (int back = inner + 1; back <= in.size(); ++back) {
    const size_t size = in[in.size() - back];
    if (back > out.size() || (size != 1 && size != out[out.size() - back])) return false;
  }
  return true;
}

}  // namespace h16::detail
