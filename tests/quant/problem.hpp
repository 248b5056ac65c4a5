// One call of the subject with its arrays, and the comparison of its results with the formulas.
#pragma once

#include <cstring>
#include <sstream>
#include <string>
#include <vector>

#include "quant/formulas.hpp"

namespace problem {

using subject::Form;
using subject::Status;
using subject::Type;

inline bool is_real(Type type) { return type == Type::float16 || type == Type::float32; }
inline const exact::Type& format_of(Type type) {
  constexpr exact::TypeIndex in_order[] = {exact::int8,  exact::uint8,   exact::int16,
                                           exact::int32, exact::float16, exact::float32};
  return exact::types[in_order[static_cast<int>(type)]];
}
inline int lowest(Type type) { return type == Type::int8 ? -128 : type == Type::uint8 ? 0 : -32768; }
inline int highest(Type type) { return type == Type::int8 ? 127 : type == Type::uint8 ? 255 : 32767; }

// Elements are held as bit patterns. Any bits beyond the type's own are ignored.
inline double value_of(std::uint32_t bits, Type type) { return exact::to_double(format_of(type), bits); }

struct Problem {
  Type from;
  Type to;
  int method = 0;
  Form form = Form::per_tensor;
  std::size_t outer = 1;
  std::size_t inner = 1;
  std::vector<std::uint32_t> in{};
  // One of each for every channel. Requantization has one zero point in all.
  std::vector<std::uint32_t> scales{};
  std::vector<subject::Multiplier> multipliers{};
  std::vector<std::int32_t> zero_points{};

  Type quantized() const { return is_real(to) ? from : to; }
  std::size_t channels() const { return from == Type::int32 ? multipliers.size() : scales.size(); }

  double expected(std::size_t i) const {
    const std::size_t channel = i / inner % channels();
    const double x = value_of(in[i], from);
    const auto clamp = [&](double v) { return std::clamp<double>(v, lowest(to), highest(to)) + 0.0; };
    if (from == Type::int32) {
      const double scaled = formulas::multiply(static_cast<std::int32_t>(x), multipliers[channel], method);
      return clamp(scaled + zero_points[0]);
    }
    const double scale = value_of(scales[channel], Type::float32);
    const std::int32_t zero_point = zero_points.empty() ? 0 : zero_points[channel];
    return is_real(to) ? formulas::dequantize(x, scale, zero_point, format_of(to))
                       : clamp(formulas::quantize(x, scale, zero_point, method));
  }
};

inline constexpr char unwritten = 0x5A;

// The arrays of a problem, in the types that the library takes.
class Arrays {
 public:
  explicit Arrays(const Problem& p)
      : in(p.in.size() * size_of(p.from)), out(p.in.size() * size_of(p.to), unwritten), scales_(p.scales.size()) {
    for (std::size_t i = 0; i < p.in.size(); ++i) std::memcpy(&in[i * size_of(p.from)], &p.in[i], size_of(p.from));
    for (std::size_t i = 0; i < p.scales.size(); ++i) std::memcpy(&scales_[i], &p.scales[i], sizeof(float));
    call = {p.form,
            p.from,
            p.to,
            p.method,
            p.outer,
            p.channels(),
            p.inner,
            in.data(),
            out.data(),
            scales_.data(),
            p.multipliers.data(),
            p.zero_points.data()};
    if (p.zero_points.empty()) call.zero_points = nullptr;
  }
  Arrays(const Arrays&) = delete;

  std::vector<char> in;
  std::vector<char> out;
  subject::Call call{};

 private:
  std::vector<float> scales_;
};

// "" if the call succeeds and every result is right.
inline std::string first_fault(const Problem& p, const subject::Call& call) {
  const Status status = subject::run(call);
  if (status != Status::ok) return describe(status);
  for (std::size_t i = 0; i < p.in.size(); ++i) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(call.out) + i * size_of(p.to), size_of(p.to));
    const double got = value_of(bits, p.to);
    const double right = p.expected(i);
    if (std::isnan(right) ? std::isnan(got) : got == right && std::signbit(got) == std::signbit(right)) continue;

    const std::size_t channel = i / p.inner % p.channels();
    std::ostringstream text;
    text.precision(10);
    text << "form " << static_cast<int>(p.form) << ", type " << static_cast<int>(p.from) << " to "
         << static_cast<int>(p.to) << ", method " << p.method << ", layout " << p.outer << "x" << p.channels() << "x"
         << p.inner << ", element " << i << ": " << value_of(p.in[i], p.from) << " by ";
    if (p.from == Type::int32) {
      text << "{" << p.multipliers[channel].significand << ", " << p.multipliers[channel].shift << "}";
    } else {
      text << value_of(p.scales[channel], Type::float32);
    }
    text << " gives " << got << ", not " << right;
    return text.str();
  }
  return "";
}

inline std::string first_fault(const Problem& p) { return first_fault(p, Arrays(p).call); }

}  // namespace problem
