// CUDA plumbing for the examples and the benchmarks. Errors become exceptions.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpu {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

// Empty where there is no GPU, or no driver for it.
inline std::optional<std::string> name() {
  cudaDeviceProp properties{};
  if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess) {
    return std::nullopt;
  }
  return properties.name;
}

template <class T>
class Array {
 public:
  explicit Array(std::size_t size) : size_(size) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, size * sizeof(T)));
    memory_.reset(memory);
  }

  explicit Array(const std::vector<T>& values) : Array(values.size()) {
    check(cudaMemcpy(data(), values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  T* data() const { return memory_.get(); }

  std::vector<T> to_host() const {
    std::vector<T> values(size_);
    check(cudaMemcpy(values.data(), data(), size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::unique_ptr<T, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
  std::size_t size_;
};

}  // namespace gpu
