// The exact functions on CPU arrays, beside memcpy.
#include <half16/array.hpp>

#include "cpu/arrays.hpp"

namespace bench {
namespace {

template <int Arity, class Op>
void add_row(const char* name, Op op, Setting setting) {
  const Row row{setting.table("exact"), name};
  const auto add_contender = [&](const char* contender, auto call) {
    const auto body = [=](benchmark::State& state) {
      const UsingIsa isa(setting.isa);
      const h16::half16* a = input(samples::Domain::all, setting.n);
      const h16::half16* b = input(samples::Domain::all, setting.n, 1);
      h16::half16* out = output(setting.n);
      measure(state, setting.n, [&] { call(a, b, out, setting.n); });
    };
    add(row, {contender, body});
  };
  add_contender("half16", [=](auto a, [[maybe_unused]] auto b, auto out, std::size_t n) {
    if constexpr (Arity == 1) {
      h16::apply(op, a, out, n);
    } else {
      h16::apply(op, a, b, out, n);
    }
  });
  add(row, memcpy_contender(setting.n, (Arity + 1) * sizeof(h16::half16)));
}

void add_all() {
  for (const Setting& setting : settings()) {
    if (setting.n != in_cache) continue;
#define UNARY(name) add_row<1>(#name, h16::op::name, setting);
#define BINARY(name) add_row<2>(#name, h16::op::name, setting);
    HALF16_EXACT_UNARY_FUNCTIONS(UNARY)
    HALF16_EXACT_BINARY_FUNCTIONS(BINARY)
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
