// A program of one statement, which CMakeLists.txt supplies.
#include "half16/array.hpp"

void use(const float* in, h16::half16* out) { STATEMENT; }
