// Scalar calls of the core functions, beside glibc through float built with the same flags.
#include "cpu/arrays.hpp"
#include "scalar/calls.hpp"

namespace bench {
namespace {

using scalar_calls::Loop;

void add_row(const std::string& group, const char* name, Loop ours, Loop glibc) {
  const auto body = [name](Loop loop) {
    return [=](benchmark::State& state) {
      const h16::half16* in = input(samples::domain_of(name), in_cache);
      h16::half16* out = output(in_cache);
      measure(state, in_cache, [&] { loop(in, out, in_cache); });
    };
  };
  const auto count_wrong = [=] { return samples::count_differences(on_every_value(glibc), on_every_value(ours)); };

  const Row row{group + "/8192", name};
  add(row, {"half16", body(ours)});
  add(row, {"glibc", body(glibc), count_wrong});
}

void add_build(const std::string& flags, const scalar_calls::Function (&functions)[scalar_calls::core_count]) {
  for (const auto& [name, ours, glibc] : functions) {
    add_row("throughput/" + flags, name, ours.throughput, glibc.throughput);
    add_row("latency/" + flags, name, ours.latency, glibc.latency);
  }
}

void add_all() {
  add_build("baseline", scalar_calls::baseline::core);
  add_build("native", scalar_calls::native::core);
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
