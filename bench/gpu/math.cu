// The rounded functions on GPU arrays, beside the plain float fallback and a device-to-device copy.
#include <half16/device.hpp>

#include "common/through_float_gpu.hpp"
#include "gpu/arrays.hpp"

namespace bench {
namespace {

using h16::half16;
using through_float::GpuPair;

samples::Values on_every_value(GpuPair::Launch launch) {
  const samples::Values values = samples::every_value();
  const gpu::Array<half16> array(values);
  gpu::check(launch(array.data(), array.data(), values.size()));
  return array.to_host();
}

void add_function(const std::string& group, const char* name, GpuPair pair) {
  const auto body = [name](GpuPair::Launch launch, bool on_random_bits = false) {
    return [=](benchmark::State& state) {
      const half16* in = on_random_bits ? device_random_bits() : device_input(samples::domain_of(name), on_gpu);
      half16* out = device_output(on_gpu);
      measure_launches(state, on_gpu, [&] { return launch(in, out, on_gpu); });
    };
  };
  const auto count_wrong = [=] {
    return samples::count_differences(on_every_value(pair.through_float), on_every_value(pair.half16));
  };

  const Row row{group + "/GPU/512MiB", name};
  add(row, {"half16", body(pair.half16)});
  add(row, {"random bits", body(pair.half16, true)});
  add(row, {"float", body(pair.through_float), count_wrong});
  add(row, device_copy_contender(on_gpu, 2 * sizeof(half16)));
}

template <auto InFloat, class Op>
void add_binary(const char* name, Op ours) {
  const auto body = [name](auto op) {
    return [=](benchmark::State& state) {
      const half16* a = device_input(samples::domain_of(name), on_gpu);
      const half16* b = device_input(samples::Domain::all, on_gpu, 1);
      half16* out = device_output(on_gpu);
      measure_launches(state, on_gpu, [&] { return h16::device::apply(op, a, b, out, on_gpu); });
    };
  };
  const Row row{"binary/GPU/512MiB", name};
  add(row, {"half16", body(ours)});
  add(row, {"float", body(through_float::InFloat<InFloat>{})});
  add(row, device_copy_contender(on_gpu, 3 * sizeof(half16)));
}

#define ADD_BINARY(name) add_binary<through_float::Math::name>(#name, h16::op::name);
#define ADD_CORE(name) add_function("core", #name, THROUGH_FLOAT_GPU_PAIR(name));
#define ADD_FURTHER(name) add_function("further", #name, THROUGH_FLOAT_GPU_PAIR(name));

void add_all() {
  HALF16_CORE_FUNCTIONS(ADD_CORE)
  HALF16_FURTHER_FUNCTIONS(ADD_FURTHER)
  ADD_BINARY(pow)
  ADD_BINARY(atan2)
  ADD_BINARY(hypot)
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
