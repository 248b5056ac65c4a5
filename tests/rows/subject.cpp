// The calls on the CPU or, when nvcc compiles this, on the device.
#include "rows/subject.hpp"

#include <cstdlib>

#include "half16/rows.hpp"
#include "support/bits.hpp"
#include "support/machine.hpp"
#include "support/tested_type.hpp"

namespace rows::subject {

h16::status run(const Call& call) {
  using tested::Half;
  support::Mirror mirror;
  for (const Array& array : call.arrays) mirror.add(array.data, array.size);
  const auto view_of = [&](View view) {
    return h16::matrix_view<Half>(reinterpret_cast<Half*>(mirror.find(view.data)), view.rows, view.cols, view.stride);
  };
  const h16::matrix_view<const Half> in = view_of(call.in);
  const h16::matrix_view<Half> out = view_of(call.out);
  const auto* const weight = reinterpret_cast<const Half*>(mirror.find(call.weight));
  const auto* const bias = reinterpret_cast<const Half*>(mirror.find(call.bias));
  // By its bits, since -ffast-math may find a NaN equal to 1.
  const bool has_default_scale = support::bits_of(call.parameter) == 0x3F800000;

  const auto call_function = [&](auto... on) {
    switch (call.function) {
      case Function::softmax:
        return has_default_scale ? h16::softmax(on..., in, out) : h16::softmax(on..., in, out, call.parameter);
      case Function::log_softmax:
        return has_default_scale ? h16::log_softmax(on..., in, out) : h16::log_softmax(on..., in, out, call.parameter);
      case Function::rms_norm:
        return h16::rms_norm(on..., in, out, weight, call.parameter);
      default:
        return h16::layer_norm(on..., in, out, weight, bias, call.parameter);
    }
  };
  const h16::status result = support::run(call_function, call.threads);
  mirror.read_back();
  return result;
}

#ifdef __CUDACC__

// It shares no factor with the periods at which the cases change their function and kind.
std::size_t case_step() { return harness::simulated() && std::getenv("HALF16_SIMULATE_ALL_ROWS") == nullptr ? 7 : 1; }

void under_every_error_model(const std::function<void()>& check) {
  bool approximates = false;
  for (const harness::SeenLaunch& seen : harness::Launches::watch(check)) approximates |= seen.counts.approximate != 0;
  if (approximates) harness::Launches::under_every_error_model(check);
}

#else

std::size_t case_step() { return 1; }

void under_every_error_model(const std::function<void()>& check) { check(); }

#endif

}  // namespace rows::subject
