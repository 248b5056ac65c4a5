// The sweeps on a GPU, with half16 and with half16x2 in each thread.
#include <cuda_runtime.h>

#include <iostream>
#include <map>
#include <stdexcept>

#include "exhaustive/sweep.hpp"
#include "half16/half16.hpp"

namespace {

using exhaustive::Bits;
using exhaustive::Cases;
using h16::half16;
using h16::half16x2;

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Device memory that grows as needed and lasts as long as the program.
class Buffer {
 public:
  template <class Element, class T>
  Element* holding(const T* elements, std::size_t size) {
    if (size * sizeof(T) > capacity_) {
      capacity_ = 2 * size * sizeof(T);
      require(cudaFree(memory_));
      require(cudaMalloc(&memory_, capacity_));
    }
    require(cudaMemcpy(memory_, elements, size * sizeof(T), cudaMemcpyHostToDevice));
    return static_cast<Element*>(memory_);
  }

 private:
  void* memory_ = nullptr;
  std::size_t capacity_ = 0;
};

template <class Op, class Out, class... In>
__global__ void elementwise(std::size_t size, Out* out, const In*... in) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) out[i] = Op{}(in[i]...);
}

template <class Op, class Out, class... In>
void launch(Bits* values, std::size_t size, const In*... in) {
  constexpr unsigned block = 256;
  static Buffer output;
  Out* out = output.holding<Out>(values, size);
  const std::size_t threads = size * sizeof(Bits) / sizeof(Out);
  elementwise<Op><<<static_cast<unsigned>((threads + block - 1) / block), block>>>(threads, out, in...);
  require(cudaGetLastError());
  require(cudaMemcpy(values, out, size * sizeof(Bits), cudaMemcpyDeviceToHost));
}

struct Compoundn {
  __device__ half16 operator()(half16 x, long long n) const { return compoundn(x, n); }
};

struct Narrow {
  __device__ half16 operator()(float x) const { return half16(x); }
};

Buffer first;
Buffer second;

template <class Half>
bool run_pairs(const Cases& cases, Bits* values) {
#define HALF16_LAUNCHER(name) {#name, launch<std::decay_t<decltype(h16::op::name)>, Half, Half, Half>},
  static const std::map<std::string, void (*)(Bits*, std::size_t, const Half*, const Half*)> launchers = {
      HALF16_ARITHMETIC(HALF16_LAUNCHER) HALF16_BINARY_FUNCTIONS(HALF16_LAUNCHER)};
  const auto launcher = launchers.find(cases.name);
  if (launcher == launchers.end()) return false;
  launcher->second(values, cases.size(), first.holding<Half>(cases.x.data(), cases.size()),
                   second.holding<Half>(cases.y.data(), cases.size()));
  return true;
}

bool run_singly(const Cases& cases, Bits* values) {
  if (cases.name != "compoundn") return run_pairs<half16>(cases, values);
  launch<Compoundn, half16>(values, cases.size(), first.holding<half16>(cases.x.data(), cases.size()),
                            second.holding<long long>(cases.n.data(), cases.size()));
  return true;
}

void narrow(const std::vector<float>& in, Bits* out) {
  launch<Narrow, half16>(out, in.size(), first.holding<float>(in.data(), in.size()));
}

}  // namespace

int main(int argc, char** argv) {
  cudaDeviceProp gpu{};
  if (const cudaError_t status = cudaGetDeviceProperties(&gpu, 0); status != cudaSuccess) {
    std::cout << "skipped: no GPU (" << cudaGetErrorString(status) << ")\n";
    return 0;
  }
  std::cout << gpu.name << '\n';
  return exhaustive::run_sweeps(argc, argv,
                                {{"GPU half16", run_singly, narrow}, {"GPU half16x2", run_pairs<half16x2>, {}}});
}
