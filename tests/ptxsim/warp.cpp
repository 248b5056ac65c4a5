// Control flow. The threads furthest behind run first, so that those a branch has split soon run together again.
#include "warp.hpp"

#include "races.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

u64 special_value(Special special, const Block& block, unsigned thread) {
  const Launch& launch = block.launch;
  const unsigned width = launch.threads / (launch.height * launch.depth);
  switch (special) {
    case Special::x:
      return thread % width;
    case Special::y:
      return thread / width % launch.height;
    case Special::z:
      return thread / width / launch.height;
    case Special::width:
      return width;
    case Special::height:
      return launch.height;
    case Special::depth:
      return launch.depth;
    case Special::lane:
      return thread % warp_size;
    case Special::lanes_below:
      return low_bits(thread % warp_size);
    case Special::lanes_from:
      return low_bits(warp_size) - low_bits(thread % warp_size);
    case Special::block:
      return block.index;
    case Special::grid:
      return launch.grid_id;
    default:
      return launch.blocks;
  }
}

bool is_barrier(const Instruction& in) { return in.op == Op::bar || in.op == Op::barrier; }

bool meets_warp(const Instruction& in) {
  return in.op == Op::shfl || in.op == Op::vote || in.op == Op::redux || in.op == Op::mma ||
         (is_barrier(in) && in.has(Mod::warp));
}

// Whether other threads may rightly see the instruction's effects before the next barrier.
bool ends_turn(const Instruction& in) {
  if (in.op == Op::ld || in.op == Op::st) return strength_of(in) != Strength::plain;
  return in.op == Op::atom || in.op == Op::red || in.op == Op::membar || in.op == Op::fence;
}

// The lanes may name different masks, and then each mask is a barrier of its own.
void order_by_warp_barrier(const Step& step) {
  for (LaneMask left = step.lanes; left != 0;) {
    const auto members = static_cast<LaneMask>(step[0][first_lane(left)]);
    step.block.order->warp_barrier(step.warp.first_thread, members);
    left &= ~members;
  }
}

u64 lane_count(LaneMask lanes) { return std::bitset<warp_size>(lanes).count(); }

// A warp's registers can take a megabyte. Getting fresh pages for them would cost a small launch more than its work.
thread_local std::vector<std::vector<Register>> spare_registers;

std::vector<Register> zeroed_registers(std::size_t count) {
  if (spare_registers.empty()) return std::vector<Register>(count);
  std::vector<Register> registers = std::move(spare_registers.back());
  spare_registers.pop_back();
  registers.resize(count);
  std::memset(registers.data(), 0, count * sizeof(Register));  // Several times as fast as assign.
  return registers;
}

bool computes_in_double(const Instruction& in) {
  const auto is_double = [](Type type) { return type.bits == 64 && type.kind == Type::floating; };
  return (is_double(in.type) || is_double(in.source)) && in.op != Op::mov && in.op != Op::ld && in.op != Op::st &&
         in.op != Op::selp;
}

}  // namespace

Warp::Warp(Block& block, WarpState& state, const Function& function)
    : block_(block),
      state_(state),
      function_(function),
      frame_stride_((function.frame_size + 31) / 32 * 32),
      frames_(frame_stride_ * warp_size),
      registers_(zeroed_registers(function.register_count)) {
  for (const auto& [reg, value] : function.constants) registers_[reg].fill(value);
  for (const auto& [reg, special] : function.specials) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      registers_[reg][lane] = special_value(special, block, state.first_thread + lane);
    }
  }
  for (const auto& [reg, offset] : function.frame_offsets) {
    for (unsigned lane = 0; lane < warp_size; ++lane) registers_[reg][lane] = frame(lane) + offset;
  }
}

Warp::~Warp() { spare_registers.push_back(std::move(registers_)); }

void Warp::start(LaneMask lanes) {
  for (const auto& [reg, special] : function_.specials) {
    if (special == Special::block) registers_[reg].fill(block_.index);
  }
  live_ = lanes;
  groups_ = {{0, lanes, State::runnable}};
}

void Warp::add_group(Group group) {
  if (group.lanes == 0) return;
  auto place = groups_.begin();
  for (; place != groups_.end() && place->pc <= group.pc; ++place) {
    if (place->pc == group.pc && (place->state == State::awaiting_block) == (group.state == State::awaiting_block)) {
      *place = {group.pc, place->lanes | group.lanes, group.state};
      return;
    }
  }
  groups_.insert(place, group);
}

bool Warp::has_spinning_group() const {
  return std::any_of(groups_.begin(), groups_.end(), [](const Group& group) { return group.state == State::spinning; });
}

// For when nothing is runnable: threads that were awaited may have ended, or wait at another bar.warp.sync.
bool Warp::wake_warp_waiters() {
  LaneMask at_warp_barrier = 0;
  for (const Group& group : groups_) {
    if (group.state == State::awaiting_warp && is_barrier(function_.code[group.pc])) at_warp_barrier |= group.lanes;
  }
  const Instruction* stuck = nullptr;
  bool woke = false;
  for (Group& group : groups_) {
    if (group.state != State::awaiting_warp) continue;
    const Instruction& in = function_.code[group.pc];
    if (members_present(step_of(in, is_barrier(in) ? at_warp_barrier : group.lanes))) {
      if (is_barrier(in)) order_by_warp_barrier(step_of(in, group.lanes));
      group = {group.pc + (is_barrier(in) ? 1 : 0), group.lanes, State::runnable};
      woke = true;
    } else {
      stuck = &in;
    }
  }
  if (!woke && stuck != nullptr && !has_spinning_group()) fail("the threads named by " + stuck->opcode + " never meet");
  return woke;
}

void Warp::pass_barrier(bool all) {
  for (Group& group : groups_) {
    if (const Instruction& in = function_.code[group.pc - 1]; in.has(Mod::red)) {
      for_each_lane(group.lanes, [&](unsigned lane) { registers_[in.operands[0].reg][lane] = all; });
    }
    group.state = State::runnable;
  }
}

Warp::Pause Warp::run() {
  if (call_ && !finish_call()) return Pause::yielded;
  jumps_in_turn_ = 0;
  earlier_registers_.clear();
  for (Group& group : groups_) {
    if (group.state == State::spinning) group.state = State::runnable;
  }
  do {
    for (auto next = groups_.begin(); next != groups_.end();) {
      if (next->state != State::runnable) {
        ++next;
        continue;
      }
      const Group group = *next;
      next = groups_.erase(next);
      if (run_group(group, next == groups_.end() ? SIZE_MAX : next->pc)) return Pause::yielded;
      next = groups_.begin();
    }
  } while (wake_warp_waiters());
  return groups_.empty() ? Pause::ended : has_spinning_group() ? Pause::yielded : Pause::at_barrier;
}

bool Warp::members_present(const Step& step) const {
  if (step.in.op == Op::mma) return step.lanes == ~LaneMask{0};
  const Register& masks = step[step.in.operands.size() - 1];
  u64 members = 0, in_own_mask = 0;
  for (u64 lane = 0; lane < warp_size; ++lane) {
    members |= masks[lane] & -(u64{step.lanes} >> lane & 1);
    in_own_mask |= (masks[lane] >> lane & 1) << lane;
  }
  if ((step.lanes & ~in_own_mask) != 0) fail("a thread is missing from its own mask in " + step.in.opcode);
  return (members & live_ & ~step.lanes) == 0;
}

// Within a turn no other warp runs, so a loop that comes back to the same registers will do so for ever.
void Warp::check_for_endless_loop(const Step& jump) {
  if (++jumps_in_turn_ % (1 << 16) != 0) return;
  if (registers_ == earlier_registers_) {
    const Access access = block_.order->access(state_.first_thread + first_lane(jump.lanes), jump.in);
    fail("deadlock: a loop with no volatile or atomic read gets nowhere\n  " +
         describe(block_.order->history(), access));
  }
  earlier_registers_ = registers_;
}

// Runs a group until it branches, waits, ends, or catches up with the group at `rejoin_pc`. Returns true if it stopped
// to end the warp's turn instead.
bool Warp::run_group(Group group, std::size_t rejoin_pc) {
  std::size_t pc = group.pc;
  do {
    if (pc == function_.code.size()) {
      live_ &= ~group.lanes;
      return false;
    }
    const Instruction& in = function_.code[pc++];
    block_.counts.issued += warp_size;
    const LaneMask lanes = group.lanes & (in.guarded ? lanes_where(registers_[in.guard.reg], in.guard.negated) : ~0U);
    if (lanes == 0) continue;
    const Step step = step_of(in, lanes);
    if (in.op == Op::bra || in.op == Op::brx) {
      check_for_endless_loop(step);
      if (in.op == Op::bra) add_group({in.jumps.at(0), lanes, State::runnable});
      for_each_lane(in.op == Op::brx ? lanes : 0, [&](unsigned lane) {
        add_group({in.jumps.at(static_cast<u32>(step[0][lane])), 1U << lane, State::runnable});
      });
    } else if (in.op == Op::ret || in.op == Op::exit) {
      live_ &= ~lanes;
    } else if (meets_warp(in) && !members_present(step)) {
      add_group({pc - 1, lanes, State::awaiting_warp});
    } else if (is_barrier(in) && !in.has(Mod::warp)) {
      const bool votes = in.has(Mod::red) && in.has(Mod::and_);
      if (in.operands.size() != (votes ? 3 : 1)) unsupported(in);
      if (votes && (lanes & ~step.predicate(2)) != 0) block_.all_so_far = false;
      add_group({pc, lanes, State::awaiting_block});
    } else {
      execute(step);
      if (!call_ && !ends_turn(in)) continue;
      const bool spins = std::exchange(state_.spins, false);
      add_group({pc, group.lanes, spins ? State::spinning : State::runnable});
      return !spins;
    }
    group.lanes &= ~lanes;
    break;
  } while (pc < rejoin_pc);
  add_group({pc, group.lanes, State::runnable});
  return false;
}

void Warp::begin_call(const Step& step) {
  const Function& function = block_.program.function(step.in.callee);
  const std::vector<u32>& results = step.operand(0).items;
  const std::vector<u32>& arguments = step.operand(1).items;
  if (results.size() != function.results.size() || arguments.size() != function.parameters.size()) {
    fail("wrong number of arguments or results in a call to " + step.in.callee);
  }
  call_ = std::make_unique<Step>(step);
  callee_ = std::make_unique<Warp>(block_, state_, function);
  Warp& callee = *callee_;
  for_each_lane(step.lanes, [&](unsigned lane) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Extent slot = function.parameters[i];
      std::memcpy(host_pointer(callee.frame(lane) + slot.start), host_pointer(registers_[arguments[i]][lane]),
                  slot.size);
    }
  });
  state_.frames.push_back(callee.frames());
  callee.start(step.lanes);
  callee.live_ = live_;  // so that a shuffle in the callee misses the threads that did not come along
  finish_call();
}

// Returns false if the callee yields first.
bool Warp::finish_call() {
  const Step& step = *call_;
  Warp& callee = *callee_;
  const Pause pause = callee.run();
  if (pause == Pause::yielded) return false;
  if (pause == Pause::at_barrier) fail("block barrier inside a call to " + step.in.callee);
  state_.frames.pop_back();
  const std::vector<u32>& results = step.operand(0).items;
  for_each_lane(step.lanes, [&](unsigned lane) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Extent slot = callee.function_.results[i];
      std::memcpy(host_pointer(registers_[results[i]][lane]), host_pointer(callee.frame(lane) + slot.start), slot.size);
    }
  });
  call_.reset();
  callee_.reset();
  return true;
}

void Warp::execute(const Step& step) {
  const Instruction& in = step.in;
  if (computes_in_double(in)) block_.counts.in_double += warp_size;
  switch (in.op) {
    case Op::unknown:
      unsupported(in);
    case Op::trap:
      fail("the kernel trapped");
    case Op::bar:
    case Op::barrier:
      return order_by_warp_barrier(step);
    case Op::membar:
    case Op::fence:
      return for_each_lane(step.lanes, [&](unsigned lane) { block_.order->fence(state_.first_thread + lane, in); });
    case Op::nanosleep:
    case Op::prefetch:
      return;
    case Op::call:
      block_.counts.calls += lane_count(step.lanes);
      return begin_call(step);
    case Op::mov:
    case Op::cvta:
      return execute_move(step);
    case Op::ld:
      return execute_load(step);
    case Op::st:
      return execute_store(step);
    case Op::atom:
    case Op::red:
      return execute_atomic(step);
    case Op::cvt:
      return execute_convert(step);
    case Op::set:
    case Op::setp:
      return execute_compare(step);
    case Op::testp:
      return execute_classify(step);
    case Op::selp:
      return step.map<3>([](u64 a, u64 b, u64 p) { return b ^ ((a ^ b) & -(p & 1)); });
    case Op::shfl:
    case Op::vote:
    case Op::redux:
      return execute_collective(step);
    case Op::mma:
      return execute_matrix_product(step);
    case Op::activemask:
      return for_each_lane(step.lanes, [&](unsigned lane) { step[0][lane] = step.lanes; });
    case Op::addc:
    case Op::subc:
    case Op::madc:
      return execute_add_with_carry(step, carries_);
    default:
      break;
  }
  if (in.has(Mod::cc)) return execute_add_with_carry(step, carries_);
  if (!in.type.is_float()) return execute_integer(step);
  if (!in.has_any(Mod::approx, Mod::full)) return execute_float(step);
  block_.counts.approximate += lane_count(step.lanes);
  execute_approximate(step);
}

}  // namespace ptxsim
