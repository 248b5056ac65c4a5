// Instructions in which the threads of a warp exchange values. The scheduler has already brought them together.
#include "step.hpp"

namespace ptxsim {
namespace {

// Reading from a thread that takes no part is undefined; this value makes such a read show in the results.
constexpr u64 undefined_value = 0x7dad7dad;

// Each lane reads the one that choose(lane, selector, segment) names, or itself if that lies outside its segment.
template <class Choose>
void shuffle(const Step& step, Choose choose) {
  const Register &values = step[1], &selectors = step[2], &bounds = step[3], &masks = step[4];
  const bool goes_up = step.in.has(Mod::up);
  Register sources, is_inside;
  for (i64 lane = 0; lane < warp_size; ++lane) {
    const auto at = static_cast<u64>(lane);
    const auto segment = static_cast<i64>(bounds[at] >> 8 & 31);
    const i64 limit = (lane & segment) | (static_cast<i64>(bounds[at] & 31) & ~segment);
    const i64 source = choose(lane, static_cast<i64>(selectors[at] & 31), segment);
    is_inside[at] = goes_up ? source >= limit : source <= limit;
    sources[at] = static_cast<u64>(is_inside[at] != 0 ? source : lane);
  }
  step.assign(step[0], [&](u64 lane) {
    return (step.lanes & masks[lane]) >> sources[lane] & 1 ? values[sources[lane]] : undefined_value;
  });
  if (const std::vector<u32>& results = step.operand(0).items; results.size() == 2) {
    step.assign(step.registers[results[1]], [&](u64 lane) { return is_inside[lane]; });
  }
}

void execute_shuffle(const Step& step) {
  if (step.in.has(Mod::up)) return shuffle(step, [](i64 lane, i64 b, i64 /*segment*/) { return lane - b; });
  if (step.in.has(Mod::down)) return shuffle(step, [](i64 lane, i64 b, i64 /*segment*/) { return lane + b; });
  if (step.in.has(Mod::bfly)) return shuffle(step, [](i64 lane, i64 b, i64 /*segment*/) { return lane ^ b; });
  shuffle(step, [](i64 lane, i64 b, i64 segment) { return (lane & segment) | (b & ~segment); });
}

u64 vote(const Instruction& in, LaneMask members, LaneMask ayes) {
  if (in.has(Mod::ballot)) return ayes;
  if (in.has(Mod::any)) return ayes != 0;
  return ayes == members || (in.has(Mod::uni) && ayes == 0);
}

u64 reduce(const Instruction& in, LaneMask members, const Register& values) {
  u64 result = values[first_lane(members)];
  for_each_lane(members & (members - 1), [&](unsigned lane) { result = combine_integers(in, result, values[lane]); });
  return result;
}

}  // namespace

void execute_collective(const Step& step) {
  const Instruction& in = step.in;
  if (in.op == Op::shfl) return execute_shuffle(step);
  const Register values = step[1];  // a copy, as the result may replace it
  const LaneMask ayes = step.predicate(1);
  for_each_lane(step.lanes, [&](unsigned lane) {
    const LaneMask members = step.lanes & static_cast<LaneMask>(step[in.operands.size() - 1][lane]);
    step[0][lane] = in.op == Op::vote ? vote(in, members, ayes & members) : reduce(in, members, values);
  });
}

}  // namespace ptxsim
