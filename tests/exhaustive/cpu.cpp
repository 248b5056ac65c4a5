// The sweeps on the scalar functions and on each SIMD instruction set that this CPU has.
#include <iostream>

#include "exhaustive/sweep.hpp"
#include "host/subject.hpp"
#include "support/paths.hpp"

namespace {

using exhaustive::Bits;
using exhaustive::Cases;
using exhaustive::Path;

bool run(subject::Functions functions, const Cases& cases, Bits* values) {
  for (const subject::Function& function : functions) {
    if (function.name != cases.name) continue;
    function.run({cases.size(), cases.x.data(), cases.y.data(), nullptr, cases.n.data(), values});
    return true;
  }
  return false;
}

Path scalar_path() {
  return {"scalar", [](const Cases& cases, Bits* values) { return run(subject::scalar_functions(), cases, values); },
          [](const std::vector<float>& in, Bits* out) { subject::narrow(in.data(), out, in.size()); }};
}

Path array_path(const std::string& isa) {
  return {isa,
          [=](const Cases& cases, Bits* values) {
            return support::use_path(isa) && run(subject::array_functions(), cases, values);
          },
          [=](const std::vector<float>& in, Bits* out) {
            support::use_path(isa);
            subject::narrow_array(in.data(), out, in.size());
          }};
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<Path> paths = {scalar_path()};
  for (const std::string& isa : support::paths()) {
    // The scalar arrays run in double, which is slow, and which the other paths already use for every hard pair.
    if (isa == paths[0].name) continue;
    if (support::use_path(isa)) {
      paths.push_back(array_path(isa));
    } else {
      std::cout << "this CPU has no " << isa << ", so that path is not checked\n";
    }
  }
  return exhaustive::run_sweeps(argc, argv, paths);
}
