// A user's program, built with no optimization and no -m flag.
#if defined(SINGLE_HEADER)
#include <half16_single.hpp>
#else
#include <half16/array.hpp>
#endif

#include <vector>

int main() {
  // The detour through float gives 0x3C08 here.
  constexpr h16::half16 input = h16::half16::from_bits(0x1F79);
  static_assert(h16::exp(input).bits() == 0x3C07);

  std::vector<h16::half16> values(100, input);
  h16::apply(h16::op::exp, values.data(), values.data(), values.size());
  return values.front().bits() == 0x3C07 && values.back().bits() == 0x3C07 ? 0 : 1;
}
