// The arguments of row_sum, row_mean, row_max and row_argmax, in our own types.
#pragma once

#include "statistic.hpp"
#include "../view/view_arguments.hpp"

namespace h16::detail {

template <statistic Kind, class In, class Out>
struct statistic_arguments {
  using number = number_in<In>;
  using result = number_in<Out>;

  // Empty rows may be null, and so must not be stepped through.
  HALF16_HOST_FUNCTION statistic_arguments(matrix_view<In> rows, Out* results)
      : in(input_view<number>(rows.empty() ? matrix_view<In>(rows.data(), rows.rows(), rows.cols(), 0) : rows)),
        out(output_view(matrix_view<Out>(results, 1, rows.rows())).data()) {}

  [[nodiscard]] HALF16_HOST_FUNCTION status check() const {
    if constexpr (Kind == statistic::argmax && is_integer<result>) {
      if (!in.empty() && in.cols() - 1 > uint64{highest<result>}) return status::index_overflow;
    }
    return check_memory(matrix_view<result>(out, 1, in.rows()), {in}, output_is::apart);
  }

  matrix_view<const number> in;
  result* out;
};

}  // namespace h16::detail
