#include "cpu/any_input.hpp"

#include <cstdint>
#include <random>

#include "cpu/arrays.hpp"

namespace bench {
namespace {

using h16::half16;

// A branch predictor would learn 8,192 elements by heart.
constexpr std::size_t length = std::size_t{1} << 19;

half16 from_bits(std::uint32_t bits) { return half16::from_bits(static_cast<std::uint16_t>(bits)); }
half16 nan(std::uint32_t random) { return from_bits(random | 0x7c01); }
half16 subnormal(std::uint32_t random) { return from_bits((random & 0x83ff) | 1); }
half16 huge(std::uint32_t random) { return from_bits((random & 0x83ff) | 0x7800); }

half16 special(std::uint32_t random) {
  const half16 zero = from_bits(random & 0x8000);
  const half16 infinity = from_bits((random & 0x8000) | 0x7c00);
  const half16 choices[] = {nan(random), subnormal(random), huge(random), zero, infinity};
  return choices[(random >> 16) % std::size(choices)];
}

struct Kind {
  const char* name;
  half16 (*make)(std::uint32_t random);
  std::uint32_t one_in;  // The other elements stay usual.
};

// The sparse mix spoils about every other SIMD block, which is the worst for a branch on the whole block.
constexpr Kind kinds[] = {{"NaN", nan, 1},        {"subnormal", subnormal, 1}, {"huge", huge, 1},
                          {"bits", from_bits, 1}, {"mix1in2", special, 2},     {"mix1in48", special, 48}};

const half16* unusual_input(const Kind& kind, samples::Domain domain, unsigned seed) {
  static std::map<std::tuple<const Kind*, samples::Domain, unsigned>, PageAligned<half16>> made;
  const auto [entry, is_new] = made.try_emplace({&kind, domain, seed}, length);
  half16* values = entry->second.data();
  if (is_new) {
    const half16* usual = input(domain, length, seed);
    std::mt19937 engine(seed + 2);  // Seeds 0 and 1 make the usual inputs.
    for (std::size_t i = 0; i < length; ++i) {
      values[i] = engine() % kind.one_in == 0 ? kind.make(static_cast<std::uint32_t>(engine())) : usual[i];
    }
  }
  return values;
}

}  // namespace

void add_any_input(const char* function, h16::isa isa, const ArrayCall& call) {
  const auto body = [&](const Kind* kind) {
    return [=](benchmark::State& state) {
      const auto argument = [kind](samples::Domain domain, unsigned seed) {
        return kind != nullptr ? unusual_input(*kind, domain, seed) : input(domain, length, seed);
      };
      const UsingIsa using_isa(isa);
      const half16* a = argument(samples::domain_of(function), 0);
      const half16* b = argument(samples::Domain::all, 1);
      half16* out = output(length);
      measure(state, length, [&] { call(a, b, out, length); });
    };
  };
  const Row row{std::string("any_input/") + isa_name(isa) + "/1MiB", function};
  add(row, {"half16", body(nullptr)});
  for (const Kind& kind : kinds) {
    add(row, {kind.name, body(&kind)});
  }
}

}  // namespace bench
