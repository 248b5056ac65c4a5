// Stands in for the CUDA runtime, so that the kernels which Thrust and CUB launch themselves run in the simulator.
// Device memory is host memory, and every call is done when it returns. The program must hold its PTX uncompressed.
#include <cuda_runtime_api.h>
#include <fatbinary_section.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>

#include "ptxsim/ptxsim.hpp"

namespace {

struct Source {
  std::string_view ptx;
  std::optional<ptxsim::Module> module;
};

struct Kernel {
  Source* source;
  std::string name;
};

// Kernels are registered before main.
std::map<const void*, Kernel>& kernels() {
  static std::map<const void*, Kernel> by_stub;
  return by_stub;
}

std::map<void*, std::size_t> allocations;
cudaLaunchConfig_t pending;  // NOLINT(bugprone-throwing-static-initialization)

template <class T, class Value>
cudaError_t answer(T* out, Value value) {
  *out = value;
  return cudaSuccess;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-*)
extern "C" {

void* __cudaRegisterFatBinary(const __fatBinC_Wrapper_t* wrapper) {
  const std::string_view binary(reinterpret_cast<const char*>(wrapper->data), wrapper->data[1] + 16);
  const std::size_t start = binary.find("\n.version");
  return new Source{binary.substr(start, binary.find('\0', start) - start), {}};
}
void __cudaUnregisterFatBinary(Source* source) { delete source; }
void __cudaRegisterFunction(Source* source, const void* stub, const char* name) { kernels()[stub] = {source, name}; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaRegisterVar() {}
char __cudaInitModule() { return 1; }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  return answer(&pending, cudaLaunchConfig_t{grid, block, shared_bytes, stream, nullptr, 0});
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  *grid = pending.gridDim;
  *block = pending.blockDim;
  *shared_bytes = pending.dynamicSmemBytes;
  return answer(stream, pending.stream);
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t) {
  if (grid.y * grid.z * block.y * block.z != 1) return cudaErrorInvalidConfiguration;
  const Kernel& kernel = kernels().at(stub);
  if (!kernel.source->module) kernel.source->module.emplace(kernel.source->ptx);
  ptxsim::Launch launch{grid.x, block.x, shared_bytes, ptxsim::ErrorModel::scattered, {}, {}};
  for (const std::size_t size : kernel.source->module->parameter_sizes(kernel.name)) {
    launch.arguments.push_back({*arguments++, size});
  }
  for (const auto& [start, size] : allocations) launch.memory.push_back({start, size});
  // CUB's SerialMerge loads the key past the end of each run, and never uses it.
  launch.may_read_unwritten_shared =
      kernel.name.find("3cub") != std::string::npos && kernel.name.find("merge") != std::string::npos;
  kernel.source->module->run(kernel.name, launch);
  return cudaSuccess;
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* stub, void** arguments) {
  return cudaLaunchKernel(stub, launch->gridDim, launch->blockDim, arguments, launch->dynamicSmemBytes, nullptr);
}
cudaError_t __cudaGetKernel(const void** kernel, const void* stub) { return answer(kernel, stub); }
cudaError_t __cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, size_t shared_bytes) {
  return cudaLaunchKernel(stub, grid, block, arguments, shared_bytes, nullptr);
}

cudaError_t cudaMalloc(void** start, size_t size) {
  *start = std::memset(std::aligned_alloc(256, size / 256 * 256 + 256), 0xcd, size);
  return answer(&allocations[*start], size);
}
cudaError_t cudaMallocManaged(void** start, size_t size, unsigned) { return cudaMalloc(start, size); }
cudaError_t cudaFree(void* start) {
  allocations.erase(start);
  std::free(start);
  return cudaSuccess;
}
cudaError_t cudaMallocAsync(void** start, size_t size, cudaStream_t) { return cudaMalloc(start, size); }
cudaError_t cudaFreeAsync(void* start, cudaStream_t) { return cudaFree(start); }
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind, cudaStream_t) {
  std::memcpy(to, from, size);
  return cudaSuccess;
}
cudaError_t cudaMemsetAsync(void* to, int byte, size_t size, cudaStream_t) {
  std::memset(to, byte, size);
  return cudaSuccess;
}

// One sm_75 device with two multiprocessors.
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  static const std::map<cudaDeviceAttr, int> values = {{cudaDevAttrComputeCapabilityMajor, 7},
                                                       {cudaDevAttrComputeCapabilityMinor, 5},
                                                       {cudaDevAttrMultiProcessorCount, 2},
                                                       {cudaDevAttrMaxGridDimX, 0x7fffffff},
                                                       {cudaDevAttrMaxSharedMemoryPerBlock, 48 << 10}};
  return answer(value, values.at(attribute));
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  *attributes = {};
  return answer(&attributes->ptxVersion, 75);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void*, int, size_t, unsigned) {
  return answer(blocks, 1);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  return answer(status, cudaStreamCaptureStatusNone);
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }
cudaError_t cudaSetDevice(int) { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t) { return "simulated"; }
const char* cudaGetErrorString(cudaError_t) { return "an error of the simulated runtime"; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-*)
