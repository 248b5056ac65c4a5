#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <vector>

#include "summary.hpp"

namespace bench {
namespace {

std::vector<Result> results;
std::map<std::string, std::size_t> place_of_benchmark;

std::vector<void (*)()>& suites() {
  static std::vector<void (*)()> list;
  return list;
}

// Keeps each benchmark's best repetition: noise only ever adds time.
class BestTimeReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const auto elements = run.counters.find("elements");
      if (run.run_type == Run::RT_Iteration && elements != run.counters.end()) {
        const double time = run.GetAdjustedRealTime() / elements->second;
        auto& best = results[place_of_benchmark.at(run.run_name.function_name)].nanoseconds;
        best = std::min(best, time);
      }
    }
  }
};

}  // namespace

Suite::Suite(void (*add_benchmarks)()) noexcept { suites().push_back(add_benchmarks); }

void add(const Row& row, const Contender& contender) {
  const std::string name = row.table + "/" + row.name + "/" + contender.name;
  const std::size_t place = results.size();
  place_of_benchmark[name] = place;
  results.push_back({row, contender.name, HUGE_VAL, {}});

  const auto body = [contender, place](benchmark::State& state) {
    contender.body(state);
    if (contender.count_wrong) {
      auto& wrong = results[place].wrong;
      if (!wrong) {
        wrong = contender.count_wrong();
      }
      state.counters["wrong"] = static_cast<double>(*wrong);
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kNanosecond)->UseRealTime();
}

void save(const std::string& name, const void* data, std::size_t bytes) {
  if (const char* folder = std::getenv("HALF16_BENCH_OUTPUT")) {
    const std::string path = std::string(folder) + "/" + name;
    if (!std::ofstream(path, std::ios::binary)
             .write(static_cast<const char*>(data), static_cast<std::streamsize>(bytes))
             .flush()) {
      throw std::runtime_error("cannot write " + path);
    }
  }
}

int run(int argc, char** argv) {
  // Short repetitions in random order, so that a noisy spell falls on all contenders alike. Later flags override these.
  char defaults[][48] = {"--benchmark_min_time=0.01", "--benchmark_repetitions=5",
                         "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments(argv, argv + argc);
  arguments.insert(arguments.begin() + 1, std::begin(defaults), std::end(defaults));
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) {
    return 1;
  }

  try {
    for (const auto add_benchmarks : suites()) {
      add_benchmarks();
    }
    std::fputs("The summary comes at the end; a full run takes some minutes.\n", stderr);
    BestTimeReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    const std::string csv = to_csv(results);
    save(std::filesystem::path(argv[0]).stem().string() + ".csv", csv.data(), csv.size());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
  print_summary(results);
  return 0;
}

}  // namespace bench
