#include "reference/cases.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

namespace reference {
namespace {

constexpr std::size_t listed_mismatches = 8;

std::string text(Bits x) {
  std::array<char, 8> digits{};
  std::snprintf(digits.data(), digits.size(), "0x%04X", x);
  return digits.data();
}

std::string text(long long n) { return std::to_string(n); }

template <class T>
std::string next_argument(const std::vector<T>& column, std::size_t row) {
  return column.empty() ? "" : ", " + text(column[row]);
}

std::string call(const Cases& cases, std::size_t row) {
  return cases.name + "(" + text(cases.x[row]) + next_argument(cases.y, row) + next_argument(cases.z, row) +
         next_argument(cases.n, row) + ")";
}

template <class T, class IsRight>
std::string report(const Cases& cases, const std::vector<T>& right, const T* got, IsRight is_right) {
  if (right.empty()) return cases.name + " has no such results to compare with";
  std::size_t wrong = 0;
  std::string list;
  for (std::size_t row = 0; row < right.size(); ++row) {
    if (!is_right(row) && ++wrong <= listed_mismatches) {
      list += "; " + call(cases, row) + " is " + text(got[row]) + ", not " + text(right[row]);
    }
  }
  return wrong == 0 ? "" : std::to_string(wrong) + " of " + std::to_string(right.size()) + " wrong" + list;
}

std::string report_halves(const Cases& cases, const std::vector<Bits>& right, const Bits* got) {
  return report(cases, right, got, [&](std::size_t row) { return matches(got[row], right[row]); });
}

bool same_quotient(const Cases& cases, std::size_t row, long long got) {
  if (is_nan(cases.value[row])) return true;
  const bool negative = ((cases.x[row] ^ cases.y[row]) & 0x8000) != 0;
  return (got == 0 || (got < 0) == negative) && std::llabs(got) % 8 == std::llabs(cases.integer[row]) % 8;
}

template <class T>
std::vector<T> strided(const std::vector<T>& column, std::size_t stride) {
  std::vector<T> kept;
  for (std::size_t row = 0; row < column.size(); row += stride) kept.push_back(column[row]);
  return kept;
}

}  // namespace

Cases Cases::every(std::size_t stride) const {
  return {name,
          strided(x, stride),
          strided(y, stride),
          strided(z, stride),
          strided(n, stride),
          strided(value, stride),
          strided(second, stride),
          strided(integer, stride)};
}

std::string wrong_values(const Cases& cases, const Bits* got) { return report_halves(cases, cases.value, got); }

std::string wrong_seconds(const Cases& cases, const Bits* got) { return report_halves(cases, cases.second, got); }

std::string wrong_integers(const Cases& cases, const long long* got) {
  const bool is_quotient = cases.name == "remquo";
  return report(cases, cases.integer, got, [&](std::size_t row) {
    return is_quotient ? same_quotient(cases, row, got[row]) : got[row] == cases.integer[row];
  });
}

}  // namespace reference
