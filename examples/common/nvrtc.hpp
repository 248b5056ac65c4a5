// Compiles CUDA source to PTX at run time. It needs no GPU.
#pragma once

#include <nvrtc.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace nvrtc {

inline void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) throw std::runtime_error(nvrtcGetErrorString(status));
}

struct Output {
  std::string ptx;
  std::string warnings;
};

template <class GetSize, class Get>
std::string text_of(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::vector<char> text(size + 1);
  check(get(program, text.data()));
  return text.data();
}

// half16 needs its own include folder and the toolkit's, and nothing else. Throws the log if the source has an error.
inline Output compile(const char* source, std::vector<const char*> options = {}) {
  options.insert(options.end(), {"-std=c++17", "-I" HALF16_INCLUDE_DIR, "-I" CUDA_INCLUDE_DIR});

  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source, "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);

  const nvrtcResult status = nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  const std::string log = text_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  if (status != NVRTC_SUCCESS) throw std::runtime_error(nvrtcGetErrorString(status) + ("\n" + log));
  return {text_of(program, nvrtcGetPTXSize, nvrtcGetPTX), log};
}

}  // namespace nvrtc
