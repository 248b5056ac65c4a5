// The setp, set and testp instructions.
#include "step.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

enum Ordering : unsigned { less = 1, equal = 2, greater = 4, unordered = 8 };

unsigned accepted_orderings(const Instruction& in) {
  using M = Mod;
  return (in.has_any(M::ne, M::neu, M::lt, M::ltu, M::lo, M::le, M::leu, M::ls, M::num) ? less : 0U) |
         (in.has_any(M::eq, M::equ, M::le, M::leu, M::ls, M::ge, M::geu, M::hs, M::num) ? equal : 0U) |
         (in.has_any(M::ne, M::neu, M::gt, M::gtu, M::hi, M::ge, M::geu, M::hs, M::num) ? greater : 0U) |
         (in.has_any(M::equ, M::neu, M::ltu, M::leu, M::gtu, M::geu, M::nan) ? unordered : 0U);
}

// The lanes in which the comparison holds, for the operands' bits from `shift` up.
LaneMask compare(const Step& step, Type type, unsigned shift) {
  const unsigned accepted = accepted_orderings(step.in);
  const Register& a = step[1];
  const Register& b = step[2];
  u64 below = 0, same = 0, above = 0;
  const auto compare_by = [&](auto value) {
    for (u64 lane = 0; lane < warp_size; ++lane) {
      const auto x = value(a[lane] >> shift), y = value(b[lane] >> shift);
      below |= u64{x < y} << lane;
      same |= u64{x == y} << lane;
      above |= u64{x > y} << lane;
    }
  };
  const bool ftz = step.in.has(Mod::ftz);
  if (type.is_float()) {
    with_format(type, [&](auto format) { compare_by([=](u64 bits) { return decode<decltype(format)>(bits, ftz); }); });
  } else {
    // With its sign bit at the top, an integer of any type compares as a signed one does. This form vectorizes.
    const u64 spare_bits = 64 - type.bits;
    const u64 flip = type.kind == Type::signed_integer ? 0 : u64{1} << 63;
    compare_by([=](u64 bits) { return static_cast<i64>(bits << spare_bits ^ flip); });
  }
  const auto if_accepted = [&](Ordering ordering, u64 lanes) { return (accepted & ordering) != 0 ? lanes : 0; };
  return static_cast<LaneMask>(if_accepted(less, below) | if_accepted(equal, same) | if_accepted(greater, above) |
                               if_accepted(unordered, ~(below | same | above)));
}

LaneMask join_with_predicate(const Step& step, LaneMask holds) {
  if (step.in.has(Mod::and_)) return holds & step.predicate(3);
  if (step.in.has(Mod::or_)) return holds | step.predicate(3);
  if (step.in.has(Mod::xor_)) return holds ^ step.predicate(3);
  return holds;
}

// What `set` writes for true, in a scalar or in each half of a pair.
u64 true_value(Type result, bool pair) {
  if (!result.is_float()) return low_bits(pair ? 16 : result.bits);
  return pair || result.bits == 16 ? F16::encode(1) : F32::encode(1.0F);
}

}  // namespace

void execute_compare(const Step& step) {
  const Instruction& in = step.in;
  const Type type = in.op == Op::set ? in.source : in.type;
  if (type.kind == Type::none) unsupported(in);
  const bool pair = type.kind == Type::half_pair;
  const LaneMask holds = compare(step, type, 0);
  const u64 first = join_with_predicate(step, holds);
  const u64 second = join_with_predicate(step, pair ? compare(step, type, 16) : ~holds);

  const u64 yes = in.op == Op::set ? true_value(in.type, pair) : 1;
  const u64 upper_yes = in.op == Op::set && pair ? yes << 16 : 0;
  step.assign(step[0], [&](u64 lane) { return (-(first >> lane & 1) & yes) | (-(second >> lane & 1) & upper_yes); });
  if (const std::vector<u32>& results = step.operand(0).items; results.size() == 2) {
    step.assign(step.registers[results[1]], [&](u64 lane) { return second >> lane & 1; });
  }
}

void execute_classify(const Step& step) {
  const Instruction& in = step.in;
  with_format(in.type, [&](auto format) {
    step.map<1>([&](u64 bits) {
      const auto x = decltype(format)::decode(bits);
      if (in.has(Mod::finite)) return std::isfinite(x);
      if (in.has(Mod::infinite)) return std::isinf(x);
      return std::isnan(x) == in.has(Mod::notanumber);
    });
  });
}

}  // namespace ptxsim
