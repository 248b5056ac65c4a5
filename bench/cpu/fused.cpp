// Expressions of several steps: fused, as one array pass for each step, and as a bare lambda.
#include <half16/array.hpp>

#include "cpu/arrays.hpp"

namespace bench {
namespace {

using h16::half16;
namespace op = h16::op;

template <class Steps, class Passes>
void add_row(const char* name, Setting setting, Steps steps, Passes passes) {
  const auto add_contender = [&](const char* contender, auto call) {
    const auto body = [=](benchmark::State& state) {
      const UsingIsa isa(setting.isa);
      const half16* a = input(samples::Domain::all, setting.n);
      const half16* b = input(samples::Domain::all, setting.n, 1);
      half16* out = output(setting.n);
      measure(state, setting.n, [&] { call(a, b, out, setting.n); });
    };
    add({setting.table("fused"), name}, {contender, body});
  };
  add_contender("half16", [=](auto... arrays) { h16::apply(h16::fuse(steps), arrays...); });
  add_contender("passes", passes);
  if (setting.n == in_cache) add_contender("lambda", [=](auto... arrays) { h16::apply(steps, arrays...); });
  add({setting.table("fused"), name}, memcpy_contender(setting.n, 3 * sizeof(half16)));
}

void add_all() {
  for (const Setting& setting : settings()) {
    add_row(
        "swiglu", setting, [](auto gate, auto up) { return silu(gate) * up; },
        [](const half16* gate, const half16* up, half16* out, std::size_t n) {
          h16::apply(op::silu, gate, out, n);
          h16::apply(op::mul, out, up, out, n);
        });
    add_row(
        "bias_gelu", setting, [](auto x, auto bias) { return gelu(x + bias); },
        [](const half16* x, const half16* bias, half16* out, std::size_t n) {
          h16::apply(op::add, x, bias, out, n);
          h16::apply(op::gelu, out, out, n);
        });
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
