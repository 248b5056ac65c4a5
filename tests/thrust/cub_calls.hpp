// Arrays in managed memory, and the two calls that each of CUB's algorithms takes.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <half16/thrust.hpp>
#include <vector>

#include "thrust/needs_device.hpp"

using h16::half16;
using Floats = std::vector<float>;
using Cub = NeedsDevice;

template <class T>
class Array {
 public:
  template <class Value>
  explicit Array(const std::vector<Value>& values) : size_(values.size()) {
    EXPECT_EQ(cudaMallocManaged(&data_, size_ * sizeof(T)), cudaSuccess);
    for (std::size_t i = 0; i < size_; ++i) data_[i] = T(values[i]);
  }
  explicit Array(std::size_t size) : Array(std::vector<T>(size)) {}
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  // +array is its address, as for a built-in array.
  T* operator+() const { return data_; }
  template <class Value = float>
  std::vector<Value> read(std::size_t count = SIZE_MAX) const {
    return std::vector<Value>(data_, data_ + std::min(count, size_));
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

using Halves = Array<half16>;

// CUB is called once for the size of its scratch memory, and again to do the work.
#define RUN(algorithm, ...)                                              \
  do {                                                                   \
    std::size_t size = 0;                                                \
    ASSERT_EQ(cub::algorithm(nullptr, size, __VA_ARGS__), cudaSuccess);  \
    const Array<char> scratch(size);                                     \
    ASSERT_EQ(cub::algorithm(+scratch, size, __VA_ARGS__), cudaSuccess); \
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);                     \
  } while (false)
