// Conversions with CUDA's types, for every compiler and with or without PyTorch's macros. It needs no standard header.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <half16/bfloat16.hpp>
#include <half16/float8.hpp>

// Gives x back, after a trip through each type.
[[maybe_unused]] static HALF16_HOST_DEVICE h16::half16 through_cudas_types(h16::half16 x) {
  using h16::half16, h16::half16x2;
  volatile half16 kept = x;
  const half16x2 first(static_cast<__half>(half16(kept)), 0.5F);
  const half16x2 second(static_cast<__half2>(first));
  volatile half16x2 third = half16x2(float2(second));
  third *= half16x2(1.0F, 2.0F);
  const half16x2 last = third;
  kept = half16(static_cast<__half>(last.lo()));
  kept *= last.hi();
  return kept;
}

// Gives back an x that every format holds, after casts that each change both the format and whose type it is.
[[maybe_unused]] static HALF16_HOST_DEVICE h16::half16 across_cudas_formats(h16::half16 x) {
  const h16::float8_e4m3 first(static_cast<__nv_bfloat16>(x));
  const h16::bfloat16 second(static_cast<__nv_fp8_e5m2>(first));
  const h16::float8_e5m2 third(static_cast<__half>(second));
  const h16::float8_e4m3 fourth(static_cast<__nv_fp8_e4m3>(third));
  const auto fifth = h16::cast<__nv_fp8_e5m2>(static_cast<__nv_fp8_e4m3>(fourth));
  return h16::half16(static_cast<__half>(h16::cast<h16::float8_e5m2>(fifth)));
}
