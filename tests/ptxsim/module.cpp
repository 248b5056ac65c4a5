// Launches: blocks run one after another, and the warps of a block take turns between barriers.
#include <random>
#include <set>

#include "ptxsim.hpp"
#include "values.hpp"
#include "warp.hpp"

namespace ptxsim {
namespace {

void check_launch(const std::string& name, const Function& kernel, const Launch& launch) {
  if (launch.blocks == 0 || launch.threads == 0 || launch.threads > 1024) fail("invalid grid for " + name);
  if (launch.dynamic_shared_bytes > max_dynamic_shared_bytes) fail("too much dynamic shared memory for " + name);
  if (launch.arguments.size() != kernel.parameters.size()) {
    fail(name + " takes " + std::to_string(kernel.parameters.size()) + " arguments");
  }
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (launch.arguments[i].size == kernel.parameters[i].size) continue;
    fail("argument " + std::to_string(i) + " of " + name + " takes " + std::to_string(kernel.parameters[i].size) +
         " bytes");
  }
}

std::vector<Extent> shared_variables(const Block& block) {
  std::vector<Extent> variables = block.program.shared_variables;
  variables.push_back({0, block.launch.dynamic_shared_bytes});
  for (Extent& variable : variables) variable.start += block.shared.address();
  return variables;
}

void pass_arguments(const Warp& warp, const Function& kernel, const Launch& launch) {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      const Bytes argument = launch.arguments[i];
      std::memcpy(host_pointer(warp.frame(lane) + kernel.parameters[i].start), argument.data, argument.size);
    }
  }
}

}  // namespace

Module::Module(std::string_view ptx) : program_(std::make_shared<Program>(parse(ptx))) {}

KernelCall Module::prepare(const std::string& kernel, const Launch& launch) const {
  check_launch(kernel, program_->function(kernel), launch);
  KernelCall call{program_, kernel, launch, {}};
  for (const Bytes& bytes : launch.arguments)
    call.arguments.emplace_back(static_cast<const char*>(bytes.data), bytes.size);
  call.launch.arguments.clear();
  return call;
}

static Counts run_blocks(const KernelCall& call, std::optional<unsigned> only_block) {
  const Program* const program_ = call.program.get();
  const Function& function = program_->function(call.name);
  Launch launch = call.launch;
  launch.only_block = only_block;
  for (const std::string& bytes : call.arguments) launch.arguments.push_back({bytes.data(), bytes.size()});

  Block block{*program_, launch, Storage(program_->shared_size), {}, {}, 0, {}};
  const std::vector<Extent> shared = shared_variables(block);
  for (const Bytes& bytes : launch.memory) block.accessible.push_back({reinterpret_cast<u64>(bytes.data), bytes.size});
  block.accessible.insert(block.accessible.end(), shared.begin(), shared.end());
  block.accessible.insert(block.accessible.end(), program_->global_variables.begin(), program_->global_variables.end());

  std::vector<Warp> warps;
  for (unsigned first = 0; first < launch.threads; first += warp_size) {
    pass_arguments(warps.emplace_back(block, function, first), function, launch);
    block.frames.push_back(warps.back().frames());
  }
  const unsigned end = launch.only_block ? *launch.only_block + 1 : launch.blocks;
  for (block.index = launch.only_block.value_or(0); block.index < end; ++block.index) {
    // A GPU does not clear shared memory either.
    for (const Extent& variable : shared) std::memset(host_pointer(variable.start), 0xa5, variable.size);
    for (std::size_t i = 0; i < warps.size(); ++i) {
      warps[i].start(static_cast<LaneMask>(low_bits(launch.threads - i * warp_size)));
    }
    for (bool at_barrier = true; at_barrier;) {
      at_barrier = false;
      for (Warp& warp : warps) at_barrier |= warp.run();
      block.all_at_barrier = std::exchange(block.all_so_far, true);
    }
  }
  return block.counts;
}

Counts Module::run(const std::string& kernel, const Launch& launch) const {
  return run_blocks(prepare(kernel, launch), std::nullopt);
}

Counts run(const std::vector<Stream>& streams, std::uint64_t seed) {
  struct Place {
    Stream::const_iterator next, end;
    unsigned block;
  };
  std::vector<Place> places;
  for (const Stream& stream : streams) {
    if (!stream.empty()) places.push_back({stream.begin(), stream.end(), 0});
  }
  Counts counts;
  for (std::mt19937_64 random(seed); !places.empty();) {
    const auto place = places.begin() + static_cast<std::ptrdiff_t>(random() % places.size());
    if (const Fill* fill = std::get_if<Fill>(&*place->next)) {
      std::memset(fill->to, fill->byte, fill->size);
    } else {
      const KernelCall& call = std::get<KernelCall>(*place->next);
      const Counts more = run_blocks(call, streams.size() == 1 ? std::nullopt : std::optional(place->block));
      counts = {counts.approximate + more.approximate, counts.calls + more.calls};
      if (streams.size() != 1 && ++place->block < call.launch.blocks) continue;
    }
    place->block = 0;
    if (++place->next == place->end) places.erase(place);
  }
  return counts;
}

std::vector<std::size_t> Module::parameter_sizes(const std::string& kernel) const {
  std::vector<std::size_t> sizes;
  for (const Extent& parameter : program_->function(kernel).parameters) sizes.push_back(parameter.size);
  return sizes;
}

std::vector<std::string> Module::opcodes(const std::string& kernel) const {
  std::set<std::string> found;
  std::set<std::string> reached{kernel};
  for (std::vector<std::string> pending{kernel}; !pending.empty();) {
    const Function& function = program_->function(pending.back());
    pending.pop_back();
    for (const Instruction& in : function.code) {
      found.insert(in.opcode);
      if (program_->functions.count(in.callee) != 0 && reached.insert(in.callee).second) pending.push_back(in.callee);
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace ptxsim
