// Compares sums and dot products with MPFR's.
#pragma once

#include <cstring>
#include <sstream>

#include "reduce/problems.hpp"
#include "reference/real.hpp"

namespace problems {

// 256 bits hold every partial sum exactly, and double holds every product.
template <class Term>
reference::Real exact_total(std::size_t n, Term term) {
  reference::Real total(n == 0 ? 0 : term(0), 256);
  for (std::size_t i = 1; i < n; ++i) mpfr_add_d(total.get(), total.get(), term(i), MPFR_RNDN);
  return total;
}

template <class Bits, class T>
std::uint64_t bits_of(T x) {
  Bits bits = 0;
  std::memcpy(&bits, &x, sizeof x);
  return bits;
}

inline Results right_results(const Problem& problem) {
  using reference::to_double;
  const std::size_t n = problem.a.size();
  const auto sum = exact_total(n, [&](std::size_t i) { return to_double(problem.a[i]); });
  const auto dot = exact_total(n, [&](std::size_t i) { return to_double(problem.a[i]) * to_double(problem.b[i]); });
  Results results{};
  std::size_t next = 0;
  for (const reference::Real* total : {&sum, &dot}) {
    results[next++] = reference::rounded(mpfr_set, *total);
    results[next++] = bits_of<std::uint32_t>(mpfr_get_flt(total->get(), MPFR_RNDN));
    results[next++] = bits_of<std::uint64_t>(mpfr_get_d(total->get(), MPFR_RNDN));
  }
  return results;
}

// "" if all are right. Any quiet NaN stands for a NaN.
inline std::string wrong_results(const Results& got, const Results& right) {
  constexpr std::uint64_t quiet_nans[] = {0x7E00, 0x7FC00000, 0x7FF8000000000000};
  constexpr const char* types[] = {"half16", "float", "double"};
  std::ostringstream wrong;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const std::uint64_t nan = quiet_nans[i % 3];
    if (got[i] == right[i] || (got[i] & right[i] & nan) == nan) continue;
    wrong << (i < 3 ? "sum<" : "dot<") << types[i % 3] << "> is " << std::hex << got[i] << ", not " << right[i] << ". ";
  }
  return wrong.str();
}

}  // namespace problems
