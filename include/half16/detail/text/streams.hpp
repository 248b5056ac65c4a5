// Stream insertion and extraction, which treat flags, locales and errors as float's do.
#pragma once

#include <istream>
#include <locale>
#include <ostream>
#include <string>

#include "from_chars.hpp"
#include "shortest.hpp"

namespace h16 {
namespace detail {

// Passes another buffer's characters on, and keeps those that are taken.
template <class Char, class Traits>
class HALF16_PER_FLAGS recording_buffer : public std::basic_streambuf<Char, Traits> {
 public:
  HALF16_HOST_INLINE explicit recording_buffer(std::basic_streambuf<Char, Traits>* source) : source_(source) {}

  [[nodiscard]] HALF16_HOST_INLINE const std::basic_string<Char>& taken() const { return taken_; }

 private:
  typename Traits::int_type underflow() override { return source_->sgetc(); }

  typename Traits::int_type uflow() override {
    const auto c = source_->sbumpc();
    if (!Traits::eq_int_type(c, Traits::eof())) taken_ += Traits::to_char_type(c);
    return c;
  }

  std::basic_streambuf<Char, Traits>* source_;
  std::basic_string<Char> taken_;
};

// A number as the "C" locale writes it.
template <class Char>
HALF16_HOST_FUNCTION void append_delocalized(std::string& plain, const std::basic_string<Char>& text,
                                             const std::locale& locale) {
  const auto& punctuation = std::use_facet<std::numpunct<Char>>(locale);
  const auto& characters = std::use_facet<std::ctype<Char>>(locale);
  for (const Char c : text) {
    if (c == punctuation.decimal_point()) {
      plain += '.';
    } else if (c != punctuation.thousands_sep()) {
      plain += characters.narrow(c, '?');
    }
  }
}

// Rounds the text that a stream took for `wide`, since narrowing that would round twice.
template <class T>
HALF16_HOST_FUNCTION T round_extracted(const std::string& text, double wide) {
  using Format = format_of<T>;
  const T narrowed(wide);
  if ((bit_cast<uint64>(wide) & binary64::magnitude) == 0) return narrowed;  // Also what bad text gives.
  const char* first = text.c_str();
  const char* const last = first + text.size();
  if (*first == '+' || *first == '-') ++first;
  const bool hexadecimal = *first == '0' && is_letter(first[1], 'x');  // libc++ takes it; libstdc++ does not.
  const auto number = hexadecimal ? parse_magnitude<Format>(first + 2, last, std::chars_format::hex)
                                  : parse_magnitude<Format>(first, last, std::chars_format::general);
  // The locale's num_get may have a notation of its own.
  if (number.end != last || number.error == std::errc::invalid_argument) return narrowed;
  return T::from_bits(number.magnitude | (narrowed.bits() & Format::sign));
}

// Reads a double, so that the standard library decides where the number ends and whether it is well formed.
template <class Char, class Traits, class T>
HALF16_HOST_FUNCTION std::basic_istream<Char, Traits>& extract(std::basic_istream<Char, Traits>& in, T& x) {
  using Format = format_of<T>;
  const typename std::basic_istream<Char, Traits>::sentry ready(in);
  if (!ready) return in;

  recording_buffer<Char, Traits> recorder(in.rdbuf());
  std::basic_istream<Char, Traits> recorded(&recorder);
  recorded.imbue(in.getloc());
  recorded.flags(in.flags() & ~std::ios_base::skipws);
  double wide = 0;
  recorded >> wide;

  if (!recorded.bad()) {
    std::string text;
    append_delocalized(text, recorder.taken(), in.getloc());
    x = round_extracted<T>(text, wide);
    const bool is_finite_text = (bit_cast<uint64>(wide) & binary64::magnitude) < binary64::infinity;
    if ((x.bits() & Format::magnitude) == Format::infinity && (is_finite_text || recorded.fail())) {
      x = T::from_bits((x.bits() & Format::sign) | Format::largest);
      recorded.setstate(std::ios_base::failbit);
    }
  }
  in.setstate(recorded.rdstate());
  return in;
}

}  // namespace detail

template <class Char, class Traits, class T, detail::only_if<detail::has_text<T>> = 0>
HALF16_HOST_FUNCTION std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, T x) {
  return out << detail::printed_as<T>(x);
}

template <class Char, class Traits, class T, detail::only_if<detail::has_text<T>> = 0>
HALF16_HOST_FUNCTION std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, T& x) {
  return detail::extract(in, x);
}

}  // namespace h16
