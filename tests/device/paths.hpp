// The device's side of support/machine.hpp. Link half16_device_paths.
#pragma once

#include <deque>

#include "device/launches.hpp"
#include "half16/detail/executor/executors.hpp"

namespace harness {

// Copies of arrays on the device, each between guards and aligned as its original is.
class Mirror {
 public:
  // Returns the copy. Null stays null.
  template <class T>
  T* add(T* host, std::size_t count) {
    return static_cast<T*>(add_bytes(host, count * sizeof(T)));
  }

  // The place in a copy that stands for one in its original, or else null.
  template <class T>
  T* find(T* host) const {
    return static_cast<T*>(find_byte(host));
  }

  // These copy every array again, to the device and from it. So even an input must be in memory that can be written.
  void write();
  void read_back() const;

 private:
  void* add_bytes(const void* host, std::size_t size);
  void* find_byte(const void* host) const;

  std::vector<void*> originals_;
  std::deque<GuardedMemory> copies_;
};

// Runs the work that `call` queues, directly or in a graph as support::use_path has chosen, and waits for it.
h16::status run_on_path(const std::function<h16::status(void* stream)>& call);

}  // namespace harness
