// erf in a kernel that NVRTC compiles at run time.
#include "common/example.hpp"
#include "common/gpu.hpp"
#include "common/nvrtc.hpp"
#include "nvrtc_erf/source.hpp"

namespace {

int run() {
  const std::string ptx = nvrtc::compile(erf_source).ptx;
  std::printf("NVRTC made %zu bytes of PTX\n", ptx.size());
  if (!gpu::name()) return example::skip_without_gpu();

  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  gpu::check(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  gpu::check(cudaLibraryGetKernel(&kernel, library, "erf_kernel"));

  // half16 and __half hold the same bits, so the kernel takes these arrays as they are.
  std::size_t n = 4096;
  const auto x = example::values(n, 1);
  const gpu::Array<h16::half16> in(x);
  const gpu::Array<h16::half16> out(n);
  void* in_pointer = in.data();
  void* out_pointer = out.data();
  void* arguments[] = {&n, static_cast<void*>(&out_pointer), static_cast<void*>(&in_pointer)};
  gpu::check(cudaLaunchKernel(kernel, static_cast<unsigned>((n + 255) / 256), 256, arguments, 0, nullptr));

  const auto results = out.to_host();
  gpu::check(cudaLibraryUnload(library));
  return example::compare(results, [&](std::size_t i) { return erf(x[i]); });
}

}  // namespace

int main() { return example::run(run); }
