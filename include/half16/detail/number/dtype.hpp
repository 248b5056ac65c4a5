// Element types chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "raw_element.hpp"
#include "type.hpp"

// Each dtype, its C++ type, and its names: the usual one in NumPy with ml_dtypes, those that mean it there on every
// platform, and in capitals that of safetensors.
#define HALF16_DTYPES(X)                                                                        \
  X(boolean, bool, "bool boolean bool_ bool8 b1 ?")                                             \
  X(int8, std::int8_t, "int8 byte i1 I8")                                                       \
  X(uint8, std::uint8_t, "uint8 ubyte u1 U8")                                                   \
  X(int16, std::int16_t, "int16 short i2 I16")                                                  \
  X(uint16, std::uint16_t, "uint16 ushort u2 U16")                                              \
  X(int32, std::int32_t, "int32 intc i4 I32")                                                   \
  X(uint32, std::uint32_t, "uint32 uintc u4 U32")                                               \
  X(int64, std::int64_t, "int64 longlong i8 I64")                                               \
  X(uint64, std::uint64_t, "uint64 ulonglong u8 U64")                                           \
  X(float16, half16, "float16 half f2 F16")                                                     \
  X(float32, float, "float32 single f4 F32")                                                    \
  X(float64, double, "float64 double f8 F64")                                                   \
  X(bfloat16, detail::raw_element<detail::bfloat16_format>, "bfloat16 bf16 BF16")               \
  X(float8_e4m3, detail::raw_element<detail::e4m3_format>, "float8_e4m3fn float8_e4m3 F8_E4M3") \
  X(float8_e5m2, detail::raw_element<detail::e5m2_format>, "float8_e5m2 F8_E5M2")

namespace h16 {

enum class dtype {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64,
  bfloat16,
  float8_e4m3,
  float8_e5m2
};

namespace detail {

template <class... T>
struct type_list {};
#define HALF16_TYPE(name, Type, names) , Type
using no_type_and_dtypes = type_list<no_type HALF16_DTYPES(HALF16_TYPE)>;
#undef HALF16_TYPE

// Calls visitor with a null pointer to the C++ type. A value that is no dtype calls nothing.
template <class Visitor>
HALF16_HOST_FUNCTION constexpr void visit(dtype type, Visitor visitor) {
#define HALF16_CASE(name, Type, names) \
  case dtype::name:                    \
    return visitor(static_cast<Type*>(nullptr));
  switch (type) { HALF16_DTYPES(HALF16_CASE) }
#undef HALF16_CASE
}

// Calls visitor with in and out as pointers to their types.
template <class Visitor>
HALF16_HOST_FUNCTION void visit(dtype from, const void* in, dtype to, void* out, Visitor visitor) {
  visit(from, [&](const auto* source) {
    const auto typed_in = static_cast<decltype(source)>(in);
    visit(to, [&](auto* target) { visitor(typed_in, static_cast<decltype(target)>(out)); });
  });
}

HALF16_HOST_FUNCTION constexpr std::string_view names_of(dtype type) {
#define HALF16_CASE(name, Type, names) \
  case dtype::name:                    \
    return names;
  switch (type) { HALF16_DTYPES(HALF16_CASE) }
#undef HALF16_CASE
  return "";
}

// Never, if `known` has a capital. The locale plays no part.
HALF16_HOST_FUNCTION constexpr bool same_letters(std::string_view text, std::string_view known) {
  if (text.size() != known.size()) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != known[i]) return false;
  }
  return true;
}

// Whether is_it(word) holds for one of the words, which spaces separate.
template <class Predicate>
HALF16_HOST_FUNCTION constexpr bool any_word_of(std::string_view words, Predicate is_it) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (is_it(word)) return true;
    words.remove_prefix(word.size() < words.size() ? word.size() + 1 : words.size());
  }
  return false;
}

template <class Predicate>
HALF16_HOST_FUNCTION constexpr std::optional<dtype> find_dtype(Predicate is_its_name) {
  for (int i = 0; !names_of(static_cast<dtype>(i)).empty(); ++i) {
    if (any_word_of(names_of(static_cast<dtype>(i)), is_its_name)) return static_cast<dtype>(i);
  }
  return std::nullopt;
}

}  // namespace detail

// The bytes in one element, or 0 for a value that is no dtype.
HALF16_HOST_FUNCTION constexpr std::size_t dtype_size(dtype type) {
#define HALF16_SIZE(name, Type, names) \
  if (type == dtype::name) return sizeof(Type);
  HALF16_DTYPES(HALF16_SIZE)
#undef HALF16_SIZE
  return 0;
}

// The name in NumPy with ml_dtypes, or "" for a value that is no dtype.
HALF16_HOST_FUNCTION constexpr std::string_view dtype_name(dtype type) {
  const std::string_view names = detail::names_of(type);
  return names.substr(0, names.find(' '));
}

// Takes NumPy's names in any letter case, with or without "np.", "numpy.", "ml_dtypes." or "torch.", and type strings
// in the machine's byte order, such as "<f2", and safetensors' names as it spells them. "float" and "int" are refused:
// their size differs between NumPy, PyTorch and C. So is "ml_dtypes.float8_e4m3", which unlike ours has infinities.
HALF16_HOST_FUNCTION constexpr std::optional<dtype> parse_dtype(std::string_view name) {
  constexpr std::string_view blanks = " \t\r\n";
  while (!name.empty() && blanks.find(name.front()) != std::string_view::npos) name.remove_prefix(1);
  while (!name.empty() && blanks.find(name.back()) != std::string_view::npos) name.remove_suffix(1);

  // Letter case tells the conventions apart: "I8" counts bits, and "i8" bytes.
  const auto is_exactly = [&name](std::string_view known) { return known == name; };
  if (const auto type = detail::find_dtype(is_exactly)) return type;
  // So spelled, these are types of 1 to 8 bits that no dtype holds, and PyTorch's uint8.
  if (detail::any_word_of("I1 I2 I4 F4 F8 ml_dtypes.float8_e4m3 Byte", is_exactly)) return std::nullopt;

  const auto is_prefix = [&name](std::string_view known) {
    return detail::same_letters(name.substr(0, known.size()), known);
  };
  constexpr bool is_little_endian = detail::bit_cast<half16x2>(detail::uint32{1}).lo().bits() == 1;
  if (name.size() == 3 && (name[0] == (is_little_endian ? '<' : '>') || name[0] == '=' || name[0] == '|')) {
    name.remove_prefix(1);
  } else if (detail::any_word_of("np. numpy. ml_dtypes. torch.", is_prefix)) {
    name.remove_prefix(name.find('.') + 1);
  }
  // To NumPy "<U8" is text and "<I8" is nothing, so neither is taken for a type of 64 bits.
  if (name == "I8" || (name.size() == 2 && name[0] == 'U')) return std::nullopt;
  return detail::find_dtype([&name](std::string_view known) { return detail::same_letters(name, known); });
}

}  // namespace h16

#undef HALF16_DTYPES
