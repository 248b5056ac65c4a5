// Conversions of CPU arrays, beside memcpy.
#include <cstdint>

#include <half16/array.hpp>
#include <half16/bfloat16.hpp>
#include <half16/float8.hpp>

#include "cpu/arrays.hpp"

namespace bench {
namespace {

using h16::bfloat16;
using h16::float8_e4m3;
using h16::float8_e5m2;
using h16::half16;
using h16::rounding;

// Made on first use and kept.
template <class T>
const T* input_as(std::size_t n) {
  static std::map<std::size_t, PageAligned<T>> made;
  const auto [entry, is_new] = made.try_emplace(n, n);
  if (is_new) h16::convert(input(samples::Domain::all, n), entry->second.data(), n);
  return entry->second.data();
}

template <class From, class To, class Call>
void add_row(const char* name, Setting setting, Call call) {
  const Row row{setting.table("convert"), name};
  const auto body = [=](benchmark::State& state) {
    const UsingIsa isa(setting.isa);
    const From* in = input_as<From>(setting.n);
    To* out = output<To>(setting.n);
    measure(state, setting.n, [&] { call(in, out, setting.n); });
  };
  add(row, {"half16", body});
  add(row, memcpy_contender(setting.n, sizeof(From) + sizeof(To)));
}

void add_all() {
  const auto usual = [](const auto* in, auto* out, std::size_t n) { h16::convert(in, out, n); };
  const auto upward = [](const auto* in, auto* out, std::size_t n) { h16::convert(in, out, n, rounding::upward); };
  const auto scaled = [](const auto* in, auto* out, std::size_t n) { h16::convert(in, out, n, h16::scaled_by(0.03F)); };
  const auto stochastic = [](const float* in, half16* out, std::size_t n) { h16::round_stochastic(in, out, n, 1); };
  for (const Setting& setting : settings()) {
    add_row<float, half16>("f32>f16", setting, usual);
    add_row<half16, float>("f16>f32", setting, usual);
    add_row<float, bfloat16>("f32>bf16", setting, usual);
    add_row<bfloat16, float>("bf16>f32", setting, usual);
    add_row<float, float8_e4m3>("f32>e4m3", setting, usual);
    add_row<float8_e4m3, float>("e4m3>f32", setting, usual);
    add_row<float, float8_e5m2>("f32>e5m2", setting, usual);
    add_row<float8_e5m2, float>("e5m2>f32", setting, usual);
    add_row<bfloat16, float8_e4m3>("bf16>e4m3 scaled", setting, scaled);
    add_row<float8_e4m3, bfloat16>("e4m3>bf16 scaled", setting, scaled);
    add_row<float, std::int8_t>("f32>i8", setting, usual);
    add_row<std::uint8_t, half16>("u8>f16", setting, usual);
    add_row<half16, bool>("f16>bool", setting, usual);
    add_row<float, half16>("upward", setting, upward);
    add_row<float, half16>("stochastic", setting, stochastic);
  }
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
