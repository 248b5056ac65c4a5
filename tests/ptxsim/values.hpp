// What the bits in a register mean. A register may hold anything above the width of its type.
#pragma once
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstring>

#include "program.hpp"

namespace ptxsim {

constexpr u64 low_bits(u64 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

template <class To, class From>
To bit_cast(From from) {
  return __builtin_bit_cast(To, from);
}

// Simulated addresses are the host's.
inline void* host_pointer(u64 address) { return bit_cast<void*>(address); }

// Sign- or zero-extends to 64 bits.
inline u64 extend(u64 value, Type type) {
  const u64 sign = type.kind == Type::signed_integer ? u64{1} << (type.bits - 1) : 0;
  return ((value & low_bits(type.bits)) ^ sign) - sign;
}

// Maps an integer to an unsigned one with the same order.
inline u64 order_key(u64 value, Type type) {
  return extend(value, type) ^ (type.kind == Type::signed_integer ? u64{1} << 63 : 0);
}

// The floating formats. `decode` is exact. `encode` rounds, and gives the device's canonical NaN.
struct F64 {
  using Value = double;
  static constexpr u64 sign = u64{1} << 63;
  static u64 flush(u64 bits) { return bits; }
  static double decode(u64 bits) { return bit_cast<double>(bits); }
  static u64 encode(double x, int /*mode*/ = FE_TONEAREST) { return std::isnan(x) ? sign - 1 : bit_cast<u64>(x); }
};

struct F32 {
  using Value = float;
  static constexpr u64 sign = 0x80000000;
  static u64 flush(u64 bits) { return (bits & 0x7f800000) != 0 ? bits : bits & sign; }
  static float decode(u64 bits) { return bit_cast<float>(static_cast<u32>(bits)); }
  // The mode is the one that RoundingScope has set.
  template <class Real>
  static u64 encode(Real x, int /*mode*/ = FE_TONEAREST) {
    return std::isnan(x) ? sign - 1 : bit_cast<u32>(static_cast<float>(x));
  }
};

struct F16 {
  // Sums and products of halves are exact in double. An fma is inexact only where its product is too small to matter.
  using Value = double;
  static constexpr u64 sign = 0x8000;
  static u64 flush(u64 bits) { return (bits & 0x7c00) != 0 ? bits : bits & sign; }

  static double decode(u64 bits) {
    const u64 exponent = bits >> 10 & 31;
    const u64 fraction = bits & 1023;
    const u64 size = exponent == 0    ? bit_cast<u64>(static_cast<int>(fraction) * 0x1p-24)
                     : exponent == 31 ? u64{2047} << 52 | fraction << 42
                                      : (exponent + 1008) << 52 | fraction << 42;
    return bit_cast<double>((bits & sign) << 48 | size);
  }

  static u64 encode(double x, int mode = FE_TONEAREST) {
    if (std::isnan(x)) return sign - 1;
    const u64 sign_bit = std::signbit(x) ? sign : 0;
    if (x == 0) return sign_bit;
    if (std::isinf(x)) return sign_bit | 0x7c00;
    // Beyond these limits every value rounds as the limit does.
    const u64 bits = bit_cast<u64>(std::clamp(std::fabs(x), 0x1p-26, 65535.0));
    const u64 exponent = std::max<u64>(bits >> 52, 1009);
    const u64 dropped = 42 + exponent - (bits >> 52);
    const u64 significand = (bits & low_bits(52)) | u64{1} << 52;
    u64 increment = 0;
    if (mode == FE_TONEAREST) increment = low_bits(dropped - 1) + (significand >> dropped & 1);
    if (mode == (sign_bit != 0 ? FE_DOWNWARD : FE_UPWARD)) increment = low_bits(dropped);
    return sign_bit | (((exponent - 1009) << 10) + ((significand + increment) >> dropped));
  }
};

// Calls `visit` with the format of a floating type, or of each half of a pair.
template <class Visit>
void with_format(Type type, Visit visit) {
  if (type.bits == 64) return visit(F64{});
  if (type.bits == 32 && type.kind == Type::floating) return visit(F32{});
  visit(F16{});
}

template <class Format>
typename Format::Value decode(u64 bits, bool ftz) {
  return Format::decode(ftz ? Format::flush(bits) : bits);
}

// Puts an instruction's rounding mode into force. Few instructions name one other than the default.
class RoundingScope {
 public:
  explicit RoundingScope(const Instruction& in) {
    if (in.has_any(Mod::rz, Mod::rzi)) mode_ = FE_TOWARDZERO;
    if (in.has_any(Mod::rm, Mod::rmi)) mode_ = FE_DOWNWARD;
    if (in.has_any(Mod::rp, Mod::rpi)) mode_ = FE_UPWARD;
    if (mode_ != FE_TONEAREST) std::fesetround(mode_);
  }
  ~RoundingScope() {
    if (mode_ != FE_TONEAREST) std::fesetround(FE_TONEAREST);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;

  int mode() const { return mode_; }

 private:
  int mode_ = FE_TONEAREST;
};

}  // namespace ptxsim
