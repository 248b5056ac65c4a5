// The algorithms of <numeric> that start from an accumulator. The standard's own would add or multiply two elements in
// 16 bits before the accumulator saw either, and so round or overflow where the caller asked for an exact sum.
#pragma once

#include <numeric>

#include "../base/config.hpp"

namespace h16 {

template <class H, int Factors>
class basic_accumulator;

namespace detail {

template <class Sum>
struct exact_plus {
  HALF16_HOST_FUNCTION constexpr Sum operator()(const Sum& a, const Sum& b) const { return a + b; }
};

template <class Sum>
struct exact_times {
  template <class A, class B>
  HALF16_HOST_FUNCTION constexpr Sum operator()(const A& a, const B& b) const {
    return Sum().add_product(a, b);
  }
};

}  // namespace detail
}  // namespace h16

// NOLINTBEGIN(bugprone-std-namespace-modification): a qualified call finds no other overloads.
namespace std {

template <class Iterator, class H, int Factors, class Sum = h16::basic_accumulator<H, Factors>>
HALF16_HOST_FUNCTION constexpr Sum reduce(Iterator first, Iterator last, h16::basic_accumulator<H, Factors> sum) {
  for (; first != last; ++first) sum += *first;
  return sum;
}

template <class Policy, class Iterator, class H, int Factors, class Sum = h16::basic_accumulator<H, Factors>>
HALF16_HOST_FUNCTION Sum reduce(Policy&& on, Iterator first, Iterator last, h16::basic_accumulator<H, Factors> sum) {
  return std::reduce(on, first, last, sum, h16::detail::exact_plus<Sum>{});
}

template <class A, class B, class H, int Factors, class Sum = h16::basic_accumulator<H, Factors>>
HALF16_HOST_FUNCTION constexpr Sum inner_product(A a, A last, B b, h16::basic_accumulator<H, Factors> sum) {
  for (; a != last; ++a, ++b) sum.add_product(*a, *b);
  return sum;
}

template <class A, class B, class H, int Factors, class Sum = h16::basic_accumulator<H, Factors>>
HALF16_HOST_FUNCTION constexpr Sum transform_reduce(A a, A last, B b, h16::basic_accumulator<H, Factors> sum) {
  return std::inner_product(a, last, b, sum);
}

template <class Policy, class A, class B, class H, int Factors, class Sum = h16::basic_accumulator<H, Factors>>
HALF16_HOST_FUNCTION Sum transform_reduce(Policy&& on, A a, A last, B b, h16::basic_accumulator<H, Factors> sum) {
  return std::transform_reduce(on, a, last, b, sum, h16::detail::exact_plus<Sum>{}, h16::detail::exact_times<Sum>{});
}

}  // namespace std
// NOLINTEND(bugprone-std-namespace-modification)
