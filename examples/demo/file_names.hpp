// What a file's name says of its content. For a symbolic link, the name of its target counts too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <half16/array.hpp>

namespace demo {

// In lower case, with the dot; "" for a name that has none.
std::vector<std::string> extensions_of(const std::string& path);

// Whether each extension is none, or one such as .bin, which says only that the file is binary.
bool has_neutral_name(const std::string& path);

// The type of a file's values: the one in its name, as in x.bf16 or x_f32.bin, or else `given`. Throws if they differ,
// or if the name has a type that the demo lacks. `giver` says where `given` came from.
std::optional<h16::dtype> type_of_file(const std::string& path, std::optional<h16::dtype> given, std::string giver);

}  // namespace demo
