// The calls on the CPU or, when nvcc compiles this, on the device. With HALF16_TEST_FLOATS they are those that take or
// give floats, and otherwise those of 16 bits alone.
#include "rows/subject.hpp"

#include <cstdlib>

#include "half16/tensor.hpp"
#include "support/bits.hpp"
#include "support/machine.hpp"
#include "support/tested_type.hpp"

namespace rows::subject {
namespace {

using tested::Half;

template <class T>
T* find(const support::Mirror& mirror, Address address) {
  return reinterpret_cast<T*>(mirror.find(address.bytes));
}

// Calls function(in, out, executor if there is one).
template <class T, class R, class Function>
h16::status run_on_views(const Call& call, const support::Mirror& mirror, Function function) {
  const auto run_with = [&](auto view_of) {
    const auto in = view_of(find<const T>(mirror, call.in.data), call.in);
    const auto out = view_of(find<R>(mirror, call.out.data), call.out);
    return support::run([&](auto... on) { return function(in, out, on...); }, call.threads);
  };
  if (call.is_on_tensors) {
    return run_with([](auto* data, const View& view) {
      return h16::tensor_view(data, h16::axis_list(view.sizes.data(), view.sizes.size()),
                              h16::axis_list(view.strides.data(), view.strides.size()));
    });
  }
  return run_with([](auto* data, const View& view) {
    return h16::matrix_view(data, view.sizes[0], view.sizes[1], view.strides[0]);
  });
}

template <class T, class R>
h16::status run_softmax(const Call& call, const support::Mirror& mirror) {
  // By its bits, since -ffast-math may find a NaN equal to 1.
  const bool has_default_scale = support::bits_of(call.parameter) == 0x3F800000;
  return run_on_views<T, R>(call, mirror, [&](auto in, auto out, auto... on) {
    if (call.function == Function::softmax) {
      return has_default_scale ? h16::softmax(on..., in, out) : h16::softmax(on..., in, out, call.parameter);
    }
    return has_default_scale ? h16::log_softmax(on..., in, out) : h16::log_softmax(on..., in, out, call.parameter);
  });
}

template <class W>
h16::status run_norm(const Call& call, const support::Mirror& mirror) {
  const W* const weight = find<const W>(mirror, call.weight);
  const W* const bias = find<const W>(mirror, call.bias);
  return run_on_views<Half, Half>(call, mirror, [&](auto in, auto out, auto... on) {
    if (call.function == Function::rms_norm) return h16::rms_norm(on..., in, out, weight, call.parameter);
    if (weight == nullptr) return h16::layer_norm(on..., in, out, nullptr, bias, call.parameter);
    return h16::layer_norm(on..., in, out, weight, bias, call.parameter);
  });
}

h16::status run_variant(const Call& call, const support::Mirror& mirror) {
#ifdef HALF16_TEST_FLOATS
  if (is_norm(call.function)) return run_norm<float>(call, mirror);
  return call.input == exact::float32 ? run_softmax<float, float>(call, mirror)
                                      : run_softmax<Half, float>(call, mirror);
#else
  return is_norm(call.function) ? run_norm<Half>(call, mirror) : run_softmax<Half, Half>(call, mirror);
#endif
}

}  // namespace

h16::status run(const Call& call) {
  support::Mirror mirror;
  for (const Elements* array : call.arrays) mirror.add(array->bytes().data(), array->bytes().size());
  const h16::status result = run_variant(call, mirror);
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

std::size_t launches_of(const std::function<void()>& calls) { return harness::Launches::watch(calls).size(); }

Instructions instructions_of(const std::function<void()>& calls) {
  Instructions count;
  for (const harness::SeenLaunch& seen : harness::Launches::watch(calls)) {
    count.all += static_cast<double>(seen.counts.issued);
    count.in_double += static_cast<double>(seen.counts.in_double);
  }
  return count;
}

#else

std::size_t case_step() { return 1; }

void under_every_error_model(const std::function<void()>& check) { check(); }

std::size_t launches_of(const std::function<void()>& calls) {
  calls();
  return 0;
}

Instructions instructions_of(const std::function<void()>& calls) {
  calls();
  return {};
}

#endif

}  // namespace rows::subject
