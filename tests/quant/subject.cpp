// The calls on the CPU or, when nvcc compiles this, on the device.
#include "quant/subject.hpp"

#include "half16/quant.hpp"
#include "support/machine.hpp"

namespace subject {
namespace {

namespace quant = h16::quant;

template <class T>
constexpr bool is_real = std::is_same_v<T, h16::half16> || std::is_same_v<T, float>;

HALF16_HOST_DEVICE const quant::multiplier* multipliers_of(const Call& call) {
  return reinterpret_cast<const quant::multiplier*>(call.multipliers);
}

template <class In, class Out>
HALF16_HOST_DEVICE void run_scalar(const Call& call, const In* in, Out* out, std::size_t i) {
  if constexpr (is_real<In>) {
    out[i] = quant::quantize<Out>(in[i], call.scales[i], call.zero_points[i], h16::rounding(call.method));
  } else if constexpr (is_real<Out>) {
    out[i] = quant::dequantize<Out>(in[i], call.scales[i], call.zero_points[i]);
  } else {
    out[i] = quant::requantize<Out>(in[i], multipliers_of(call)[i], *call.zero_points, quant::scheme(call.method));
  }
}

#ifdef __CUDACC__

template <class In, class Out>
__global__ void scalar_calls(Call call, const In* in, Out* out) {
  const std::size_t i = h16::detail::thread_in_grid();
  if (i < call.channels) run_scalar(call, in, out, i);
}

template <class In, class Out>
Status run_scalars(const h16::gpu& on, const Call& call, const In* in, Out* out) {
  const std::size_t blocks = call.channels / h16::detail::threads_per_block + 1;
  return h16::detail::launch_blocks(on, blocks, scalar_calls<In, Out>, call, in, out);
}

#else

template <class In, class Out>
Status run_scalars(const Call& call, const In* in, Out* out) {
  for (std::size_t i = 0; i < call.channels; ++i) run_scalar(call, in, out, i);
  return Status::ok;
}

#endif

// `host` has the parameters that pass by value. Only a call with an executor takes an outcome.
template <class In, class Out, class... Executor>
Status run_typed(const Call& host, const Call& call, const In* in, Out* out, [[maybe_unused]] Status* outcome,
                 Executor... on) {
  if (call.form == Form::scalar) return run_scalars(on..., call, in, out);
  const bool per_tensor = call.form == Form::per_tensor;
  const quant::layout shape{call.outer, call.channels, call.inner};
  if constexpr (is_real<In>) {
    const auto mode = h16::rounding(call.method);
    return per_tensor
               ? quant::quantize(on..., in, out, call.inner, *host.scales, *host.zero_points, mode)
               : quant::quantize(on..., in, out, shape, call.scales, call.zero_points, mode, (void(on), outcome)...);
  } else if constexpr (is_real<Out>) {
    return per_tensor ? quant::dequantize(on..., in, out, call.inner, *host.scales, *host.zero_points)
                      : quant::dequantize(on..., in, out, shape, call.scales, call.zero_points, (void(on), outcome)...);
  } else {
    const auto how = quant::scheme(call.method);
    const int zero_point = *host.zero_points;
    return per_tensor ? quant::requantize(on..., in, out, call.inner, *multipliers_of(host), zero_point, how)
                      : quant::requantize(on..., in, out, shape, multipliers_of(call), zero_point, how,
                                          (void(on), outcome)...);
  }
}

template <class Q, class Action>
Status with_quantized(const Call& call, Action action) {
  const auto* const in = static_cast<const Q*>(call.in);
  auto* const out = static_cast<Q*>(call.out);
  if (call.from == Type::int32) return action(static_cast<const int*>(call.in), out);
  if (call.from == Type::float16) return action(static_cast<const h16::half16*>(call.in), out);
  if (call.from == Type::float32) return action(static_cast<const float*>(call.in), out);
  if (call.to == Type::float16) return action(in, static_cast<h16::half16*>(call.out));
  return action(in, static_cast<float*>(call.out));
}

// Calls action(in, out) with pointers of the call's types.
template <class Action>
Status with_types(const Call& call, Action action) {
  if (call.from == Type::int8 || call.to == Type::int8) return with_quantized<std::int8_t>(call, action);
  if (call.from == Type::uint8 || call.to == Type::uint8) return with_quantized<std::uint8_t>(call, action);
  return with_quantized<std::int16_t>(call, action);
}

}  // namespace

Status run(const Call& host) {
  // A layout too large to count has no arrays to copy.
  const std::size_t n = host.outer > 1U << 31 ? 0 : host.outer * host.channels * host.inner;
  support::Mirror mirror;
  Call call = host;
  call.in = mirror.add(static_cast<const char*>(host.in), n * size_of(host.from));
  call.out = mirror.add(static_cast<char*>(host.out), n * size_of(host.to));
  call.scales = mirror.add(host.scales, host.channels);
  call.multipliers = mirror.add(host.multipliers, host.channels);
  call.zero_points = mirror.add(host.zero_points, host.from == Type::int32 ? 1 : host.channels);
  // A device must overwrite this, even with ok.
  Status outcome = Status::device_error;
  Status* const place = mirror.add(&outcome, 1);

  const Status queued = with_types(call, [&](const auto* in, auto* out) {
    return support::run([&](auto... on) { return run_typed(host, call, in, out, place, on...); });
  });
  mirror.read_back();
  return queued == Status::ok && call.form == Form::per_channel && place != &outcome ? outcome : queued;
}

}  // namespace subject
