// The types in which cub::DeviceHistogram is made to read samples and to work out their bins.
#pragma once

#include <iterator>

#include "../scalar/functions.hpp"

namespace h16::detail::histogram {

// It holds any sample, and also any bin's index, which CUB passes around as a sample.
class sample {
 public:
  sample() = default;
  template <class T>
  HALF16_FUNCTION sample(T x) : value_(static_cast<double>(x)) {}

  HALF16_FUNCTION operator double() const { return value_; }

  // HistogramRange compares in the type of its levels. Rounding down keeps a sample on its side of each of them, and
  // no bin holds the highest integer.
  template <class Level, only_if<is_single<Level> || is_integer<Level>> = 0>
  HALF16_FUNCTION explicit operator Level() const {
    if constexpr (is_integer<Level>) {
      return value_ >= double(lowest<Level>) && value_ < double(highest<Level>) ? Level(::floor(value_))
                                                                                : highest<Level>;
    } else {
      const Level nearest(value_);
      return double(nearest) > value_ ? h16::nextdown(nearest) : nearest;
    }
  }

 private:
  double value_;
};

// As much of an iterator as the histogram uses.
template <class Iterator>
class samples {
  using element = typename std::iterator_traits<Iterator>::value_type;

 public:
  using value_type = sample;
  using reference = sample;
  using pointer = void;
  using difference_type = typename std::iterator_traits<Iterator>::difference_type;
  using iterator_category = std::random_access_iterator_tag;

  HALF16_FUNCTION samples(Iterator first) : first_(first) {}
  HALF16_FUNCTION samples operator+(difference_type n) const { return first_ + n; }
  HALF16_FUNCTION sample operator[](difference_type i) const { return element(first_[i]); }

 private:
  Iterator first_;
};

// Whether a + b + c < 0, exactly. Knuth's two-sum gives a + b = sum + error, with |error| <= 2^-53 |sum|. If sum + c is
// exact, the last addition rounds the true total, and keeps its sign. If not, then by Sterbenz's lemma
// |sum + c| >= |sum| / 2 > |error|, and the error cannot change the sign.
HALF16_FUNCTION bool is_negative_sum(double a, double b, double c) {
  const double sum = a + b;
  const double b_as_added = sum - a;
  const double error = (a - (sum - b_as_added)) + (b - b_as_added);
  return (sum + c) + error < 0;
}

// floor((x - low) * bins / (high - low)), for low <= x < high. In double the quotient is within 1 of that, but it can
// be on the wrong side of an edge: -1e-30 - -1 is 1. So x is compared with the edges k = bin and k = bin + 1:
//
//   x < low + k (high - low) / bins   exactly when   x bins - low (bins - k) - high k < 0.
//
// Each product is exact if its factors have at most 53 bits between them, as a float and a count below 2^29 do.
HALF16_FUNCTION int bin_of(double x, double low, double high, double bins) {
  const auto is_below_edge = [=](double k) { return is_negative_sum(x * bins, -low * (bins - k), -high * k); };
  const double bin = ::floor((x - low) * bins / (high - low));
  const double corrected = is_below_edge(bin) ? bin - 1 : is_below_edge(bin + 1) ? bin : bin + 1;
  return int(::fmin(::fmax(corrected, 0.0), bins - 1));
}

// The type in which CUB evaluates (x - low) * bins / (high - low). Its operators only gather the four numbers.
class term {
 public:
  term() = default;
  template <class T>
  HALF16_FUNCTION term(T x) : value_(static_cast<double>(x)), subtracted_(0) {}

  HALF16_FUNCTION operator double() const { return value_ - subtracted_; }

  HALF16_FUNCTION friend term operator-(term a, term b) {
    a.subtracted_ = b.value_;
    return a;
  }

  struct numerator {
    double x;
    double bins;
  };
  HALF16_FUNCTION friend numerator operator*(term offset, term bins) { return {offset.value_, bins.value_}; }
  HALF16_FUNCTION friend int operator/(numerator above, term range) {
    return bin_of(above.x, range.subtracted_, range.value_, above.bins);
  }

 private:
  double value_;
  double subtracted_;
};

}  // namespace h16::detail::histogram
