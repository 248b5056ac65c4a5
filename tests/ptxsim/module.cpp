// What a module says about its kernels, and whether a launch suits one.
#include <set>

#include "program.hpp"
#include "ptxsim.hpp"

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

Counts Module::run(const std::string& kernel, const Launch& launch) const {
  return ptxsim::run({{prepare(kernel, launch)}}, 0);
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
