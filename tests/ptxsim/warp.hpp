// A warp running one function: its registers, its frames, and where each of its threads has got to.
#pragma once
#include "step.hpp"

namespace ptxsim {

class Warp {
 public:
  Warp(Block& block, const Function& function, unsigned first_thread);

  Extent frames() const { return {frames_.address(), frame_stride_ * warp_size}; }
  u64 frame(unsigned lane) const { return frames_.address() + frame_stride_ * lane; }

  // Puts these threads at the top of the function.
  void start(LaneMask lanes);

  // Runs until every thread has ended or waits at a block barrier. Returns whether any waits; the next call releases
  // it.
  bool run();

 private:
  enum class State { runnable, awaiting_warp, awaiting_block };
  // Threads that are at the same instruction.
  struct Group {
    std::size_t pc;
    LaneMask lanes;
    State state;
  };

  void add_group(Group group);
  bool wake_warp_waiters();
  void run_group(Group group, std::size_t rejoin_pc);
  bool members_present(const Step& step) const;
  void call(const Step& step);
  void execute(const Step& step);

  Block& block_;
  const Function& function_;
  unsigned first_thread_;
  u64 frame_stride_;
  Storage frames_;
  std::vector<Register> registers_;
  std::vector<Group> groups_;  // sorted by pc
  LaneMask live_ = 0;
  LaneMask carries_ = 0;
};

}  // namespace ptxsim
