// Quantization of GPU arrays to and from int8, beside a device-to-device copy.
#include <cstdint>

#include <half16/quant.hpp>

#include "gpu/arrays.hpp"

namespace bench {
namespace {

using h16::half16;
using std::int8_t;

constexpr float scale = 0.047F;
constexpr int zero_point = -3;
constexpr std::size_t channels = 4096;

template <class Launch>
void add_row(const char* name, Launch launch) {
  const Row row{"quant/GPU/512MiB", name};
  const auto body = [=](benchmark::State& state) {
    const half16* in = device_input(samples::Domain::all, on_gpu);
    auto* q = device_output<int8_t>(on_gpu);
    half16* out = device_output(on_gpu);
    gpu::check(h16::device::quantize(in, q, on_gpu, scale, zero_point));
    measure_launches(state, on_gpu, [&] { return launch(in, q, out); });
  };
  add(row, {"half16", body});
  add(row, device_copy_contender(on_gpu, sizeof(half16) + sizeof(int8_t)));
}

void add_all() {
  add_row("quantize",
          [](const half16* in, int8_t* q, half16*) { return h16::device::quantize(in, q, on_gpu, scale, zero_point); });
  add_row("dequantize", [](const half16*, int8_t* q, half16* out) {
    return h16::device::dequantize(q, out, on_gpu, scale, zero_point);
  });
  add_row("quantize, channels first", [](const half16* in, int8_t* q, half16*) {
    static const gpu::Array<float> scales(std::vector<float>(channels, scale));
    return h16::device::quantize(in, q, h16::quant::channels_first(channels, on_gpu / channels), scales.data(), nullptr,
                                 device_output<h16::quant::status>(1));
  });
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
