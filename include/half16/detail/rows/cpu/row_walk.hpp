// h16::softmax, log_softmax, rms_norm and layer_norm: takes rows through the passes, and divides them among threads.
#pragma once

#include <memory>
#include <utility>

#include "../row_calls.hpp"
#include "row_writing.hpp"
#include "../../executor/cpu/spread_rows.hpp"
#include "../../exact/standard_mode.hpp"

namespace h16 {
namespace detail {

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

template <class Policy, class Op>
HALF16_PER_FLAGS HALF16_NOINLINE void walk_rows(Policy policy, const row_call<Op>& call, size_t first, size_t count) {
  using T = typename Op::number;
  using Format = typename Op::format;
  const size_t n = call.in.cols();
  const size_t padded = (n + block_size - 1) / block_size * block_size;
  const size_t step =
      is_same<Policy, serial_policy> ? clamped(group_elements / padded, size_t{1}, row_group<Op>::most_rows) : 1;
  // The last stage may need all of a row when most of it is written.
  const bool is_in_place = call.in.data() == call.out.data();
  row_scratch<uint16> copy(is_in_place ? step * padded : 0);
  row_scratch<float> saved(Op::saves_terms ? step * padded : 0);
  column<const T*> columns{};
  if constexpr (Op::is_norm) columns = {call.op.weight, call.op.bias};
  const column<column_blocks<T>> blocks{{columns.weight, n, Format::one}, {columns.bias, n, Format::sign}};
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
    group.gather(policy);
    spread(policy, n, [&](size_t start, size_t length) {
      run_on<write_loop>(group.set, &std::as_const(group), &blocks, start, start + length);
    });
  }
}

template <class Policy, class Op>
HALF16_HOST_FUNCTION status run_rows(Policy policy, const row_call<Op>& call) {
  if (call.fault != status::ok || call.in.empty()) return call.fault;
  const standard_mode mode;
  spread_rows(policy, call.in.rows(), call.in.cols(),
              [&](auto within_row, size_t first, size_t count) { walk_rows(within_row, call, first, count); });
  return status::ok;
}

}  // namespace detail

// `out` may be `in`. A null weight means ones, and a null bias none.
#define HALF16_ROW_OPERATION(name, parameters, ...)                                                                \
  template <class Out, class In = const Out>                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION status name(matrix_view<In> in, matrix_view<Out> out,                         \
                                                 HALF16_UNWRAPPED parameters) {                                    \
    return detail::run_rows(detail::serial, __VA_ARGS__);                                                          \
  }                                                                                                                \
  template <class Out, class In = const Out>                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION status name(parallel_policy policy, matrix_view<In> in, matrix_view<Out> out, \
                                                 HALF16_UNWRAPPED parameters) {                                    \
    return detail::run_rows(policy, __VA_ARGS__);                                                                  \
  }
HALF16_ROW_OPERATIONS(HALF16_ROW_OPERATION)
#undef HALF16_ROW_OPERATION

}  // namespace h16
