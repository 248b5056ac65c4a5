// Conversions of GPU arrays, beside a device-to-device copy.
#include <half16/device.hpp>

#include "gpu/arrays.hpp"

namespace bench {
namespace {

using h16::half16;

template <class Launch>
void add_row(const char* name, Launch launch) {
  const Row row{"convert/GPU/512MiB", name};
  const auto body = [=](benchmark::State& state) {
    const half16* in = device_input(samples::Domain::all, on_gpu);
    float* floats = device_output<float>(on_gpu);
    half16* halves = device_output(on_gpu);
    gpu::check(h16::device::convert(in, floats, on_gpu));
    measure_launches(state, on_gpu, [&] { return launch(in, floats, halves); });
  };
  add(row, {"half16", body});
  add(row, device_copy_contender(on_gpu, sizeof(float) + sizeof(half16)));
}

void add_all() {
  add_row("f32>f16", [](const half16*, float* in, half16* out) { return h16::device::convert(in, out, on_gpu); });
  add_row("f16>f32", [](const half16* in, float* out, half16*) { return h16::device::convert(in, out, on_gpu); });
  add_row("stochastic",
          [](const half16*, float* in, half16* out) { return h16::device::round_stochastic(in, out, on_gpu, 1); });
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
