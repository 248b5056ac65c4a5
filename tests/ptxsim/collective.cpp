// Instructions in which the threads of a warp exchange values. The scheduler has already brought them together.
#include <optional>

#include "step.hpp"

namespace ptxsim {
namespace {

// Reading from a thread that takes no part is undefined; this value makes such a read show in the results.
constexpr u64 undefined_value = 0x7dad7dad;

// The lane that `lane` reads, unless that lies outside its segment of the warp.
std::optional<unsigned> source_lane(const Instruction& in, unsigned lane, u64 selector, u64 bounds) {
  const int self = static_cast<int>(lane);
  const int b = static_cast<int>(selector & 31);
  const int segment = static_cast<int>(bounds >> 8 & 31);
  const int limit = (self & segment) | (static_cast<int>(bounds & 31) & ~segment);
  const int source = in.has(Mod::up)     ? self - b
                     : in.has(Mod::down) ? self + b
                     : in.has(Mod::bfly) ? self ^ b
                                         : (self & segment) | (b & ~segment);
  if (in.has(Mod::up) ? source < limit : source > limit) return std::nullopt;
  return static_cast<unsigned>(source);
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
  const Register values = step[1];  // a copy, as the result may replace it
  const LaneMask ayes = step.predicate(1);
  const std::vector<u32>& results = step.operand(0).items;
  for_each_lane(step.lanes, [&](unsigned lane) {
    const LaneMask members = step.lanes & static_cast<LaneMask>(step[in.operands.size() - 1][lane]);
    if (in.op == Op::shfl) {
      const std::optional<unsigned> source = source_lane(in, lane, step[2][lane], step[3][lane]);
      step[0][lane] = members >> source.value_or(lane) & 1 ? values[source.value_or(lane)] : undefined_value;
      if (results.size() == 2) step.registers[results[1]][lane] = source.has_value();
    } else {
      step[0][lane] = in.op == Op::vote ? vote(in, members, ayes & members) : reduce(in, members, values);
    }
  });
}

}  // namespace ptxsim
