// Launches of one thread, for the tests of launches.hpp.
#pragma once
#include <cuda_runtime_api.h>

// *to += *from + 1
cudaError_t add_successor(void* stream, unsigned* to, const unsigned* from);

cudaError_t store_grid_id(void* stream, unsigned long long* out);
