#include "demo/text_files.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

namespace demo {
namespace {

constexpr std::size_t absent = std::string_view::npos;

bool starts_with(std::string_view text, std::string_view prefix) { return text.substr(0, prefix.size()) == prefix; }

bool is_control(char c) {
  constexpr std::string_view in_text = "\t\n\f\r\x1A\x1B";  // The last two end a DOS file and colour a log.
  return static_cast<unsigned char>(c) < 0x20 && in_text.find(c) == absent;
}

// One byte for each unit of UTF-16: itself below 256, and otherwise 0xFF.
std::string narrowed(std::string_view text, bool is_big_endian) {
  std::string result;
  for (std::size_t i = 0; i + 1 < text.size(); i += 2) {
    const char low = text[is_big_endian ? i + 1 : i], high = text[is_big_endian ? i : i + 1];
    result += high == 0 ? low : '\xFF';
  }
  return result;
}

// The bytes that are neither ASCII nor in a whole sequence of UTF-8. Western code pages have few, and raw values many.
std::size_t count_stray_bytes(std::string_view text) {
  const auto is_continuation = [](char c) { return (c & 0xC0) == 0x80; };
  std::size_t strays = 0;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = lead < 0x80   ? 1
                               : lead < 0xC2 ? 0
                               : lead < 0xE0 ? 2
                               : lead < 0xF0 ? 3
                               : lead < 0xF5 ? 4
                                             : 0;
    const bool is_whole =
        length != 0 && length <= text.size() && std::all_of(text.begin() + 1, text.begin() + length, is_continuation);
    strays += is_whole ? 0 : 1;
    text.remove_prefix(is_whole ? length : 1);
  }
  return strays;
}

bool is_8_bit_text(std::string_view text) {
  if (text.size() < 4 || std::any_of(text.begin(), text.end(), is_control)) return false;
  const bool is_numbers =
      text.find_first_not_of("0123456789+-.eE,; \t[]") == absent && text.find_first_of(",; \t") != absent;
  const bool has_lines = text.find_first_of("\r\n") != absent;
  const bool is_json = starts_with(text, "{\"") || starts_with(text, "[{") || starts_with(text, "[\"");
  return (is_numbers || has_lines || is_json) && count_stray_bytes(text) <= text.size() / 8;
}

}  // namespace

bool is_text(std::string_view start) {
  if (starts_with(start, "\xFE\xFF")) return is_8_bit_text(narrowed(start.substr(2), true));
  if (starts_with(start, "\xFF\xFE")) return is_8_bit_text(narrowed(start.substr(2), false));
  if (starts_with(start, "\xEF\xBB\xBF")) return is_8_bit_text(start.substr(3));
  return is_8_bit_text(start) || is_8_bit_text(narrowed(start, false));
}

bool could_be_text(std::string_view start) {
  if (starts_with(start, "\xFE\xFF") || starts_with(start, "\xFF\xFE")) return start.size() > 2;
  // Two or three values often have no control byte, so a shorter file must also end a line.
  const bool is_telling = start.size() >= 8 || (!start.empty() && start.back() == '\n');
  const auto controls = static_cast<std::size_t>(std::count_if(start.begin(), start.end(), is_control));
  // Exports of fixed width leave a few NULs in their lines.
  const bool is_nearly_text = start.find('\n') != absent && controls + count_stray_bytes(start) <= start.size() / 8;
  return is_telling && (controls == 0 || is_nearly_text);
}

}  // namespace demo
