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

// The memory that an address operand names in each lane.
class Target {
 public:
  Target(const Step& step, std::size_t index, u64 size)
      : step_(step), base_(step[index]), offset_(step.operand(index).offset), size_(size) {
    if (size == 0) unsupported(step.in);
  }

  u64 address(unsigned lane) {
    u64 address = base_[lane] + offset_;
    if (step_.in.has(Mod::shared)) address = step_.block.shared.address() + static_cast<u32>(address);
    if ((address & (size_ - 1)) != 0) fail("misaligned address in " + step_.in.opcode);
    if (!holds(recent_, address)) recent_ = find(address);
    return address;
  }

 private:
  bool holds(Extent extent, u64 address) const {
    return extent.size >= size_ && address - extent.start <= extent.size - size_;
  }

  Extent find(u64 address) const {
    for (const std::vector<Extent>* extents : {&step_.block.frames, &step_.block.accessible}) {
      for (const Extent& extent : *extents) {
        if (holds(extent, address)) return extent;
      }
    }
    fail("address out of bounds in " + step_.in.opcode);
  }

  const Step& step_;
  const Register& base_;
  u64 offset_;
  u64 size_;
  Extent recent_;  // neighbouring lanes mostly touch the same array
};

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
  for_each_lane(step.lanes, [&](unsigned lane) {
    u64 whole = 0;
    for (std::size_t i = 0; i < from.size(); ++i) whole |= (from[i][lane] & low_bits(from_width)) << from_width * i;
    for (std::size_t i = 0; i < to.size(); ++i) to[i][lane] = whole >> to_width * i & low_bits(to_width);
  });
}

void execute_load(const Step& step) {
  const Elements values(step, 0);
  const Type type = step.in.type;
  const u64 size = type.bits / 8;
  Target target(step, 1, size * values.size());
  for_each_lane(step.lanes, [&](unsigned lane) {
    const u64 address = target.address(lane);
    for (std::size_t i = 0; i < values.size(); ++i) values[i][lane] = extend(read(address + i * size, size), type);
  });
}

void execute_store(const Step& step) {
  const Elements values(step, 1);
  const u64 size = step.in.type.bits / 8;
  Target target(step, 0, size * values.size());
  for_each_lane(step.lanes, [&](unsigned lane) {
    const u64 address = target.address(lane);
    for (std::size_t i = 0; i < values.size(); ++i) write(address + i * size, size, values[i][lane]);
  });
}

void execute_atomic(const Step& step) {
  const Instruction& in = step.in;
  const std::size_t first = in.op == Op::atom ? 1 : 0;  // red has no result
  const u64 size = in.type.bits / 8;
  if (!step.operand(first + 1).items.empty()) unsupported(in);
  Target target(step, first, size);
  for_each_lane(step.lanes, [&](unsigned lane) {
    const u64 address = target.address(lane);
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
