// Moves, loads, stores and atomics. Every access is checked for alignment and bounds.
#include "step.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

// The registers of an operand that may be a vector.
class Elements {
 public:
  Elements(const Step& step, std::size_t index) : registers_(step.registers), operand_(step.operand(index)) {}
  std::size_t size() const { return std::max<std::size_t>(operand_.items.size(), 1); }
  Register& operator[](std::size_t i) const { return registers_[i == 0 ? operand_.reg : operand_.items[i]]; }

 private:
  Register* registers_;
  const Operand& operand_;
};

bool holds(Extent extent, u64 address, u64 size) {
  return extent.size >= size && address - extent.start <= extent.size - size;
}

Extent extent_holding(const Step& step, u64 address, u64 size) {
  for (const std::vector<Extent>* extents : {&step.block.frames, &step.block.accessible}) {
    for (const Extent& extent : *extents) {
      if (holds(extent, address, size)) return extent;
    }
  }
  fail("address out of bounds in " + step.in.opcode);
}

// Where in host memory each lane's access of `size` bytes goes.
Register checked_addresses(const Step& step, std::size_t operand, u64 size) {
  if (size == 0) unsupported(step.in);
  const u64 offset = step.operand(operand).offset;
  const u64 window = step.in.has(Mod::shared) ? step.block.shared.address() : 0;
  const u64 address_mask = low_bits(step.in.has(Mod::shared) ? 32 : 64);
  Register addresses = step[operand];
  Extent recent;  // neighbouring lanes mostly touch the same array
  for_each_lane(step.lanes, [&](unsigned lane) {
    const u64 address = window + ((addresses[lane] + offset) & address_mask);
    if ((address & (size - 1)) != 0) fail("misaligned address in " + step.in.opcode);
    if (!holds(recent, address, size)) recent = extent_holding(step, address, size);
    addresses[lane] = address;
  });
  return addresses;
}

template <class Word>
u64 read_word(u64 address) {
  Word word;
  std::memcpy(&word, host_pointer(address), sizeof word);
  return word;
}

u64 read(u64 address, u64 size) {
  if (size == 1) return read_word<unsigned char>(address);
  if (size == 2) return read_word<u16>(address);
  return size == 4 ? read_word<u32>(address) : read_word<u64>(address);
}

void write(u64 address, u64 size, u64 value) { std::memcpy(host_pointer(address), &value, size); }

u64 atomic_float_sum(const Instruction& in, u64 a, u64 b) {
  if (!in.has(Mod::add)) unsupported(in);
  const auto half_sum = [](u64 x, u64 y) { return F16::encode(F16::decode(x) + F16::decode(y)); };
  if (in.type.kind == Type::half_pair) return half_sum(a, b) | half_sum(a >> 16, b >> 16) << 16;
  if (in.type.bits == 16) return half_sum(a, b);
  if (in.type.bits == 64) return F64::encode(F64::decode(a) + F64::decode(b));
  const bool ftz = !in.has(Mod::shared);  // as the PTX ISA notes for atom.add.f32
  const u64 sum = F32::encode(decode<F32>(a, ftz) + decode<F32>(b, ftz));
  return ftz ? F32::flush(sum) : sum;
}

}  // namespace

void execute_move(const Step& step) {
  const Instruction& in = step.in;
  const Elements to(step, 0);
  const Elements from(step, 1);
  if (to.size() == 1 && from.size() == 1) {
    const u64 window = in.op == Op::cvta && in.has(Mod::shared) ? step.block.shared.address() : 0;
    const u64 offset = step.operand(1).offset + (in.has(Mod::to) ? -window : window);
    return step.map<1>([=](u64 a) { return a + offset; });
  }
  if (to.size() > 1 && from.size() > 1) unsupported(in);
  const u64 to_width = in.type.bits / to.size();
  const u64 from_width = in.type.bits / from.size();
  Register whole{};
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Register& part = from[i];
    for (unsigned lane = 0; lane < warp_size; ++lane)
      whole[lane] |= (part[lane] & low_bits(from_width)) << from_width * i;
  }
  for (std::size_t i = 0; i < to.size(); ++i) {
    Register& part = to[i];
    for_each_lane(step.lanes, [&](unsigned lane) { part[lane] = whole[lane] >> to_width * i; });
  }
}

void execute_load(const Step& step) {
  const Elements values(step, 0);
  const Type type = step.in.type;
  const u64 size = type.bits / 8;
  const Register addresses = checked_addresses(step, 1, size * values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    Register& value = values[i];
    for_each_lane(step.lanes,
                  [&](unsigned lane) { value[lane] = extend(read(addresses[lane] + i * size, size), type); });
  }
}

void execute_store(const Step& step) {
  const Elements values(step, 1);
  const u64 size = step.in.type.bits / 8;
  const Register addresses = checked_addresses(step, 0, size * values.size());
  for_each_lane(step.lanes, [&](unsigned lane) {
    const u64 address = addresses[lane];
    for (std::size_t i = 0; i < values.size(); ++i) write(address + i * size, size, values[i][lane]);
  });
}

void execute_atomic(const Step& step) {
  const Instruction& in = step.in;
  const std::size_t first = in.op == Op::atom ? 1 : 0;  // red has no result
  const u64 size = in.type.bits / 8;
  if (!step.operand(first + 1).items.empty()) unsupported(in);
  const Register addresses = checked_addresses(step, first, size);
  for_each_lane(step.lanes, [&](unsigned lane) {
    const u64 address = addresses[lane];
    const u64 old = read(address, size);
    const u64 value = step[first + 1][lane];
    if (!in.has(Mod::cas)) {
      write(address, size, in.type.is_float() ? atomic_float_sum(in, old, value) : combine_integers(in, old, value));
    } else if (old == (value & low_bits(in.type.bits))) {
      write(address, size, step[first + 2][lane]);
    }
    if (in.op == Op::atom) step[0][lane] = old;
  });
}

}  // namespace ptxsim
