// mma on doubles, in which a warp's threads share D = A B + C. The PTX ISA gives each step the precision of an fma.
//
// Thread 4g + t holds A[g + 8i][t] in its register i, B[t][g], and C[g + 8(i / 2)][2t + i % 2] in its register i.
#include "step.hpp"
#include "values.hpp"

namespace ptxsim {

void execute_matrix_product(const Step& step) {
  const Instruction& in = step.in;
  const std::size_t row_groups = in.has(Mod::m8n8k4) ? 1 : in.has(Mod::m16n8k4) ? 2 : 0;
  const bool is_known = row_groups != 0 && in.type.bits == 64 && in.has(Mod::row) && in.has(Mod::col);
  if (!is_known || in.has_any(Mod::rz, Mod::rm, Mod::rp)) unsupported(in);
  const std::vector<u32>& d = step.operand(0).items;
  const std::vector<u32>& a = step.operand(1).items;
  const std::vector<u32>& b = step.operand(2).items;
  const std::vector<u32>& c = step.operand(3).items;
  if (d.size() != 2 * row_groups || a.size() != row_groups || b.size() != 1 || c.size() != d.size()) {
    fail("wrong number of operands for " + in.opcode);
  }
  const auto value = [&](u32 reg, std::size_t lane) { return F64::decode(step.registers[reg][lane]); };
  std::array<Register, 4> results;  // apart, as they may replace an input
  for (std::size_t i = 0; i < d.size(); ++i) {
    for (std::size_t lane = 0; lane < warp_size; ++lane) {
      const std::size_t row = lane / 4;
      const std::size_t col = lane % 4 * 2 + i % 2;
      double sum = value(c[i], lane);
      for (unsigned k = 0; k < 4; ++k) sum = std::fma(value(a[i / 2], 4 * row + k), value(b[0], 4 * col + k), sum);
      results[i][lane] = F64::encode(sum);
    }
  }
  for (std::size_t i = 0; i < d.size(); ++i)
    step.assign(step.registers[d[i]], [&](u64 lane) { return results[i][lane]; });
}

}  // namespace ptxsim
