// Scalar calls on a CPU. The top ten bits of x pick a cubic in its last six, which is two FMAs deep where a kernel is
// seven or more.
#pragma once

#include "../number/type.hpp"
#include "cubic_runs.hpp"

namespace h16::detail {

class cubic_table {
 public:
  template <size_t Length>
  HALF16_INLINE constexpr explicit cubic_table(const char32_t (&runs)[Length]) {
    for (size_t next = run_size; next < Length; next += run_size) {
      fill(&runs[next - run_size], next + 1 < Length ? runs[next] : 0x10000);
    }
  }

  HALF16_INLINE bool covers(half16 x) const { return covered_[x.bits() / piece_size]; }

  // The variable t is the half that the last six bits make by themselves.
  template <class F>
  HALF16_INLINE F at(half16 x) const {
    const half16 last_bits = half16::from_bits(x.bits() % piece_size);
    const F t = F::load(&last_bits);
    const uint32 piece = x.bits() / piece_size;
    return fma(t * t, line(high_[piece], t), line(low_[piece], t));
  }

 private:
  static constexpr uint32 piece_size = 64;
  static constexpr size_t run_size = 5;

  HALF16_INLINE static constexpr double value(uint32 bits) { return double(bit_cast<float>(bits)); }

  template <class F>
  HALF16_INLINE static F line(const uint32 (&c)[2], const F& t) {
    return fma(F::load(&c[1]), t, F::load(&c[0]));
  }

  // Moves the origin of a run's cubic to each of its pieces. The generator has checked the result of this arithmetic.
  HALF16_INLINE constexpr void fill(const char32_t* run, uint32 end) {
    const bool is_nan = run[1] == binary32::nan;  // No arithmetic on it would be a constant expression.
    const double c0 = is_nan ? 0 : value(run[1]), c1 = value(run[2]), c2 = value(run[3]), c3 = value(run[4]);
    double d = 0;
    for (uint32 piece = run[0] / piece_size; piece < end / piece_size; ++piece) {
      const uint32 exponent = (piece * piece_size & binary16::infinity) >> binary16::fraction_bits;
      const double stretch = exponent == 0 ? 1 : 1 << (exponent - 1);
      low_[piece][0] = is_nan ? binary32::nan : bit_cast<uint32>(float(c0 + d * (c1 + d * (c2 + d * c3))));
      low_[piece][1] = bit_cast<uint32>(float((c1 + d * (2 * c2 + 3 * d * c3)) * stretch));
      high_[piece][0] = bit_cast<uint32>(float((c2 + 3 * d * c3) * stretch * stretch));
      high_[piece][1] = bit_cast<uint32>(float(c3 * stretch * stretch * stretch));
      covered_[piece] = low_[piece][0] != 0;
      d += stretch * (piece_size * 0x1p-24);
    }
  }

  // Floats, as bits so that -ffast-math leaves a NaN alone. In pairs, because x86 scales an index by at most 8.
  uint32 low_[0x10000 / piece_size][2]{};
  uint32 high_[0x10000 / piece_size][2]{};
  // Testing low_ instead would make GCC pass it through an integer register.
  bool covered_[0x10000 / piece_size]{};
};

template <class Kernel>
HALF16_HIDDEN inline constexpr cubic_table table_of{cubics<Kernel>::runs};

}  // namespace h16::detail
