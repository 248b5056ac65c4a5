// Exact sums and dot products on the GPU, beside a copy that moves as many bytes.
#include <half16/device.hpp>

#include "gpu/arrays.hpp"

namespace bench {
namespace {

using h16::half16;

void add_reduction(const char* name, std::size_t inputs) {
  const auto body = [=](benchmark::State& state) {
    const half16* a = device_input(samples::Domain::all, on_gpu);
    const half16* b = device_input(samples::Domain::positive, on_gpu);
    auto* out = device_output<float>(1);
    measure_launches(state, on_gpu, [&] {
      return inputs == 1 ? h16::device::sum(a, out, on_gpu) : h16::device::dot(a, b, out, on_gpu);
    });
  };
  const Row row{"reduce/GPU/512MiB", name};
  add(row, {"half16", Role::ours, body});
  add(row, device_copy_contender(on_gpu, inputs * sizeof(half16)));
}

void add_all() {
  add_reduction("sum", 1);
  add_reduction("dot", 2);
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
