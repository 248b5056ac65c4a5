// Built twice into one program, unoptimized, with different -arch and default streams.
#include "device/apply_calls.hpp"
#include "half16/device.hpp"
#include "half16/quant.hpp"

void CALLS_OF_THIS_FILE(unsigned char* memory) {
  namespace device = h16::device;
  auto* const x = reinterpret_cast<h16::half16*>(memory);
  auto* const floats = reinterpret_cast<float*>(memory + 1024);
  auto* const ints = reinterpret_cast<int*>(memory + 2048);
  auto* const q = reinterpret_cast<signed char*>(memory + 3072);
  auto* const outcome = reinterpret_cast<h16::quant::status*>(memory + 4096);
  auto* const multipliers = reinterpret_cast<h16::quant::multiplier*>(memory + 5120);
  void* const workspace = memory + 6144;
  const h16::quant::layout shape{1, 1, 1};
  device::apply(h16::op::neg, x, x, 1);
  device::apply(h16::op::add, x, 1, x, 1);
  device::apply(h16::op::fma, x, x, x, x, 1);
  device::sum(x, floats, 1);
  device::mean(x, floats, 1);
  device::dot(x, x, floats, 1);
  device::sum(x, floats, 1, workspace, device::reduce_workspace_bytes);
  device::mean(x, floats, 1, workspace, device::reduce_workspace_bytes);
  device::dot(x, x, floats, 1, workspace, device::reduce_workspace_bytes);
  device::convert(x, floats, 1);
  device::convert(floats, x, 1, h16::rounding::upward);
  device::round_stochastic(floats, x, 1, 0);
  device::quantize(x, q, 1, 1.0F, 0);
  device::dequantize(q, x, 1, 1.0F, 0);
  device::requantize(ints, q, 1, {1 << 30, 0}, 0);
  device::quantize(x, q, shape, floats, nullptr, outcome);
  device::dequantize(q, x, shape, floats, nullptr, outcome);
  device::requantize(ints, q, shape, multipliers, 0, outcome);
}
