// Quantization to and from int8 beside memcpy, and requantization beside gemmlowp.
#include <cstdint>
#include <functional>
#include <numeric>
#include <stdexcept>

#include <half16/quant.hpp>

#include "cpu/arrays.hpp"
#include "peers/gemmlowp.hpp"

namespace bench {
namespace {

using h16::half16;
using std::int32_t;
using std::int8_t;
using std::size_t;
namespace quant = h16::quant;

constexpr float scale = 0.047F;
constexpr int32_t zero_point = -3;
constexpr quant::multiplier multiplier{1583594044, -9};
constexpr size_t channels = 256;         // Where they are last.
constexpr size_t channel_length = 4096;  // Where they are first.

// Normal values that fill int8 once quantized or requantized. Made on first use and kept.
template <class T>
const T* values(size_t n) {
  static std::map<size_t, PageAligned<T>> made;
  const auto [entry, is_new] = made.try_emplace(n, n);
  if (is_new) {
    const float spread = std::is_same_v<T, int32_t> ? 14000 : std::is_same_v<T, int8_t> ? 8 : 1;
    const half16* normal = input(samples::Domain::all, in_cache);
    T* const data = entry->second.data();
    for (size_t i = 0; i < n; ++i) data[i] = static_cast<T>(normal[i % in_cache] * spread);
  }
  return entry->second.data();
}

// call(in, out, n) returns a status.
template <class In, class Out, class Call>
Row add_row(Setting setting, const std::string& name, Call call) {
  // 128 MiB of the wider type.
  const size_t n = setting.n == in_cache ? in_cache : in_memory * sizeof(half16) / std::max(sizeof(In), sizeof(Out));
  const auto body = [=](benchmark::State& state) {
    const UsingIsa isa(setting.isa);
    const In* in = values<In>(n);
    Out* out = output<Out>(n);
    measure(state, n, [&] {
      const quant::status status = call(in, out, n);
      if (status != quant::status::ok) throw std::invalid_argument(quant::describe(status));
    });
  };
  Row row{setting.table("quant"), name};
  add(row, {"half16", body});
  add(row, memcpy_contender(n, sizeof(In) + sizeof(Out)));
  return row;
}

template <class Real>
void add_affine(Setting setting, const std::string& real) {
  add_row<Real, int8_t>(setting, real + "_to_int8", [](const Real* in, int8_t* out, size_t n) {
    return quant::quantize(in, out, n, scale, zero_point);
  });
  add_row<int8_t, Real>(setting, "int8_to_" + real, [](const int8_t* in, Real* out, size_t n) {
    return quant::dequantize(in, out, n, scale, zero_point);
  });
  const std::vector<float> scales(in_memory / channel_length, scale);
  add_row<Real, int8_t>(setting, real + "_to_int8_channels_first", [=](const Real* in, int8_t* out, size_t n) {
    return quant::quantize(in, out, quant::channels_first(n / channel_length, channel_length), scales.data(), nullptr);
  });
  add_row<Real, int8_t>(setting, real + "_to_int8_channels_last", [=](const Real* in, int8_t* out, size_t n) {
    return quant::quantize(in, out, quant::channels_last(n / channels, channels), scales.data(), nullptr);
  });
}

void add_gemmlowp([[maybe_unused]] const Row& row, [[maybe_unused]] Setting setting) {
#if defined(BENCH_X86_PEERS)
  if (setting.n != in_cache || setting.isa == h16::isa::scalar) return;
  const auto run = [](int8_t* out) {
    peers::gemmlowp_requantize(values<int32_t>(in_cache), out, in_cache, multiplier.significand, -multiplier.shift,
                               zero_point);
  };
  const auto body = [=](benchmark::State& state) {
    int8_t* out = output<int8_t>(in_cache);
    measure(state, in_cache, [&] { run(out); });
  };
  const auto count_wrong = [=] {
    std::vector<int8_t> theirs(in_cache);
    run(theirs.data());
    const auto differs = [](int8_t q, int32_t x) { return q != quant::requantize<int8_t>(x, multiplier, zero_point); };
    return std::inner_product(theirs.begin(), theirs.end(), values<int32_t>(in_cache), size_t{0}, std::plus(), differs);
  };
  add(row, {"gemmlowp", body, count_wrong});
#endif
}

void add_requantize(Setting setting) {
  const auto add_scheme = [&](const char* name, quant::scheme scheme) {
    return add_row<int32_t, int8_t>(setting, name, [=](const int32_t* in, int8_t* out, size_t n) {
      return quant::requantize(in, out, n, multiplier, zero_point, scheme);
    });
  };
  add_gemmlowp(add_scheme("requantize", quant::scheme::tflite), setting);
  add_scheme("requantize_upward", quant::scheme::upward);
  add_scheme("requantize_to_nearest", quant::scheme::to_nearest);

  const std::vector<quant::multiplier> multipliers(channels, multiplier);
  add_row<int32_t, int8_t>(setting, "requantize_channels_last", [=](const int32_t* in, int8_t* out, size_t n) {
    return quant::requantize(in, out, quant::channels_last(n / channels, channels), multipliers.data(), zero_point);
  });
}

void add_all() {
  for (const Setting& setting : settings()) {
    add_affine<half16>(setting, "half16");
    add_affine<float>(setting, "float");
    add_requantize(setting);
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
