// Products from residues, against the integer reference: with the GPU and cuBLAS if there is a card, and otherwise
// simulated. Small shapes are sent down that route, which the public calls keep for large ones.
#include <gtest/gtest.h>

#include "device/launches.hpp"
#include "products/device_checks.hpp"
#include "products/simulated_cublas.hpp"
#include "support/on_device.hpp"

namespace products {
namespace {

using harness::Buffer;
using harness::Launches;

constexpr Multiply on_gpu = multiply_on_device<750>;
constexpr Format halves[] = {binary16, bfloat16};

bool is_half16(const Format& format) { return format.digits == binary16.digits; }

class Residues : public testing::Test {
 protected:
  Way in_panels(Shape panel) const {
    return {
        true, false, Tile::residues, aligned, aligned, false, [this](void* stream) { return cublas.executor(stream); },
        panel};
  }

  // Checks a linear of one panel.
  std::size_t open_outputs(const Case& c, bool gives_floats = false) const {
    Way way = in_panels(c.shape);
    way.gives_floats = gives_floats;
    check(on_gpu, c, way);
    return cublas.open_outputs(c.shape);
  }

  // Only if simulated.
  cublasContext& handle() const { return *cublas.handle(); }

  Launches launches;
  Cublas cublas;
};

TEST_F(Residues, EveryKindOfInput) {
  for (const auto [kind, name] : kinds) {
    SCOPED_TRACE(name);
    for (const Format format : halves) {
      for (const Shape shape : {Shape{34, 36, 37}, Shape{5, 7, 300}}) {
        check_each_call(on_gpu, make_case(format, kind, shape), in_panels(shape));
      }
    }
  }
}

TEST_F(Residues, PanelsOfAnyStrideAndAlignment) {
  const std::pair<Layout, Layout> layouts[] = {{dense, dense}, {shifted, aligned}, {aligned, shifted}};
  std::size_t turn = 0;
  for (const Shape panel : {Shape{16, 32, 32}, Shape{48, 16, 96}, Shape{16, 48, 96}, Shape{48, 48, 16}}) {
    for (const Kind kind : {Kind::uneven, Kind::beside_ties}) {
      Way way = in_panels(panel);
      std::tie(way.of_a, way.of_b) = layouts[turn % 3];
      check_each_call(on_gpu, make_case(halves[turn++ / 2 % 2], kind, {21, 35, 67}), way);
    }
  }
  for (const std::size_t depth : {1U, 2U, 15U}) {
    check_each_call(on_gpu, make_case(bfloat16, Kind::sparse, {17, 18, depth}), in_panels({32, 32, 16}));
  }
}

// Norms that sweep a binade come as near the limit as any, and each line meets itself and its negative. With one
// element the integers are the largest, and with two their products are. None may lean on a redo.
TEST_F(Residues, TheLargestIntegers) {
  constexpr std::size_t lines = 64;
  for (const Format format : halves) {
    Case c{format, {lines, lines, 2}, {}, {}, {}};
    for (int i = 0; i < int{lines}; ++i) {
      const int first = i < 32 ? 255 - 4 * i : 255 - 2 * (i - 32);
      const int second = i < 32 ? 2 * i + 1 : 0;
      const int sign = i % 2 == 0 ? 1 : -1;
      c.x.insert(c.x.end(), {nearest(format, first, -8), nearest(format, second, -8)});
      c.w.insert(c.w.end(),
                 {nearest(format, std::int64_t{sign} * first, -8), nearest(format, std::int64_t{sign} * second, -8)});
    }
    for (const bool gives_floats : {false, true}) EXPECT_EQ(open_outputs(c, gives_floats), 0U);
  }
}

TEST_F(Residues, TheLargestResidues) {
  Case c = make_case(bfloat16, Kind::normal, {16, 16, 512});
  for (std::size_t k = 1; k < 256; ++k) c.x[k] = nearest(bfloat16, static_cast<std::int64_t>(k), -23);
  EXPECT_LE(open_outputs(c), 2U);
  if (!harness::simulated()) return;
  EXPECT_EQ(handle().least_factor, -128);
  EXPECT_EQ(handle().greatest_factor, 127);
}

// Equal elements have equal residues, so their sums would pass 2^31 within three pieces.
TEST_F(Residues, TheLongestSums) {
  constexpr std::size_t piece = 65536;
  constexpr std::size_t depth = 2 * piece + 40000;
  const Bits line(depth, nearest(bfloat16, 135, -7));
  check(on_gpu, {bfloat16, {1, 1, depth}, line, line, {}}, in_panels({1, 1, piece}));
  EXPECT_EQ(cublas.open_outputs({1, 1, depth}), 0U);
  if (!harness::simulated()) return;
  EXPECT_GT(handle().greatest_sum * std::int64_t{depth / 64} / std::int64_t{piece / 64}, std::int64_t{1} << 31);
}

// Beyond 4,096 terms, half16 takes an eighth modulus, and so keeps digits that it drops in shorter sums.
TEST_F(Residues, LongSumsOfHalf16KeepMoreDigits) {
  for (const std::size_t depth : {4096U, 4097U}) {
    Case c{binary16, {1, 1, depth}, Bits(depth), Bits(depth), {}};
    c.x[0] = nearest(binary16, 1, 10);
    c.x[1] = nearest(binary16, 1, -1);
    c.x.back() = nearest(binary16, 1, -19);
    c.w[0] = c.w[1] = c.w.back() = nearest(binary16, 1, 0);
    EXPECT_EQ(open_outputs(c), depth == 4096 ? 1U : 0U);
  }
}

// The integers of a planted line add up to 31 below a midpoint, and 128 quarters that they drop put the sum above it.
// So any smaller bound gives the wrong result. A few such outputs are redone, and many take their tile into double.
TEST_F(Residues, DroppedDigitsReachTheRedo) {
  constexpr std::size_t depth = 131;
  for (const Format format : halves) {
    const auto value = [&](int n, int exponent) { return nearest(format, n, exponent); };
    const int unit = 10 - 27;
    Bits planted(depth, value(1, unit - 2));
    planted[0] = value(1, 10);
    planted[1] = value(1, 10 - format.digits);
    planted[2] = value(-31, unit);
    for (const std::size_t count : {1U, 40U}) {
      Case c{format, {count, 40, depth}, {}, Bits(40 * depth, value(1, 0)), {}};
      for (std::size_t i = 0; i < count; ++i) c.x.insert(c.x.end(), planted.begin(), planted.end());
      ASSERT_EQ(expected(c, format)[0], value(1, 10) + 1);
      for (int side = 0; side < 2; ++side) {
        const auto seen = Launches::watch([&] { EXPECT_EQ(open_outputs(c), count * 40); });
        if (harness::simulated()) {
          // A lane makes a call to round an interval, and a warp one to redo an output. Of 1 by 40, the last 8 go
          // straight to the redo. Of 40 by 40, the corner of 8 by 8 has few enough for it.
          EXPECT_EQ(seen.at(seen.size() - 3).counts.calls, count == 1 ? 8U * 32 : 0U);
          EXPECT_EQ(seen.at(seen.size() - 2).counts.calls, count == 1 ? 32U + 32 * 32 : 40U * 40 + 64 * 32);
          EXPECT_EQ(seen.back().counts.in_double != 0, count != 1);
        }
        std::swap(c.x, c.w);
        std::swap(c.shape.rows, c.shape.cols);
      }
    }
  }
}

TEST_F(Residues, TiesZerosAndNansNeedNoRedo) {
  constexpr Shape shape{34, 36, 100};
  for (const Format format : halves) {
    EXPECT_EQ(open_outputs(make_case(format, Kind::integers, shape)), 0U);
    Case c = make_case(format, Kind::normal, shape);
    c.bias.clear();
    std::fill_n(c.x.begin(), 10 * shape.depth, 0);
    c.x.back() = c.w.back() = filler(format);
    EXPECT_EQ(open_outputs(c), 0U);
  }
}

TEST_F(Residues, CanBeCapturedInAGraph) {
  Way way = in_panels({16, 32, 32});
  way.through_graph = true;
  check_each_call(on_gpu, make_case(bfloat16, Kind::beside_ties, {20, 20, 50}), way);
  if (!harness::simulated()) return;
  EXPECT_GT(handle().multiply_adds, 0U);
  EXPECT_FALSE(handle().may_have_allocated);
}

TEST_F(Residues, TheHandleIsLeftAsItWas) {
  const std::shared_ptr<void> owner = harness::make_stream();
  auto* const other = static_cast<cudaStream_t>(owner.get());
  const Buffer<char> its_workspace(1 << 16);
  for (auto* const stream : {other, cudaStream_t{nullptr}, cudaStreamLegacy}) {
    ASSERT_EQ(cublasSetStream(cublas.handle(), stream), CUBLAS_STATUS_SUCCESS);
    ASSERT_EQ(cublasSetPointerMode(cublas.handle(), CUBLAS_POINTER_MODE_DEVICE), CUBLAS_STATUS_SUCCESS);
    ASSERT_EQ(cublasSetWorkspace(cublas.handle(), its_workspace.data(), its_workspace.size()), CUBLAS_STATUS_SUCCESS);
    open_outputs(make_case(binary16, Kind::normal, {3, 3, 20}));
    cudaStream_t found = nullptr;
    cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
    cublasGetStream(cublas.handle(), &found);
    cublasGetPointerMode(cublas.handle(), &mode);
    EXPECT_EQ(found, stream);
    EXPECT_EQ(mode, CUBLAS_POINTER_MODE_DEVICE);
    // It must never keep ours.
    if (harness::simulated()) {
      EXPECT_EQ(handle().workspace.data, stream == other ? nullptr : its_workspace.data());
    }
  }
}

TEST_F(Residues, AreRightWithAnyScratchMemoryOrNone) {
  const Case c = make_case(binary16, Kind::uneven, {20, 20, 50});
  Way way = in_panels(c.shape);
  const h16::gpu whole = cublas.executor(nullptr);
  way.executor = [&](void* /*stream*/) {
    return cublas.carried_by({nullptr, static_cast<char*>(whole.workspace()) + 8, whole.workspace_bytes() - 8});
  };
  EXPECT_EQ(Launches::count_allocations([&] { check(on_gpu, c, way); }), 0U);

  way.executor = [&](void* stream) { return cublas.carried_by(h16::gpu(static_cast<cudaStream_t>(stream))); };
  EXPECT_EQ(Launches::count_allocations([&] { check(on_gpu, c, way); }), 1U);
  if (harness::simulated()) Launches::fail_allocations([&] { check(on_gpu, c, way); });
  way.through_graph = true;
  EXPECT_EQ(Launches::watch([&] { check(on_gpu, c, way); }).size(), 1U);
}

// A product on addresses that nothing reads, for the calls that queue no work or only capture it.
Call linear_of(Format format, Shape shape) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto at = [](std::uintptr_t i) { return reinterpret_cast<void*>(i << 40); };
  const auto [rows, cols, depth] = shape;
  return {
      format, false, true, false, {at(1), rows, depth, depth}, {at(2), cols, depth, depth}, {at(3), rows, cols, cols},
      nullptr};
}

class SimulatedResidues : public Residues {
 protected:
  void SetUp() override {
    if (!harness::simulated()) GTEST_SKIP() << "needs the stand-in for cuBLAS";
  }

  std::size_t wanted_bytes(const Call& call) const {
    std::size_t bytes = 0;
    EXPECT_EQ(on_gpu({call, Tile::chosen, cublas.carried_by(h16::gpu::dry_run(bytes))}), success);
    return bytes;
  }

  double int8_products(Format format, Shape shape, std::size_t bytes) const {
    const Call call = linear_of(format, shape);
    handle().multiply_adds = 0;
    const harness::Graph never_run([&](void* stream) {
      const h16::gpu on(static_cast<cudaStream_t>(stream), cublas.executor(stream).workspace(), bytes);
      EXPECT_EQ(on_gpu({call, Tile::chosen, cublas.carried_by(on)}), success);
    });
    return static_cast<double>(handle().multiply_adds) / static_cast<double>(shape.rows * shape.cols * shape.depth);
  }
};

// The simulated card has slow double.
TEST_F(SimulatedResidues, TakeLargeProductsInSevenOrEightOfInt8) {
  constexpr Shape cube{4096, 4096, 4096};
  constexpr std::size_t mebibyte = 1 << 20;
  for (const Format format : halves) {
    const std::size_t bytes = wanted_bytes(linear_of(format, cube));
    EXPECT_GT(bytes, 256 * mebibyte);
    EXPECT_LE(bytes, 512 * mebibyte);
    EXPECT_EQ(handle().multiply_adds, 0U);
    for (const std::size_t given : {bytes, 64 * mebibyte}) {
      EXPECT_EQ(int8_products(format, cube, given), 7);
    }
    EXPECT_EQ(int8_products(format, {32, 32, 1 << 20}, bytes), is_half16(format) ? 8 : 7);
    for (const std::size_t given : {5 * mebibyte, std::size_t{0}}) EXPECT_EQ(int8_products(format, cube, given), 0);
  }
  for (const Shape shape : {Shape{16, 8192, 8192}, Shape{8192, 8192, 32}, Shape{256, 256, 256}}) {
    EXPECT_EQ(wanted_bytes(linear_of(bfloat16, shape)), 0U);
  }
  EXPECT_EQ(wanted_bytes(linear_of(binary32, cube)), 0U);
}

// One line in four has no infinity. The others have them of one sign or of both, and some meet zeros.
TEST_F(SimulatedResidues, InfinitiesNeedNoSumInDouble) {
  constexpr Shape shape{32, 32, 76};
  for (const Format format : halves) {
    Case c = make_case(format, Kind::integers, shape);
    for (Bits* const factor : {&c.x, &c.w}) {
      for (std::size_t line = 0; line < 32; ++line) {
        for (std::size_t n = 0; n < line % 4; ++n) {
          (*factor)[line * shape.depth + (7 * line + 25 * n) % shape.depth] =
              static_cast<std::uint32_t>(format.infinity() | (line / 4 >> n & 1) * format.sign());
        }
      }
    }
    for (const bool gives_floats : {false, true}) EXPECT_EQ(open_outputs(c, gives_floats), 0U);
  }
}

// Each line has its peak in a place of its own, so every product has a factor that the integers drop.
TEST_F(SimulatedResidues, SoftmaxesNeedNoSumInDouble) {
  Case c = make_case(bfloat16, Kind::peaked, {32, 32, 1025});
  c.bias.clear();
  for (const auto& [is_linear, gives_floats] : {std::pair(true, false), {false, false}, {true, true}, {false, true}}) {
    Way way = in_panels(c.shape);
    way.is_linear = is_linear;
    way.gives_floats = gives_floats;
    const auto seen = Launches::watch([&] { check(on_gpu, c, way); });
    EXPECT_GT(seen.at(seen.size() - 2).counts.calls, 1000U);
    EXPECT_LE(cublas.open_outputs(c.shape), 8U);
    EXPECT_EQ(seen.back().counts.in_double, 0U);
  }
}

// Each row is a sum, since the columns are all 2^-20, 2^20 and 2^20 by turns. An infinity sends the tile to intervals.
TEST_F(SimulatedResidues, IntervalsWithstandTheEndsOfFloat) {
  const auto power = [](int sign, int exponent) { return nearest(bfloat16, sign, exponent); };
  const std::uint32_t infinity = power(1, 128);
  const std::uint32_t minus_zero = 0x8000;
  const Bits rows[] = {{infinity, 0, 0},
                       {0, power(-1, 120), infinity},                 // One end overflows, and then becomes NaN.
                       {0, power(1, 120), power(-1, 128)},            // The other end does.
                       {power(1, 0), power(1, 120), power(-1, 120)},  // Both do, but the sum is finite.
                       {minus_zero, minus_zero, minus_zero},
                       {power(1, -133), 0, 0},  // The product is below any float.
                       {power(-1, -133), 0, 0},
                       {power(-1, -133), power(1, 0), power(-1, 0)},
                       {power(1, -133), power(1, 0), power(-1, 0)}};
  Case c{bfloat16, {std::size(rows), 16, 3}, {}, {}, {}};
  for (const Bits& row : rows) c.x.insert(c.x.end(), row.begin(), row.end());
  for (std::size_t j = 0; j < c.shape.cols; ++j) c.w.insert(c.w.end(), {power(1, -20), power(1, 20), power(1, 20)});
  check_each_call(on_gpu, c, in_panels(c.shape));
}

// Each row is a sum, as the columns are ones. Two more terms are -0, but have a factor so large that the integers keep
// nothing else. Anchored intervals decide all of these but the last two, which overflow once they are scaled.
TEST_F(SimulatedResidues, AnchoredIntervalsDecideTiesAndZeros) {
  const auto power = [](int sign, int exponent) { return nearest(bfloat16, sign, exponent); };
  const std::uint32_t minus_zero = 0x8000;
  std::vector<Bits> rows = {{minus_zero, minus_zero, minus_zero}, {minus_zero, 0, minus_zero}};
  for (const int sign : {1, -1}) {
    for (const int half_place : {1, 3}) {  // Each tie is exact, or is broken by a term that no double keeps.
      for (const int side : {0, 1, -1})
        rows.push_back({power(sign, 0), power(sign * half_place, -24), power(side, -133)});
    }
    rows.push_back({power(sign, 0), power(-sign, 0), minus_zero});
    rows.push_back({power(sign, -133), 0, 0});
  }
  rows.push_back({power(1, 100), power(-1, 100), power(1, 0)});
  rows.push_back({power(1, 79), power(1, 79), 0});

  for (const int scale : {0, -100}) {
    Case c{bfloat16, {rows.size(), 16, 5}, {}, {}, {}};
    for (const Bits& row : rows) c.x.insert(c.x.end(), {power(-1, 60), minus_zero, row[0], row[1], row[2]});
    const std::uint32_t one = power(1, scale);
    for (std::size_t j = 0; j < c.shape.cols; ++j) c.w.insert(c.w.end(), {0, power(1, 60), one, one, one});
    const std::size_t open = open_outputs(c, true);
    if (scale == 0) {
      EXPECT_EQ(open, 2 * c.shape.cols);
    }
    c.bias = {0, minus_zero, power(1, 128), power(-1, 128), filler(bfloat16), power(1, -23), power(-1, 0)};
    c.bias.resize(c.shape.cols, power(-1, -133));
    open_outputs(c, true);
  }
}

TEST_F(SimulatedResidues, AFailureOfCublasIsReportedUnlessDoubleCanServe) {
  const std::shared_ptr<void> stream = harness::make_stream();
  handle().stream = static_cast<cudaStream_t>(stream.get());
  handle().pointer_mode = CUBLAS_POINTER_MODE_DEVICE;
  const Case c = make_case(binary16, Kind::normal, {3, 3, 20});
  handle().failure = CUBLAS_STATUS_NOT_SUPPORTED;
  check(on_gpu, c, in_panels(c.shape));

  handle().failure = CUBLAS_STATUS_EXECUTION_FAILED;
  const Buffer<std::uint16_t> memory(2);
  const View in{memory.data(), 1, 1, 1};
  const Call call{binary16, false, true, false, in, in, {memory.data() + 1, 1, 1, 1}, nullptr};
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "failed",
                      on_gpu({call, Tile::residues, cublas.executor(nullptr), {1, 1, 1}}));
  EXPECT_EQ(handle().stream, stream.get());
  EXPECT_EQ(handle().pointer_mode, CUBLAS_POINTER_MODE_DEVICE);
}

// Through the public call: x is transposed and shared, and each w has a bias of its own.
TEST_F(Residues, ABatchOfTensors) {
  const Shape shape = harness::simulated() ? Shape{256, 256, 1024} : Shape{2048, 2048, 2048};
  const auto [rows, cols, depth] = shape;
  const Case c = make_case(bfloat16, Kind::uneven, {rows, 2 * cols, depth});
  Halves x = stored(bfloat16, c.x);
  Halves w = stored(bfloat16, c.w);
  Halves bias = stored(bfloat16, c.bias);
  Halves wanted(2 * rows * cols);
  TensorCall call{bfloat16,
                  false,
                  true,
                  true,
                  true,
                  {x.data(), {rows, depth}, {1, rows}},
                  {w.data(), {2, cols, depth}, {cols * depth, depth, 1}},
                  {wanted.data(), {2, rows, cols}, {rows * cols, cols, 1}},
                  {bias.data(), {2, 1, cols}, {cols, 0, 1}}};
  ASSERT_EQ(multiply_tensors(call), 0);

  const Buffer<std::uint16_t> x_there(x);
  const Buffer<std::uint16_t> w_there(w);
  const Buffer<std::uint16_t> bias_there(bias);
  const Buffer<std::uint16_t> out(wanted.size());
  call.a.data = x_there.data(), call.b.data = w_there.data(), call.bias.data = bias_there.data(),
  call.out.data = out.data();
  const auto seen =
      Launches::watch([&] { EXPECT_EQ(multiply_tensors_on_device<750>(call, cublas.carried_by(h16::gpu())), 0); });
  // x gets its residues once. A card with fast double has no launch for intervals.
  EXPECT_TRUE(seen.size() == 2 + 2 * 5 || (!harness::simulated() && seen.size() == 2 + 2 * 4)) << seen.size();
  EXPECT_TRUE(out.read() == wanted);
}

TEST_F(Residues, AgreeWithTheCpuOnLargeProducts) {
  HALF16_NEEDS_GPU();
  Way way;
  way.executor = [&](void* /*stream*/) { return cublas.carried_by(h16::gpu()); };
  for (const Format format : halves) {
    for (const Shape shape : {Shape{2100, 2050, 2070}, Shape{40, 4100, 4100}})
      compare_with_cpu(on_gpu, format, shape, way);
  }
}

}  // namespace
}  // namespace products
