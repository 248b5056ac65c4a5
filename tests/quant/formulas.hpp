// The documented formulas, in 128-bit integers and doubles. They share no code with the library, and no float
// arithmetic, so they hold where subnormals are flushed.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "quant/subject.hpp"
#include "reference/exact.hpp"

namespace formulas {

__extension__ using Wide = __int128;

inline std::int32_t saturate(Wide n) { return static_cast<std::int32_t>(std::clamp<Wide>(n, INT32_MIN, INT32_MAX)); }

// Of n / 2^exponent. Exponents beyond these bounds change no saturated result.
inline Wide up(Wide n, std::int64_t exponent) {
  const Wide power = Wide{1} << std::abs(std::clamp<std::int64_t>(exponent, -40, 100));
  if (exponent <= 0) return n * power;
  const Wide sum = n + power / 2;
  return sum / power - (sum % power < 0 ? 1 : 0);
}
inline Wide away(Wide n, std::int64_t exponent) { return n < 0 ? -up(-n, exponent) : up(n, exponent); }

inline std::int32_t multiply(std::int32_t x, subject::Multiplier m, int scheme) {
  const Wide product = Wide{x} * m.significand;
  const std::int64_t shift = m.shift;
  if (scheme == subject::up_once) return saturate(up(product, 31 - shift));
  if (scheme == subject::away_once) return saturate(away(product, 31 - shift));
  return saturate(away(up(product, 31 - std::max<std::int64_t>(shift, 0)), std::max<std::int64_t>(-shift, 0)));
}

using Format = const exact::Type&;
inline constexpr Format binary16 = exact::types[exact::float16];
inline constexpr Format binary32 = exact::types[exact::float32];

inline double round_to(double x, Format format) { return exact::to_double(format, exact::from_double(format, x)); }

inline bool is_scale(double scale) { return scale > 0 && std::isfinite(scale); }

// Before the clamp. Double has more than twice float's digits, so rounding its quotient again gives float's.
inline double quantize(double x, double scale, std::int32_t zero_point, int mode) {
  const double v = is_scale(scale) && !std::isnan(x) ? round_to(x / scale, binary32) : 0;
  return zero_point + (mode == subject::nearest_even   ? std::nearbyint(v)
                       : mode == subject::nearest_away ? std::round(v)
                       : mode == subject::toward_zero  ? std::trunc(v)
                       : mode == subject::upward       ? std::ceil(v)
                                                       : std::floor(v));
}

// The product is exact while |q - zero_point| < 2^29.
inline double dequantize(double q, double scale, std::int32_t zero_point, Format format) {
  return is_scale(scale) || scale == 0 ? round_to((q - zero_point) * std::fabs(scale), format)
                                       : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace formulas
