// What the readers of a model's folder share. They trust none of its files, and each complaint names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <new>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace model_folder {

using nlohmann::json;
using std::size_t;
using std::filesystem::path;

inline void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

// Puts the file's name before any complaint, the JSON library's too.
template <class Work>
auto about(const path& file, Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw;  // That is no fault of the file's.
  } catch (const std::exception& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

// Also true of a broken link, which must get a complaint where a file that is absent would get a default.
inline bool is_present(const path& file) { return std::filesystem::exists(std::filesystem::symlink_status(file)); }

inline std::ifstream open(const path& file) {
  require(std::filesystem::is_regular_file(file), "no such file");
  std::ifstream stream(file, std::ios::binary);
  require(stream.is_open(), "cannot be read");
  return stream;
}

inline json read_object(const path& file) {
  json object = json::parse(open(file));
  require(object.is_object(), "this is no JSON object");
  return object;
}

// One whole number, or a list of them.
inline std::vector<size_t> numbers(const json& list, const std::string& name) {
  std::vector<size_t> result;
  for (const json& number : list) {
    require(number.is_number_unsigned(), name + " must hold whole numbers");
    result.push_back(number.get<size_t>());
  }
  return result;
}

}  // namespace model_folder
