#include "running_block.hpp"

#include "values.hpp"

namespace ptxsim {
namespace {

void pass_arguments(const Warp& warp, const Function& kernel, const std::vector<std::string>& arguments) {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      std::memcpy(host_pointer(warp.frame(lane) + kernel.parameters[i].start), arguments[i].data(),
                  arguments[i].size());
    }
  }
}

}  // namespace

RunningBlock::RunningBlock(const KernelCall& call, Shadow& global, Counts& counts)
    : block_{*call.program, call.launch, Storage(call.program->shared_size), global, counts} {
  const Program& program = block_.program;
  block_.shared_variables = program.shared_variables;
  block_.shared_variables.push_back({0, call.launch.dynamic_shared_bytes});
  for (Extent& variable : block_.shared_variables) variable.start += block_.shared.address();
  for (const Bytes& bytes : call.launch.memory)
    block_.globals.push_back({reinterpret_cast<u64>(bytes.data), bytes.size});
  block_.globals.insert(block_.globals.end(), program.global_variables.begin(), program.global_variables.end());

  const Function& kernel = program.function(call.name);
  for (unsigned first = 0; first < call.launch.threads; first += warp_size) {
    WarpState& state = states_.emplace_back(WarpState{first});
    pass_arguments(warps_.emplace_back(block_, state, kernel), kernel, call.arguments);
    state.frames.push_back(warps_.back().frames());
  }
}

void RunningBlock::start(unsigned index, const BlockOrder& order) {
  block_.index = index;
  block_.order = std::make_unique<BlockOrder>(order);
  block_.progress = {};
  block_.shared_shadow.clear();
  // A GPU does not clear shared memory either.
  for (const Extent& variable : block_.shared_variables) std::memset(host_pointer(variable.start), 0xa5, variable.size);
  for (std::size_t i = 0; i < warps_.size(); ++i) {
    states_[i].polls = {};
    warps_[i].start(static_cast<LaneMask>(low_bits(block_.launch.threads - i * warp_size)));
    ready_.push_back(&warps_[i]);
  }
}

bool RunningBlock::take_turn(std::mt19937_64& random) {
  for (;;) {
    while (!ready_.empty()) {
      std::swap(ready_[random() % ready_.size()], ready_.back());
      const Warp::Pause pause = ready_.back()->run();
      if (pause == Warp::Pause::yielded) return true;
      if (pause == Warp::Pause::at_barrier) at_barrier_.push_back(ready_.back());
      ready_.pop_back();
    }
    if (at_barrier_.empty()) return false;
    block_.order->block_barrier();
    const bool all = std::exchange(block_.all_so_far, true);
    for (Warp* warp : at_barrier_) warp->pass_barrier(all);
    ready_.swap(at_barrier_);
  }
}

}  // namespace ptxsim
