// A libFuzzer target. The standard library's double says where a number ends, and strtod what it rounds to.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <half16/text.hpp>
#include <sstream>
#include <string_view>

#include "text/oracle.hpp"
#include "text/texts.hpp"

namespace {

using h16::half16;
using reference::Bits;

constexpr Bits untouched = 0x1234;

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "wrong %s\n", what);
  std::abort();
}

bool same(Bits got, Bits expected) { return reference::is_nan(expected) ? reference::is_nan(got) : got == expected; }

// libstdc++ 12 takes "p+-1" for an exponent, which the standard does not.
std::string_view without_doubled_sign(std::string_view text) { return text.substr(0, text.find("+-")); }

void check_from_chars(std::string_view text, std::chars_format format) {
  half16 x = half16::from_bits(untouched);
  const auto got = from_chars(text.data(), text.data() + text.size(), x, format);

  double wide = 0;
  const std::string_view known = without_doubled_sign(text);
  auto [end, error] = std::from_chars(known.data(), known.data() + known.size(), wide, format);
  Bits expected = untouched;
  if (error != std::errc::invalid_argument) {
    std::string number(text.substr(0, static_cast<std::size_t>(end - text.data())));
    if (format == std::chars_format::hex && std::isfinite(wide)) number.insert(number[0] == '-' ? 1 : 0, "0x");
    expected = nearest_half(number);
    const bool overflows = reference::magnitude(expected) == reference::infinity && std::isfinite(wide);
    const bool underflows =
        reference::magnitude(expected) == 0 && read_double(number, number[0] == '-' ? FE_DOWNWARD : FE_UPWARD) != 0;
    error = overflows || underflows ? std::errc::result_out_of_range : std::errc{};
    if (error != std::errc{}) expected = untouched;
  }
  require(got.ptr == end, "end");
  require(got.ec == error, "error");
  require(same(x.bits(), expected), "value");
}

void check_extraction(const std::string& text, const std::locale& locale) {
  std::istringstream ours(text);
  std::istringstream theirs(text);
  ours.imbue(locale);
  theirs.imbue(locale);
  half16 x = half16::from_bits(untouched);
  double wide = reference::to_double(untouched);
  ours >> x;
  theirs >> wide;
  require(ours.rdbuf()->in_avail() == theirs.rdbuf()->in_avail(), "stream position");

  // Only a double that is itself a midpoint leaves the choice between its neighbours open.
  const Bits below = std::min(reference::magnitude(reference::truncated(wide)), Bits{0x7BFF});
  const double midpoint = reference::midpoint_above(below);
  if (std::fabs(wide) == midpoint) {
    require(reference::magnitude(x.bits()) == below || reference::magnitude(x.bits()) == below + 1, "stream tie");
    return;
  }
  const bool rounds_up = std::fabs(wide) > midpoint;
  const bool overflows = rounds_up && below == 0x7BFF;
  const auto size = static_cast<Bits>(below + (rounds_up && !overflows ? 1 : 0));
  require(x.bits() == reference::with_sign_of(size, reference::truncated(wide)), "stream value");
  require(ours.rdstate() == (theirs.rdstate() | (overflows ? std::ios::failbit : std::ios::goodbit)), "stream state");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::locale commas = comma_locale();
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const std::chars_format format : all_formats) check_from_chars(text, format);
  check_extraction(std::string(text), std::locale::classic());
  check_extraction(std::string(text), commas);
  return 0;
}
