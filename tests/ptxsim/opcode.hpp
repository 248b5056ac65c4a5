#pragma once
#include "program.hpp"

namespace ptxsim {

// Its kind is `none` if the word names no type.
Type type_named(std::string_view word);

// Its op is `unknown` if any part of the opcode is not understood.
Instruction decode_opcode(const std::string& opcode);

}  // namespace ptxsim
