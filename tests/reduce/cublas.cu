// Compiled, not run: half16 arrays and scalars go to cuBLAS in one step.
#include <cublas_v2.h>

#include "half16/device.hpp"

using h16::as_cuda_pointer;
using h16::half16;

cublasStatus_t multiply(cublasHandle_t handle, int n, const half16* a, const half16* b, half16* c) {
  const half16 alpha = 1;
  const half16 beta = 0;
  return cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, as_cuda_pointer(&alpha), as_cuda_pointer(a), n,
                     as_cuda_pointer(b), n, as_cuda_pointer(&beta), as_cuda_pointer(c), n);
}
