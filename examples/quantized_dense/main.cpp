// Quantizes a dense layer, runs it from half16 through int8 back to half16, and compares it with the real-valued layer.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>

#include "quantized_dense/layer.hpp"

namespace {

using h16::half16;
namespace quant = h16::quant;

constexpr std::size_t rows = 256;
constexpr std::size_t inputs = 64;
constexpr std::size_t outputs = 10;

// Made-up values between -size and size.
std::vector<half16> waves(std::size_t n, double size) {
  std::vector<half16> values(n);
  for (std::size_t i = 0; i < n; ++i) values[i] = half16(size * std::sin(static_cast<double>(i * i + n)));
  return values;
}

// Spreads the range of the values, and 0, over int8.
template <class Real>
dense::Activation calibrate(const std::vector<Real>& values) {
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  const float low = std::min(static_cast<float>(*least), 0.0F);
  const float scale = (std::max(static_cast<float>(*greatest), 0.0F) - low) / 255;
  return {scale, quant::quantize<std::int8_t>(-low, scale, -128)};
}

dense::Layer quantize_layer(const std::vector<half16>& weights, const std::vector<half16>& biases,
                            dense::Activation input, dense::Activation output) {
  dense::Layer layer{input, output, {}, std::vector<std::int8_t>(weights.size()), {}};
  for (std::size_t o = 0; o < outputs; ++o) {
    half16 largest = 0;
    for (std::size_t i = 0; i < inputs; ++i) largest = h16::fmax(largest, h16::abs(weights[o * inputs + i]));
    layer.weight_scales.push_back(largest / 127.0F);
    layer.biases.push_back(static_cast<std::int32_t>(std::lround(biases[o] / (input.scale * layer.weight_scales[o]))));
  }
  dense::check(quant::quantize(weights.data(), layer.weights.data(), quant::channels_first(outputs, inputs),
                               layer.weight_scales.data(), nullptr));
  return layer;
}

// Returns whether the quantized layer stays within two output steps of the real one.
bool compare() {
  const std::vector<half16> x = waves(rows * inputs, 3);
  const std::vector<half16> weights = waves(outputs * inputs, 0.2);
  const std::vector<half16> biases = waves(outputs, 1);

  std::vector<double> real(rows * outputs);
  for (std::size_t k = 0; k < real.size(); ++k) {
    real[k] = biases[k % outputs];
    for (std::size_t i = 0; i < inputs; ++i) {
      real[k] += double{x[k / outputs * inputs + i]} * weights[k % outputs * inputs + i];
    }
  }

  const dense::Layer layer = quantize_layer(weights, biases, calibrate(x), calibrate(real));
  const dense::Stages stages = dense::run(layer, x, quant::scheme::tflite);
  std::puts("     real  int8    half16");
  for (std::size_t o = 0; o < outputs; ++o) {
    std::printf("%9.4f %5d %9.4f\n", real[o], stages.quantized_outputs[o], double{stages.outputs[o]});
  }

  const dense::Stages rounded_once = dense::run(layer, x, quant::scheme::upward);
  double worst = 0;
  int changed = 0;
  for (std::size_t k = 0; k < real.size(); ++k) {
    worst = std::max(worst, std::abs(stages.outputs[k] - real[k]) / layer.output.scale);
    changed += stages.quantized_outputs[k] != rounded_once.quantized_outputs[k] ? 1 : 0;
  }
  std::printf("The largest error in %zu outputs is %.2f steps. scheme::upward changes %d of them.\n", real.size(),
              worst, changed);
  return worst < 2;
}

}  // namespace

int main() {
  try {
    return compare() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "quantized_dense: %s\n", error.what());
    return 1;
  }
}
