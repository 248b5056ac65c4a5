// What the GPU suites share: their arrays, the timing of launches, and a copy as a contender.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <random>
#include <stdexcept>
#include <tuple>

#include <half16/array.hpp>

#include "common/gpu.hpp"
#include "common/samples.hpp"
#include "harness.hpp"

namespace bench {

constexpr std::size_t on_gpu = std::size_t{1} << 28;  // Elements: far more than any GPU's cache holds.

// Made on first use and kept, because the repetitions of all benchmarks are interleaved.
inline const h16::half16* device_input(samples::Domain domain, std::size_t n, unsigned seed = 0) {
  static std::map<std::tuple<samples::Domain, std::size_t, unsigned>, gpu::Array<h16::half16>> made;
  auto found = made.find({domain, n, seed});
  if (found == made.end()) {
    found = made.try_emplace({domain, n, seed}, samples::normal(domain, n, seed)).first;
  }
  return found->second.data();
}

inline const h16::half16* device_random_bits() {
  static const gpu::Array<h16::half16> made([] {
    std::mt19937 engine(1);  // NOLINT(bugprone-random-generator-seed)
    samples::Values values(on_gpu);
    for (h16::half16& x : values) x = h16::half16::from_bits(static_cast<std::uint16_t>(engine()));
    return values;
  }());
  return made.data();
}

// Room for n values, shared by all benchmarks.
template <class T = h16::half16>
T* device_output(std::size_t n) {
  static std::map<std::size_t, gpu::Array<T>> made;
  return made.try_emplace(n, n).first->second.data();
}

// Times `launch`, which returns a cudaError_t. Launches are queued in batches, to hide the cost of waiting for them.
template <class Launch>
void measure_launches(benchmark::State& state, std::size_t elements, Launch launch, std::size_t batch = 8) {
  const auto run_batch = [&] {
    for (std::size_t i = 0; i < batch; ++i) {
      gpu::check(launch());
    }
    gpu::check(cudaDeviceSynchronize());
  };
  // The first launch loads the kernel, and an idle GPU needs some milliseconds to raise its clock.
  run_batch();
  const auto warm = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
  while (std::chrono::steady_clock::now() < warm) run_batch();
  measure(state, batch * elements, run_batch);
}

// Times call(executor), which returns a status. It gets the workspace that it asks for, so that it allocates nothing.
template <class Call>
void measure_with_workspace(benchmark::State& state, std::size_t elements, Call call) {
  const auto run_on = [&](const h16::gpu& on) {
    const h16::status status = call(on);
    if (status == h16::status::device_error) gpu::check(cudaGetLastError());
    if (status != h16::status::ok) throw std::runtime_error(describe(status));
    return cudaSuccess;
  };
  std::size_t bytes = 0;
  run_on(h16::gpu::dry_run(bytes));
  const h16::gpu on(nullptr, device_output<char>(bytes), bytes);
  measure_launches(state, elements, [&] { return run_on(on); });
}

// Moves as many bytes as a kernel that reads and writes `bytes_moved` in all for each of n elements.
inline Contender device_copy_contender(std::size_t n, std::size_t bytes_moved) {
  return {"copy", [=](benchmark::State& state) {
            const std::size_t halves = n * bytes_moved / 2 / sizeof(h16::half16);
            const h16::half16* in = device_input(samples::Domain::all, halves);
            h16::half16* out = device_output(halves);
            measure_launches(state, n, [&] {
              return cudaMemcpyAsync(out, in, halves * sizeof(h16::half16), cudaMemcpyDeviceToDevice);
            });
          }};
}

}  // namespace bench
