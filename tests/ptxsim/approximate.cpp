// `.approx` instructions, which may land anywhere within the error that the PTX ISA gives in its notes on each.
#include "step.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

// The true value, and how far from it a result may be: in ulps from the rounded value, or else as a distance.
struct Tolerance {
  double value;
  double distance;
  int ulps;
};

double sine_error(double angle) {
  constexpr double pi = 3.141592653589793;
  static const double near = std::exp2(-20.5);
  static const double far = std::exp2(-14.7);
  return std::fabs(angle) <= 2 * pi ? near : std::fabs(angle) <= 100 * pi ? far : 1;
}

Tolerance relative(double value, double error) { return {value, std::fabs(value) * error, 0}; }

Tolerance tolerance(const Instruction& in, bool half, double a, double b) {
  static const double rsqrt_error = std::exp2(-22.9);
  static const double half_ex2_error = std::exp2(-9.9);
  static const double half_tanh_error = std::exp2(-10.987);
  switch (in.op) {
    case Op::rcp:
      return {1 / a, 0, 1};
    // div.approx multiplies by a reciprocal that underflows for the largest divisors.
    case Op::div:
      return {in.has(Mod::approx) && std::fabs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b, 0, 2};
    case Op::sqrt:
      return relative(std::sqrt(a), 0x1p-23);
    case Op::rsqrt:
      return relative(1 / std::sqrt(a), rsqrt_error);
    case Op::ex2:
      return half ? relative(std::exp2(a), half_ex2_error) : Tolerance{std::exp2(a), 0, 2};
    case Op::lg2:
      return a > 0.5 && a < 2 ? Tolerance{std::log2(a), 0x1p-22, 0} : relative(std::log2(a), 0x1p-22);
    case Op::tanh:
      return half ? Tolerance{std::tanh(a), half_tanh_error, 0} : relative(std::tanh(a), 0x1p-11);
    case Op::sin:
      return {std::sin(a), sine_error(a), 0};
    case Op::cos:
      return {std::cos(a), sine_error(a), 0};
    default:
      unsupported(in);
  }
}

// From -1 at the low end of the error interval to 1 at the high end. Like hardware, it depends only on the input.
double position(ErrorModel model, double input) {
  if (model != ErrorModel::scattered) return model == ErrorModel::low ? -1 : 1;
  const u64 bits = bit_cast<u64>(input);
  return static_cast<double>((bits ^ bits >> 29) * 0x9e3779b97f4a7c15 >> 54) / 511.5 - 1;
}

template <class Format>
u64 displace(const Tolerance& allowed, u64 nearest, double position) {
  if (allowed.ulps != 0) {
    const i64 size = static_cast<i64>(nearest & (Format::sign - 1)) + std::lround(position * allowed.ulps);
    return (nearest & Format::sign) | static_cast<u64>(std::clamp<i64>(size, 0, 0x7f7fffff));
  }
  const u64 moved = Format::encode(allowed.value + position * allowed.distance);
  const double value = Format::decode(moved);
  if (moved == nearest || std::fabs(value - allowed.value) <= allowed.distance) return moved;
  // Rounding left the interval, so step back into it.
  if (value == 0) return (nearest & Format::sign) | 1;
  return std::fabs(value) > std::fabs(allowed.value) || value * allowed.value < 0 ? moved - 1 : moved + 1;
}

template <class Format>
u64 approximate(const Instruction& in, ErrorModel model, u64 a_bits, u64 b_bits) {
  const bool ftz = in.has(Mod::ftz);
  const double a = decode<Format>(a_bits, ftz);
  const Tolerance allowed = tolerance(in, std::is_same_v<Format, F16>, a, decode<Format>(b_bits, ftz));
  const u64 unflushed = Format::encode(allowed.value);
  if (std::is_same_v<Format, F64>) return ftz ? unflushed & ~low_bits(32) : unflushed;
  const u64 nearest = ftz ? Format::flush(unflushed) : unflushed;
  const double rounded = Format::decode(nearest);
  const bool special = !std::isfinite(rounded) || !std::isfinite(a) || a == 0 || (rounded == 0 && in.op != Op::lg2);
  if (model == ErrorModel::none || special) return nearest;
  const u64 moved = displace<Format>(allowed, nearest, position(model, a));
  return ftz ? Format::flush(moved) : moved;
}

}  // namespace

void execute_approximate(const Step& step) {
  const Instruction& in = step.in;
  const ErrorModel model = step.block.launch.error_model;
  with_format(in.type, [&](auto format) {
    const auto scalar = [&](u64 a, u64 b = 0) { return approximate<decltype(format)>(in, model, a, b); };
    if (in.op == Op::div) return step.map<2>(scalar);
    step.map<1>([&](u64 a) { return scalar(a) | (in.type.kind == Type::half_pair ? scalar(a >> 16) << 16 : 0); });
  });
}

}  // namespace ptxsim
