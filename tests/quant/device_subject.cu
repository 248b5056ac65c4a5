// Two ways to the device. "gpu" makes the public calls. "simulated" runs their kernels' bodies in the simulator, once
// the public call has accepted the arguments.
#include <cstdlib>

#include "device/harness.hpp"
#include "quant/typed.hpp"

extern "C" const char quant_ptx[];

namespace subject {
namespace {

// A copy on the device that is aligned as the original is. Null stays null.
class Mirror {
 public:
  Mirror(const void* host, std::size_t bytes)
      : is_null_(host == nullptr), memory_(is_null_ ? 0 : bytes, reinterpret_cast<std::size_t>(host) % 16) {
    if (memory_.size() != 0) memory_.write(host);
  }

  template <class T = void>
  T* data() const {
    return is_null_ ? nullptr : reinterpret_cast<T*>(memory_.data());
  }
  void read(void* host) const {
    if (memory_.size() != 0) memory_.read(host);
    memory_.check_guards();
  }

 private:
  bool is_null_;
  harness::GuardedMemory memory_;
};

// `host` has the parameters that pass by value.
template <class In, class Out>
cudaError_t launch(const Call& host, const Call& call, quant::status* outcome, const In* in, Out* out) {
  namespace device = h16::device;
  const bool per_tensor = call.form == Form::per_tensor;
  if constexpr (is_real<In>) {
    const auto mode = h16::rounding(call.method);
    return per_tensor ? device::quantize(in, out, call.inner, *host.scales, *host.zero_points, mode)
                      : device::quantize(in, out, layout_of(call), call.scales, call.zero_points, outcome, mode);
  } else if constexpr (is_real<Out>) {
    return per_tensor ? device::dequantize(in, out, call.inner, *host.scales, *host.zero_points)
                      : device::dequantize(in, out, layout_of(call), call.scales, call.zero_points, outcome);
  } else {
    const auto how = quant::scheme(call.method);
    const int zero_point = *host.zero_points;
    return per_tensor ? device::requantize(in, out, call.inner, *multipliers_of(host), zero_point, how)
                      : device::requantize(in, out, layout_of(call), multipliers_of(call), zero_point, outcome, how);
  }
}

void launch_bodies(const Call& call, quant::status* outcome) {
  static harness::Kernels kernels(quant_ptx);
  constexpr harness::Grid grid{2, 29};
  const std::string types = std::to_string(static_cast<int>(call.from)) + std::to_string(static_cast<int>(call.to));
  if (call.form == Form::per_channel) {
    kernels.launch("check_channels" + types, {1, 64}, call, outcome);
    kernels.launch("map_channels" + types, grid, call, outcome);
  } else {
    kernels.launch((call.form == Form::scalar ? "scalar" : "map_tensor") + types, grid, call, outcome);
  }
}

}  // namespace

std::vector<std::string> paths() { return {"simulated", "gpu"}; }

bool use(const std::string& path) {
  // The simulator's memory must not reach a GPU.
  if (harness::simulated()) setenv("CUDA_VISIBLE_DEVICES", "", 1);
  return (path == "simulated") == harness::simulated();
}

Status run(const Call& host) {
  // A layout too large to count has no arrays to copy.
  const std::size_t n = host.outer > 1U << 31 ? 0 : host.outer * host.channels * host.inner;
  const Mirror in(host.in, n * size_of(host.from));
  const Mirror out(host.out, n * size_of(host.to));
  const Mirror scales(host.scales, host.channels * sizeof(float));
  const Mirror multipliers(host.multipliers, host.channels * sizeof(Multiplier));
  const Mirror zero_points(host.zero_points, (host.from == Type::int32 ? 1 : host.channels) * sizeof(std::int32_t));
  const harness::Buffer<quant::status> outcome(1);

  Call call = host;
  call.in = in.data();
  call.out = out.data();
  call.scales = scales.data<float>();
  call.multipliers = multipliers.data<Multiplier>();
  call.zero_points = zero_points.data<std::int32_t>();

  // With no GPU, a call that accepts its arguments fails at the launch, with another error.
  cudaError_t error = cudaSuccess;
  if (call.form != Form::scalar) {
    error = with_types(call, [&](const auto* from, auto* to) { return launch(host, call, outcome.data(), from, to); });
  }
  if (error == cudaErrorInvalidValue) return Status::refused;
  if (harness::simulated() || call.form == Form::scalar) {
    launch_bodies(call, outcome.data());
  } else if (error != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorName(error));
  }
  out.read(host.out);
  return call.form == Form::per_channel ? Status(outcome.read()[0]) : Status::ok;
}

}  // namespace subject
