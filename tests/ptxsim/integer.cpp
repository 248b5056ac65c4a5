// Integer, bit and predicate instructions.
#include "step.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

__extension__ using u128 = unsigned __int128;

u128 extend_to_128(u64 value, Type type) {
  const u64 low = extend(value, type);
  return type.kind == Type::signed_integer ? static_cast<u128>(static_cast<i64>(low)) : low;
}

// Apart, so that a loop of them vectorizes.
inline u64 low_product(u64 a, u64 b, Type type) { return extend(a, type) * extend(b, type); }

u64 product(u64 a, u64 b, Type type, bool high) {
  if (!high) return low_product(a, b, type);
  return static_cast<u64>(extend_to_128(a, type) * extend_to_128(b, type) >> type.bits);
}

u64 minimum(u64 a, u64 b, Type type) { return order_key(a, type) < order_key(b, type) ? a : b; }
u64 maximum(u64 a, u64 b, Type type) { return order_key(a, type) < order_key(b, type) ? b : a; }
bool is_negative(u64 a, Type type) { return type.kind == Type::signed_integer && (a >> (type.bits - 1) & 1) != 0; }
u64 magnitude(u64 a, Type type) { return is_negative(a, type) ? -extend(a, type) : extend(a, type); }

// PTX leaves division by zero unspecified.
u64 quotient(u64 a, u64 b, Type type) {
  const u64 divisor = magnitude(b, type);
  if (divisor == 0) return ~u64{0};
  const u64 size = magnitude(a, type) / divisor;
  return is_negative(a ^ b, type) ? -size : size;
}

u64 shift_right(u64 a, u64 count, Type type) {
  return static_cast<u64>(extend_to_128(a, type) >> std::min<u64>(count, 64));
}

u64 bit_length(u64 a) { return a == 0 ? 0 : static_cast<u64>(64 - __builtin_clzll(a)); }

u64 funnel_shift(const Instruction& in, u64 low, u64 high, u64 count) {
  const u64 both = high << 32 | (low & low_bits(32));
  count = in.has(Mod::clamp) ? std::min<u64>(count & low_bits(32), 32) : count & 31;
  return in.has(Mod::l) ? both << count >> 32 : both >> count;
}

u64 truth_table(u64 a, u64 b, u64 c, u64 table) {
  u64 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

u64 permute_bytes(u64 low, u64 high, u64 selectors) {
  const u64 both = high << 32 | (low & low_bits(32));
  u64 result = 0;
  for (unsigned i = 0; i < 4; ++i, selectors >>= 4) {
    const u64 byte = both >> 8 * (selectors & 7) & 255;
    result |= (selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
  }
  return result;
}

u64 extract_field(u64 a, u64 position, u64 length, Type type) {
  if (length == 0) return 0;
  return extend(shift_right(a, position, type), {type.kind, std::min(static_cast<unsigned>(length), type.bits)});
}

u64 insert_field(u64 field, u64 into, u64 position, u64 length) {
  if (position >= 64) return into;
  const u64 mask = low_bits(length) << position;
  return (into & ~mask) | (field << position & mask);
}

u64 find_top_bit(const Instruction& in, u64 a) {
  const u64 length = bit_length(extend(is_negative(a, in.type) ? ~a : a, in.type));
  return length != 0 && in.has(Mod::shiftamt) ? in.type.bits - length : length - 1;
}

u64 reverse_bits(u64 a, unsigned bits) {
  u64 result = 0;
  for (unsigned i = 0; i < bits; ++i) result |= (a >> i & 1) << (bits - 1 - i);
  return result;
}

void execute_saturating(const Step& step) {
  const Instruction& in = step.in;
  if (in.op != Op::add && in.op != Op::sub) unsupported(in);
  step.map<2>([&](u64 a, u64 b) {
    const auto sum =
        static_cast<i64>(extend(a, in.type) + (in.op == Op::add ? extend(b, in.type) : -extend(b, in.type)));
    return static_cast<u64>(std::clamp<i64>(sum, INT32_MIN, INT32_MAX));
  });
}

}  // namespace

void execute_integer(const Step& step) {
  const Instruction& in = step.in;
  const Type type = in.type;
  const bool high = in.has(Mod::hi);
  if (type.kind == Type::none || in.has(Mod::relu)) unsupported(in);
  if (in.has(Mod::sat)) return execute_saturating(step);
  switch (in.op) {
    case Op::add:
      return step.map<2>([](u64 a, u64 b) { return a + b; });
    case Op::sub:
      return step.map<2>([](u64 a, u64 b) { return a - b; });
    case Op::mul:
      if (!high) return step.map<2>([=](u64 a, u64 b) { return low_product(a, b, type); });
      return step.map<2>([=](u64 a, u64 b) { return product(a, b, type, high); });
    case Op::mad:
      if (!high) return step.map<3>([=](u64 a, u64 b, u64 c) { return low_product(a, b, type) + c; });
      return step.map<3>([=](u64 a, u64 b, u64 c) { return product(a, b, type, high) + c; });
    case Op::div:
      return step.map<2>([=](u64 a, u64 b) { return quotient(a, b, type); });
    case Op::rem:
      return step.map<2>([=](u64 a, u64 b) { return a - quotient(a, b, type) * b; });
    case Op::neg:
      return step.map<1>([](u64 a) { return -a; });
    case Op::abs:
      return step.map<1>([=](u64 a) { return magnitude(a, type); });
    case Op::min:
      return step.map<2>([=](u64 a, u64 b) { return minimum(a, b, type); });
    case Op::max:
      return step.map<2>([=](u64 a, u64 b) { return maximum(a, b, type); });
    case Op::and_:
      return step.map<2>([](u64 a, u64 b) { return a & b; });
    case Op::or_:
      return step.map<2>([](u64 a, u64 b) { return a | b; });
    case Op::xor_:
      return step.map<2>([](u64 a, u64 b) { return a ^ b; });
    case Op::not_:
      return step.map<1>([](u64 a) { return ~a; });
    case Op::lop3:
      return step.map<4>(truth_table);
    case Op::shl:
      return step.map<2>([](u64 a, u64 b) { return static_cast<u32>(b) < 64 ? a << (b & 63) : 0; });
    case Op::shr:
      return step.map<2>([=](u64 a, u64 b) { return shift_right(a, static_cast<u32>(b), type); });
    case Op::shf:
      return step.map<3>([&](u64 a, u64 b, u64 c) { return funnel_shift(in, a, b, c); });
    case Op::prmt:
      return step.map<3>(permute_bytes);
    case Op::bfe:
      return step.map<3>([=](u64 a, u64 b, u64 c) { return extract_field(a, b & 255, c & 255, type); });
    case Op::bfi:
      return step.map<4>([](u64 a, u64 b, u64 c, u64 d) { return insert_field(a, b, c & 255, d & 255); });
    case Op::bmsk:
      if (!in.has(Mod::clamp)) unsupported(in);
      return step.map<2>(
          [](u64 a, u64 b) { return insert_field(~u64{0}, 0, std::min<u64>(u32(a), 32), std::min<u64>(u32(b), 32)); });
    case Op::bfind:
      return step.map<1>([&](u64 a) { return find_top_bit(in, a); });
    case Op::clz:
      return step.map<1>([=](u64 a) { return type.bits - bit_length(extend(a, type)); });
    case Op::popc:
      return step.map<1>([=](u64 a) { return std::bitset<64>(extend(a, type)).count(); });
    case Op::brev:
      return step.map<1>([=](u64 a) { return reverse_bits(a, type.bits); });
    default:
      unsupported(in);
  }
}

void execute_add_with_carry(const Step& step, LaneMask& carries) {
  const Instruction& in = step.in;
  const bool multiplies = in.op == Op::mad || in.op == Op::madc;
  const bool subtracts = in.op == Op::sub || in.op == Op::subc;
  const bool takes_carry = in.op == Op::addc || in.op == Op::subc || in.op == Op::madc;
  const u64 mask = low_bits(in.type.bits);
  for_each_lane(step.lanes, [&](unsigned lane) {
    const u128 a =
        mask & (multiplies ? product(step[1][lane], step[2][lane], in.type, in.has(Mod::hi)) : step[1][lane]);
    const u128 b = u128{mask & step[multiplies ? 3 : 2][lane]} + (takes_carry ? carries >> lane & 1 : 0);
    const u128 result = subtracts ? a - b : a + b;
    step[0][lane] = static_cast<u64>(result);
    if (in.has(Mod::cc)) carries = (carries & ~(1U << lane)) | (result > mask ? 1U << lane : 0);
  });
}

u64 combine_integers(const Instruction& in, u64 a, u64 b) {
  a = extend(a, in.type);
  b = extend(b, in.type);
  if (in.has(Mod::add)) return a + b;
  if (in.has(Mod::min)) return minimum(a, b, in.type);
  if (in.has(Mod::max)) return maximum(a, b, in.type);
  if (in.has(Mod::and_)) return a & b;
  if (in.has(Mod::or_)) return a | b;
  if (in.has(Mod::xor_)) return a ^ b;
  if (in.has(Mod::exch)) return b;
  if (in.has(Mod::inc)) return a >= b ? 0 : a + 1;
  if (in.has(Mod::dec)) return a == 0 || a > b ? b : a - 1;
  unsupported(in);
}

}  // namespace ptxsim
