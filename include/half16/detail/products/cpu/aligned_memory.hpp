// Scratch memory from the heap, which starts on a cache line.
#pragma once

#include <memory>

#include "../../base/cache_hints.hpp"

namespace h16::detail {

class aligned_memory {
 public:
  HALF16_HOST_FUNCTION explicit aligned_memory(size_t bytes) : lines_(new line[bytes / cache_line + 1]) {}
  HALF16_HOST_FUNCTION ~aligned_memory() = default;

  template <class T>
  [[nodiscard]] HALF16_HOST_FUNCTION T* as() const {
    return reinterpret_cast<T*>(lines_.get());
  }

 private:
  struct alignas(cache_line) line {
    uint8 bytes[cache_line];
  };

  std::unique_ptr<line[]> lines_;
};

}  // namespace h16::detail
