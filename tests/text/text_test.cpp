// Included before {fmt} and again after it, as happens when another header uses it first.
#include <half16/text.hpp>
// The lighter header is enough.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <half16/text.hpp>
#include <iomanip>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <unordered_set>

#include "text/oracle.hpp"
#include "text/texts.hpp"

namespace {

using h16::half16;
using h16::half16x2;
using reference::Bits;
using std::chars_format;
using std::errc;
using namespace h16::literals;

constexpr Bits untouched = 0x1234;

// The bits, the number of characters taken and the error.
using Parsed = std::tuple<Bits, std::size_t, errc>;

constexpr Parsed parse(std::string_view text, chars_format format = chars_format::general) {
  half16 x = half16::from_bits(untouched);
  const auto [end, error] = from_chars(text.data(), text.data() + text.size(), x, format);
  return {x.bits(), static_cast<std::size_t>(end - text.data()), error};
}

static_assert(parse("-1.5e1x") == Parsed(0xCB80, 6, errc{}));

// What the whole of a text that is not zero gives when it rounds to `bits`.
Parsed whole(const std::string& text, Bits bits) {
  const bool in_range = reference::magnitude(bits) != 0 && reference::magnitude(bits) != reference::infinity;
  return {in_range ? bits : untouched, text.size(), in_range ? errc{} : errc::result_out_of_range};
}

// Tries the decimals on both sides of x, with ever more digits.
double shortest_by_search(Bits x) {
  const double value = reference::to_double(x);
  const std::string exact = printed(value, chars_format::scientific, 30);
  const int exponent = std::stoi(exact.substr(exact.find('e') + 1));
  const std::string digits = exact[0] + exact.substr(2, 30);
  for (std::size_t count = 1;; ++count) {
    const int below = std::stoi(digits.substr(0, count));
    const int side = digits.substr(count).compare("5" + std::string(digits.size() - count - 1, '0'));
    const bool above_first = side > 0 || (side == 0 && below % 2 == 1);
    for (const int candidate : {below + (above_first ? 1 : 0), below + (above_first ? 0 : 1)}) {
      const std::string text = std::to_string(candidate) + "e" + std::to_string(exponent + 1 - static_cast<int>(count));
      if (nearest_half(text) == x) return std::stod(text);
    }
  }
}

TEST(ToChars, EveryValueReadsBackInEveryFormat) {
  for (const Bits bits : reference::every_half()) {
    const half16 x = half16::from_bits(bits);
    const Bits expected = reference::is_nan(bits) ? reference::with_sign_of(reference::quiet_nan, bits) : bits;
    ASSERT_EQ(to_string(x), printed(x));
    ASSERT_EQ(parse(printed(x)), Parsed(expected, printed(x).size(), errc{})) << printed(x);
    for (const chars_format format : all_formats) {
      const std::string text = printed(x, format);
      ASSERT_EQ(parse(text, format), Parsed(expected, text.size(), errc{})) << text;
      ASSERT_LE(text.size(), 11U);
    }
  }
}

TEST(ToChars, EveryValueHasTheFewestDigitsAndTheNearestOfThose) {
  for (Bits bits = 1; bits < reference::infinity; ++bits) {
    const half16 x = half16::from_bits(bits);
    const double shortest = shortest_by_search(bits);
    ASSERT_EQ(printed(x, chars_format::scientific), printed(shortest, chars_format::scientific));
    ASSERT_EQ(printed(-x, chars_format::scientific), printed(-shortest, chars_format::scientific));
    // Padding with zeros makes a whole number no shorter than its exact digits.
    const double positional = shortest == std::floor(shortest) ? reference::to_double(bits) : shortest;
    ASSERT_EQ(printed(x), printed(positional));
    ASSERT_EQ(printed(x, chars_format::fixed), printed(positional, chars_format::fixed));
    ASSERT_EQ(printed(x, chars_format::general), printed(positional, chars_format::general));
  }
}

TEST(ToChars, KnownTexts) {
  const std::pair<std::string, std::string> cases[] = {
      {printed(half16::from_bits(0xF862), chars_format::scientific), "-3.59e+04"},
      {printed(0.1_h), "0.1"},
      {printed(65504_h), "65504"},
      {printed(10000_h), "10000"},
      {printed(0.0001_h), "1e-04"},
      {printed(0.0001_h, chars_format::general), "0.0001"},
      {printed(0x1p-6_h), "0.01563"},  // 0.01562 is as near, but reads back as the value below.
      {printed(0x1p-24_h, chars_format::fixed), "0.00000006"},
      {printed(0x3p-24_h, chars_format::hex), "1.8p-23"},
      {printed(-0.0_h), "-0"},
      {printed(half16::from_bits(0xFC00)), "-inf"},
      {printed(half16::from_bits(0x7C01)), "nan"},
      {printed(0.1_h, chars_format::fixed, 14), "0.09997558593750"},
      {printed(0.1_h, chars_format::general, 4), "0.09998"},
      {printed(0.1_h, chars_format::scientific, -1), "9.997559e-02"},
      {printed(0.1_h, chars_format::hex, 1), "1.ap-4"},
      {printed(2.5_h, chars_format::fixed, 0), "2"},
  };
  for (const auto& [got, expected] : cases) EXPECT_EQ(got, expected);
}

TEST(ToChars, ReportsAShortBufferAndStaysInsideIt) {
  const std::string expected = "-3.14";
  for (std::size_t size = 0; size <= expected.size(); ++size) {
    std::string text(size + 1, '#');
    const auto [end, error] = to_chars(text.data(), text.data() + size, -3.14_h);
    EXPECT_EQ(error, size < expected.size() ? errc::value_too_large : errc{});
    EXPECT_EQ(end, text.data() + size);
    EXPECT_EQ(text.back(), '#');
  }
}

TEST(FromChars, EveryMidpointAndTheTextsBesideIt) {
  for (Bits lower = 0; lower < reference::infinity; ++lower) {
    const auto upper = static_cast<Bits>(lower + 1);
    for (const chars_format format : padded_formats) {
      const auto [below, midpoint, above] = around_midpoint(lower, format);
      for (const auto& [text, bits] : {std::pair{below, lower}, {midpoint, upper & ~1}, {above, upper}}) {
        ASSERT_EQ(parse(text, format), whole(text, bits)) << text;
        ASSERT_EQ(parse("-" + text, format), whole("-" + text, reference::negated(bits))) << text;
      }
    }
  }
}

TEST(FromChars, SyntaxAndErrors) {
  struct Case {
    std::string_view text;
    Parsed expected;
    chars_format format = chars_format::general;
  };
  const Parsed invalid(untouched, 0, errc::invalid_argument);
  const auto taken = [](Bits bits, std::size_t size) { return Parsed(bits, size, errc{}); };
  const auto out_of_range = [](std::size_t size) { return Parsed(untouched, size, errc::result_out_of_range); };
  const Case cases[] = {
      {"1.0004882812500000001", taken(0x3C01, 21)},
      {{}, invalid},
      {"-", invalid},
      {"-.", invalid},
      {".e1", invalid},
      {"+1", invalid},
      {" 1", invalid},
      {"--1", invalid},
      {"in", invalid},
      {"\xB1", invalid},
      {"1.", taken(0x3C00, 2)},
      {".5.5", taken(0x3800, 2)},
      {"1'0", taken(0x3C00, 1)},
      {"1e", taken(0x3C00, 1)},
      {"1e+", taken(0x3C00, 1)},
      {"1e+-1", taken(0x3C00, 1)},
      {"1E+01a", taken(0x4900, 5)},
      {"0x10", taken(0x0000, 1)},
      {"-0.0e99999999999999999999", taken(0x8000, 25)},
      {"1e1", taken(0x3C00, 1), chars_format::fixed},
      {"1", invalid, chars_format::scientific},
      {"1e", invalid, chars_format::scientific},
      {"1e1", taken(0x5F84, 3), chars_format::hex},
      {"A.8P-1f", taken(0x4540, 6), chars_format::hex},
      {"0x1p1", taken(0x0000, 1), chars_format::hex},
      {"-InFiNiTy", taken(0xFC00, 9)},
      {"infinit", taken(0x7C00, 3), chars_format::scientific},
      {"-NaN", taken(0xFE00, 4)},
      {"nan(z_9)", taken(0x7E00, 8)},
      {"nan(1 )", taken(0x7E00, 3)},
      {"nan(", taken(0x7E00, 3)},
      {"65519.99", taken(0x7BFF, 8)},
      {"65520 ", out_of_range(5)},
      {"1e18446744073709551616", out_of_range(22)},
      {"3e-8", taken(0x0001, 4)},
      {"-2e-8", out_of_range(5)},
      {"1p-4294967296", out_of_range(13), chars_format::hex},
  };
  for (const Case& c : cases) EXPECT_EQ(parse(c.text, c.format), c.expected) << c.text;
}

TEST(FromChars, AMegabyteOfDigits) {
  const std::string zeros(1'000'000, '0');
  const std::tuple<std::string, Bits, chars_format> cases[] = {
      {"1.00048828125" + zeros, 0x3C00, chars_format::general},
      {"1.00048828125" + zeros + "1", 0x3C01, chars_format::general},
      {"1" + zeros + "e-1000000", 0x3C00, chars_format::general},
      {"." + zeros + "1e1000001", 0x3C00, chars_format::general},
      {"1e" + zeros + "1", 0x4900, chars_format::general},
      {"1e1" + zeros, 0x7C00, chars_format::general},
      {"1e-1" + zeros, 0x0000, chars_format::general},
      {"1.002" + zeros + "1", 0x3C01, chars_format::hex},
      {"1" + zeros + "p-4000000", 0x3C00, chars_format::hex},
      {"." + zeros + "1p4000004", 0x3C00, chars_format::hex},
  };
  for (const auto& [text, bits, format] : cases)
    EXPECT_EQ(parse(text, format), whole(text, bits)) << text.substr(0, 20);
}

template <class T>
std::string streamed(T x, std::ios::fmtflags flags) {
  std::ostringstream out;
  out.imbue(comma_locale());
  out.flags(flags);
  out << std::setfill('*') << std::setw(16) << x << '|' << std::setprecision(2) << x;
  return out.str();
}

TEST(Streams, WriteAsFloatDoes) {
  using std::ios;
  EXPECT_EQ(streamed(1025_h, ios::fixed | ios::showpos), "***+1.025,000000|+1.025,00");
  for (const Bits bits : reference::special_values()) {
    for (const ios::fmtflags flags : {ios::dec, ios::fixed | ios::left, ios::scientific | ios::uppercase,
                                      ios::floatfield, ios::showpos | ios::showpoint | ios::internal}) {
      EXPECT_EQ(streamed(half16::from_bits(bits), flags), streamed(reference::to_double(bits), flags));
    }
  }
}

// The bits, the state and the text that is left.
using Extracted = std::tuple<Bits, std::ios::iostate, std::string>;

Extracted extract(const std::string& text, const std::locale& locale = {},
                  std::ios::fmtflags flags = std::ios::skipws) {
  std::istringstream in(text);
  in.imbue(locale);
  in.flags(flags);
  half16 x = half16::from_bits(untouched);
  in >> x;
  return {x.bits(), in.rdstate(), std::string(std::istreambuf_iterator<char>(in), {})};
}

TEST(Streams, ReadAsFloatDoes) {
  constexpr auto good = std::ios::goodbit;
  constexpr auto fail = std::ios::failbit;
  constexpr auto eof = std::ios::eofbit;
  const std::pair<Extracted, Extracted> cases[] = {
      {extract(" \n+1.5,2"), {0x3E00, good, ",2"}},
      {extract("-0"), {0x8000, eof, ""}},
      {extract("  "), {untouched, fail | eof, ""}},
      {extract(" 1", {}, std::ios::dec), {0x0000, fail, " 1"}},
      {extract("z"), {0x0000, fail, "z"}},
      {extract("1e "), {0x0000, fail, " "}},
      {extract("65519 "), {0x7BFF, good, " "}},
      {extract("-65520 "), {0xFBFF, fail, " "}},
      {extract("1e999 "), {0x7BFF, fail, " "}},
      {extract("-1e-9 "), {0x8000, good, " "}},
      {extract("2.049,0000000000000000001;", comma_locale()), {0x6801, good, ";"}},
      {extract("20.48;", comma_locale()), {0x6800, fail, ";"}},
      {extract("1.00048828125" + std::string(1'000'000, '0') + "1"), {0x3C01, eof, ""}},
  };
  for (const auto& [got, expected] : cases) EXPECT_EQ(got, expected);
}

TEST(Streams, ReadEveryMidpointWithOneRounding) {
  for (Bits lower = 0; lower < reference::infinity - 1; ++lower) {
    const auto [below, midpoint, above] = around_midpoint(lower, chars_format::scientific);
    std::stringstream in;
    in << below << ' ' << midpoint << " -" << above;
    half16 x[3]{};
    ASSERT_TRUE(in >> x[0] >> x[1] >> x[2]);
    ASSERT_EQ(std::tuple(x[0].bits(), x[1].bits(), (-x[2]).bits()), std::tuple(lower, (lower + 1) & ~1, lower + 1));
  }
}

TEST(Streams, WideCharacters) {
  std::wstringstream text;
  text.imbue(comma_locale<wchar_t>());
  text << 2.5_h << L" 1,0004882812500000001";
  EXPECT_EQ(text.str().substr(0, 4), L"2,5 ");
  half16 first{};
  half16 second{};
  text >> first >> second;
  EXPECT_EQ(half16x2(first, second).bits(), 0x3C01'4100U);
}

TEST(Streams, ReadThroughTheLocalesOwnFacet) {
  struct Percentages : std::num_get<char> {
    using std::num_get<char>::do_get;
    iter_type do_get(iter_type in, iter_type end, std::ios_base& stream, std::ios::iostate& state,
                     double& x) const override {
      in = std::num_get<char>::do_get(in, end, stream, state, x);
      x /= 100;
      return ++in;
    }
  };
  EXPECT_EQ(extract("50%", std::locale({}, new Percentages)), Extracted(0x3800, std::ios::goodbit, ""));
}

TEST(Streams, ReportErrorsThroughTheStream) {
  struct Broken : std::stringbuf {
    using std::stringbuf::stringbuf;
    int_type underflow() override { throw std::runtime_error("read error"); }
  } broken("12");
  std::istream in(&broken);
  half16 x = half16::from_bits(untouched);
  EXPECT_TRUE((in >> x).bad());
  EXPECT_EQ(x.bits(), untouched);

  std::istringstream strict("1e5");
  strict.exceptions(std::ios::failbit);
  EXPECT_THROW(strict >> x, std::ios::failure);
}

TEST(Fmt, ShortestUnlessATypeOrPrecisionIsGiven) {
  EXPECT_EQ(fmt::format("{0} {0:.>5} {0:e<5} {0:+06} {0:{1}} {0:{e}}", 0.1_h, 4, fmt::arg("e", 4)),
            "0.1 ..0.1 0.1ee +000.1  0.1  0.1");
  EXPECT_EQ(fmt::format("{0:.5} {0:.<9.{1}} {0:f} {0:E} {0:g}", 0.1_h, 4),
            "0.099976 0.09998.. 0.099976 9.997559E-02 0.0999756");
  EXPECT_EQ(fmt::format("{} {} {}", 65504_h, -0.0_h, half16::from_bits(0x7C00)), "65504 -0 inf");
  EXPECT_EQ(fmt::format(comma_locale(), "{:L}", 0.1_h), "0,1");
  EXPECT_THROW(static_cast<void>(fmt::format(fmt::runtime("{:d}"), 1_h)), fmt::format_error);
}

TEST(Hash, OnlyEqualValuesShareOne) {
  EXPECT_EQ((std::unordered_set<half16>{0.0_h, -0.0_h}).size(), 1U);
  EXPECT_EQ((std::unordered_set<half16x2>{{0.0_h, -0.0_h}, {-0.0_h, 0.0_h}, {0_h, 1_h}, {1_h, 0_h}}).size(), 3U);
  std::set<std::size_t> singles;
  std::set<std::size_t> pairs;
  for (const Bits bits : reference::every_half()) {
    const half16 x = half16::from_bits(bits);
    singles.insert(std::hash<half16>{}(x));
    pairs.insert({std::hash<half16x2>{}({x, 1_h}), std::hash<half16x2>{}({1_h, x})});
  }
  EXPECT_EQ(singles.size(), 65535U);
  EXPECT_EQ(pairs.size(), 2 * 65535U - 1);
}

}  // namespace
