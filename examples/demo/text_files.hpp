// Tells text from raw values. Any bytes are valid values, so this weighs how likely each is.
#pragma once

#include <string_view>

namespace demo {

// Whether a file that begins so is lines of text, JSON or a list of numbers, in UTF-8, UTF-16 or an 8-bit code page.
bool is_text(std::string_view start);

// Whether it has hardly a byte that text lacks. So may a few values, a constant tensor, or 8-bit floats.
bool could_be_text(std::string_view start);

}  // namespace demo
