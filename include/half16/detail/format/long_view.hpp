// A long_float whose capacity is chosen at run time, in memory that someone else owns.
#pragma once

#include "long_float.hpp"

namespace h16::detail {

// Each result is cut off by under 2^(65 - 32 capacity) of itself, or for a sum, of its larger term. It is first made in
// `spare`, which is as long as `digits`, and which several numbers may share. An operand is a long_float or a
// long_view.
class long_view {
 public:
  // The digits hold a number of that shape already. The default is 0.
  HALF16_INLINE long_view(uint32* digits, uint32* spare, int capacity, long_shape shape = {})
      : digits_(digits), spare_(spare), capacity_(capacity), shape_(shape) {}

  [[nodiscard]] HALF16_INLINE const uint32* digits() const { return digits_; }
  [[nodiscard]] HALF16_INLINE long_shape shape() const { return shape_; }
  [[nodiscard]] HALF16_INLINE int capacity() const { return capacity_; }
  [[nodiscard]] HALF16_INLINE int sign() const { return shape_.sign(); }
  [[nodiscard]] HALF16_INLINE int exponent() const { return shape_.exponent(digits_); }

  // For the results that follow. The memory must have room for it.
  HALF16_INLINE void set_capacity(int capacity) { capacity_ = capacity; }

  template <class Long>
  HALF16_INLINE void add(const Long& x) {
    keep(add_digits(spare_, capacity_, digits(), shape_, x.digits(), x.shape()));
  }
  template <class Long>
  HALF16_INLINE void subtract(const Long& x) {
    long_shape negative = x.shape();
    negative.is_negative = !negative.is_negative;
    keep(add_digits(spare_, capacity_, digits(), shape_, x.digits(), negative));
  }
  template <class Long>
  HALF16_INLINE void multiply(const Long& x) {
    keep(multiply_digits(spare_, capacity_, digits(), shape_, x.digits(), x.shape()));
  }
  HALF16_OUT_OF_LINE void divide(uint32 divisor) { keep(divide_digits(spare_, capacity_, digits(), shape_, divisor)); }

 private:
  HALF16_INLINE void keep(long_shape result) { shape_ = copy_leading(digits_, capacity_, spare_, result); }

  uint32* digits_;
  uint32* spare_;
  int capacity_;
  long_shape shape_;
};

}  // namespace h16::detail
