#include "scalar/calls.hpp"

#include <cstdint>

#include "common/through_float.hpp"

namespace scalar_calls::SCALAR_FLAGS {
namespace {

using h16::half16;

// Emits no instruction, but keeps the compiler from vectorizing, hoisting or folding what depends on the value.
std::uint16_t hidden(std::uint16_t bits) {
  __asm__ volatile("" : "+r"(bits));
  return bits;
}

template <half16 (*Call)(half16)>
void independent_calls(const half16* in, half16* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    out[i] = Call(half16::from_bits(hidden(in[i].bits())));
  }
}

// Each input waits for the last result but keeps its own value. That adds two cycles to every contender.
template <half16 (*Call)(half16)>
void chained_calls(const half16* in, half16* out, std::size_t n) {
  const std::uint16_t zero = hidden(0);
  half16 last{};
  for (std::size_t i = 0; i < n; ++i) {
    last = Call(half16::from_bits(static_cast<std::uint16_t>(in[i].bits() | (last.bits() & zero))));
    out[i] = last;
  }
}

template <half16 (*Call)(half16)>
constexpr Loops loops{independent_calls<Call>, chained_calls<Call>};

// Always inlined, so that each loop holds the call as a user would write it.
#define CALLS(name)                                                                  \
  [[gnu::always_inline]] inline half16 our_##name(half16 x) { return h16::name(x); } \
  [[gnu::always_inline]] inline half16 glibc_##name(half16 x) { return half16(through_float::Math::name(x)); }
HALF16_CORE_FUNCTIONS(CALLS)

}  // namespace

#define FUNCTION(name) {#name, loops<our_##name>, loops<glibc_##name>},
const Function core[] = {HALF16_CORE_FUNCTIONS(FUNCTION)};

}  // namespace scalar_calls::SCALAR_FLAGS
