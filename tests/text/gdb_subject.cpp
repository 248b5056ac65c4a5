// Variables for gdb to read from the program's file. Run, it prints what gdb should show for `every_half`.
#include <cstdio>
#include <half16/text.hpp>

using namespace h16::literals;
using Alias = h16::half16;

struct EveryHalf {
  h16::half16 values[1 << 16];
};

constexpr EveryHalf count_up() {
  EveryHalf all{};
  unsigned short bits = 0;
  for (h16::half16& x : all.values) x = h16::half16::from_bits(bits++);
  return all;
}

extern constexpr EveryHalf every_half = count_up();
extern constexpr Alias aliased = 0.1_h;
extern constexpr h16::half16x2 pair(1.5_h, -65504_h);
const h16::half16& referred = aliased;

int main() {
  for (const h16::half16 x : every_half.values) std::puts(to_string(x).c_str());
}
