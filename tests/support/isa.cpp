// The CPU's paths.
#include "half16/array.hpp"
#include "support/paths.hpp"

std::vector<std::string> support::paths() {
#ifdef __aarch64__
  return {"scalar", "neon"};
#else
  return {"scalar", "avx2", "avx512"};
#endif
}

bool support::use_path(const std::string& name) {
  using h16::isa;
  if (name == "scalar") return h16::use_isa(isa::scalar);
  return h16::use_isa(name == "avx2" ? isa::avx2 : name == "avx512" ? isa::avx512 : isa::neon);
}
