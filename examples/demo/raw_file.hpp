// Raw arrays in the machine's byte order, as numpy.tofile writes them. Failures throw, and name the file.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <half16/array.hpp>

namespace demo {

// room_for(count) gives the place to read to.
void read_values(const std::string& path, h16::dtype type, const std::function<void*(std::size_t)>& room_for);
void write_values(const std::string& path, h16::dtype type, const void* values, std::size_t count);

// For an input whose type nobody stated: throws if the output is the same file, and may not hold raw values after all.
void refuse_to_replace_on_a_guess(const std::string& input, const std::string& output);

template <class T>
std::vector<T> read_raw_file(const std::string& path, h16::dtype type) {
  std::vector<T> values;
  read_values(path, type, [&](std::size_t count) { return values.resize(count), values.data(); });
  return values;
}

// The file ends up holding either all the values or what it held before.
template <class T>
void write_raw_file(const std::string& path, h16::dtype type, const std::vector<T>& values) {
  write_values(path, type, values.data(), values.size());
}

}  // namespace demo
