// A block of threads that can be run a turn at a time. Its registers are costly to set up, so one serves many blocks of
// a launch in succession.
#pragma once
#include <deque>
#include <random>

#include "warp.hpp"

namespace ptxsim {

class RunningBlock {
 public:
  RunningBlock(const KernelCall& call, Shadow& global, Counts& counts);

  void start(unsigned index, const BlockOrder& order);

  // Runs warps in a random order, until one has executed a fence or a strong access. Returns false at the block's end.
  bool take_turn(std::mt19937_64& random);

  const BlockOrder& order() const { return *block_.order; }
  Progress& progress() { return block_.progress; }

 private:
  Block block_;
  std::deque<WarpState> states_;
  std::deque<Warp> warps_;
  std::vector<Warp*> ready_;
  std::vector<Warp*> at_barrier_;
};

}  // namespace ptxsim
