// The device's calls, on a GPU or in the simulator.
#include "device/launches.hpp"
#include "quant/typed.hpp"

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

template <class In, class Out>
__global__ void scalar_calls(Call call, const In* in, Out* out) {
  const std::size_t i = h16::detail::thread_in_grid();
  if (i < call.channels) run_scalar(call, in, out, i);
}

// `host` has the parameters that pass by value.
template <class In, class Out>
cudaError_t launch(const Call& host, const Call& call, quant::status* outcome, const In* in, Out* out) {
  namespace device = h16::device;
  if (call.form == Form::scalar) {
    const std::size_t blocks = call.channels / h16::detail::threads_per_block + 1;
    return h16::detail::as_cuda_error(
        h16::detail::launch_blocks(h16::gpu(), blocks, scalar_calls<In, Out>, call, in, out));
  }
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

}  // namespace

std::vector<std::string> paths() { return {"simulated", "gpu"}; }

bool use(const std::string& path) { return (path == "simulated") == harness::simulated(); }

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

  const harness::Launches simulation;
  const cudaError_t error =
      with_types(call, [&](const auto* from, auto* to) { return launch(host, call, outcome.data(), from, to); });
  if (error == cudaErrorInvalidValue) return Status::refused;
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorName(error));
  out.read(host.out);
  return call.form == Form::per_channel ? Status(outcome.read()[0]) : Status::ok;
}

}  // namespace subject
