// The core functions on CPU arrays of bfloat16, beside the same calls on half16, and some calls on tiny inputs.
#include <cmath>
#include <random>

#include <half16/array.hpp>
#include <half16/bfloat16.hpp>

#include "cpu/arrays.hpp"
#include "cpu/long_arrays.hpp"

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

template <class Op>
void add_long_row(const char* name, Op /*op*/, h16::isa isa) {
  add_long_array<bfloat16>("bfloat16", name, isa,
                           [](const bfloat16* in, bfloat16* out, std::size_t n) { h16::apply(Op{}, in, out, n); });
}

// A branch predictor would learn 8,192 elements by heart.
constexpr std::size_t tiny_length = 1 << 17;

enum class Sizes { usual, softmax, subnormal };

// The usual are positive. A softmax of normal(0, 20) scores has most of its values below 2^-63.
const bfloat16* of_sizes(Sizes sizes) {
  static std::map<Sizes, PageAligned<bfloat16>> made;
  const auto [entry, is_new] = made.try_emplace(sizes, tiny_length);
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): every run gets the same inputs.
  std::normal_distribution<double> normal;
  for (std::size_t i = 0; is_new && i < tiny_length; ++i) {
    const double x = normal(random);
    entry->second.data()[i] = bfloat16(sizes == Sizes::softmax ? std::exp(20 * std::min(x - 3, 0.0))
                                                               : std::fabs(x) * (sizes == Sizes::usual ? 2 : 0x1p-128));
  }
  return entry->second.data();
}

using TwoArrays = void (*)(const bfloat16* a, const bfloat16* b, bfloat16* out);

void add_tiny_row(const char* name, h16::isa isa, TwoArrays call) {
  for (const Sizes sizes : {Sizes::usual, Sizes::softmax, Sizes::subnormal}) {
    const auto body = [=](benchmark::State& state) {
      const UsingIsa using_isa(isa);
      const bfloat16* const a = of_sizes(sizes);
      const bfloat16* const b = of_sizes(Sizes::usual);
      bfloat16* const out = output<bfloat16>(tiny_length);
      for (int i = 0; i < 8; ++i) call(a, b, out);  // A function of one argument fills its table.
      measure(state, tiny_length, [&] { call(a, b, out); });
    };
    const char* const contender = sizes == Sizes::usual ? "half16" : sizes == Sizes::softmax ? "Softmax" : "Subnormal";
    add({std::string("tiny_bfloat16/") + isa_name(isa) + "/256KiB", name}, {contender, body});
  }
}

void add_tiny_rows(h16::isa isa) {
#define TINY(name, function, ...)                                                                    \
  add_tiny_row(name, isa, [](const bfloat16* a, [[maybe_unused]] const bfloat16* b, bfloat16* out) { \
    h16::apply(h16::op::function, __VA_ARGS__, out, tiny_length);                                    \
  });
  TINY("add", add, a, b)
  TINY("mul", mul, a, b)
  TINY("mul by 0.1f", mul, a, 0.1F)
  TINY("div", div, a, b)
  TINY("fma", fma, a, b, a)
  TINY("fmod", fmod, a, b)
  TINY("remainder, as the divisor", remainder, b, a)
  TINY("floor_divide", floor_divide, a, b)
  TINY("ldexp", ldexp, a, -3)
  TINY("compoundn", compoundn, a, 5)
  TINY("hypot", hypot, a, b)
  TINY("pow", pow, a, b)
  TINY("log", log, a)
  TINY("sin", sin, a)
  TINY("tanh", tanh, a)
  TINY("gelu", gelu, a)
}

void add_all() {
  for (const Setting& setting : settings()) {
    if (setting.n != in_cache) continue;
#define ROW(name) add_row(#name, h16::op::name, setting), add_long_row(#name, h16::op::name, setting.isa);
    HALF16_CORE_FUNCTIONS(ROW)
    add_long_row("lgamma", h16::op::lgamma, setting.isa);  // The slowest kernel but one.
    add_tiny_rows(setting.isa);
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
