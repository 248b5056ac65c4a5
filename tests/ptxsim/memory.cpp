// Moves, loads, stores and atomics. Every access is checked for alignment, bounds and races.
#include "races.hpp"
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

enum class Space { frame, shared, global };

std::pair<Extent, Space> extent_holding(const Step& step, u64 address, u64 size) {
  const bool is_shared = holds({step.block.shared.address(), step.block.program.shared_size}, address, size);
  for (const Extent& extent : step.warp.frames) {
    if (holds(extent, address, size)) return {extent, Space::frame};
  }
  for (const Extent& extent : is_shared ? step.block.shared_variables : step.block.globals) {
    if (holds(extent, address, size)) return {extent, is_shared ? Space::shared : Space::global};
  }
  fail("address out of bounds in " + step.in.opcode);
}

// The accesses of `size` bytes that the lanes make through an operand.
class Accesses {
 public:
  Accesses(const Step& step, std::size_t operand, u64 size)
      : step_(step),
        addresses_(step[operand]),
        shared_check_(*step.block.order, step.block.shared_shadow, step.in, size),
        global_check_(*step.block.order, step.block.global_shadow, step.in, size) {
    if (size == 0) unsupported(step.in);
    const u64 offset = step.operand(operand).offset;
    const u64 window = step.in.has(Mod::shared) ? step.block.shared.address() : 0;
    const u64 address_mask = low_bits(step.in.has(Mod::shared) ? 32 : 64);
    std::pair<Extent, Space> recent;  // neighbouring lanes mostly touch the same array
    for_each_lane(step.lanes, [&](unsigned lane) {
      const u64 address = window + ((addresses_[lane] + offset) & address_mask);
      if ((address & (size - 1)) != 0) fail("misaligned address in " + step.in.opcode);
      if (!holds(recent.first, address, size)) recent = extent_holding(step, address, size);
      addresses_[lane] = address;
      if (recent.second != Space::frame) (recent.second == Space::shared ? shared_ : global_) |= 1U << lane;
    });
    if (step.in.has(Mod::const_)) global_ = 0;  // No kernel can write it.
    if ((shared_ | global_) != 0) step.warp.polls.note(addresses_[first_lane(shared_ | global_)]);
  }

  // The address in host memory.
  u64 operator[](unsigned lane) const { return addresses_[lane]; }

  void check_reads(LaneMask lanes) {
    for_each_lane(lanes & shared_, [&](unsigned lane) { shared_check_.read(thread(lane), shared_offset(lane)); });
    for_each_lane(lanes & global_, [&](unsigned lane) { global_check_.read(thread(lane), addresses_[lane]); });
  }

  void check_write(unsigned lane, bool changes_value) {
    if (shared_ >> lane & 1) shared_check_.write(thread(lane), shared_offset(lane), changes_value);
    if (global_ >> lane & 1) global_check_.write(thread(lane), addresses_[lane], changes_value);
  }

  // For a strong read that changed no memory, once it has set its result.
  void count_as_poll() const {
    if ((shared_ | global_) == 0) return;
    Polls& polls = step_.warp.polls;
    polls.note(u64{step_.in.number} << 32 | step_.lanes);
    for_each_lane(step_.lanes, [&](unsigned lane) { polls.note(step_[0][lane]); });
    Progress& progress = step_.block.progress;
    step_.warp.spins = polls.is_repeat();
    if (!step_.warp.spins) {
      progress.saw_something_new = true;
      return;
    }
    const unsigned lane = first_lane(shared_ | global_);
    ++progress.repeats;
    progress.poll = step_.block.order->access(thread(lane), step_.in);
    progress.address = shared_ >> lane & 1 ? shared_offset(lane) : addresses_[lane];
  }

 private:
  unsigned thread(unsigned lane) const { return step_.warp.first_thread + lane; }
  u64 shared_offset(unsigned lane) const { return addresses_[lane] - step_.block.shared.address(); }

  const Step& step_;
  Register addresses_;
  LaneMask shared_ = 0;
  LaneMask global_ = 0;
  RaceCheck shared_check_;
  RaceCheck global_check_;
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

template <class Word>
bool write_word(u64 address, u64 value) {
  const auto word = static_cast<Word>(value);
  const bool changes = read_word<Word>(address) != word;
  std::memcpy(host_pointer(address), &word, sizeof word);
  return changes;
}

// Returns whether the memory held something else.
bool write(u64 address, u64 size, u64 value) {
  if (size == 1) return write_word<unsigned char>(address, value);
  if (size == 2) return write_word<u16>(address, value);
  return size == 4 ? write_word<u32>(address, value) : write_word<u64>(address, value);
}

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
    const u64 mask = low_bits(from_width);
    for (unsigned lane = 0; lane < warp_size; ++lane) whole[lane] |= (part[lane] & mask) << from_width * i;
  }
  for (std::size_t i = 0; i < to.size(); ++i) {
    step.assign(to[i], [&](u64 lane) { return whole[lane] >> to_width * i; });
  }
}

void execute_load(const Step& step) {
  const Elements values(step, 0);
  const Type type = step.in.type;
  const u64 size = type.bits / 8;
  Accesses addresses(step, 1, size * values.size());
  addresses.check_reads(step.lanes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    Register& value = values[i];
    for_each_lane(step.lanes,
                  [&](unsigned lane) { value[lane] = extend(read(addresses[lane] + i * size, size), type); });
  }
  if (strength_of(step.in) != Strength::plain) addresses.count_as_poll();
}

void execute_store(const Step& step) {
  const Elements values(step, 1);
  const u64 size = step.in.type.bits / 8;
  Accesses addresses(step, 0, size * values.size());
  for_each_lane(step.lanes, [&](unsigned lane) {
    bool changes = false;
    for (std::size_t i = 0; i < values.size(); ++i) changes |= write(addresses[lane] + i * size, size, values[i][lane]);
    addresses.check_write(lane, changes);
  });
}

void execute_atomic(const Step& step) {
  const Instruction& in = step.in;
  const std::size_t first = in.op == Op::atom ? 1 : 0;  // red has no result
  const u64 size = in.type.bits / 8;
  if (!step.operand(first + 1).items.empty()) unsupported(in);
  Accesses addresses(step, first, size);
  bool changes_any = false;
  for_each_lane(step.lanes, [&](unsigned lane) {
    addresses.check_reads(1U << lane);
    const u64 old = read(addresses[lane], size);
    const u64 value = step[first + 1][lane];
    if (!in.has(Mod::cas) || old == (value & low_bits(in.type.bits))) {
      const u64 result = in.has(Mod::cas)     ? step[first + 2][lane]
                         : in.type.is_float() ? atomic_float_sum(in, old, value)
                                              : combine_integers(in, old, value);
      const bool changes = write(addresses[lane], size, result);
      addresses.check_write(lane, changes);
      changes_any |= changes;
    }
    if (in.op == Op::atom) step[0][lane] = old;
  });
  if (in.op == Op::atom && !changes_any) addresses.count_as_poll();
}

}  // namespace ptxsim
