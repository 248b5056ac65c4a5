// Runs the PTX that nvcc emits on the CPU. See README.md.
// Malformed PTX, and any fault of a running kernel, such as a race or a deadlock, throws std::runtime_error.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ptxsim {

// Where in its documented error interval each `.approx` instruction lands.
enum class ErrorModel { none, low, high, scattered };

struct Bytes {
  const void* data;
  std::size_t size;
};

struct Launch {
  unsigned blocks = 1;
  unsigned threads = 1;
  std::size_t dynamic_shared_bytes = 0;
  ErrorModel error_model = ErrorModel::none;
  std::vector<Bytes> arguments;  // the value of each kernel parameter
  std::vector<Bytes> memory;     // the host memory that the kernel may touch
  std::uint64_t grid_id = 1;
  unsigned height = 1, depth = 1;          // of a block: `threads` counts all three dimensions
  bool may_read_unwritten_shared = false;  // for code of others that loads values only to discard them
};

// Instructions executed, summed over threads.
struct Counts {
  std::uint64_t approximate = 0;  // if 0, every error model gives the same results
  std::uint64_t calls = 0;
  // In these two, idle lanes count too, as they take as long.
  std::uint64_t issued = 0;     // all of them
  std::uint64_t in_double = 0;  // arithmetic, comparisons and conversions
};

struct Program;

// A launch that can run later, from Module::prepare.
struct KernelCall {
  std::shared_ptr<const Program> program;
  std::string name;
  Launch launch;
  std::vector<std::string> arguments;  // copies, which replace those of `launch`
};

struct Fill {
  void* to;
  unsigned char byte;
  std::size_t size;
};

// Stands in for the kernels of another library. It keeps its place in the stream, but is not checked for races.
struct HostWork {
  std::function<void()> run;
  std::vector<Bytes> memory;  // all that it touches
};

using Operation = std::variant<KernelCall, Fill, HostWork>;
using Stream = std::vector<Operation>;

// Of all launches together. A block that waits for one beyond these never ends.
constexpr unsigned resident_blocks = 4;

// Runs each stream in order, and all of them at once. The seed decides how launches, blocks and warps interleave.
Counts run(const std::vector<Stream>& streams, std::uint64_t seed);

class Module {
 public:
  explicit Module(std::string_view ptx);

  KernelCall prepare(const std::string& kernel, const Launch& launch) const;

  // One launch by itself, under the schedule of seed 0.
  Counts run(const std::string& kernel, const Launch& launch) const;

  std::vector<std::size_t> parameter_sizes(const std::string& kernel) const;

  // The distinct opcodes, such as "fma.rn.f32", in a kernel and the functions that it calls.
  std::vector<std::string> opcodes(const std::string& kernel) const;

 private:
  std::shared_ptr<const Program> program_;
};

}  // namespace ptxsim
