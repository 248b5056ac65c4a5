// Inputs of one function with their right results, and the comparison of those with what the library gave.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace reference {

// A binary16 value. Nothing in this folder knows the library's type.
using Bits = std::uint16_t;

// One row for each call. A column that the function has no use for is empty.
struct Cases {
  std::string name;

  std::vector<Bits> x, y, z;  // the binary16 arguments, in order
  std::vector<long long> n;   // the integer argument of compoundn, ldexp and scalbn

  std::vector<Bits> value;         // the binary16 result; the sine of sincos
  std::vector<Bits> second;        // the integral part of modf; the cosine of sincos
  std::vector<long long> integer;  // the result of a query or relation; frexp's exponent; remquo's quotient

  std::size_t size() const { return x.size(); }

  // Rows 0, stride, 2 * stride and so on, for paths that are too slow to take them all.
  Cases every(std::size_t stride) const;
};

constexpr bool is_nan(Bits x) { return (x & 0x7FFF) > 0x7C00; }
constexpr bool is_quiet_nan(Bits x) { return (x & 0x7E00) == 0x7E00; }

// Equal bits, but any quiet NaN stands for a NaN. Only the operations on the sign bit have a signalling NaN as their
// right result, and any NaN stands for that.
constexpr bool matches(Bits got, Bits right) {
  return is_quiet_nan(right) ? is_quiet_nan(got) : is_nan(right) ? is_nan(got) : got == right;
}

// Each takes cases.size() results. It returns "" if all are right, and otherwise counts the wrong ones and lists the
// first few: EXPECT_EQ(wrong_values(cases, got.data()), "").
std::string wrong_values(const Cases& cases, const Bits* got);
std::string wrong_seconds(const Cases& cases, const Bits* got);
// As in C, remquo's quotient counts by its sign and low three bits, and not at all beside a NaN remainder.
std::string wrong_integers(const Cases& cases, const long long* got);

}  // namespace reference
