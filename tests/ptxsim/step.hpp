// One instruction, executed by some of a warp's threads. Decoding it once for all of them makes the simulator fast.
#pragma once
#include <array>
#include <memory>

#include "polls.hpp"
#include "program.hpp"
#include "ptxsim.hpp"
#include "shadow.hpp"

namespace ptxsim {

using Register = std::array<u64, warp_size>;

// The lanes in which a predicate operand holds.
inline LaneMask lanes_where(const Register& predicate, bool negated) {
  u64 lanes = 0;
  for (u64 lane = 0; lane < warp_size; ++lane) lanes |= (predicate[lane] & 1) << lane;
  return static_cast<LaneMask>(negated ? ~lanes : lanes);
}

// What a block's polls tell the scheduler.
struct Progress {
  bool saw_something_new = false;
  u64 repeats = 0;
  Access poll{};  // the last that was a repeat
  u64 address = 0;
};

// What the warps of a running block share.
struct Block {
  const Program& program;
  const Launch& launch;
  Storage shared;
  Shadow& global_shadow;
  Counts& counts;
  Shadow shared_shadow{true};
  std::vector<Extent> shared_variables = {};  // with `globals` and a warp's frames, every address that may be touched
  std::vector<Extent> globals = {};
  unsigned index = 0;
  std::unique_ptr<BlockOrder> order = {};
  Progress progress = {};
  bool all_so_far = true;  // the vote of bar.red.and, while threads arrive
};

// What a warp keeps from one function to another.
struct WarpState {
  unsigned first_thread;
  std::vector<Extent> frames = {};  // of the kernel, then of the calls in progress
  Polls polls = {};
  bool spins = false;  // whether its last strong access was a repeated poll
};

struct Step {
  const Instruction& in;
  LaneMask lanes;
  Register* registers;
  Block& block;
  WarpState& warp;

  const Operand& operand(std::size_t index) const {
    if (index >= in.operands.size()) fail("too few operands for " + in.opcode);
    return in.operands[index];
  }
  Register& operator[](std::size_t index) const { return registers[operand(index).reg]; }
  LaneMask predicate(std::size_t index) const { return lanes_where((*this)[index], operand(index).negated); }

  // Sets a register to value_in(lane) in the lanes that take part. Idle lanes are computed too, so that it vectorizes.
  template <class Value>
  void assign(Register& to, Value value_in) const {
    Register values;
    for (u64 lane = 0; lane < warp_size; ++lane) values[lane] = value_in(lane);
    if (lanes == ~LaneMask{0}) {
      to = values;
    } else {
      for_each_lane(lanes, [&](unsigned lane) { to[lane] = values[lane]; });
    }
  }

  // Sets operand 0 to compute(operand 1, ..., operand Arity).
  template <std::size_t Arity, class Compute>
  void map(Compute compute) const {
    if (in.operands.size() != Arity + 1) fail("wrong number of operands for " + in.opcode);
    map(compute, std::make_index_sequence<Arity>{});
  }

 private:
  template <class Compute, std::size_t... Index>
  void map(Compute compute, std::index_sequence<Index...> /*sources*/) const {
    const u64* const sources[] = {(*this)[Index + 1].data()...};
    assign((*this)[0], [&](u64 lane) -> u64 { return compute(sources[Index][lane]...); });
  }
};

void execute_integer(const Step& step);
void execute_add_with_carry(const Step& step, LaneMask& carries);
void execute_float(const Step& step);
void execute_approximate(const Step& step);
void execute_convert(const Step& step);
void execute_compare(const Step& step);
void execute_classify(const Step& step);
void execute_move(const Step& step);
void execute_load(const Step& step);
void execute_store(const Step& step);
void execute_atomic(const Step& step);
void execute_collective(const Step& step);
void execute_matrix_product(const Step& step);

// The integer operation that an atom, red or redux instruction names.
u64 combine_integers(const Instruction& in, u64 a, u64 b);

}  // namespace ptxsim
