// The core functions on CPU arrays of bfloat16, beside the same calls on half16.
#include <half16/array.hpp>
#include <half16/bfloat16.hpp>

#include "cpu/arrays.hpp"

namespace bench {
namespace {

using h16::bfloat16;
using h16::half16;

constexpr std::size_t every_value = 1 << 16;

// PyTorch runs in a process of its own, on the same inputs and against the same results.
template <class Op>
void save_for_other_programs(const std::string& name, Op op, const bfloat16* inputs) {
  std::vector<bfloat16> results(every_value);
  for (std::size_t i = 0; i < every_value; ++i) results[i] = bfloat16::from_bits(static_cast<std::uint16_t>(i));
  h16::apply(op, results.data(), results.data(), every_value);
  save(name + ".bfloat16.inputs", inputs, every_value * sizeof(bfloat16));
  save(name + ".bfloat16.results", results.data(), every_value * sizeof(bfloat16));
}

template <class Op>
void add_row(const char* name, Op op, Setting setting) {
  const half16* halves = input(samples::domain_of(name), every_value);
  const auto converted = std::make_shared<PageAligned<bfloat16>>(every_value);
  std::transform(halves, halves + every_value, converted->data(), [](half16 x) { return bfloat16(x); });
  save_for_other_programs(name, op, converted->data());

  const auto time = [=](benchmark::State& state, const auto* in, auto* out) {
    const UsingIsa isa(setting.isa);
    measure(state, setting.n, [&] { h16::apply(op, in, out, setting.n); });
  };
  const Row row{setting.table("bfloat16"), name};
  add(row, {"half16", [=](benchmark::State& state) { time(state, converted->data(), output<bfloat16>(setting.n)); }});
  add(row, {"binary16", [=](benchmark::State& state) { time(state, halves, output(setting.n)); }});
}

void add_all() {
  for (const Setting& setting : settings()) {
    if (setting.n != in_cache) continue;
#define ROW(name) add_row(#name, h16::op::name, setting);
    HALF16_CORE_FUNCTIONS(ROW)
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
