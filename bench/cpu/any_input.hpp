// Times array functions on inputs that leave the usual path.
#pragma once

#include <cstddef>
#include <functional>

#include <half16/array.hpp>

namespace bench {

// A function of one argument ignores b.
using ArrayCall = std::function<void(const h16::half16* a, const h16::half16* b, h16::half16* out, std::size_t n)>;

void add_any_input(const char* function, h16::isa isa, const ArrayCall& call);

}  // namespace bench
