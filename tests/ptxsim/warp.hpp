// A warp running one function: its registers, its frames, and where each of its threads has got to.
#pragma once
#include "step.hpp"

namespace ptxsim {

class Warp {
 public:
  enum class Pause { yielded, at_barrier, ended };

  Warp(Block& block, WarpState& state, const Function& function);
  ~Warp();
  Warp(const Warp&) = delete;
  Warp& operator=(const Warp&) = delete;

  Extent frames() const { return {frames_.address(), frame_stride_ * warp_size}; }
  u64 frame(unsigned lane) const { return frames_.address() + frame_stride_ * lane; }

  // Puts these threads at the top of the function.
  void start(LaneMask lanes);

  // Runs until it has executed a fence or a strong access, or until every thread has ended or waits at a block barrier.
  Pause run();

  // Releases the threads that wait at a block barrier. `all` is the result of bar.red.and.
  void pass_barrier(bool all);

 private:
  // Threads that spin sit out the rest of the turn, since those that they wait for may be in the same warp.
  enum class State { runnable, spinning, awaiting_warp, awaiting_block };
  // Threads that are at the same instruction.
  struct Group {
    std::size_t pc;
    LaneMask lanes;
    State state;
  };

  Step step_of(const Instruction& in, LaneMask lanes) { return {in, lanes, registers_.data(), block_, state_}; }
  bool has_spinning_group() const;
  void add_group(Group group);
  bool wake_warp_waiters();
  bool run_group(Group group, std::size_t rejoin_pc);
  void check_for_endless_loop(const Step& jump);
  bool members_present(const Step& step) const;
  void begin_call(const Step& step);
  bool finish_call();
  void execute(const Step& step);

  Block& block_;
  WarpState& state_;
  const Function& function_;
  u64 frame_stride_;
  Storage frames_;
  std::vector<Register> registers_;
  std::vector<Group> groups_;  // sorted by pc
  LaneMask live_ = 0;
  LaneMask carries_ = 0;
  std::unique_ptr<Warp> callee_;  // which must end before any other thread of the warp goes on
  std::unique_ptr<Step> call_;
  u64 jumps_in_turn_ = 0;
  std::vector<Register> earlier_registers_;  // to tell whether a long loop gets anywhere
};

}  // namespace ptxsim
