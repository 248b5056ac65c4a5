// Takes rows through the steps of an operation on the CPU, and divides them among threads.
#pragma once

#include <memory>
#include <utility>

#include "../../exact/standard_mode.hpp"
#include "row_writing.hpp"

namespace h16::detail {

// Short rows go through each pass in groups of about so many elements, so that the CPU overlaps their divisions.
inline constexpr size_t group_elements = 4096;

// On the stack for a group, and on the heap for a longer row.
template <class T>
class row_scratch {
 public:
  HALF16_HOST_INLINE explicit row_scratch(size_t count) : heap_(count > group_elements ? new T[count] : nullptr) {}
  HALF16_HOST_INLINE T* data() { return heap_ ? heap_.get() : &stack_[0]; }

 private:
  alignas(cache_line) T stack_[group_elements];
  std::unique_ptr<T[]> heap_;
};

template <class Executor, class Op>
HALF16_PER_FLAGS HALF16_NOINLINE void walk_rows(Executor on, const row_call<Op>& call, size_t first, size_t count) {
  using T = typename Op::number;
  const size_t n = call.in.cols();
  const size_t padded = (n + block_size - 1) / block_size * block_size;
  const size_t step =
      is_same<Executor, serial_executor> ? clamped(group_elements / padded, size_t{1}, row_group<Op>::most_rows) : 1;
  // The last stage may need all of a row when most of it is written.
  const bool is_in_place = call.in.data() == call.out.data();
  row_scratch<uint16> copy(is_in_place ? step * padded : 0);
  row_scratch<float> saved(Op::saves_terms ? step * padded : 0);
  const auto blocks = call.op.columns.map([=](column_array<T> array) { return column_blocks<T>(array, n); });
  row_group<Op> group(call.op, n);
  for (size_t r = first; r < first + count; r += step) {
    const size_t rows = (std::min)(step, first + count - r);
    group.in = call.in.block(r, 0, rows, n);
    group.out = call.out.block(r, 0, rows, n);
    if constexpr (Op::saves_terms) group.saved = {saved.data(), rows, n, padded};
    if (is_in_place) {
      for (size_t i = 0; i < rows; ++i) std::memcpy(copy.data() + i * padded, group.in.row(i), n * sizeof(T));
      group.in = {reinterpret_cast<const T*>(copy.data()), rows, n, padded};
    }
    cpu_steps<Op>::gather(on, group);
    spread(on, n, [&](size_t start, size_t length) {
      run_on<write_loop>(group.set, &std::as_const(group), &blocks, start, start + length);
    });
  }
}

// The arguments have been checked, and there are elements.
template <class Executor, class Op>
HALF16_HOST_FUNCTION status run_rows(Executor on, const row_call<Op>& call) {
  const standard_mode mode;
  spread_rows(on, call.in.rows(), call.in.cols(),
              [&](auto within_row, size_t first, size_t count) { walk_rows(within_row, call, first, count); });
  return status::ok;
}

}  // namespace h16::detail
