// The device's calls, on a GPU or in the simulator.
#include <malloc.h>

#include <cstdlib>
#include <deque>

#include "device/launches.hpp"
#include "rows/typed.hpp"

namespace rows::subject {
namespace {

// Copies of a call's arrays on the device, each aligned as its original is.
class Mirror {
 public:
  explicit Mirror(const std::vector<Array>& arrays) {
    for (const Array& array : arrays) {
      if (array.size == 0) continue;
      originals_.push_back(array);
      copies_.emplace_back(array.size * sizeof(Bits), address(array.data) % 16).write(array.data);
    }
  }

  Bits* copy_of(const Bits* host) const {
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      const std::size_t offset = address(host) - address(originals_[i].data);
      if (offset < copies_[i].size()) return reinterpret_cast<Bits*>(copies_[i].data() + offset);
    }
    return nullptr;
  }

  void read_back() const {
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      copies_[i].read(const_cast<Bits*>(originals_[i].data));
      copies_[i].check_guards();
    }
  }

 private:
  static std::size_t address(const Bits* p) { return reinterpret_cast<std::size_t>(p); }

  std::vector<Array> originals_;
  std::deque<harness::GuardedMemory> copies_;
};

cudaError_t launch(const Call& call, cudaStream_t stream) {
  namespace device = h16::device;
  const auto [in, out, weight, bias] = Typed<tested::Half>(call);
  switch (call.function) {
    case Function::softmax:
      return device::softmax(in, out, call.parameter, stream);
    case Function::log_softmax:
      return device::log_softmax(in, out, call.parameter, stream);
    case Function::rms_norm:
      return device::rms_norm(in, out, weight, call.parameter, stream);
    default:
      return device::layer_norm(in, out, weight, bias, call.parameter, stream);
  }
}

// Capture fails if the call allocates, synchronizes, or uses another stream.
cudaError_t launch_in_graph(const Call& call) {
  cudaError_t error = cudaSuccess;
  const harness::Graph graph([&](void* stream) { error = launch(call, static_cast<cudaStream_t>(stream)); });
  const std::shared_ptr<void> stream = harness::make_stream();
  harness::Launches::overlap([&] { graph.launch(stream.get()); });
  return error;
}

bool uses_graphs = false;

}  // namespace

std::vector<std::string> paths() { return {"simulated", "gpu", "gpu_graph"}; }

bool use(const std::string& path) {
  mallopt(M_TOP_PAD, 1 << 28);  // Or the simulator spends a third of its time getting back the pages that it freed.
  uses_graphs = path == "gpu_graph";
  return (path == "simulated") == harness::simulated();
}

h16::status run(const Call& host) {
  const Mirror mirror(host.arrays);
  Call call = host;
  call.in.data = mirror.copy_of(host.in.data);
  call.out.data = mirror.copy_of(host.out.data);
  call.weight = mirror.copy_of(host.weight);
  call.bias = mirror.copy_of(host.bias);

  const harness::Launches simulation;
  const cudaError_t error = uses_graphs ? launch_in_graph(call) : launch(call, nullptr);
  mirror.read_back();
  const h16::status cause = h16::device::last_status();
  if (error != (cause == h16::status::ok ? cudaSuccess : cudaErrorInvalidValue)) {
    throw std::runtime_error(std::string(cudaGetErrorName(error)) + ", where last_status says: " + describe(cause));
  }
  return cause;
}

// It shares no factor with the periods at which the cases change their function and kind.
std::size_t case_step() { return harness::simulated() && std::getenv("HALF16_SIMULATE_ALL_ROWS") == nullptr ? 7 : 1; }

void under_every_error_model(const std::function<void()>& check) {
  bool approximates = false;
  for (const harness::SeenLaunch& seen : harness::Launches::watch(check)) approximates |= seen.counts.approximate != 0;
  if (approximates) harness::Launches::under_every_error_model(check);
}

}  // namespace rows::subject
