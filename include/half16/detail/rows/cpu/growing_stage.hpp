// An operation's `longer` stage for one row, with its digits on the heap. What one output needed serves the next.
#pragma once

#include <memory>

#include "../../exact/growing_exponential.hpp"
#include "row_group.hpp"

namespace h16::detail {

template <class Op>
class HALF16_PER_FLAGS growing_stage {
  using T = typename Op::number;
  using Sum = typename Op::longer;

 public:
  // For an element x of the row, for which exact.result is NaN.
  HALF16_NOINLINE auto result(const typename Op::exact& exact, const Op& op, const typename Op::extent& extent,
                              const T* row, size_t n, T x, output_ends<Op> ends) {
    if (!digits_) gather(Sum::first_length, op, extent, row, n);
    for (;;) {
      const auto bits = exact.result_by(sum_, op, extent, x, ends);
      if (bits != format_of<typename Op::output>::nan || sum_.length() == greatest_length) return bits;
      gather(longer_than(sum_.length(), greatest_length), op, extent, row, n);
    }
  }

 private:
  void gather(int length, const Op& op, const typename Op::extent& extent, const T* row, size_t n) {
    // NOLINTNEXTLINE(modernize-make-unique): that would carry one file's -m flags into another's calls.
    digits_.reset(new uint32[size_t{Sum::numbers} * size_t(length)]());
    sum_ = Sum(digits_.get(), length);
    cpu_steps<Op>::include_row(sum_, op, extent, row, n);
  }

  std::unique_ptr<uint32[]> digits_;
  Sum sum_{nullptr, 0};
};

}  // namespace h16::detail
