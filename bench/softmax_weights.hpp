// The softmaxes that products are timed on.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace bench {

// Of the first `seen` scores, times a scale. The other weights are 0.
inline void take_softmax(float* row, std::size_t length, std::size_t seen, double scale) {
  const double greatest = *std::max_element(row, row + seen);
  double total = 0;
  for (std::size_t k = 0; k < seen; ++k) total += std::exp(scale * (row[k] - greatest));
  for (std::size_t k = 0; k < length; ++k) {
    row[k] = k < seen ? static_cast<float>(std::exp(scale * (row[k] - greatest)) / total) : 0;
  }
}

}  // namespace bench
