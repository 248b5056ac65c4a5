// A dense layer in int8, as TFLite lays it out: activations with a zero point, and weights with a scale per output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include <half16/quant.hpp>

namespace dense {

namespace quant = h16::quant;

struct Activation {
  float scale;
  std::int32_t zero_point;
};

struct Layer {
  Activation input;
  Activation output;
  std::vector<float> weight_scales;  // [outputs]
  std::vector<std::int8_t> weights;  // [outputs][inputs]
  std::vector<std::int32_t> biases;  // [outputs], in steps of input.scale * weight_scales[output]
};

// Each is [rows][inputs] or [rows][outputs].
struct Stages {
  std::vector<std::int8_t> quantized_inputs;
  std::vector<std::int8_t> quantized_outputs;
  std::vector<h16::half16> outputs;
};

inline void check(quant::status status) {
  if (status != quant::status::ok) throw std::invalid_argument(quant::describe(status));
}

// From steps of the sums to steps of the output. TFLite works the factor out in double too.
inline std::vector<quant::multiplier> multipliers_of(const Layer& layer) {
  std::vector<quant::multiplier> multipliers;
  for (const float weight_scale : layer.weight_scales) {
    const auto multiplier = quant::quantize_multiplier(double{layer.input.scale} * weight_scale / layer.output.scale);
    if (!multiplier) throw std::invalid_argument("the layer's scales give a factor that no multiplier holds");
    multipliers.push_back(*multiplier);
  }
  return multipliers;
}

inline Stages run(const Layer& layer, const std::vector<h16::half16>& x, quant::scheme scheme) {
  const std::size_t outputs = layer.biases.size();
  const std::size_t inputs = layer.weights.size() / outputs;
  const std::size_t rows = x.size() / inputs;

  std::vector<std::int8_t> qx(x.size());
  check(quant::quantize(x.data(), qx.data(), x.size(), layer.input.scale, layer.input.zero_point));

  std::vector<std::int32_t> sums;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t output = 0; output < outputs; ++output) {
      std::int32_t sum = layer.biases[output];
      for (std::size_t i = 0; i < inputs; ++i) {
        sum += (qx[row * inputs + i] - layer.input.zero_point) * layer.weights[output * inputs + i];
      }
      sums.push_back(sum);
    }
  }

  std::vector<std::int8_t> qy(sums.size());
  check(quant::requantize(sums.data(), qy.data(), quant::channels_last(rows, outputs), multipliers_of(layer).data(),
                          layer.output.zero_point, scheme));

  std::vector<h16::half16> y(qy.size());
  check(quant::dequantize(qy.data(), y.data(), y.size(), layer.output.scale, layer.output.zero_point));
  return {qx, qy, y};
}

}  // namespace dense
