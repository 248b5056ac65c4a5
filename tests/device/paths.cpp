#include "device/paths.hpp"

#include <malloc.h>

#include "support/paths.hpp"

namespace {

bool uses_graphs = false;

std::size_t address(const void* p) { return reinterpret_cast<std::size_t>(p); }

}  // namespace

std::vector<std::string> support::paths() { return {"simulated", "gpu", "gpu_graph"}; }

bool support::use_path(const std::string& name) {
  mallopt(M_TOP_PAD, 1 << 28);  // Or the simulator spends a third of its time getting back the pages that it freed.
  uses_graphs = name == "gpu_graph";
  return (name == "simulated") == harness::simulated();
}

namespace harness {

void* Mirror::add_bytes(const void* host, std::size_t size) {
  if (host == nullptr) return nullptr;
  originals_.push_back(const_cast<void*>(host));
  copies_.emplace_back(size, address(host) % 16).write(host);
  return copies_.back().data();
}

void* Mirror::find_byte(const void* host) const {
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    const std::size_t offset = address(host) - address(originals_[i]);
    if (offset < copies_[i].size()) return copies_[i].data() + offset;
  }
  return nullptr;
}

void Mirror::write() {
  for (std::size_t i = 0; i < copies_.size(); ++i) copies_[i].write(originals_[i]);
}

void Mirror::read_back() const {
  for (std::size_t i = 0; i < copies_.size(); ++i) copies_[i].read(originals_[i]);
}

h16::status run_on_path(const std::function<h16::status(void* stream)>& call) {
  const Launches simulation;
  if (!uses_graphs) return call(nullptr);
  // Capture fails if the call allocates, synchronizes, or uses another stream.
  h16::status result{};
  Launches::run_in_graph([&](void* stream) { result = call(stream); });
  return result;
}

}  // namespace harness
