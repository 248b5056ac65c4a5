#include "shared_library/library.hpp"

cudaError_t argmax_of_null_in_library() {
  int index = 0;
  return h16::device::row_argmax(h16::matrix_view<const h16::half16>(nullptr, 1, 8), &index);
}

h16::isa isa_in_library() { return h16::active_isa(); }
