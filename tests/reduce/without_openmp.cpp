// The call that cpu_test.cpp also makes, from a file built without OpenMP.
#include <half16/array.hpp>

void apply_without_openmp(h16::half16 (*op)(h16::half16), h16::half16* values, std::size_t n) {
  h16::apply(h16::parallel, op, values, values, n);
}
