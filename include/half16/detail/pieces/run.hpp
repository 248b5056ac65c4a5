// How the generator describes a function to the table of pieces.
#pragma once

#include "../config.hpp"

namespace h16::detail {

// From the input `first` up to the next run, c[0] + c[1] d + c[2] d^2 + c[3] d^3 rounds to the right result, where
// d = |x| - |first|. All four are 0 where the result is NaN, and where no cubic fits.
struct cubic_run {
  uint16 first;
  float c[4];
  bool is_nan = false;
};

// Specialized with `cubic_run runs[]` for a kernel whose `// fit` line ends in "pieces".
template <class Kernel>
struct cubics {
  static constexpr bool exist = false;
};

}  // namespace h16::detail
