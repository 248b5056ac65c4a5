// h16::device::linear and matmul against the integer reference: on the GPU if there is one, and otherwise simulated.
#include <gtest/gtest.h>

#include <cmath>

#include "device/launches.hpp"
#include "products/batches.hpp"
#include "products/device_checks.hpp"
#include "support/on_device.hpp"

namespace products {
namespace {

using harness::Buffer;
using harness::Launches;

constexpr Tile tiles[] = {Tile::square, Tile::flat, Tile::one_row, Tile::four_outputs};

struct Architecture {
  int number;
  Multiply multiply;
  int (*multiply_tensors)(const TensorCall&, const h16::gpu&);
  const char* tensor_instruction;
};

std::ostream& operator<<(std::ostream& stream, const Architecture& a) { return stream << "compute_" << a.number; }

class DeviceProducts : public testing::TestWithParam<Architecture> {
 protected:
  void SetUp() override {
    if (!harness::supports_architecture(GetParam().number)) GTEST_SKIP() << "this GPU is too old for the build";
  }

  static void check(const Case& c, const Way& way) { products::check(GetParam().multiply, c, way); }
  static void check_each_call(const Case& c, const Way& way) { products::check_each_call(GetParam().multiply, c, way); }

  static void compare_with_cpu(Shape shape) {
    for (const Format format : formats) products::compare_with_cpu(GetParam().multiply, format, shape, {});
  }

  static harness::SeenLaunch launch_of(const Case& c, const Way& way) {
    const std::vector<harness::SeenLaunch> seen = Launches::watch([&] { check(c, way); });
    EXPECT_EQ(seen.size(), 1U);
    return seen.at(0);
  }

 private:
  Launches launches_;
};

// More than one tile each way, with ragged edges, and whole steps that are followed by part of one.
Shape ragged_shape(Tile tile) {
  if (tile == Tile::square) return {34, 36, 37};
  if (tile == Tile::flat) return {9, 36, 69};
  return tile == Tile::one_row ? Shape{2, 36, 69} : Shape{2, 5, 520};
}

TEST_P(DeviceProducts, EveryKindOfInputInEveryTile) {
  for (const auto [kind, name] : kinds) {
    SCOPED_TRACE(name);
    for (const Format format : formats) {
      for (const Tile tile : tiles) check_each_call(make_case(format, kind, ragged_shape(tile)), {{}, {}, tile});
    }
  }
}

TEST_P(DeviceProducts, AnyStrideAndAlignment) {
  const std::pair<Layout, Layout> layouts[] = {
      {dense, dense}, {shifted, aligned}, {aligned, shifted}, {{4, 4, 0}, {2, 2, 0}}};
  for (const Tile tile : tiles) {
    Shape shape = ragged_shape(tile);
    for (const auto& [of_a, of_b] : layouts) {
      ++shape.cols;
      const Case c = make_case(formats[shape.cols % 3], Kind::uneven, shape);
      for (const bool is_linear : {false, true}) check(c, {is_linear, true, tile, of_a, of_b});
    }
  }
}

// Depths at which 2, 4 and 8 warps share a tile.
TEST_P(DeviceProducts, LongSumsAreSharedAmongWarps) {
  std::size_t turn = 0;
  for (const Tile tile : tiles) {
    const std::size_t step = tile == Tile::square ? 16 : tile == Tile::four_outputs ? 256 : 32;
    const std::size_t rows = tile == Tile::square ? 10 : tile == Tile::flat ? 9 : 2;
    for (const std::size_t depth : {5 * step, 9 * step + 1, 18 * step - 1}) {
      for (const Kind kind : {Kind::uneven, Kind::sparse, Kind::beside_ties}) {
        check_each_call(make_case(formats[turn++ % 3], kind, {rows, 4, depth}), {{}, {}, tile});
      }
      ++turn;
    }
  }
}

// 2^24 + 1 is a tie in float. After it, a double drops each term of 2^-30, but not the one that takes nearly all back.
TEST_P(DeviceProducts, TheBoundGrowsWithTheDepth) {
  constexpr std::size_t depth = 8192;
  const auto value = [](int n, int exponent) { return nearest(binary16, n, exponent); };
  Case c{binary16, {1, 1, depth}, Bits(depth, value(1, -15)), Bits(depth, value(1, -15)), {}};
  c.x[0] = c.w[0] = value(1, 12);
  c.x[1] = c.w[1] = value(1, 0);
  c.x[2] = value(4 - static_cast<int>(depth), -15);
  ASSERT_EQ(expected(c, binary32), Bits{0x4B800001});
  for (const Tile tile : tiles) check(c, {tile != Tile::one_row, true, tile});
}

// The same with no minus sign: four terms come to just under the tie, and the rest take the sum just past it.
TEST_P(DeviceProducts, TheBoundOfPositiveTermsGrowsWithTheDepth) {
  constexpr std::size_t depth = 4 + 8192;
  const auto value = [](int n, int exponent) { return nearest(binary16, n, exponent); };
  Case c{binary16, {1, 1, depth}, Bits(depth, value(1, -15)), Bits(depth, value(1, -15)), {}};
  c.x[0] = c.w[0] = value(1, 12);
  c.x[1] = value(2047, -11), c.w[1] = value(1, 0);
  c.x[2] = value(63, -17), c.w[2] = value(1, 0);
  c.x[3] = c.w[3] = value(1, -14);
  ASSERT_EQ(expected(c, binary32), Bits{0x4B800001});
  for (const Tile tile : tiles) check(c, {tile != Tile::one_row, true, tile});
}

// Each line peaks in a place of its own, so the norms are far above the terms, and many terms are below any float.
TEST_P(DeviceProducts, SoftmaxesNeedFewRedos) {
  if (!harness::simulated()) GTEST_SKIP() << "only the simulator counts instructions";
  for (const Format format : {bfloat16, binary32}) {
    for (const Tile tile : tiles) {
      const Shape shape{tile == Tile::square ? 32U : tile == Tile::flat ? 8U : 1U, 32, 1025};
      const auto counts = [&](Kind kind, int scale) {
        Case c = make_case(format, kind, shape);
        c.bias.clear();
        for (std::uint32_t& x : c.x) {
          x = static_cast<std::uint32_t>(exact::from_double(format, std::ldexp(exact::to_double(format, x), scale)));
        }
        return launch_of(c, {tile != Tile::one_row, false, tile}).counts;
      };
      const ptxsim::Counts usual = counts(Kind::normal, 0);
      const ptxsim::Counts peaked = counts(Kind::peaked, -50);
      EXPECT_LE(peaked.issued, 2 * usual.issued) << format.name << ", tile " << static_cast<int>(tile);
      EXPECT_LE(peaked.in_double, 2 * usual.in_double) << format.name << ", tile " << static_cast<int>(tile);
    }
  }
}

// With minus signs too, a second product finds the sizes of the terms. Float first has no need of it.
TEST_P(DeviceProducts, PeakedLinesOfBothSignsNeedFewRedos) {
  if (!harness::simulated()) GTEST_SKIP() << "only the simulator counts instructions";
  for (const Tile tile : {Tile::square, Tile::flat, Tile::one_row}) {
    // The second has one warp for each tile, and a block that they do not fill.
    for (const std::size_t depth : {1024U, 62U}) {
      const Shape shape{tile == Tile::square ? 32U : tile == Tile::flat ? 9U : 1U, 36, depth};
      const auto issued = [&](Kind kind) {
        Case c = make_case(depth == 62 ? binary32 : bfloat16, kind, shape);
        c.bias.clear();
        return launch_of(c, {tile != Tile::one_row, false, tile}).counts.issued;
      };
      EXPECT_LE(issued(Kind::peaked), 3 * issued(Kind::normal)) << "tile " << static_cast<int>(tile) << ", " << depth;
    }
  }
}

// Between two large terms that cancel, a double drops the small ones. So many outputs are open that they get a second
// product, which must leave them open.
TEST_P(DeviceProducts, TheBoundFromASecondProductHolds) {
  constexpr std::size_t depth = 512;
  const auto value = [](int n, int exponent) { return nearest(bfloat16, n, exponent); };
  for (const Tile tile : {Tile::square, Tile::flat, Tile::one_row}) {
    const Shape shape{tile == Tile::one_row ? 1U : 8U, 32, depth};
    Case c{bfloat16, shape, {}, {}, {}};
    for (std::size_t i = 0; i < shape.rows; ++i) c.x.resize(c.x.size() + depth, value(1, 0));
    for (std::size_t j = 0; j < shape.cols; ++j) {
      Bits column(depth, value(1, -static_cast<int>(j)));
      column[0] = value(1, 50), column[depth - 1] = value(-1, 50);
      c.w.insert(c.w.end(), column.begin(), column.end());
    }
    check_each_call(c, {{}, {}, tile});
  }
}

// Wherever it lies, one minus sign can cancel a large term, or be the sign of a sum that underflows.
TEST_P(DeviceProducts, OneMinusSignIsSeen) {
  const auto power = [](int sign, int exponent) { return nearest(bfloat16, sign, exponent); };
  constexpr std::size_t depth = 1101;
  for (const Tile tile : tiles) {
    for (const std::size_t at : {2U, 300U, 1100U}) {
      Case cancelling{bfloat16, {1, 1, depth}, Bits(depth), Bits(depth, power(1, 0)), {}};
      cancelling.x[0] = power(1, 60);
      cancelling.x[1] = power(1, 0);
      cancelling.x[at] = power(-1, 60);
      Case underflowing{bfloat16, {1, 1, depth}, Bits(depth), Bits(depth, power(1, -120)), {}};
      underflowing.x[at] = power(-1, -120);
      for (Case c : {cancelling, underflowing}) {
        if (at == 300) std::swap(c.x, c.w);
        check(c, {tile != Tile::one_row, true, tile});
      }
    }
  }
}

TEST_P(DeviceProducts, SmallShapesAndEmptyOnes) {
  for (const std::size_t rows : {0U, 1U, 3U}) {
    for (const std::size_t cols : {0U, 1U, 6U}) {
      for (const std::size_t depth : {0U, 1U, 9U}) {
        for (const Kind kind : {Kind::normal, Kind::sparse}) {
          check_each_call(make_case(formats[(rows + depth) % 3], kind, {rows, cols, depth}),
                          {{}, {}, Tile::chosen, dense, dense});
        }
      }
    }
  }
}

// The bands of tiles end short, and so does the last block.
TEST_P(DeviceProducts, ManyTiles) {
  for (const Tile tile : tiles) {
    const std::size_t rows = tile == Tile::square ? 165 : tile == Tile::flat ? 45 : 7;
    check(make_case(binary16, Kind::normal, {rows, 70, 3}), {false, false, tile});
  }
}

TEST_P(DeviceProducts, OnlyProductsOfSeveralRowsUseTheTensorCores) {
  const auto tensor_instruction = [](Shape shape, bool is_linear) {
    for (const std::string& opcode : launch_of(make_case(binary16, Kind::normal, shape), {is_linear, false}).opcodes) {
      if (opcode.rfind("mma.", 0) == 0) return opcode;
    }
    return std::string();
  };
  for (const bool is_linear : {false, true}) {
    EXPECT_EQ(tensor_instruction({1, 2000, 8}, is_linear), "");
    EXPECT_EQ(tensor_instruction({2, 3, 3000}, is_linear), "");
    EXPECT_EQ(tensor_instruction({5, 500, 40}, is_linear), GetParam().tensor_instruction);
  }
  EXPECT_EQ(tensor_instruction({300, 300, 2}, true), GetParam().tensor_instruction);
}

// The kernels call nothing but the redo.
TEST_P(DeviceProducts, TiesAndZerosNeedNoRedo) {
  if (!harness::simulated()) GTEST_SKIP() << "only the simulator counts calls";
  for (const Format format : formats) {
    for (const Tile tile : tiles) {
      const auto redone = [&](Kind kind) {
        return launch_of(make_case(format, kind, ragged_shape(tile)), {tile != Tile::one_row, false, tile})
            .counts.calls;
      };
      for (const Kind kind : {Kind::normal, Kind::integers, Kind::specials}) EXPECT_EQ(redone(kind), 0U);
      // Floats have too many bits for their units to show that a sum of zeros is exact.
      if (!is_float(format)) {
        EXPECT_EQ(redone(Kind::sparse), 0U);
      }
      EXPECT_GT(redone(Kind::beside_ties), 0U);
    }
  }
}

// compute_75 has the code of every card with slow double, and the other builds show that the count can be exceeded.
TEST_P(DeviceProducts, FewRowsSpareSlowDouble) {
  if (!harness::simulated()) GTEST_SKIP() << "only the simulator counts instructions";
  std::size_t turn = 0;
  for (const auto& [rows, is_linear] : {std::pair(1U, true), {1U, false}, {16U, true}, {16U, false}}) {
    const Shape shape{rows, 32, 576};
    const Tile tile = rows > 1 ? Tile::flat : is_linear ? Tile::four_outputs : Tile::one_row;
    const auto counts = launch_of(make_case(formats[turn++ % 2], Kind::normal, shape), {is_linear, false, tile}).counts;
    const double for_each_weight =
        static_cast<double>(counts.in_double) / static_cast<double>(shape.cols * shape.depth);
    std::printf("%s, m = %u: %.2f instructions in double for each weight\n", is_linear ? "linear" : "matmul", rows,
                for_each_weight);
    EXPECT_EQ(for_each_weight <= 1, GetParam().number == 75) << rows;
  }
}

// 2^24 + 1 is a tie in float, and the terms after it are too small for the second float of a pair as well.
TEST_P(DeviceProducts, TermsThatFloatsLoseStillCount) {
  constexpr std::size_t depth = 64;
  for (const Format format : {bfloat16, binary32}) {
    const auto value = [&](int n, int exponent) { return nearest(format, n, exponent); };
    Case lost{format, {1, 1, depth}, Bits(depth, value(1, -13)), Bits(depth, value(1, -13)), {}};
    lost.x[0] = lost.w[0] = value(1, 12);
    lost.x[1] = lost.w[1] = value(1, 0);
    lost.x[depth - 1] = value(4 - static_cast<int>(depth), -13);
    ASSERT_EQ(expected(lost, binary32), Bits{0x4B800001});
    // Each product is a quarter of the least float.
    const Case underflowing{format, {1, 1, depth}, Bits(depth, value(1, -75)), Bits(depth, value(1, -76)), {}};
    ASSERT_EQ(expected(underflowing, binary32), Bits{depth / 4});
    for (const Tile tile : tiles) {
      for (const Case& c : {lost, underflowing}) check(c, {tile != Tile::one_row, true, tile});
    }
  }
}

TEST_P(DeviceProducts, AnyBatchIsOneLaunch) {
  const auto first_seed = static_cast<unsigned>(100 * GetParam().number);
  for (unsigned seed = first_seed; seed < first_seed + 90; ++seed) {
    Batch batch = make_batch(seed, seed % 10 == 0 ? Shape{40, 40, 20} : Shape{6, 12, 40});
    const Buffer<std::uint16_t> a(batch.a);
    const Buffer<std::uint16_t> b(batch.b);
    const Buffer<std::uint16_t> bias(batch.bias);
    const Buffer<std::uint16_t> out(batch.out);
    TensorCall& call = batch.call;
    call.a.data = a.data(), call.b.data = b.data(), call.bias.data = bias.data(), call.out.data = out.data();
    const auto seen =
        Launches::watch([&] { EXPECT_EQ(GetParam().multiply_tensors(call, h16::gpu()), 0) << batch.description; });
    EXPECT_EQ(seen.size(), batch.out.empty() ? 0U : 1U) << batch.description;
    EXPECT_EQ(loaded(call.gives_floats ? binary32 : call.format, out.read()), batch.expected) << batch.description;
  }
}

TEST_P(DeviceProducts, BadArgumentsAreNamedAndLaunchNothing) {
  const Buffer<std::uint16_t> memory(100);
  std::uint16_t* const p = memory.data();
  const auto refusal = [&](bool is_linear, View b, View out, const void* bias = nullptr) {
    std::string status;
    const DeviceRequest request{{binary16, false, is_linear, false, {p, 2, 3, 3}, b, out, bias}};
    EXPECT_TRUE(Launches::watch([&] { status = GetParam().multiply(request); }).empty());
    EXPECT_EQ(status.rfind("cudaErrorInvalidValue", 0), 0U) << status;
    return status;
  };
  const View w{p + 10, 4, 3, 3};
  const View out{p + 50, 2, 4, 4};
  const std::pair<std::string, const char*> rows[] = {
      {refusal(false, w, out), "shapes"},
      {refusal(true, w, {p + 50, 2, 5, 5}), "shapes"},
      {refusal(true, w, {p + 21, 2, 4, 4}), "overlaps"},
      {refusal(true, w, out, p + 57), "overlaps"},
      {refusal(true, {nullptr, 4, 3, 3}, out), "null"},
      {refusal(true, w, out, reinterpret_cast<char*>(p + 30) + 1), "aligned"}};
  for (const auto& [status, cause] : rows) EXPECT_NE(status.find(cause), std::string::npos) << status;
}

TEST_P(DeviceProducts, RunsInTheStreamThatItIsGiven) {
  const std::shared_ptr<void> stream = harness::make_stream();
  const Buffer<std::uint16_t> memory(2);
  const View in{memory.data(), 1, 1, 1};
  for (const bool is_linear : {false, true}) {
    const View out{memory.data() + 1, 1, 1, 1};
    const DeviceRequest request{{binary16, false, is_linear, false, in, in, out, nullptr},
                                Tile::chosen,
                                h16::gpu(static_cast<CUstream_st*>(stream.get()))};
    std::vector<harness::SeenLaunch> seen;
    Launches::overlap([&] { seen = Launches::watch([&] { EXPECT_EQ(GetParam().multiply(request), success); }); });
    EXPECT_EQ(seen.at(0).stream, stream.get());
  }
}

TEST_P(DeviceProducts, AgreesWithTheCpu) { compare_with_cpu({20, 50, 100}); }

// Many blocks at once, in which a race could show.
TEST_P(DeviceProducts, AgreesWithTheCpuOnLargeProducts) {
  HALF16_NEEDS_GPU();
  const Shape shapes[] = {{1100, 1030, 4100}, {300, 300, 2000}, {1, 5000, 4100}, {7, 5000, 4100}, {9, 10, 300000}};
  for (const Shape shape : shapes) compare_with_cpu(shape);
}

TEST_P(DeviceProducts, CanBeCapturedInAGraph) {
  const std::size_t side = harness::simulated() ? 10 : 100;
  for (const Shape shape : {Shape{1, 3 * side, 10 * side}, Shape{side, side, side}}) {
    check_each_call(make_case(binary16, Kind::normal, shape), {{}, {}, Tile::chosen, dense, dense, true});
  }
}

INSTANTIATE_TEST_SUITE_P(, DeviceProducts,
                         testing::Values(Architecture{75, multiply_on_device<750>, multiply_tensors_on_device<750>, ""},
                                         Architecture{80, multiply_on_device<800>, multiply_tensors_on_device<800>,
                                                      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64"},
                                         Architecture{90, multiply_on_device<900>, multiply_tensors_on_device<900>,
                                                      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace products
