// Turns a subject::Call into the library's types, for the CPU's subject and the device's.
#pragma once

#include "half16/quant.hpp"
#include "quant/subject.hpp"

namespace subject {

namespace quant = h16::quant;

template <class Q, class Action>
auto with_quantized(const Call& call, Action action) {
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
auto with_types(const Call& call, Action action) {
  if (call.from == Type::int8 || call.to == Type::int8) return with_quantized<std::int8_t>(call, action);
  if (call.from == Type::uint8 || call.to == Type::uint8) return with_quantized<std::uint8_t>(call, action);
  return with_quantized<std::int16_t>(call, action);
}

template <class T>
inline constexpr bool is_real = h16::detail::is_one_of<T, h16::half16, float>;

HALF16_HOST_DEVICE inline quant::layout layout_of(const Call& call) { return {call.outer, call.channels, call.inner}; }

HALF16_HOST_DEVICE inline const quant::multiplier* multipliers_of(const Call& call) {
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

}  // namespace subject
