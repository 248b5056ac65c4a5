#include <half16/array.hpp>

#include "common/isa_name.hpp"
#include "common/through_float_cpu.hpp"
#include "demo/run.hpp"

namespace demo {
namespace {

using ArrayFunction = void (*)(const h16::half16*, h16::half16*, std::size_t);

struct Pair {
  ArrayFunction half16;
  ArrayFunction through_float;
};

#define PAIR(name)                                                                                        \
  {[](const h16::half16* in, h16::half16* out, std::size_t n) { h16::apply(h16::op::name, in, out, n); }, \
   through_float::apply<through_float::Math::name>},
constexpr Pair pairs[] = {DEMO_FUNCTIONS(PAIR)};

Timed run(ArrayFunction function, const samples::Values& input) {
  samples::Values output(input.size());
  const double seconds = best_seconds([&] { function(input.data(), output.data(), input.size()); });
  return {std::move(output), seconds};
}

}  // namespace

Comparison run_on_cpu(std::size_t function, const samples::Values& input) {
  return {std::string("CPU, ") + isa_name(h16::active_isa()), run(pairs[function].half16, input),
          run(pairs[function].through_float, input)};
}

}  // namespace demo
