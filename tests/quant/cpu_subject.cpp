#include "quant/typed.hpp"

namespace subject {
namespace {

// In the order of h16::isa.
constexpr const char* isa_names[] = {"scalar", "avx2", "avx512", "neon"};

template <class In, class Out>
quant::status run_typed(const Call& call, const In* in, Out* out) {
  if (call.form == Form::scalar) {
    for (std::size_t i = 0; i < call.channels; ++i) run_scalar(call, in, out, i);
    return quant::status::ok;
  }
  const bool per_tensor = call.form == Form::per_tensor;
  if constexpr (is_real<In>) {
    const auto mode = h16::rounding(call.method);
    return per_tensor ? quant::quantize(in, out, call.inner, *call.scales, *call.zero_points, mode)
                      : quant::quantize(in, out, layout_of(call), call.scales, call.zero_points, mode);
  } else if constexpr (is_real<Out>) {
    return per_tensor ? quant::dequantize(in, out, call.inner, *call.scales, *call.zero_points)
                      : quant::dequantize(in, out, layout_of(call), call.scales, call.zero_points);
  } else {
    const auto how = quant::scheme(call.method);
    return per_tensor ? quant::requantize(in, out, call.inner, *multipliers_of(call), *call.zero_points, how)
                      : quant::requantize(in, out, layout_of(call), multipliers_of(call), *call.zero_points, how);
  }
}

}  // namespace

std::vector<std::string> paths() { return {std::begin(isa_names), std::end(isa_names)}; }

bool use(const std::string& path) {
  int index = 0;
  while (path != isa_names[index]) ++index;
  return h16::use_isa(h16::isa(index));
}

Status run(const Call& call) {
  return Status(with_types(call, [&](const auto* in, auto* out) { return run_typed(call, in, out); }));
}

}  // namespace subject
