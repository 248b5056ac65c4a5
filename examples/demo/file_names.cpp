#include "demo/file_names.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace demo {
namespace {

namespace fs = std::filesystem;
using h16::dtype;

struct Spelling {
  std::string_view word;
  dtype type;
};

// Not parse_dtype's names: to NumPy, f8 is a double and i8 has 64 bits, where a file's name counts bits.
constexpr Spelling spellings[] = {
    {"f16", dtype::float16},        {"fp16", dtype::float16},      {"float16", dtype::float16},
    {"half", dtype::float16},       {"half16", dtype::float16},    {"binary16", dtype::float16},
    {"bf16", dtype::bfloat16},      {"bfloat16", dtype::bfloat16}, {"bfloat", dtype::bfloat16},
    {"f32", dtype::float32},        {"fp32", dtype::float32},      {"float32", dtype::float32},
    {"float", dtype::float32},      {"single", dtype::float32},    {"e4m3", dtype::float8_e4m3},
    {"e4m3fn", dtype::float8_e4m3}, {"e5m2", dtype::float8_e5m2}};

// Types that the demo lacks, and 8-bit floats of no stated kind.
constexpr std::string_view foreign_words[] = {
    "f64",  "fp64",  "float64", "double", "i8",    "i16",    "i32",    "i64",    "u8",   "u16",      "u32",     "u64",
    "int8", "int16", "int32",   "int64",  "uint8", "uint16", "uint32", "uint64", "bool", "e4m3fnuz", "e5m2fnuz"};
constexpr std::string_view any_float8_words[] = {"f8", "fp8", "float8"};
constexpr std::string_view neutral_extensions[] = {"", ".bin", ".raw", ".dat", ".data", ".in", ".out"};

template <class Words>
bool is_among(const Words& words, std::string_view word) {
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

std::vector<fs::path> names_of(const fs::path& path) {
  std::vector<fs::path> names;
  std::error_code ignored;
  for (std::string name : {path.filename(), fs::weakly_canonical(path, ignored).filename()}) {
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    names.emplace_back(name);
  }
  return names;
}

// The last word, leaving out a neutral extension. Unless it follows a dot, it needs a digit: second_half.bin names no
// type.
std::string last_word(const fs::path& name) {
  const std::string rest = is_among(neutral_extensions, name.extension().string()) ? name.stem() : name;
  const std::size_t separator = rest.find_last_of("._-");
  if (separator == std::string::npos) return "";
  const std::string word = rest.substr(separator + 1);
  return rest[separator] == '.' || word.find_first_of("0123456789") != std::string::npos ? word : "";
}

[[noreturn]] void refuse(const std::string& path, std::string_view named, const std::string& trouble) {
  throw std::runtime_error("by its name '" + path + "' holds " + std::string(named) + ", " + trouble);
}

}  // namespace

std::vector<std::string> extensions_of(const std::string& path) {
  std::vector<std::string> extensions;
  for (const fs::path& name : names_of(path)) extensions.push_back(name.extension());
  return extensions;
}

bool has_neutral_name(const std::string& path) {
  const std::vector<std::string> extensions = extensions_of(path);
  return std::all_of(extensions.begin(), extensions.end(),
                     [](const std::string& extension) { return is_among(neutral_extensions, extension); });
}

std::optional<dtype> type_of_file(const std::string& path, std::optional<dtype> given, std::string giver) {
  for (const fs::path& name : names_of(path)) {
    const std::string word = last_word(name);
    if (is_among(foreign_words, word)) refuse(path, word, "which the demo neither reads nor writes");
    if (is_among(any_float8_words, word) && (!given || h16::dtype_size(*given) != 1)) {
      refuse(path, "8-bit floats", "so " + giver + " must say float8_e4m3fn or float8_e5m2");
    }
    for (const auto& [spelling, type] : spellings) {
      if (word != spelling) continue;
      if (given && *given != type) {
        refuse(path, h16::dtype_name(type), "but " + giver + " says " + std::string(h16::dtype_name(*given)));
      }
      given = type;
      giver = "the name of the link";
    }
  }
  return given;
}

}  // namespace demo
