// Casts on the device: on the GPU if there is one, and otherwise simulated.
#include <gtest/gtest.h>

#include "cast/device_calls.hpp"
#include "cast/option_cases.hpp"
#include "cast/stochastic_cases.hpp"
#include "device/launches.hpp"
#include "half16/detail/array/in_place.hpp"
#include "support/on_device.hpp"

namespace {

using namespace cases;
using exact::float16;
using exact::float32;
using DeviceBytes = harness::Buffer<unsigned char>;

// "" if run(in, out) is right at several offsets.
template <class Run>
std::string wrong_results(const Cast& cast, const std::vector<Bits>& inputs, const Bytes& expected, Run run) {
  for (const std::size_t offset : {0U, 1U, 3U}) {
    const DeviceBytes in(packed(inputs, cast.from), offset / 2 * types[cast.from].size());
    const DeviceBytes out(expected.size(), offset * types[cast.to].size());
    run(in.data(), out.data());
    const std::string wrong = cast.difference(inputs, out.read(), expected, true);
    if (!wrong.empty()) return wrong + " at offset " + std::to_string(offset);
  }
  return "";
}

template <class Run>
std::string wrong_in_place(const Cast& cast, const std::vector<Bits>& inputs, const Bytes& expected, Run run) {
  Bytes bytes = packed(inputs, cast.from);
  bytes.resize(std::max(bytes.size(), expected.size()));
  const DeviceBytes array(bytes);
  run(array.data(), array.data());
  return cast.difference(inputs, array.read(), expected, true);
}

HALF16_ON_DEVICE(DeviceCast, cast);

TEST_P(DeviceCast, IsExactForEveryPairAndMode) {
  // No flag reaches integer instructions, so the second build leaves their pairs out.
  const auto wanted = [](std::size_t from, std::size_t to) {
    return GetParam().architecture == 75 || types[from].kind == Kind::floating || types[to].kind == Kind::floating;
  };
  for_each_cast(wanted, [&](const Cast& cast, const auto& inputs, const Bytes& in, const Bytes& expected) {
    const DeviceBytes out(expected.size());
    kernels().launch(std::string("cast_from_") + types[cast.from].name, {1, 64}, cast.to, int{cast.mode}, inputs.size(),
                     out.data(), DeviceBytes(in).data());
    EXPECT_EQ(cast.difference(inputs, out.read(), expected, true), "");
  });
}

TEST_P(DeviceCast, KeepsTheBitsOfCudaTypes) {
  std::vector<std::uint32_t> pairs;
  std::vector<std::uint32_t> swapped;
  for (std::uint32_t x = 0; x <= 0xFFFF; ++x) {
    pairs.push_back(x << 16 | (x ^ 0x8001));
    swapped.push_back((x ^ 0x8001) << 16 | x);
  }
  EXPECT_EQ(kernels().map<std::uint32_t>("swap_in_cuda_types", pairs), swapped);
}

TEST_P(DeviceCast, LoadsShufflesAndStoresFloat8) {
  Bytes bytes(256);
  Bytes swapped(256);
  for (std::size_t i = 0; i < 256; ++i) bytes[i] = swapped[i ^ 1] = static_cast<std::uint8_t>(i);
  const DeviceBytes out(bytes.size());
  kernels().launch("swap_float8", {1, 256}, out.data(), DeviceBytes(bytes).data());
  EXPECT_EQ(out.read(), swapped);
}

TEST(DeviceConvert, TakesCudasFloat8) {
  const harness::Launches simulation;
  const DeviceBytes in(Bytes{0x38, 0xFE, 0x01});
  const DeviceBytes out(std::size_t{3});
  EXPECT_EQ(device_calls::convert_cudas_float8(in.data(), out.data(), 3), "cudaSuccess");
  EXPECT_EQ(out.read(), (Bytes{0x3C, 0xDF, 0x18}));  // 1, -448 and 2^-9
}

// "" if no result of a range can land on an input that is still needed, other than its own.
template <std::size_t InSize, std::size_t OutSize>
std::string hazard_in_place(std::size_t n) {
  std::vector<bool> done(n);
  std::string hazard;
  h16::detail::in_safe_order<(OutSize > InSize)>(n, [&](std::size_t first, std::size_t count) {
    for (std::size_t byte = first * OutSize; byte < (first + count) * OutSize; ++byte) {
      const std::size_t input = byte / InSize;
      if (input < n && !done[input] && input != byte / OutSize) hazard = "an input is overwritten";
    }
    for (std::size_t i = first; i < first + count; ++i) {
      if (done.at(i)) hazard = "an element is done twice";
      done[i] = true;
    }
  });
  return done == std::vector<bool>(n, true) ? hazard : "an element is left out";
}

TEST(DeviceConvert, LaunchesInPlaceCannotRace) {
  for (std::size_t n = 0; n < 140; ++n) {
    EXPECT_EQ(
        (hazard_in_place<2, 4>(n) + hazard_in_place<4, 2>(n) + hazard_in_place<1, 8>(n) + hazard_in_place<8, 1>(n)), "")
        << n;
  }
}

TEST(DeviceConvert, TakesEveryPairAndWorksInPlace) {
  const harness::Launches simulation;
  std::vector<Cast> casts{{float32, float16, exact::upward}};
  for (std::size_t from = 0; from < types.size(); ++from) {
    for (std::size_t to = 0; to < types.size(); ++to) casts.push_back({from, to, exact::unnamed});
  }
  for (const std::size_t n : {1U, 1100U}) {
    for (const Cast& cast : casts) {
      const std::vector<Bits> inputs = spread(cast.from, n);
      const Bytes expected = cast.expected(inputs);
      const auto run = [&](void* in, void* out) {
        EXPECT_EQ(device_calls::convert(cast.from, in, cast.to, out, n, cast.mode), "cudaSuccess");
      };
      EXPECT_EQ(wrong_results(cast, inputs, expected, run) + wrong_in_place(cast, inputs, expected, run), "");
    }
  }
}

TEST(DeviceConvert, Saturates) {
  const harness::Launches simulation;
  for (const Cast& cast : saturated_casts) {
    const std::vector<Bits>& inputs = values(cast.from);
    const DeviceBytes in(packed(inputs, cast.from));
    const DeviceBytes out(inputs.size() * types[cast.to].size());
    EXPECT_EQ(device_calls::convert_saturating(cast.from, in.data(), cast.to, out.data(), inputs.size()),
              "cudaSuccess");
    EXPECT_EQ(cast.difference(inputs, out.read(), cast.expected(inputs), true), "");
  }
}

TEST(DeviceConvert, ScalesWithOneRounding) {
  const harness::Launches simulation;
  for_each_scaling([](const Cast& cast, std::uint32_t scale, const std::vector<Bits>& inputs, const Bytes& expected) {
    const DeviceBytes in(packed(inputs, cast.from));
    const DeviceBytes out(expected.size());
    EXPECT_EQ(device_calls::convert_scaled(cast.from, in.data(), cast.to, out.data(), inputs.size(), scale),
              "cudaSuccess");
    EXPECT_EQ(cast.difference(inputs, out.read(), expected, true), "") << "scale " << std::hex << scale;
  });
}

TEST(DeviceConvert, RoundStochasticMatchesTheHost) {
  const harness::Launches simulation;
  for (const Cast& cast : narrowings) {
    for (const Draws& draw : draws) {
      for (const std::size_t n : {1U, 101U, 20000U}) {
        const std::vector<Bits> inputs = draw.inputs(cast.to, n);
        const Bytes expected = draw.expected(cast.to, inputs);
        const auto run = [&](void* in, void* out) {
          EXPECT_EQ(device_calls::round_stochastic(in, cast.to, out, n, draw.seed, draw.first_index), "cudaSuccess");
        };
        EXPECT_EQ(wrong_results(cast, inputs, expected, run) + wrong_in_place(cast, inputs, expected, run), "");
      }
    }
  }
}

TEST(DeviceConvert, RefusesUnknownDtypesModesAndNull) {
  Bytes bytes(64);
  const int unnamed = exact::unnamed;
  EXPECT_EQ(device_calls::convert(15, bytes.data(), float32, bytes.data(), 4, unnamed), "cudaErrorInvalidValue");
  EXPECT_EQ(device_calls::convert(float32, bytes.data(), 99, bytes.data(), 4, unnamed), "cudaErrorInvalidValue");
  EXPECT_EQ(device_calls::convert(float32, DeviceBytes(16).data(), float16, DeviceBytes(8).data(), 4, 99),
            "cudaErrorInvalidValue");
  EXPECT_EQ(device_calls::convert(float16, nullptr, float32, nullptr, 4, unnamed), "cudaErrorInvalidValue");
  EXPECT_EQ(device_calls::convert(float16, nullptr, float32, nullptr, 0, unnamed), "cudaSuccess");
  EXPECT_EQ(device_calls::round_stochastic(nullptr, float16, nullptr, 4, 0, 0), "cudaErrorInvalidValue");
  EXPECT_EQ(device_calls::round_stochastic(nullptr, float16, nullptr, 0, 0, 0), "cudaSuccess");
}

}  // namespace
