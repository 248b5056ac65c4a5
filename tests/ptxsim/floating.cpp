// Floating-point instructions whose result PTX defines exactly.
#include "step.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

template <class Real>
Real extremum(bool minimum, bool keeps_nan, Real a, Real b) {
  if (std::isnan(a)) return keeps_nan ? a : b;
  if (std::isnan(b)) return keeps_nan ? b : a;
  return (a < b || (a == b && std::signbit(a))) == minimum ? a : b;
}

// Runs `compute` on decoded operands, with the modifiers that all such instructions share.
template <class Format, std::size_t Arity, class Compute>
void map_values(const Step& step, Compute compute) {
  using Real = typename Format::Value;
  const bool ftz = step.in.has(Mod::ftz);
  const bool saturates = step.in.has(Mod::sat);
  const bool rectifies = step.in.has(Mod::relu);
  const auto scalar = [=](auto... bits) {
    Real y = compute(decode<Format>(bits, ftz)...);
    if (saturates) y = y > 0 ? std::min(y, Real{1}) : 0;
    if (rectifies && y < 0) y = 0;
    return ftz ? Format::flush(Format::encode(y)) : Format::encode(y);
  };
  if constexpr (std::is_same_v<Format, F16>) {
    const bool pair = step.in.type.kind == Type::half_pair;
    step.map<Arity>([=](auto... bits) { return scalar(bits...) | (pair ? scalar(bits >> 16 ...) << 16 : 0); });
  } else {
    step.map<Arity>(scalar);
  }
}

template <class Format>
void execute_in_format(const Step& step) {
  using Real = typename Format::Value;
  const bool minimum = step.in.op == Op::min;
  const bool keeps_nan = step.in.has(Mod::NaN);
  switch (step.in.op) {
    case Op::add:
      return map_values<Format, 2>(step, [](Real a, Real b) { return a + b; });
    case Op::sub:
      return map_values<Format, 2>(step, [](Real a, Real b) { return a - b; });
    case Op::mul:
      return map_values<Format, 2>(step, [](Real a, Real b) { return a * b; });
    case Op::mad:
    case Op::fma:
      return map_values<Format, 3>(step, [](Real a, Real b, Real c) { return std::fma(a, b, c); });
    case Op::div:
      return map_values<Format, 2>(step, [](Real a, Real b) { return a / b; });
    case Op::rcp:
      return map_values<Format, 1>(step, [](Real a) { return 1 / a; });
    case Op::sqrt:
      return map_values<Format, 1>(step, [](Real a) { return std::sqrt(a); });
    case Op::neg:
      return map_values<Format, 1>(step, [](Real a) { return -a; });
    case Op::abs:
      return map_values<Format, 1>(step, [](Real a) { return std::fabs(a); });
    case Op::min:
    case Op::max:
      return map_values<Format, 2>(step, [=](Real a, Real b) { return extremum(minimum, keeps_nan, a, b); });
    case Op::copysign:
      return step.map<2>([](u64 a, u64 b) { return (a & Format::sign) | (b & (Format::sign - 1)); });
    default:
      unsupported(step.in);
  }
}

}  // namespace

void execute_float(const Step& step) {
  const RoundingScope rounding(step.in);
  with_format(step.in.type, [&](auto format) { execute_in_format<decltype(format)>(step); });
}

}  // namespace ptxsim
