// How an example ends: it says whether its results have the bits that the same formula gives in plain host code.
#pragma once

#include <cstddef>
#include <cstdio>
#include <exception>
#include <vector>

#include <half16/half16.hpp>

namespace example {

// Values from -8 to 8, in an order that the step chooses.
inline std::vector<h16::half16> values(std::size_t n, std::size_t step) {
  std::vector<h16::half16> result(n);
  for (std::size_t i = 0; i < n; ++i) result[i] = h16::half16(static_cast<double>(i * step % 4099) / 256 - 8);
  return result;
}

template <class Formula>
int compare(const std::vector<h16::half16>& results, Formula on_host) {
  std::size_t different = 0;
  for (std::size_t i = 0; i < results.size(); ++i) different += results[i].bits() != on_host(i).bits() ? 1U : 0U;
  std::printf("%zu results, of which %zu differ from the host's\n", results.size(), different);
  return different == 0 ? 0 : 1;
}

inline int skip_without_gpu() {
  std::puts("skipped: no GPU to run on");
  return 77;
}

inline int run(int (*body)()) {
  try {
    return body();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace example
