// Links the builds of uses.cpp, the most demanding first, so that the linker would prefer its copy of a shared
// function.
#include <cstdio>

#include "uses.hpp"

namespace {

bool is_right(const char* build, Results (*uses)(unsigned short)) {
  const Results got = uses(0x1612);
  std::printf("%s: %#x %#x %#x %d %#x\n", build, got.erf, got.plus_one, got.highest, got.quantized, got.every_function);
  return got.erf == 0x16D9 && got.plus_one == 0x3C02 && got.highest == 0x7BFF && got.quantized == 97;
}

}  // namespace

int main() {
  bool right = is_right("baseline", built_for_baseline);
  if (__builtin_cpu_supports("avx2")) right &= is_right("haswell", built_for_haswell);
  if (__builtin_cpu_supports("avx512vl")) right &= is_right("avx512", built_for_avx512);
  return right ? 0 : 1;
}
