#include <cstring>
#include <new>

#include "model.hpp"

namespace gpt2 {

std::shared_ptr<void> allocate(h16::threads /*on*/, size_t bytes) {
  static constexpr std::align_val_t cache_line{64};
  return {operator new(bytes, cache_line), [](void* memory) { operator delete(memory, cache_line); }};
}

void copy(h16::threads /*on*/, void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }

Forward load_model(const Checkpoint& checkpoint, h16::dtype type, size_t batch, size_t length) {
  return load_model_on(h16::parallel, checkpoint, type, batch, length);
}

}  // namespace gpt2
