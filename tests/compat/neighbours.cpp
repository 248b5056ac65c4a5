// half16 beside the other half types. The build puts the headers in other orders with -include.
#include <half16/array.hpp>
#include <half16/bfloat16.hpp>
#if defined(WITH_TOOLKIT)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <half16/cuda_compat.hpp>

#include "conversions.hpp"
#endif

#include <Imath/half.h>
#include <Eigen/Core>

#include <cstdio>

// With every name in sight, each type must still find its own functions and operators.
using namespace h16;

namespace {

bool expect(const char* what, float got, float right) {
  if (got != right) std::printf("%s gives %g, not %g\n", what, static_cast<double>(got), static_cast<double>(right));
  return got == right;
}

namespace own {
// A program's own, which rounds as OpenCV's does.
template <class T>
T saturate_cast(float x) {
  return T(std::lround(x));
}
unsigned char to_byte(half16 x) { return saturate_cast<unsigned char>(x); }
}  // namespace own

}  // namespace

int main() {
  const half16 ours = 4;
  const Eigen::half eigen(4);
  const Imath::half imath(4);
  bool right = expect("half16", sqrt(ours) * ours + abs(-ours), 12);
  right &= expect("Eigen::half", sqrt(eigen) * eigen + abs(-eigen), 12);
  right &= expect("Imath::half", imath * imath + imath, 20);
  right &= expect("float", static_cast<float>(sqrt(4.0) + exp(0.0F)), 3);
  right &= expect("from Eigen", half16::from_bits(Eigen::numext::bit_cast<unsigned short>(eigen)), 4);
  right &= expect("from Imath", half16::from_bits(imath.bits()), 4);
  right &= expect("half16(Eigen::half)", half16(Eigen::half(0.1F)), 0.1_h);
  right &= expect("bfloat16(Imath::half)", bfloat16(Imath::half(257)), 256);
  right &= expect("half16(Eigen::bfloat16)", half16(Eigen::bfloat16(1.5F)), 1.5F);
  right &= expect("own saturate_cast", own::to_byte(half16(2.75F)), 3);
  const Eigen::bfloat16 wide(4);
  right &= expect("Eigen::bfloat16", sqrt(wide) * wide + abs(-wide), sqrt(4_bf) * 4 + abs(-4_bf));
#if defined(WITH_TOOLKIT)
  __nv_bfloat16 cudas[] = {static_cast<__nv_bfloat16>(3_bf), h16::sqrt(__float2bfloat16(4))};
  h16::apply(op::neg, +cudas, +cudas, 2);
  right &= expect("__nv_bfloat16", h16::sum(cudas), bfloat16(cudas[0] + cudas[1]));
  const __half cuda = __float2half(4);
  right &= expect("__half", __half2float(hpow(cuda, h16::sqrt(cuda))), 16);
  right &= expect("conversions", through_cudas_types(ours / 3), ours / 3);
  right &= expect("conversions across formats", across_cudas_formats(-1.5_h), -1.5F);
  const float wide_values[] = {-1000, 0.5F};
  __nv_fp8_e4m3 bytes[2];
  right &= h16::convert(wide_values, bytes, saturating) == status::ok;
  right &= expect("convert to __nv_fp8_e4m3", static_cast<float>(bytes[0]), -448);
  right &= expect("CUDA's constructor", cast<float>(__nv_fp8_e4m3(1000.0F)), saturate_cast<float8_e4m3>(1000.0F));
  right &= expect("and for e5m2", cast<float>(__nv_fp8_e5m2(HUGE_VALF)), saturate_cast<float8_e5m2>(HUGE_VALF));
  half16 halves[2];
  right &= expect("convert from it", h16::convert(bytes, halves) == status::ok ? halves[0] : 0_h, -448);
  right &= expect("scaled_cast", scaled_cast<float>(scaled_cast<__nv_fp8_e5m2>(6.0F, 2), 2), 6);
  right &= expect("round_stochastic",
                  h16::round_stochastic(wide_values, bytes, 1) == status::ok ? cast<float>(bytes[1]) : 0, 0.5F);
#endif
  return right ? 0 : 1;
}
