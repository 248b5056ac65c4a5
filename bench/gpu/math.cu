// The unary functions on GPU arrays, beside the plain float fallback and a device-to-device copy.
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
  const auto body = [name](GpuPair::Launch launch) {
    return [=](benchmark::State& state) {
      const half16* in = device_input(samples::domain_of(name), on_gpu);
      half16* out = device_output(on_gpu);
      measure_launches(state, on_gpu, [&] { return launch(in, out, on_gpu); });
    };
  };
  const auto count_wrong = [=] {
    return samples::count_differences(on_every_value(pair.through_float), on_every_value(pair.half16));
  };

  const Row row{group + "/GPU/512MiB", name};
  add(row, {"half16", Role::ours, body(pair.half16)});
  add(row, {"float", Role::peer, body(pair.through_float), count_wrong});
  add(row, device_copy_contender(on_gpu, 2 * sizeof(half16)));
}

#define ADD_CORE(name) add_function("core", #name, THROUGH_FLOAT_GPU_PAIR(name));
#define ADD_FURTHER(name) add_function("further", #name, THROUGH_FLOAT_GPU_PAIR(name));

void add_all() {
  HALF16_CORE_FUNCTIONS(ADD_CORE)
  HALF16_FURTHER_FUNCTIONS(ADD_FURTHER)
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
