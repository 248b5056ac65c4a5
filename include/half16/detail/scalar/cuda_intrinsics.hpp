// The kernels that a CUDA intrinsic replaces on the device: those that NVIDIA documents as correctly rounded.
#pragma once

#include "../math/binary16/kernels.hpp"
#include "../number/lanes.hpp"

namespace h16::detail {

template <class Kernel>
struct intrinsic {
  static constexpr bool exists = false;
};

// Earlier GPUs have no half arithmetic, and run the kernels.
#if HALF16_DEVICE && __CUDA_ARCH__ >= 530

template <class T>
__device__ ours<T> from_cuda(T x) {
  return ours<T>(x);
}
__device__ inline lanes<bool> from_cuda(unsigned mask) { return {(mask & 0xffff) != 0, mask >> 16 != 0}; }

#define HALF16_INTRINSIC(name, single, packed)   \
  template <>                                    \
  struct intrinsic<name##_kernel> {              \
    static constexpr bool exists = true;         \
    template <class... A>                        \
    __device__ static auto one(A... a) {         \
      return from_cuda(::single(as_cuda(a)...)); \
    }                                            \
    template <class... A>                        \
    __device__ static auto two(A... a) {         \
      return from_cuda(::packed(as_cuda(a)...)); \
    }                                            \
  };

// Without _rn, the compiler may fuse a product with a sum.
HALF16_INTRINSIC(add, __hadd_rn, __hadd2_rn)
HALF16_INTRINSIC(sub, __hsub_rn, __hsub2_rn)
HALF16_INTRINSIC(mul, __hmul_rn, __hmul2_rn)
HALF16_INTRINSIC(fma, __hfma, __hfma2)

HALF16_INTRINSIC(equal, __heq, __heq2_mask)
HALF16_INTRINSIC(not_equal, __hneu, __hneu2_mask)
HALF16_INTRINSIC(isless, __hlt, __hlt2_mask)
HALF16_INTRINSIC(islessequal, __hle, __hle2_mask)
HALF16_INTRINSIC(isgreater, __hgt, __hgt2_mask)
HALF16_INTRINSIC(isgreaterequal, __hge, __hge2_mask)

#if __CUDA_ARCH__ >= 800
HALF16_INTRINSIC(fmin, __hmin, __hmin2)
HALF16_INTRINSIC(fmax, __hmax, __hmax2)
HALF16_INTRINSIC(fminimum, __hmin_nan, __hmin2_nan)
HALF16_INTRINSIC(fmaximum, __hmax_nan, __hmax2_nan)
#endif

HALF16_INTRINSIC(floor, hfloor, h2floor)
HALF16_INTRINSIC(ceil, hceil, h2ceil)
HALF16_INTRINSIC(trunc, htrunc, h2trunc)
HALF16_INTRINSIC(roundeven, hrint, h2rint)

// For these NVIDIA's 0 ULP is observed and not guaranteed, so the tests check every input when they run on a GPU.
HALF16_INTRINSIC(sqrt, hsqrt, h2sqrt)
HALF16_INTRINSIC(rsqrt, hrsqrt, h2rsqrt)
HALF16_INTRINSIC(rcp, hrcp, h2rcp)
HALF16_INTRINSIC(exp, hexp, h2exp)
HALF16_INTRINSIC(exp2, hexp2, h2exp2)
HALF16_INTRINSIC(exp10, hexp10, h2exp10)
HALF16_INTRINSIC(log, hlog, h2log)
HALF16_INTRINSIC(log2, hlog2, h2log2)
HALF16_INTRINSIC(log10, hlog10, h2log10)
HALF16_INTRINSIC(sin, hsin, h2sin)
HALF16_INTRINSIC(cos, hcos, h2cos)

#undef HALF16_INTRINSIC
#endif

}  // namespace h16::detail
