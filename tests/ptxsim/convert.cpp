// The cvt instruction.
#include "step.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

u64 largest(Type type) { return low_bits(type.bits - (type.kind == Type::signed_integer ? 1 : 0)); }
u64 smallest(Type type) { return type.kind == Type::signed_integer ? ~largest(type) : 0; }

u64 saturate_integer(u64 bits, Type from, Type to) {
  const u64 value = extend(bits, from);
  if (from.kind != Type::signed_integer || static_cast<i64>(value) >= 0) return std::min(value, largest(to));
  return to.kind == Type::signed_integer ? std::max(value, smallest(to)) : 0;
}

u64 saturate_whole_number(double x, Type from, Type to) {
  if (std::isnan(x)) return from.bits == 64 || to.bits == 64 ? extend(u64{1} << (to.bits - 1), to) : 0;
  if (x < 0)
    return saturate_integer(static_cast<u64>(static_cast<i64>(std::max(x, -0x1p63))), {Type::signed_integer, 64}, to);
  return x >= 0x1p64 ? largest(to) : std::min(static_cast<u64>(std::fabs(x)), largest(to));
}

void integer_to_integer(const Step& step) {
  const Type to = step.in.type;
  const Type from = step.in.source;
  const auto narrow = [=](u64 a) { return saturate_integer(a, from, to) & low_bits(to.bits); };
  if (step.in.has(Mod::pack)) {
    if (to.bits == 16) return step.map<2>([=](u64 a, u64 b) { return narrow(a) << 16 | narrow(b); });
    return step.map<3>([=](u64 a, u64 b, u64 c) { return c << 16 | narrow(a) << 8 | narrow(b); });
  }
  if (step.in.has(Mod::sat)) return step.map<1>([=](u64 a) { return saturate_integer(a, from, to); });
  step.map<1>([=](u64 a) { return extend(extend(a, from), to); });
}

// An integer too long for a double overflows a half whichever way it was rounded first.
template <class To>
void integer_to_float(const Step& step, int mode) {
  using Real = typename To::Value;
  const Type from = step.in.source;
  if (step.in.has(Mod::sat)) unsupported(step.in);
  step.map<1>([=](u64 a) {
    const u64 value = extend(a, from);
    if (value == 0) return u64{0};  // a compiler's unsigned conversion may give -0 when rounding down
    const bool is_signed = from.kind == Type::signed_integer;
    return To::encode(is_signed ? static_cast<Real>(static_cast<i64>(value)) : static_cast<Real>(value), mode);
  });
}

// In cvt, .ftz applies to f32 values only.
template <class From>
double read_float(const Instruction& in, u64 bits) {
  const double x = decode<From>(bits, std::is_same_v<From, F32> && in.has(Mod::ftz));
  return in.has_any(Mod::rni, Mod::rzi, Mod::rmi, Mod::rpi) ? std::nearbyint(x) : x;
}

template <class From, class To>
void float_to_float(const Step& step, int mode) {
  const Instruction& in = step.in;
  const auto scalar = [&](u64 a) {
    double x = read_float<From>(in, a);
    if (in.has(Mod::sat)) x = x > 0 ? std::min(x, 1.0) : 0;
    if (in.has(Mod::relu) && x < 0) x = 0;
    if (in.has(Mod::satfinite) && !std::isnan(x)) x = std::clamp(x, -65504.0, 65504.0);
    const u64 bits = To::encode(x, mode);
    return std::is_same_v<To, F32> && in.has(Mod::ftz) ? To::flush(bits) : bits;
  };
  if (in.type.kind == Type::half_pair) return step.map<2>([&](u64 a, u64 b) { return scalar(a) << 16 | scalar(b); });
  step.map<1>(scalar);
}

template <class From>
void from_float(const Step& step, int mode) {
  const Instruction& in = step.in;
  if (in.type.is_float()) return with_format(in.type, [&](auto to) { float_to_float<From, decltype(to)>(step, mode); });
  step.map<1>([&](u64 a) { return saturate_whole_number(read_float<From>(in, a), in.source, in.type); });
}

}  // namespace

void execute_convert(const Step& step) {
  const Instruction& in = step.in;
  if (in.source.kind == Type::none) unsupported(in);
  const RoundingScope rounding(in);
  const int mode = rounding.mode();
  if (in.source.is_float()) return with_format(in.source, [&](auto from) { from_float<decltype(from)>(step, mode); });
  if (in.type.is_float()) return with_format(in.type, [&](auto to) { integer_to_float<decltype(to)>(step, mode); });
  integer_to_integer(step);
}

}  // namespace ptxsim
