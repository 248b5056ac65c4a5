// The frame that all benchmarks share. To add some, put a source file in cpu/ or gpu/ that defines a bench::Suite,
// whose function calls bench::add for each contender. The build and the summary pick it up.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>

namespace bench {

constexpr std::size_t in_cache = 8192;                   // Elements.
constexpr std::size_t in_memory = std::size_t{1} << 26;  // 128 MiB of half16.

// One line of the summary. Its benchmarks are named table/name/contender.
struct Row {
  std::string table;
  std::string name;
};

struct Contender {
  std::string name;                               // "half16", a peer, or half16 on some unusual input.
  std::function<void(benchmark::State&)> body;    // Prepares its arrays, then calls measure.
  std::function<std::size_t()> count_wrong = {};  // Called at most once, and not timed.
};

void add(const Row& row, const Contender& contender);

// Times `work`, which handles this many elements at each call.
template <class Work>
void measure(benchmark::State& state, std::size_t elements, Work work) {
  for ([[maybe_unused]] auto iteration : state) {
    work();
    benchmark::ClobberMemory();
  }
  state.counters["elements"] = static_cast<double>(elements);
}

// Writes a file for the report, in the folder that HALF16_BENCH_OUTPUT names. Does nothing if that is not set.
void save(const std::string& name, const void* data, std::size_t bytes);

// At namespace scope, has `add_benchmarks` called before the run.
struct Suite {
  explicit Suite(void (*add_benchmarks)()) noexcept;
};

// Takes Google Benchmark's flags, runs the suites, saves the results and prints the summary. Returns the exit status.
int run(int argc, char** argv);

}  // namespace bench
