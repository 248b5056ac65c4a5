// Every format, and rounding to it in exact integers. Values travel as their bit patterns, so the results hold where
// subnormals are flushed. The references of casts, products, quantization and text all round here.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/bits.hpp"

namespace exact {

using Bits = std::uint64_t;
__extension__ using Wide = unsigned __int128;

enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, floating };

struct Type {
  const char* name;
  Kind kind;
  int width;
  int digits = 0;            // Of a floating type's significand.
  bool has_infinity = true;  // Without it, the last pattern is NaN and takes its place.

  constexpr std::size_t size() const { return static_cast<std::size_t>(width / 8); }
  constexpr Bits all_bits() const { return ~Bits{0} >> (64 - width); }
  constexpr Bits sign() const { return Bits{1} << (width - 1); }
  constexpr Bits hidden_bit() const { return Bits{1} << (digits - 1); }
  constexpr Bits infinity() const { return sign() - (has_infinity ? hidden_bit() : 1); }
  constexpr int fraction_bits() const { return digits - 1; }
  constexpr int bias() const { return (1 << (width - digits - 1)) - 1; }
  constexpr int least_power() const { return 2 - bias() - digits; }  // of the least subnormal number
  constexpr bool is_nan(Bits x) const {
    return kind == Kind::floating && (x & ~sign()) >= infinity() + (has_infinity ? 1 : 0);
  }
};

// In the order of h16::dtype.
inline constexpr std::array<Type, 15> types = {{{"bool", Kind::boolean, 8},
                                                {"int8", Kind::signed_integer, 8},
                                                {"uint8", Kind::unsigned_integer, 8},
                                                {"int16", Kind::signed_integer, 16},
                                                {"uint16", Kind::unsigned_integer, 16},
                                                {"int32", Kind::signed_integer, 32},
                                                {"uint32", Kind::unsigned_integer, 32},
                                                {"int64", Kind::signed_integer, 64},
                                                {"uint64", Kind::unsigned_integer, 64},
                                                {"float16", Kind::floating, 16, 11},
                                                {"float32", Kind::floating, 32, 24},
                                                {"float64", Kind::floating, 64, 53},
                                                {"bfloat16", Kind::floating, 16, 8},
                                                {"float8_e4m3fn", Kind::floating, 8, 4, false},
                                                {"float8_e5m2", Kind::floating, 8, 3}}};
enum TypeIndex : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64,
  bfloat16,
  e4m3,
  e5m2
};

// In the order of h16::rounding, then a call that names none, and then saturate_cast.
enum Mode : std::uint8_t { nearest_even, nearest_away, toward_zero, upward, downward, unnamed, saturating };
inline constexpr Mode modes[] = {nearest_even, nearest_away, toward_zero, upward, downward, unnamed};

// count * 2^power
struct Number {
  bool negative;
  Bits count;
  int power;
};

constexpr Number value_of(const Type& type, Bits x) {
  const bool negative = type.kind != Kind::unsigned_integer && (x & type.sign()) != 0;
  if (type.kind == Kind::boolean) return {false, x != 0 ? 1U : 0U, 0};
  if (type.kind != Kind::floating) return {negative, negative ? (0 - x) & type.all_bits() : x, 0};
  const Bits size = x & ~type.sign();
  if (size == type.infinity()) return {negative, 1, 5000};
  const Bits binades = std::max<Bits>(size >> (type.digits - 1), 1) - 1;
  return {negative, size - binades * type.hidden_bit(), type.least_power() + static_cast<int>(binades)};
}

// |x| / 2^power = whole + rest / unit. A size beyond 2^64, or a rest below 2^-32, is only known to be so.
struct Quotient {
  Wide whole, rest, unit;
};

constexpr Quotient divide(const Number& x, int power) {
  if (x.power >= power) return {Wide{x.count} << std::min(x.power - power, 64), 0, 1};
  const int shift = std::min(power - x.power, 96);
  const Wide whole = Wide{x.count} >> shift;
  return {whole, x.count - (whole << shift), Wide{1} << shift};
}

constexpr bool goes_outward(const Quotient& q, bool negative, Mode mode) {
  if (q.rest == 0 || mode == toward_zero) return false;
  if (mode == upward || mode == downward) return negative == (mode == downward);
  return 2 * q.rest > q.unit || (2 * q.rest == q.unit && (mode == nearest_away || q.whole % 2 == 1));
}

// Consecutive floating magnitudes have consecutive patterns. `outward` decides between the two around x.
template <class Decide>
constexpr Bits to_floating(const Type& to, const Number& x, Decide outward) {
  const Bits sign = x.negative ? to.sign() : 0;
  if (x.count == 0) return sign;
  const int power = std::max(x.power + 64 - __builtin_clzll(x.count) - to.digits, to.least_power());
  const Quotient q = divide(x, power);
  const Wide below = static_cast<Wide>(power - to.least_power()) * to.hidden_bit() + q.whole;
  if (below >= to.infinity()) return sign | (to.infinity() - (outward(Quotient{1, 1, 1}) ? 0 : 1));
  return sign | (static_cast<Bits>(below) + (outward(q) ? 1 : 0));
}

constexpr Bits nearest(const Type& to, const Number& x) {
  return to_floating(to, x, [](const Quotient& q) { return goes_outward(q, false, nearest_even); });
}

constexpr Bits to_integer(const Type& to, const Number& x, Mode mode) {
  const Quotient q = divide(x, 0);
  const Bits most = to.kind == Kind::signed_integer ? to.sign() - (x.negative ? 0 : 1) : x.negative ? 0 : to.all_bits();
  const auto size = static_cast<Bits>(std::min<Wide>(q.whole + (goes_outward(q, x.negative, mode) ? 1 : 0), most));
  return (x.negative ? 0 - size : size) & to.all_bits();
}

// An infinity, or a NaN with its sign and leading payload, made quiet. A float8 is given no payload, and e4m3 has none.
constexpr Bits special(const Type& from, const Type& to, Bits x) {
  const Bits fraction = to.width == 8 || !from.has_infinity ? 0 : x & (from.hidden_bit() - 1);
  const Bits payload = fraction << (65 - from.digits) >> (65 - to.digits);
  return ((x & from.sign()) != 0 ? to.sign() : 0) | to.infinity() | payload |
         (from.is_nan(x) ? to.hidden_bit() / 2 : 0);
}

constexpr bool is_special(const Type& type, Bits x) {
  return type.kind == Kind::floating && (x & ~type.sign()) >= type.infinity();
}

constexpr Bits cast(const Type& from, const Type& to, Mode mode, Bits x) {
  if (mode == saturating) {
    const Bits y = cast(from, to, unnamed, x);
    return is_special(to, y) && !from.is_nan(x) ? (y & to.sign()) | (to.infinity() - 1) : y;
  }
  const Number value = value_of(from, x);
  if (to.kind == Kind::boolean) return value.count != 0 ? 1 : 0;
  if (from.kind == to.kind && from.width == to.width && from.digits == to.digits) return x;
  if (from.digits == 8 && to.digits == 24) return x << 16;  // Even a signaling NaN keeps its bits.
  if (to.kind != Kind::floating)
    return from.is_nan(x) ? 0 : to_integer(to, value, mode == unnamed ? toward_zero : mode);
  if (is_special(from, x)) return special(from, to, x);
  return to_floating(to, value, [&](const Quotient& q) { return goes_outward(q, value.negative, mode); });
}

// It ignores any bits beyond the type's own.
constexpr double to_double(const Type& from, Bits x) {
  return support::bit_cast<double>(cast(from, types[float64], unnamed, x & from.all_bits()));
}

constexpr Bits from_double(const Type& to, double x) { return cast(types[float64], to, unnamed, support::bits_of(x)); }

constexpr Bits round_stochastic(const Type& to, Bits x, std::uint32_t random) {
  if (is_special(types[float32], x)) return special(types[float32], to, x);
  return to_floating(to, value_of(types[float32], x),
                     [&](const Quotient& q) { return random * q.unit < q.rest << 32; });
}

// x / scale to a float8, which saturates and takes 0 / 0 to 0, or else x * scale.
constexpr Bits scaled(const Type& from, const Type& to, Bits x, Bits scale) {
  const bool divides = to.width == 8;
  const Number a = value_of(from, x);
  const Number b = value_of(types[float32], scale);
  const bool a_is_infinite = is_special(from, x);
  const bool b_is_infinite = is_special(types[float32], scale);
  const bool is_infinite = a_is_infinite || (divides ? b.count == 0 && a.count != 0 : b_is_infinite);
  const bool is_zero = a.count == 0 || (divides ? b_is_infinite : b.count == 0);
  if (from.is_nan(x) || types[float32].is_nan(scale) || (is_infinite && is_zero)) return to.sign() - 1;
  Number y{a.negative != b.negative, is_zero ? 0U : 1U, 5000};
  if (!is_infinite && !is_zero) {
    const int shift = __builtin_clzll(a.count) - 2;
    const Bits numerator = a.count << shift;
    y.count = divides ? 2 * (numerator / b.count) + (numerator % b.count != 0 ? 1 : 0) : a.count * b.count;
    y.power = divides ? a.power - shift - 1 - b.power : a.power + b.power;
  }
  const Bits r = nearest(to, y);
  return divides && is_special(to, r) ? r - 1 : r;
}

}  // namespace exact
