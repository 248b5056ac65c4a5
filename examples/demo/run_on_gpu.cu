#include <half16/device.hpp>

#include "common/gpu.hpp"
#include "common/through_float_gpu.hpp"
#include "demo/run.hpp"

namespace demo {
namespace {

using through_float::GpuPair;

#define PAIR(name) THROUGH_FLOAT_GPU_PAIR(name),
constexpr GpuPair pairs[] = {DEMO_FUNCTIONS(PAIR)};

Timed run(GpuPair::Launch launch, const samples::Values& input) {
  const gpu::Array<h16::half16> in(input);
  const gpu::Array<h16::half16> out(input.size());
  const double seconds = best_seconds([&] {
    gpu::check(launch(in.data(), out.data(), input.size()));
    gpu::check(cudaDeviceSynchronize());
  });
  return {out.to_host(), seconds};
}

}  // namespace

std::optional<Comparison> run_on_gpu(std::size_t function, const samples::Values& input) {
  const auto name = gpu::name();
  if (!name) {
    return std::nullopt;
  }
  return Comparison{"GPU, " + *name + " (times leave out the copies to and from it)",
                    run(pairs[function].half16, input), run(pairs[function].through_float, input)};
}

}  // namespace demo
