// Finds data races, and reads of shared memory that nothing wrote. README.md states the rules.
#pragma once
#include <optional>

#include "shadow.hpp"

namespace ptxsim {

Strength strength_of(const Instruction& in);

// Such as "st.global.u32 at line 40, in thread 1 of block 0 of kernel k on stream 0".
std::string describe(const History& history, Access access);

// Checks and records the accesses of one instruction to one kind of memory. A shared address is an offset.
class RaceCheck {
 public:
  RaceCheck(BlockOrder& order, Shadow& shadow, const Instruction& in, u64 size)
      : order_(order), shadow_(shadow), in_(in), strength_(strength_of(in)), size_(size) {}

  void read(unsigned thread, u64 address);
  void write(unsigned thread, u64 address, bool changes_value);

 private:
  bool follows(Access earlier) const { return order_.is_after(self_.thread, earlier); }
  bool tolerates(ScopedAccess earlier) const;
  std::optional<Access> unordered_write(Cell& cell, bool overwrites) const;
  std::optional<Access> unordered_read(Cell& cell) const;
  unsigned distance(Access a, Access b) const;
  void add_reader(Cell& cell) const;
  void add_witness(Cell& cell, bool is_read) const;
  void check_contended_read(Cell& cell) const;
  void write_contended(Cell& cell, bool changes_value) const;
  std::string place() const;
  [[noreturn]] void report_race(Access earlier) const;
  void check_unwritten_read() const;
  [[noreturn]] void report_unwritten() const;

  BlockOrder& order_;
  Shadow& shadow_;
  const Instruction& in_;
  Strength strength_;
  u64 size_;
  Access self_{};  // the access being checked
  u64 address_ = 0;
};

void check_fill(BlockOrder& order, Shadow& global, const Fill& fill);

}  // namespace ptxsim
