#include <cstdio>

#include "common/gpu.hpp"
#include "harness.hpp"

int main(int argc, char** argv) {
  const auto name = gpu::name();
  if (!name) {
    std::puts("half16: no GPU found, so the GPU benchmarks were skipped");
    return 0;
  }
  benchmark::AddCustomContext("GPU", *name);
  bench::save("gpu.version", name->data(), name->size());
  return bench::run(argc, argv);
}
