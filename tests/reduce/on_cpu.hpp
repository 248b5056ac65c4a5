// The library's answers on the CPU.
#pragma once

#include <half16/array.hpp>
#include <half16/bfloat16.hpp>
#include <half16/rows.hpp>

#include "reduce/problems.hpp"
#include "support/bits.hpp"

namespace problems {

inline const h16::half16* halves(const reference::Bits* bits) { return reinterpret_cast<const h16::half16*>(bits); }

// `policy` is nothing or h16::parallel.
template <class T = h16::half16, class... Policy>
Results on_cpu(const std::common_type_t<T>* a, const std::common_type_t<T>* b, std::size_t n, Policy... policy) {
  return {h16::sum(policy..., a, n).bits(),
          support::bits_of(h16::sum<float>(policy..., a, n)),
          support::bits_of(h16::sum<double>(policy..., a, n)),
          h16::dot(policy..., a, b, n).bits(),
          support::bits_of(h16::dot<float>(policy..., a, b, n)),
          support::bits_of(h16::dot<double>(policy..., a, b, n))};
}

template <class... Policy>
Results on_cpu(const Problem& problem, Policy... policy) {
  if (problem.is_bfloat16) {
    const auto typed = [](const Halves& bits) { return reinterpret_cast<const h16::bfloat16*>(bits.data()); };
    return on_cpu<h16::bfloat16>(typed(problem.a), typed(problem.b), problem.a.size(), policy...);
  }
  return on_cpu(halves(problem.a.data()), halves(problem.b.data()), problem.a.size(), policy...);
}

// Empty if a call is refused.
template <class T, class... Policy>
Statistics statistics_as(const Matrix& matrix, const reference::Bits* values, Policy... policy) {
  const h16::matrix_view in(reinterpret_cast<const T*>(values), matrix.rows, matrix.cols, matrix.stride);
  std::vector<double> sums(matrix.rows);
  std::vector<T> means(matrix.rows);
  std::vector<float> maxima(matrix.rows);
  std::vector<std::uint32_t> places(matrix.rows, ~0U);
  for (const h16::status status : {row_sum(policy..., in, sums.data()), row_mean(policy..., in, means.data()),
                                   row_max(policy..., in, maxima.data()), row_argmax(policy..., in, places.data())}) {
    if (status != h16::status::ok) return {};
  }
  Statistics all;
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    all.insert(all.end(), {support::bits_of(sums[i]), means[i].bits(), support::bits_of(maxima[i]), places[i]});
  }
  return all;
}

// `values` are those of the matrix, or a copy.
template <class... Policy>
Statistics statistics_on_cpu(const Matrix& matrix, const reference::Bits* values, Policy... policy) {
  return matrix.is_bfloat16 ? statistics_as<h16::bfloat16>(matrix, values, policy...)
                            : statistics_as<h16::half16>(matrix, values, policy...);
}

}  // namespace problems
