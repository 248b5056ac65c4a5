// Reads an opcode such as "fma.rn.ftz.f32" into its operation, modifiers and types.
#include "opcode.hpp"

#include <algorithm>

namespace ptxsim {
namespace {

template <class Enum, std::size_t Count>
Enum enumerator_named(const std::string_view (&names)[Count], std::string_view word) {
  for (std::size_t i = 0; i < Count; ++i) {
    if (names[i].substr(0, names[i].size() - (names[i].back() == '_' ? 1 : 0)) == word) return static_cast<Enum>(i);
  }
  return Enum::unknown;
}

// Modifiers that the operands imply, that are the default, or that concern only caches and other devices.
bool is_ignorable(std::string_view word) {
  static constexpr std::string_view words[] = {"global",  "local", "param", "nc", "ca",  "cg",   "cs", "cv",
                                               "lu",      "wb",    "wt",    "v2", "v4",  "sync", "r",  "wrap",
                                               "aligned", "noftz", "weak",  "sc", "gpu", "gl",   "sys"};
  const bool cache_hint = word.substr(0, 2) == "L1" || word.substr(0, 2) == "L2";
  return cache_hint || std::find(std::begin(words), std::end(words), word) != std::end(words);
}

}  // namespace

Type type_named(std::string_view word) {
  if (word == "pred") return {Type::predicate, 1};
  if (word == "f16x2") return {Type::half_pair, 32};
  if (word.size() < 2) return {};
  const std::string_view width = word.substr(1);
  const unsigned bits = width == "8" ? 8 : width == "16" ? 16 : width == "32" ? 32 : width == "64" ? 64 : 0;
  if (bits == 0) return {};
  switch (word[0]) {
    case 'b':
      return {Type::untyped, bits};
    case 'u':
      return {Type::unsigned_integer, bits};
    case 's':
      return {Type::signed_integer, bits};
    case 'f':
      return {Type::floating, bits};
    default:
      return {};
  }
}

Instruction decode_opcode(const std::string& opcode) {
#define PTXSIM_NAME(name) #name,
  static constexpr std::string_view ops[] = {PTXSIM_OPS(PTXSIM_NAME)};
  static constexpr std::string_view modifiers[] = {PTXSIM_MODIFIERS(PTXSIM_NAME)};
#undef PTXSIM_NAME
  Instruction in;
  in.opcode = opcode;
  std::string_view rest = opcode;
  in.op = enumerator_named<Op>(ops, rest.substr(0, rest.find('.')));
  while (rest.find('.') != std::string_view::npos) {
    rest.remove_prefix(rest.find('.') + 1);
    const std::string_view word = rest.substr(0, rest.find('.'));
    if (const Type type = type_named(word); type.kind != Type::none) {
      if (in.source.kind == Type::none) (in.type.kind == Type::none ? in.type : in.source) = type;
    } else if (const Mod modifier = enumerator_named<Mod>(modifiers, word); modifier != Mod::unknown) {
      in.modifiers.set(static_cast<std::size_t>(modifier));
    } else if (!is_ignorable(word)) {
      in.op = Op::unknown;
    }
  }
  return in;
}

}  // namespace ptxsim
