// The digits of bfloat16, against MPFR.
#include <gtest/gtest.h>

#include <half16/bfloat16.hpp>
#include <half16/text.hpp>

#include "reference/real.hpp"

namespace {

using h16::bfloat16;
using reference::Real;
using std::chars_format;

bfloat16 with_bits(int bits) { return bfloat16::from_bits(static_cast<reference::Bits>(bits)); }

constexpr int infinity = 0x7F80;
constexpr mpfr_prec_t long_precision = 700;

int mpfr_reads(const std::string& text) {
  Real x(0, long_precision);
  mpfr_set_str(x.get(), text.c_str(), 10, MPFR_RNDN);
  return static_cast<int>(nearest_in(exact::bfloat16, x));
}

template <class... Options>
std::string printed(Options... options) {
  char text[200];
  using std::to_chars;
  return {text, to_chars(text, text + sizeof text, options...).ptr};
}

// The decimal of `count` digits on one side of x.
std::string beside(double x, int count, mpfr_rnd_t side) {
  char text[32];
  mpfr_snprintf(text, sizeof text, "%.*R*e", count - 1, side, Real(x).get());
  return text;
}

TEST(Bfloat16Text, PrintsTheNearestOfTheShortestDecimals) {
  for (int bits = 1; bits < infinity; ++bits) {
    const bfloat16 x = with_bits(bits);
    std::string shortest;
    for (int count = 1; shortest.empty(); ++count) {
      for (const mpfr_rnd_t side : {MPFR_RNDD, MPFR_RNDU, MPFR_RNDN}) {
        if (const std::string text = beside(x, count, side); mpfr_reads(text) == bits) shortest = text;
      }
    }
    ASSERT_EQ(printed(x, chars_format::scientific), shortest);
    const std::string positional = printed(double{x}, chars_format::fixed);
    const bool exact_is_as_short = float{x} >= 128 && positional.size() <= shortest.size();
    ASSERT_EQ(to_string(x), exact_is_as_short ? positional : printed(std::stod(shortest)));
  }
}

TEST(Bfloat16Text, ReadsMidpointsAndTheTextsBesideThem) {
  for (int lower = 0; lower < infinity; lower += lower < 300 || lower > infinity - 300 ? 1 : 37) {
    const double upper = lower + 1 == infinity ? 0x1p128 : double(with_bits(lower + 1));
    const double midpoint = (double(with_bits(lower)) + upper) / 2;
    for (const chars_format format : {chars_format::scientific, chars_format::hex}) {
      const auto read = [format](double x) {
        const std::string text = printed(x, format, 110);
        bfloat16 result = with_bits(x < 1 ? 0 : infinity);  // It stays where the text is out of range.
        from_chars(text.data(), text.data() + text.size(), result, format);
        return result.bits();
      };
      ASSERT_EQ(read(std::nextafter(midpoint, 0)), lower);
      ASSERT_EQ(read(midpoint), (lower + 1) & ~1);
      ASSERT_EQ(read(std::nextafter(midpoint, upper)), lower + 1);
    }
  }
}

}  // namespace
