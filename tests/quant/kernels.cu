// The bodies of the library's kernels, and its scalar calls, under names that the harness can launch.
#include "quant/typed.hpp"

namespace {

using namespace h16::detail;
using namespace subject;

template <class In, class Out>
struct Bodies {
  __device__ auto operation() const {
    if constexpr (is_real<In>) {
      return quantizing<Out, In>{h16::rounding(call.method)};
    } else if constexpr (is_real<Out>) {
      return dequantizing<Out, In>{};
    } else {
      return requantizing<Out>{*call.zero_points, quant::scheme(call.method)};
    }
  }

  __device__ auto table() const {
    if constexpr (is_same<In, int>) {
      return multipliers_of(call);
    } else {
      return affine_table{call.scales, call.zero_points};
    }
  }

  __device__ auto per_channel() const {
    return per_channel_op<decltype(operation()), decltype(table())>{operation(), table(), layout_of(call)};
  }

  __device__ void scalar(quant::status* /*outcome*/) const {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < call.channels; i += size_t{gridDim.x} * blockDim.x) {
      run_scalar(call, in, out, i);
    }
  }
  __device__ void map_tensor(quant::status* /*outcome*/) const {
    auto parameters = table()[0];
    map_elements(per_tensor_op<decltype(operation()), decltype(parameters)>{operation(), parameters}, call.inner, out,
                 in);
  }
  __device__ void check_channels(quant::status* outcome) const { per_channel().check(outcome); }
  __device__ void map_channels(quant::status* outcome) const { per_channel().map(outcome, out, in); }

  Call call;
  const In* in = static_cast<const In*>(call.in);
  Out* out = static_cast<Out*>(call.out);
};

}  // namespace

// The numbers are those of subject::Type.
using Type0 = std::int8_t;
using Type1 = std::uint8_t;
using Type2 = std::int16_t;
using Type3 = std::int32_t;
using Type4 = h16::half16;
using Type5 = float;

#define KERNEL(body, from, to)                                                   \
  extern "C" __global__ void body##from##to(Call call, quant::status* outcome) { \
    Bodies<Type##from, Type##to>{call}.body(outcome);                            \
  }
#define KERNELS(from, to) \
  KERNEL(scalar, from, to) KERNEL(map_tensor, from, to) KERNEL(check_channels, from, to) KERNEL(map_channels, from, to)
#define KERNELS_OF(q) KERNELS(3, q) KERNELS(4, q) KERNELS(5, q) KERNELS(q, 4) KERNELS(q, 5)

KERNELS_OF(0)
KERNELS_OF(1)
KERNELS_OF(2)
