#include "races.hpp"

#include <algorithm>
#include <sstream>

#include "values.hpp"

namespace ptxsim {

Strength strength_of(const Instruction& in) {
  const bool is_strong =
      in.op == Op::atom || in.op == Op::red || in.has_any(Mod::volatile_, Mod::relaxed, Mod::acquire, Mod::release);
  return !is_strong ? Strength::plain : in.has(Mod::cta) ? Strength::block : Strength::device;
}

std::string describe(const History& history, Access access) {
  const Origin& origin = history.origin(access);
  const std::string stream = " on stream " + std::to_string(origin.stream);
  if (origin.call == nullptr) return "a fill" + stream;
  std::string instruction;
  for (const auto& [name, function] : origin.call->program->functions) {
    for (const Instruction& in : function.code) {
      if (in.number == access.instruction) instruction = in.opcode + " at line " + std::to_string(in.line);
    }
  }
  return instruction + ", in thread " + std::to_string(access.thread) + " of block " + std::to_string(origin.index) +
         " of kernel " + origin.call->name + stream;
}

std::string RaceCheck::place() const {
  std::ostringstream text;
  text << (shadow_.is_shared() ? "shared" : "global") << " memory at 0x" << std::hex << address_ << std::dec;
  const KernelCall* const call = order_.history().origin(self_).call;
  if (shadow_.is_shared() || call == nullptr) return text.str();
  for (const Bytes& buffer : call->launch.memory) {
    const u64 offset = address_ - reinterpret_cast<u64>(buffer.data);
    if (offset < buffer.size) text << " (byte " << offset << " of " << buffer.size << ")";
  }
  return text.str();
}

void RaceCheck::report_race(Access earlier) const {
  fail("race in " + place() + ":\n  " + describe(order_.history(), self_) + "\nis not ordered after\n  " +
       describe(order_.history(), earlier));
}

inline void RaceCheck::check_unwritten_read() const {
  if (shadow_.is_shared() && !order_.history().origin(self_).call->launch.may_read_unwritten_shared) report_unwritten();
}

void RaceCheck::report_unwritten() const {
  fail("nothing wrote the " + place() + " that is read by\n  " + describe(order_.history(), self_));
}

// Two strong accesses need no order if the scope of each includes the other's thread.
bool RaceCheck::tolerates(ScopedAccess earlier) const {
  const Strength weaker = std::min(strength_, earlier.strength);
  return weaker == Strength::device || (weaker == Strength::block && order_.made(earlier.access)) ||
         follows(earlier.access);
}

// The write that gave the cell its value, if this access races with it. To follow a strong read of that value is to
// follow the write. A read is also safe after any other write of the same value.
std::optional<Access> RaceCheck::unordered_write(Cell& cell, bool overwrites) const {
  const Contention& more = shadow_.contention(cell);
  const auto follows_a_witness = [&] {
    return std::any_of(more.witnesses.rbegin(), more.witnesses.rend(), [&](const Witness& witness) {
      return (witness.is_read || !overwrites) && follows(witness.access);
    });
  };
  const Access strong_write = more.strong_write.access;
  if (strong_write.epoch != 0 && follows(strong_write)) return std::nullopt;
  if (!follows(cell.write) && !follows_a_witness()) return cell.write;
  if (!tolerates(more.strong_write) && !follows_a_witness()) return strong_write;
  return std::nullopt;
}

// An access that relied on the cell's value, if a write that changes the value races with one.
std::optional<Access> RaceCheck::unordered_read(Cell& cell) const {
  for (const Access read : cell.reads) {
    if (!follows(read)) return read;
  }
  for (const Witness& witness : shadow_.contention(cell).witnesses) {
    if (!tolerates(witness)) return witness.access;
  }
  return std::nullopt;
}

// 0 within a warp, 1 within a block, 2 within a stream, and otherwise 3.
unsigned RaceCheck::distance(Access a, Access b) const {
  const Origin& of_a = order_.history().origin(a);
  const Origin& of_b = order_.history().origin(b);
  if (&of_a == &of_b) return a.thread / warp_size == b.thread / warp_size ? 0 : 1;
  return of_a.stream == of_b.stream ? 2 : 3;
}

// A read replaces one that it follows. Failing that, the two that lie furthest apart are kept: a barrier that orders
// both of them before a write orders the others too.
inline void RaceCheck::add_reader(Cell& cell) const {
  auto& [first, second] = cell.reads;
  if (follows(first)) {
    first = self_;
  } else if (follows(second) || distance(first, self_) > distance(first, second)) {
    second = self_;
  }
}

void RaceCheck::add_witness(Cell& cell, bool is_read) const {
  shadow_.contention(cell).witnesses.push_back({{self_, strength_}, is_read});
}

void RaceCheck::check_contended_read(Cell& cell) const {
  const bool is_written = cell.write.epoch != 0 || shadow_.contention(cell).strong_write.access.epoch != 0;
  if (!is_written) check_unwritten_read();
  if (const std::optional<Access> write = unordered_write(cell, false)) report_race(*write);
}

void RaceCheck::read(unsigned thread, u64 address) {
  self_ = order_.access(thread, in_);
  address_ = address;
  const Shadow::Cells cells = shadow_.cells(address, size_);
  for (Cell& cell : cells) {
    if (cell.contention != 0) {
      check_contended_read(cell);
    } else if (cell.write.epoch == 0) {
      check_unwritten_read();
    } else if (!follows(cell.write)) {
      report_race(cell.write);
    }
    strength_ == Strength::plain ? add_reader(cell) : add_witness(cell, true);
  }
  // `red` returns nothing, and so cannot acquire.
  if (strength_ != Strength::plain && in_.op != Op::red)
    order_.observe(thread, in_, shadow_.contention(*cells.first).released);
}

void RaceCheck::write_contended(Cell& cell, bool changes_value) const {
  Contention& more = shadow_.contention(cell);
  const bool is_written = cell.write.epoch != 0 || more.strong_write.access.epoch != 0;
  if (is_written && !changes_value) return add_witness(cell, false);
  if (const std::optional<Access> write = unordered_write(cell, true)) report_race(*write);
  if (const std::optional<Access> read = unordered_read(cell)) report_race(*read);
  if (strength_ == Strength::plain) {
    more = {};
    cell = {self_, {}, cell.contention};
  } else {
    // The plain accesses stay, since the next strong one need not follow this one but must follow them.
    more.strong_write = {self_, strength_};
    more.witnesses.clear();
  }
}

void RaceCheck::write(unsigned thread, u64 address, bool changes_value) {
  self_ = order_.access(thread, in_);
  address_ = address;
  const Shadow::Cells cells = shadow_.cells(address, size_);
  for (Cell& cell : cells) {
    const bool is_plain = strength_ == Strength::plain && cell.contention == 0;
    if (is_plain && follows(cell.write) && follows(cell.reads[0]) && follows(cell.reads[1])) {
      cell = {self_, {}, 0};
    } else {
      write_contended(cell, changes_value);
    }
  }
  if (strength_ != Strength::plain) order_.publish(thread, in_, shadow_.contention(*cells.first).released);
}

void check_fill(BlockOrder& order, Shadow& global, const Fill& fill) {
  const Instruction plain;
  const u64 end = reinterpret_cast<u64>(fill.to) + fill.size;
  for (u64 address = end - fill.size, size = 0; address < end; address += size) {
    for (size = 16; address % size != 0 || address + size > end;) size /= 2;
    const auto* const bytes = static_cast<const unsigned char*>(host_pointer(address));
    const bool changes = std::any_of(bytes, bytes + size, [&](unsigned char byte) { return byte != fill.byte; });
    RaceCheck(order, global, plain, size).write(0, address, changes);
  }
}

}  // namespace ptxsim
