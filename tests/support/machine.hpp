// Lets one source call the library on the CPU or, when nvcc compiles it, on the device:
//
//   support::Mirror mirror;
//   const half16* in = mirror.add(inputs.data(), n);
//   half16* out = mirror.add(outputs.data(), n);
//   const h16::status result = support::run([&](auto... on) { return h16::apply(on..., h16::op::erf, in, out, n); });
//   mirror.read_back();
#pragma once

#ifdef __CUDACC__

#include "device/paths.hpp"

namespace support {

using harness::Mirror;

// Passes an h16::gpu for the path in use, and waits.
template <class Call>
h16::status run(Call call, int /*threads*/ = 0) {
  return harness::run_on_path([&](void* stream) { return call(h16::gpu(static_cast<cudaStream_t>(stream))); });
}

}  // namespace support

#else

#include <cstddef>

#include "half16/detail/executor/executors.hpp"

namespace support {

// The CPU works on the originals.
struct Mirror {
  template <class T>
  T* add(T* host, std::size_t /*count*/) {
    return host;
  }
  template <class T>
  T* find(T* host) const {
    return host;
  }
  void write() {}
  void read_back() const {}
};

// Passes h16::threads if any are asked for, and otherwise no executor. Without OpenMP that would only be more code.
template <class Call>
h16::status run(Call call, [[maybe_unused]] int threads = 0) {
#ifdef _OPENMP
  if (threads > 0) return call(h16::threads(threads));
#endif
  return call();
}

}  // namespace support

#endif
