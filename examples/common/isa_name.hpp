// The names under which the demo and the benchmarks report instruction sets.
#pragma once

#include <half16/array.hpp>

inline const char* isa_name(h16::isa isa) {
  switch (isa) {
    case h16::isa::avx2:
      return "AVX2";
    case h16::isa::avx512:
      return "AVX-512";
    case h16::isa::neon:
      return "NEON";
    case h16::isa::scalar:
      break;
  }
  return "scalar";
}
