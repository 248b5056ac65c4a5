// Compares sums, dot products and row statistics with MPFR's.
#pragma once

#include <cmath>
#include <sstream>

#include "reduce/problems.hpp"
#include "reference/real.hpp"

namespace problems {

// 640 bits hold every partial sum exactly, and double holds every product.
template <class Term>
reference::Real exact_total(std::size_t n, Term term) {
  reference::Real total(n == 0 ? 0 : term(0), 640);
  for (std::size_t i = 1; i < n; ++i) mpfr_add_d(total.get(), total.get(), term(i), MPFR_RNDN);
  return total;
}

// A table, since the tests that add millions of terms are built without optimization.
inline double value_of(bool is_bfloat16, reference::Bits x) {
  static const std::vector<double> values = [] {
    std::vector<double> all(2 * std::size_t{reference::all_halves});
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = exact::to_double(exact::types[i % 2 == 0 ? exact::float16 : exact::bfloat16], i / 2);
    }
    return all;
  }();
  return values[2 * std::size_t{x} + (is_bfloat16 ? 1 : 0)];
}

inline reference::Real right_sum(bool is_bfloat16, const Halves& terms) {
  return exact_total(terms.size(), [&](std::size_t i) { return value_of(is_bfloat16, terms[i]); });
}

inline reference::Real right_dot(const Problem& problem) {
  return exact_total(problem.a.size(), [&](std::size_t i) {
    return value_of(problem.is_bfloat16, problem.a[i]) * value_of(problem.is_bfloat16, problem.b[i]);
  });
}

// The bits of total / count in the type of the terms, as float and as double. A NaN is the plain quiet one.
inline std::array<std::uint64_t, 3> right_quotients(bool is_bfloat16, reference::Real total, std::uint64_t count = 1) {
  mpfr_div_ui(total.get(), total.get(), count, MPFR_RNDN);
  if (mpfr_nan_p(total.get())) return {is_bfloat16 ? 0x7FC0U : 0x7E00U, 0x7FC00000, 0x7FF8000000000000};
  return {nearest_in(is_bfloat16 ? exact::bfloat16 : exact::float16, total), nearest_in(exact::float32, total),
          nearest_in(exact::float64, total)};
}

// The bits of result(x) for an x of each of those types.
template <class T, class Result>
std::array<std::uint64_t, 3> in_each_type(Result result) {
  return {result(T{}).bits(), support::bits_of(result(0.0F)), support::bits_of(result(0.0))};
}

inline Results right_results(const Problem& problem) {
  const auto sum = right_quotients(problem.is_bfloat16, right_sum(problem.is_bfloat16, problem.a));
  const auto dot = right_quotients(problem.is_bfloat16, right_dot(problem));
  return {sum[0], sum[1], sum[2], dot[0], dot[1], dot[2]};
}

using Integers = std::vector<std::int64_t>;

template <class Accumulator>
Integers integers_of(const Accumulator& sum) {
  Integers integers(Accumulator::integer_count);
  sum.to_integers(integers.data());
  return integers;
}

// What docs/sums.md says that to_integers writes, for the sum of a or for the dot product.
inline Integers right_integers(const Problem& problem, bool of_products) {
  reference::Real rest = of_products ? right_dot(problem) : right_sum(problem.is_bfloat16, problem.a);
  const std::size_t digits = problem.is_bfloat16 ? (of_products ? 20 : 12) : (of_products ? 6 : 4);
  const bool is_nan = mpfr_nan_p(rest.get()) != 0;
  const bool is_negative = mpfr_signbit(rest.get()) != 0;
  Integers integers(digits + 4);
  if (mpfr_number_p(rest.get()) == 0) {
    integers[digits + 2] = is_nan || !is_negative ? 1 : 0;
    integers[digits + 3] = is_nan || is_negative ? 1 : 0;
  } else if (!problem.a.empty()) {
    integers[mpfr_zero_p(rest.get()) != 0 && is_negative ? digits : digits + 1] = 1;
    mpfr_mul_2si(rest.get(), rest.get(), (problem.is_bfloat16 ? 133L : 24L) * (of_products ? 2 : 1), MPFR_RNDN);
    for (std::size_t i = 0; i + 1 < digits; ++i) {
      reference::Real digit = rest;
      mpfr_div_2si(rest.get(), rest.get(), 32, MPFR_RNDN);
      mpfr_floor(rest.get(), rest.get());
      mpfr_fma(digit.get(), rest.get(), reference::Real(-0x1p32).get(), digit.get(), MPFR_RNDN);
      integers[i] = mpfr_get_si(digit.get(), MPFR_RNDN);
    }
    integers[digits - 1] = mpfr_get_si(rest.get(), MPFR_RNDN);
  }
  return integers;
}

inline Statistics right_statistics(const Matrix& matrix) {
  const bool is_bfloat16 = matrix.is_bfloat16;
  Statistics all;
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    const Halves row = matrix.row(i);
    double maximum = -HUGE_VAL;
    std::size_t place = 0;
    for (std::size_t j = 0; j < row.size() && !std::isnan(maximum); ++j) {
      const double x = value_of(is_bfloat16, row[j]);
      if (std::isnan(x) || x > maximum) place = j;
      if (place == j || (x == maximum && !std::signbit(x))) maximum = x;
    }
    const reference::Real sum = right_sum(is_bfloat16, row);
    all.insert(all.end(), {right_quotients(is_bfloat16, sum)[2], right_quotients(is_bfloat16, sum, row.size())[0],
                           right_quotients(is_bfloat16, reference::Real(maximum))[1], place});
  }
  return all;
}

// "" if all are right. Any quiet NaN stands for a NaN.
inline std::string wrong_results(const Results& got, const Results& right) {
  constexpr std::uint64_t quiet_nans[] = {0x7E00, 0x7FC00000, 0x7FF8000000000000};
  constexpr const char* types[] = {"16 bits", "float", "double"};
  std::ostringstream wrong;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const std::uint64_t nan = quiet_nans[i % 3] | (i % 3 == 0 ? right[i] & 0x7FC0 : 0);
    // A large bfloat16 has the bits of a half16's NaN, so the double says whether the result is one.
    const bool is_nan = (right[i / 3 * 3 + 2] & quiet_nans[2]) == quiet_nans[2];
    if (got[i] == right[i] || (is_nan && (got[i] & nan) == nan)) continue;
    wrong << (i < 3 ? "sum<" : "dot<") << types[i % 3] << "> is " << std::hex << got[i] << ", not " << right[i] << ". ";
  }
  return wrong.str();
}

}  // namespace problems
