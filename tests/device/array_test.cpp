// h16::device::apply, at every kind of length and alignment, and how all calls launch.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "device/apply_calls.hpp"
#include "device/launches.hpp"
#include "reference/expected.hpp"
#include "support/on_device.hpp"

namespace {

using harness::Buffer;
using harness::Launches;
using reference::Bits;
using Halves = std::vector<Bits>;

constexpr const char* functions[] = {"erf", "sub", "fma", "div"};

// In elements past a 16-byte boundary.
struct Offsets {
  std::size_t out, x, y, z;
};

reference::Cases first_rows(reference::Cases cases, std::size_t n) {
  for (Halves* column : {&cases.x, &cases.y, &cases.z, &cases.value}) column->resize(std::min(column->size(), n));
  return cases;
}

// "" if the results are right, both in an array of their own and in place of the first input.
std::string wrong_results(const reference::Cases& cases, Offsets offsets) {
  const Buffer<Bits> out(cases.size(), offsets.out);
  const Buffer x(cases.x, offsets.x);
  const Buffer y(cases.y, offsets.y);
  const Buffer z(cases.z, offsets.z);
  EXPECT_EQ(device_apply(cases.name, {cases.size(), out.data(), x.data(), y.data(), z.data()}), "cudaSuccess");
  if (x.read() != cases.x || y.read() != cases.y || z.read() != cases.z) return "an input changed";
  EXPECT_EQ(device_apply(cases.name, {cases.size(), x.data(), x.data(), y.data(), z.data()}), "cudaSuccess");
  if (cases.size() == 0) return "";
  const std::string wrong = reference::wrong_values(cases, out.read().data());
  return wrong.empty() ? reference::wrong_values(cases, x.read().data()) : wrong;
}

class DeviceApply : public testing::Test {
  Launches launches_;
};

TEST_F(DeviceApply, TakesAnyLengthAndOffset) {
  for (const char* function : functions) {
    const reference::Cases all = reference::expected(function);
    EXPECT_EQ(wrong_results(all, {3, 3, 0, 5}), "");
    const reference::Cases spread = all.every(all.size() / 1100);
    for (const std::size_t n : {0U, 1U, 2U, 7U, 8U, 257U, 511U, 512U, 519U, 1031U}) {
      const reference::Cases cases = first_rows(spread, n);
      for (const std::size_t out : {0U, 1U, 4U, 7U}) {
        for (const std::size_t in : {out, out + 1, out + 4}) {
          ASSERT_EQ(wrong_results(cases, {out, in, out, in + 3}), "")
              << n << " elements at offsets " << out << " and " << in;
        }
      }
    }
  }
}

TEST_F(DeviceApply, ShortcutsEqualMpfr) {
#define NAME(name) #name,
  for (const char* function : {FUNCTIONS_THAT_DIVIDE(NAME) PAIRS_WITH_SHORTCUTS(NAME)}) {
    const reference::Cases cases = reference::expected(function);
    Launches::under_every_error_model([&] { EXPECT_EQ(wrong_results(cases, {}), ""); });
  }
}

// A GPU takes all 2^32 pairs of the op:: objects.
TEST_F(DeviceApply, ExpressionsHaveTheBitsOfTheirScalarSteps) {
  constexpr std::size_t n = 1 << 16;
  Halves every(n);
  std::iota(every.begin(), every.end(), Bits{0});
  const Buffer x(every);
  // Each x meets every y as the window slides. At first every 64th y is x, which makes zeros and NaN.
  for (Bits& bits : every) bits = static_cast<Bits>(bits * 0x2401);
  every.resize(2 * n);
  std::copy_n(every.begin(), n, every.begin() + n);
  const Buffer y(every);
  const Buffer<Bits> whole(n);
  const Buffer<Bits> steps(n);
  const auto is_same = [](Bits a, Bits b) { return a == b || (reference::is_nan(a) && reference::is_nan(b)); };
  for (const std::string& name : expression_names()) {
    const std::size_t stride = harness::simulated() ? 25'001 : name.rfind("fused", 0) == 0 ? 257 : 1;
    for (std::size_t shift = 0; shift < n; shift += stride) {
      ASSERT_EQ(device_evaluate(name, true, {n, whole.data(), x.data(), y.data() + shift, nullptr}), "cudaSuccess");
      ASSERT_EQ(device_evaluate(name, false, {n, steps.data(), x.data(), y.data() + shift, nullptr}), "cudaSuccess");
      const Halves got = whole.read();
      const auto wrong = std::mismatch(got.begin(), got.end(), steps.read().begin(), is_same).first;
      ASSERT_TRUE(wrong == got.end()) << name << " of " << wrong - got.begin() << " at shift " << shift;
    }
  }
}

TEST_F(DeviceApply, LooksUpLongArraysInATable) {
  const reference::Cases cases = reference::expected("lgamma");
  Halves values;
  while (values.size() <= 1 << 23) values.insert(values.end(), cases.x.begin(), cases.x.end());
  const Buffer x(values, 3);
  const auto call = [&] { EXPECT_EQ(device_apply("lgamma", {x.size(), x.data(), x.data(), {}, {}}), "cudaSuccess"); };
  EXPECT_EQ(Launches::watch(call).size(), 2U);
  values = x.read();
  for (std::size_t i = 0; i < values.size(); i += cases.size()) ASSERT_EQ(wrong_values(cases, &values[i]), "");
}

TEST_F(DeviceApply, MovesSixteenBytesAtATime) {
  const Buffer<Bits> x(1);
  for (const char* function : functions) {
    const auto call = [&] { device_apply(function, {1, x.data(), x.data(), x.data(), x.data()}); };
    const std::vector<std::string> opcodes = Launches::watch(call).at(0).opcodes;
    for (const std::string access : {"ld.global.", "st.global."}) {
      const auto is_wide_access = [&](const std::string& opcode) {
        const std::string tail = opcode.substr(opcode.size() - std::min<std::size_t>(opcode.size(), 6));
        return opcode.rfind(access, 0) == 0 &&
               (tail == "v4.u32" || tail == "v4.b32" || tail == "v2.u64" || tail == "v2.b64");
      };
      EXPECT_TRUE(std::any_of(opcodes.begin(), opcodes.end(), is_wide_access)) << access << " in " << function;
    }
  }
}

TEST_F(DeviceApply, TakesAnyCallableAndSingleValues) {
  // 1, -3, 0.5 and the least subnormal, often enough to fill a tile.
  Halves values;
  Halves doubled;
  for (int i = 0; i < 150; ++i) {
    values.insert(values.end(), {0x3C00, 0xC200, 0x3800, 1});
    doubled.insert(doubled.end(), {0x4000, 0xC600, 0x3C00, 2});
  }
  const Buffer x(values, 1);
  for (int way = 0; way < ways_to_double; ++way) {
    const Buffer<Bits> out(x.size(), 1);
    EXPECT_EQ(device_double(way, {x.size(), out.data(), x.data(), nullptr, nullptr}), "cudaSuccess");
    EXPECT_EQ(out.read(), doubled) << way;
  }
}

TEST_F(DeviceApply, TakesNullOnlyForNoElements) {
  EXPECT_EQ(failures_with_null_arrays(), 0);
  Bits values[2]{};
  const auto* const misaligned = reinterpret_cast<Bits*>(reinterpret_cast<char*>(values) + 1);
  for (const char* function : functions) {
    EXPECT_EQ(device_apply(function, {}), "cudaSuccess");
    EXPECT_EQ(device_apply(function, {1, nullptr, values, values, values}), "cudaErrorInvalidValue");
    EXPECT_EQ(device_apply(function, {1, values, nullptr, values, values}), "cudaErrorInvalidValue");
    EXPECT_EQ(device_apply(function, {1, values, misaligned, values, values}), "cudaErrorInvalidValue");
  }
}

TEST(DeviceLaunches, WithoutAGpuReturnAnError) {
  HALF16_NEEDS_NO_GPU();
  Halves values(9, 0x3C00);
  Bits* const data = values.data();
  for (const char* function : functions) EXPECT_NE(device_apply(function, {9, data, data, data, data}), "cudaSuccess");
  EXPECT_EQ(values, Halves(9, 0x3C00));
}

TEST(DeviceLaunches, UseTheirOwnFilesKernelsAndDefaultStream) {
  const Launches simulation;
  for (const bool per_thread : {false, true}) {
    if (per_thread && !harness::supports_architecture(80)) GTEST_SKIP() << "this GPU is too old for the second file";
    const Buffer memory(std::vector<unsigned char>(1 << 16));
    const auto calls = per_thread ? calls_of_per_thread_file : calls_of_plain_file;
    const auto launches = Launches::watch([&] { calls(memory.data()); });
    EXPECT_EQ(launches.size(), 21U);
    for (const harness::SeenLaunch& launch : launches) {
      EXPECT_EQ(launch.per_thread_default_stream, per_thread);
      EXPECT_EQ(launch.architecture, per_thread ? 80 : 75);
    }
  }
}

}  // namespace
