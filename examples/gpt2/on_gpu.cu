#include "common/gpu.hpp"
#include "model.hpp"

namespace gpt2 {

std::shared_ptr<void> allocate(const h16::gpu& /*on*/, size_t bytes) {
  void* memory = nullptr;
  gpu::check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

void copy(const h16::gpu& on, void* to, const void* from, size_t bytes) {
  gpu::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, on.stream()));
  gpu::check(cudaStreamSynchronize(on.stream()));
}

Forward load_model(const Checkpoint& checkpoint, h16::dtype type, size_t batch, size_t length) {
  const cudaError_t status = cudaSetDevice(0);
  if (status != cudaSuccess) throw std::runtime_error(std::string("no GPU to run on: ") + cudaGetErrorString(status));
  return load_model_on(h16::gpu(), checkpoint, type, batch, length);
}

}  // namespace gpt2
