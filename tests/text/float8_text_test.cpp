// The text of every float8. Their midpoints are so far apart that reading through double cannot round twice.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <half16/text.hpp>
#include <sstream>
#include <unordered_set>
// After text.hpp, unlike in the other tests.
#include <half16/float8.hpp>

#include "reference/exact.hpp"

namespace {

using E4M3 = h16::float8_e4m3;
using E5M2 = h16::float8_e5m2;

// Tries every decimal of one digit, then of two, then of three.
double nearest_shortest(const exact::Type& type, unsigned bits, double x) {
  double best = 0;
  for (int limit = 10; best == 0 && limit <= 1000; limit *= 10) {
    const int top = static_cast<int>(std::floor(std::log10(x)));
    for (int place = top - 2; place <= top + 1; ++place) {
      for (int digits = 1; digits < limit; ++digits) {
        const double y = std::stod(std::to_string(digits) + "e" + std::to_string(place));
        const double gain = std::fabs(best - x) - std::fabs(y - x);
        const auto read = exact::from_double(type, y);
        if (read == bits && (gain > x * 1e-9 || (gain > x * -1e-9 && digits % 2 == 0))) best = y;
      }
    }
  }
  return best;
}

template <class T>
void check_every_value(const exact::Type& type) {
  std::unordered_set<T> distinct;
  for (unsigned bits = 0; bits < 256; ++bits) {
    const T x = T::from_bits(static_cast<std::uint8_t>(bits));
    const std::string text = to_string(x);
    T read{};
    EXPECT_EQ(from_chars(text.data(), text.data() + text.size(), read).ec, std::errc{}) << text;
    EXPECT_TRUE(type.is_nan(bits) ? type.is_nan(read.bits()) : read.bits() == bits) << text;
    EXPECT_EQ(std::stod(fmt::format("{}", x)) == std::stod(text), !type.is_nan(bits)) << text;
    if (exact::is_special(type, bits)) continue;
    distinct.insert(x);
    std::stringstream stream;
    EXPECT_TRUE(stream << x && stream >> read && read.bits() == bits) << text;
    if (x <= 0) continue;
    char digits[16]{};
    to_chars(digits, digits + 15, x, std::chars_format::scientific);
    EXPECT_EQ(std::stod(digits), nearest_shortest(type, bits, x)) << float{x};
  }
  EXPECT_EQ(distinct.size(), 2 * type.infinity() - 1);
}

TEST(Float8Text, IsShortestAndReadsBack) {
  check_every_value<E4M3>(exact::types[exact::e4m3]);
  check_every_value<E5M2>(exact::types[exact::e5m2]);
  EXPECT_EQ(to_string(E4M3(448)) + " " + to_string(E4M3(0.1)) + " " + to_string(E5M2(1e-5)), "448 0.1 2e-05");
}

// -1 if the text is out of range.
template <class T>
int read(std::string_view text) {
  T x{};
  return from_chars(text.data(), text.data() + text.size(), x).ec == std::errc::result_out_of_range ? -1 : x.bits();
}

TEST(Float8Text, RoundsOnceAndReportsTheRange) {
  EXPECT_EQ(read<E4M3>("1.0625"), 0x38);
  EXPECT_EQ(read<E4M3>("1.06250000000000000000001"), 0x39);
  EXPECT_EQ(read<E4M3>("-464"), 0xFE);
  for (const char* text : {"464.00000000000000000001", "500", "999", "1e9", "inf", "0.0009765625"})
    EXPECT_EQ(read<E4M3>(text), -1) << text;
  EXPECT_EQ(read<E5M2>("61439.99999999999999999"), 0x7B);
  EXPECT_EQ(read<E5M2>("61440"), -1);

  std::istringstream in("-500");
  E4M3 x{};
  EXPECT_TRUE((in >> x).fail() && x == -448);
}

}  // namespace
