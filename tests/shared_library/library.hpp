// A user's shared library, with its own copy of the headers.
#pragma once

#include <half16/array.hpp>
#include <half16/rows.hpp>

[[gnu::visibility("default")]] cudaError_t argmax_of_null_in_library();
[[gnu::visibility("default")]] h16::isa isa_in_library();
