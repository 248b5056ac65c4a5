// Loops of scalar calls. Their source is compiled once for each set of flags, into the namespace SCALAR_FLAGS.
#pragma once

#include <cstddef>
#include <iterator>

#include <half16/half16.hpp>

namespace scalar_calls {

using Loop = void (*)(const h16::half16* in, h16::half16* out, std::size_t n);

struct Loops {
  Loop throughput;
  Loop latency;
};

struct Function {
  const char* name;
  Loops ours;
  Loops glibc;
};

#define SCALAR_CALLS_NAME(name) #name,
constexpr const char* core_names[] = {HALF16_CORE_FUNCTIONS(SCALAR_CALLS_NAME)};
constexpr std::size_t core_count = std::size(core_names);

namespace baseline {
extern const Function core[core_count];
}
namespace native {
extern const Function core[core_count];
}

}  // namespace scalar_calls
