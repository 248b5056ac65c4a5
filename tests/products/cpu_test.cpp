// linear and matmul on the CPU, against the integer reference.
#include <pthread.h>

#include "half16/detail/view/status.hpp"
#include "products/batches.hpp"
#include "support/each_path.hpp"
#include "support/guarded.hpp"

namespace products {
namespace {

using h16::status;

struct Setting {
  std::size_t gap = 0;
  bool is_parallel = false;
};

// Its last row ends with its memory, where a sanitizer is watching.
class Matrix {
 public:
  Matrix(Format format, const Bits& values, std::size_t rows, std::size_t cols, std::size_t gap)
      : format_(format), view_{nullptr, rows, cols, cols + gap} {
    Bits all(rows == 0 ? 0 : rows * view_.stride - gap, filler(format));
    for (std::size_t i = 0; i < values.size(); ++i) all[i / cols * view_.stride + i % cols] = values[i];
    memory_ = stored(format, all);
    memory_.shrink_to_fit();
    view_.data = memory_.data();
  }

  View view() const { return view_; }

  Bits results() const {
    const Bits all = loaded(format_, memory_);
    Bits found;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i % view_.stride < view_.cols) {
        found.push_back(all[i]);
      } else if (all[i] != filler(format_)) {
        ADD_FAILURE() << "a gap of the output was written";
      }
    }
    return found;
  }

 private:
  Format format_;
  Halves memory_;
  View view_;
};

struct Operands {
  Operands(const Case& c, bool gives_floats, bool is_linear, Setting setting = {})
      : a(c.format, c.x, c.shape.rows, c.shape.depth, setting.gap),
        b(c.format, is_linear ? c.w : transposed_weights(c), is_linear ? c.shape.cols : c.shape.depth,
          is_linear ? c.shape.depth : c.shape.cols, 3 * setting.gap),
        out(gives_floats ? binary32 : c.format, {}, c.shape.rows, c.shape.cols, 5 * setting.gap),
        bias(stored(c.format, c.bias)),
        call{c.format, gives_floats, is_linear,  setting.is_parallel,
             a.view(), b.view(),     out.view(), bias.empty() ? nullptr : bias.data()} {}

  Matrix a;
  Matrix b;
  Matrix out;
  Halves bias;
  Call call;
};

Bits computed(const Case& c, bool gives_floats, bool is_linear, Setting setting = {}) {
  const Operands operands(c, gives_floats, is_linear, setting);
  EXPECT_EQ(status(multiply(operands.call)), status::ok);
  return operands.out.results();
}

void expect_same(const Bits& got, const Bits& wanted, const std::string& what) {
  ASSERT_EQ(got.size(), wanted.size()) << what;
  const auto [bad, right] = std::mismatch(got.begin(), got.end(), wanted.begin());
  if (bad != got.end()) {
    ADD_FAILURE() << what << ": output " << bad - got.begin() << " is 0x" << std::hex << *bad << ", not 0x" << *right;
  }
}

// linear with its bias, and matmul, to both types of output.
void check(Kind kind, Shape shape, Setting setting) {
  for (const Format format : formats) {
    Case c = make_case(format, kind, shape);
    for (const bool is_linear : {true, false}) {
      if (!is_linear) c.bias.clear();
      for (const bool gives_floats : {false, true}) {
        if (is_float(format) && !gives_floats) continue;
        expect_same(
            computed(c, gives_floats, is_linear, setting), expected(c, gives_floats ? binary32 : format),
            std::string(is_linear ? "linear of " : "matmul of ") + describe(c) + (gives_floats ? ", to float" : ""));
      }
    }
  }
}

void check_each_kind(std::initializer_list<Shape> shapes) {
  std::size_t turn = 0;
  for (const auto& [kind, name] : kinds) {
    SCOPED_TRACE(name);
    std::size_t gap = turn++;
    for (const Shape shape : shapes) check(kind, shape, {gap++ % 2});
  }
}

using Products = OnEachPath;
HALF16_ON_EACH_PATH(Products);

TEST_P(Products, SmallAndEmptyShapes) {
  check_each_kind({{0, 3, 4}, {3, 0, 4}, {2, 19, 0}, {1, 1, 1}, {1, 3, 300}, {9, 17, 1}, {3, 9, 15}, {21, 1, 35}});
}

TEST_P(Products, FewRows) {
  check_each_kind({{1, 17, 9}, {1, 17, 16}, {1, 70, 97}, {3, 18, 133}, {8, 67, 33}, {1, 5, 2100}});
}

// Long sums in whole strips, which linear takes as dot products: each height of a tile, and more than one piece.
TEST_P(Products, FewRowsOfLongSums) {
  check_each_kind({{1, 3, 256}, {4, 3, 272}, {5, 5, 528}});
  for (const Shape shape : {Shape{7, 67, 256}, {4, 3, 1040}}) check(Kind::normal, shape, {1});
}

TEST_P(Products, ManyRows) { check_each_kind({{9, 16, 8}, {13, 35, 41}, {10, 17, 261}}); }

// Each passes the edge of a block, in one direction or two.
TEST_P(Products, SeveralBlocks) {
  for (const Shape shape : {Shape{530, 16, 17}, {9, 530, 257}, {2, 2115, 32}, {2, 262, 128}})
    check(Kind::normal, shape, {1});
  for (const Shape shape : {Shape{530, 16, 6}, {530, 3, 6}, {9, 530, 5}, {9, 9, 1030}, {1, 2115, 32}})
    check(Kind::beside_ties, shape, {1});
  check(Kind::specials, {2, 262, 128}, {});
}

// These fail if an error bound is much too small.
TEST_P(Products, ErrorsThatGoOneWay) {
  for (const Shape shape : {Shape{1, 128, 1028}, {9, 48, 260}}) check(Kind::drifting, shape, {});
}

// Neighbouring outputs share a bound on their weights, from which a NaN must not hide a large one.
TEST_P(Products, NanSpoilsOnlyItsOwnOutput) {
  Case c = make_case(binary16, Kind::finite_bits, {3, 256, 128});
  c.bias.clear();
  for (std::size_t i = 0; i < c.w.size(); ++i) {
    const std::size_t col = i / c.shape.depth;
    c.w[i] = (col & i & 8) == 0 ? 0 : col < 16 ? filler(binary16) : c.w[i];
  }
  for (const bool is_linear : {true, false})
    expect_same(computed(c, true, is_linear), expected(c, binary32), describe(c));
}

TEST_P(Products, Threads) {
  for (const Shape shape : {Shape{4, 67, 1030}, {50, 20, 300}}) check(Kind::beside_ties, shape, {1, true});
}

// A zero is negative only if all its terms are, however far along the first other one lies.
TEST_P(Products, SignsOfZeros) {
  for (const auto& [rows, n] : {std::pair<std::size_t, std::size_t>{1, 130}, {9, 130}, {5, 256}}) {
    Case c{binary16, {rows, n, n}, Bits(rows * n, 0), Bits(n * n, 0xBC00), {}};
    Bits wanted(rows * n, 0x8000);
    for (std::size_t j = 0; j < n; j += 2) c.w[j * n + j] = 0x3C00;
    for (std::size_t i = 0; i < wanted.size(); i += 2) wanted[i] = 0;
    for (const bool is_linear : {true, false}) expect_same(computed(c, false, is_linear), wanted, describe(c));
  }
}

// 3e9 + 2049 + 2^-48 - 3e9. A sum in double gives the tie, and so 2048.
TEST_P(Products, TermBelowAnyDoubleBreaksATie) {
  const auto half = [](int n, int exponent = 0) { return nearest(binary16, n, exponent); };
  const Bits x = {half(60000), half(683), half(1, -24), half(60000)};
  const Bits w = {half(50000), half(3), half(1, -24), half(-50000)};
  for (const Shape shape : {Shape{1, 1, 4}, {1, 64, 128}, {9, 16, 4}, {5, 3, 256}}) {
    Case c{binary16, shape, Bits(shape.rows * shape.depth), Bits(shape.cols * shape.depth), {}};
    for (std::size_t i = 0; i < shape.rows; ++i) std::copy(x.begin(), x.end(), &c.x[i * shape.depth]);
    for (std::size_t j = 0; j < shape.cols; ++j) std::copy(w.begin(), w.end(), &c.w[j * shape.depth]);
    const Bits wanted(shape.rows * shape.cols, half(2050));
    for (const bool is_linear : {true, false}) expect_same(computed(c, false, is_linear), wanted, describe(c));
  }
}

// The outputs that cancel send the block to anchored tiles. There one output has only terms of -0, and another has a
// term, of 2^-80, that even the excess loses.
TEST_P(Products, FloatsThatCancel) {
  constexpr Shape shape{11, 17, 262};
  Case c = make_case(binary32, Kind::normal, shape);
  c.bias.clear();
  for (std::size_t k = 1; k < c.x.size(); k += 2) c.x[k] = c.x[k - 1];
  for (std::size_t k = 1; k < c.w.size(); k += 2) c.w[k] = c.w[k - 1] ^ 0x80000000;
  std::fill_n(c.x.begin(), 2 * shape.depth, 0);
  std::fill_n(c.w.begin(), shape.depth, nearest(binary32, -1, 0));
  std::size_t at = shape.depth;
  for (const auto& [sign, exponent] : {std::pair{1, 40}, {1, -12}, {1, -80}, {-1, -12}, {-1, 40}})
    c.x[at++] = nearest(binary32, sign, exponent);
  const Bits wanted = expected(c, binary32);
  ASSERT_EQ(wanted[0], 0x80000000);
  ASSERT_EQ(wanted[shape.cols], nearest(binary32, -1, -80));
  for (const bool is_linear : {true, false}) expect_same(computed(c, true, is_linear), wanted, describe(c));
}

TEST_P(Products, StaysInsideItsArrays) {
  Guarded<std::uint16_t> pages[4];
  for (const Shape shape : {Shape{1, 7, 137}, {2, 33, 35}, {1, 65, 17}, {9, 19, 21}, {5, 17, 35}, {5, 3, 256}}) {
    for (const Kind kind : {Kind::integers, Kind::beside_ties}) {
      const auto [rows, cols, depth] = shape;
      const Format format = depth > 100 ? binary16 : bfloat16;
      Case c = make_case(format, kind, shape);
      for (const bool is_linear : {true, false}) {
        if (!is_linear) c.bias.clear();
        for (const Edge edge : edges) {
          const auto place = [&](int page, const Bits& bits) { return pages[page].place(stored(format, bits), edge); };
          const View a{place(0, c.x), rows, depth, depth};
          const View b = is_linear ? View{place(1, c.w), cols, depth, depth}
                                   : View{place(1, transposed_weights(c)), depth, cols, cols};
          std::uint16_t* const out = place(2, Bits(rows * cols));
          multiply({format, false, is_linear, false, a, b, {out, rows, cols, cols}, place(3, c.bias)});
          expect_same(Bits(out, out + rows * cols), expected(c, format), describe(c));
          EXPECT_TRUE(pages[2].surroundings_are_intact());
        }
      }
    }
  }
}

// A stride below the length, here 0, repeats the rows of an input.
TEST_P(Products, InputRowsMayOverlap) {
  Case c = make_case(binary16, Kind::normal, {1, 9, 40});
  const Bits row = c.x;
  for (; c.shape.rows < 10; ++c.shape.rows) c.x.insert(c.x.end(), row.begin(), row.end());
  Operands operands(c, false, true);
  operands.call.a.stride = 0;
  multiply(operands.call);
  expect_same(operands.out.results(), expected(c, binary16), describe(c));
}

// A sum of bfloat16 that float gets wrong.
struct HardSum {
  // Adds the term x 2^x_exponent times w 2^w_exponent, at `count` places from k on.
  HardSum& with(std::size_t k, int x, int x_exponent, int w, int w_exponent, std::size_t count = 1) {
    std::fill_n(&of_x[k], count, nearest(bfloat16, x, x_exponent));
    std::fill_n(&of_w[k], count, nearest(bfloat16, w, w_exponent));
    return *this;
  }
  // 2^20 and half of its last place, less n times 2^-4, which is half of that place in float.
  HardSum& with_tie(std::size_t k, int n) {
    return with(k, 1, 10, 1, 10).with(k + 1, 1, 6, 1, 6).with(k + 2, -n, -4, 1, 0);
  }

  static constexpr std::size_t depth = 256;
  const char* name;
  std::uint32_t result;
  Bits of_x = Bits(depth);
  Bits of_w = Bits(depth);
};

std::vector<HardSum> hard_sums() {
  // Large terms cancel, but float drops every small one after them. That comes to over half of the error bound.
  HardSum in_runs{"small terms after the first of each run", 0x4981};
  in_runs.with(0, 255, -10, 1, -2, 224).with_tie(240, 208);
  for (std::size_t run = 0; run < 14; ++run) in_runs.with(16 * run, run % 2 == 0 ? 129 : -129, 3, 1, 10);
  HardSum in_lanes{"small terms after the first of each lane", 0x4981};
  in_lanes.with(32, 255, -10, 1, -2, 208).with_tie(240, 200);
  for (std::size_t lane = 0; lane < 16; ++lane) in_lanes.with(2 * lane, lane % 2 == 0 ? 129 : -129, 3, 1, 10);
  HardSum infinite{"an infinity", 0xFF80};
  infinite.with(9, -1, -130, 1, 128);
  return {
      in_runs,
      in_lanes,
      infinite,
      HardSum{"a tie", 0x4980}.with_tie(0, 0),
      HardSum{"a tie that double breaks", 0x4981}.with_tie(0, 0).with(5, 1, -3, 1, -2),
      HardSum{"a tie that only integers break", 0x4981}.with_tie(0, 0).with(5, 1, -40, 1, -40),
      HardSum{"a subnormal factor", 0x1E80}.with(0, 1, -127, 1, 60).with(40, 1, -60, 1, -7),
      HardSum{"subnormal products", 0x0002}.with(0, 1, -70, 1, -70, 200),
      HardSum{"products below any float", 0x0001}
          .with(0, 1, -75, 1, -76, 256)
          .with(0, 127, -70, 1, -71)
          .with(1, 127, -74, 1, -74),
      HardSum{"products that overflow", 0x3F80}.with(0, 1, 100, 1, 100).with(1, -1, 100, 1, 100).with(2, 1, 0, 1, 0),
      HardSum{"a partial sum that overflows", 0x7F00}.with(0, 1, 64, 1, 63, 2).with(32, -1, 64, 1, 63)};
}

// The last output is the hard sum. The others are ordinary ones, from a second half of the depth, so that float first
// does not give up.
Case planted(const HardSum& sum, std::size_t rows) {
  constexpr std::size_t depth = 2 * HardSum::depth;
  Case c = make_case(bfloat16, Kind::normal, {rows, 50, depth});
  c.bias.back() = 0;
  for (Bits* const factor : {&c.x, &c.w}) {
    for (std::size_t i = 0; i < factor->size(); i += depth) std::fill_n(&(*factor)[i], HardSum::depth, 0);
    // One row of x serves all the outputs, and so keeps its second half.
    if (factor->size() > depth) std::fill(factor->end() - HardSum::depth, factor->end(), 0);
  }
  std::copy(sum.of_x.begin(), sum.of_x.end(), c.x.end() - depth);
  std::copy(sum.of_w.begin(), sum.of_w.end(), c.w.end() - depth);
  return c;
}

// Each runs with and without the instruction for pairs, where there is one.
template <class Check>
void with_and_without_pairs(const std::string& path, Check check) {
  allow_pair_products(false);
  if (path == "avx512") check();
  allow_pair_products(true);
  check();
}

TEST_P(Products, FloatFirstRedoesWhatFloatGetsWrong) {
  for (const HardSum& sum : hard_sums()) {
    for (const std::size_t rows : {1U, 40U}) {
      SCOPED_TRACE(sum.name);
      const Case c = planted(sum, rows);
      with_and_without_pairs(GetParam(), [&] {
        EXPECT_EQ(stays_in_float(Operands(c, false, true).call), GetParam() != "scalar") << describe(c);
        EXPECT_EQ(computed(c, false, true).back(), sum.result) << describe(c);
      });
    }
  }
}

// Two panels of columns, two blocks of rows, weights that are packed from where they lie, and runs that end early.
TEST_P(Products, FloatFirstTakesOrdinaryDataAndGivesUpOnTies) {
  for (const Shape shape : {Shape{17, 100, 1500}, {1030, 17, 33}, {5, 70, 128}, {3, 70, 1333}}) {
    const Case c = make_case(bfloat16, Kind::uneven, shape);
    const Bits wanted = expected(c, bfloat16);
    with_and_without_pairs(GetParam(), [&] { expect_same(computed(c, false, true, {1}), wanted, describe(c)); });
  }
  for (const Shape shape : {Shape{9, 40, 70}, {2, 70, 70}}) {
    for (const Kind kind : {Kind::normal, Kind::uneven, Kind::beside_ties}) {
      EXPECT_EQ(stays_in_float(Operands(make_case(bfloat16, kind, shape), false, true).call),
                GetParam() != "scalar" && kind != Kind::beside_ties);
    }
  }
}

void check_batch(Batch batch, bool is_parallel) {
  TensorCall& call = batch.call;
  call.a.data = batch.a.data(), call.b.data = batch.b.data(), call.bias.data = batch.bias.data();
  call.out.data = batch.out.data();
  call.is_parallel = is_parallel;
  ASSERT_EQ(status(multiply_tensors(call)), status::ok) << batch.description;
  expect_same(loaded(call.gives_floats ? binary32 : call.format, batch.out), batch.expected, batch.description);
}

TEST_P(Products, BatchesOfAnyShapesStridesAndBroadcasts) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    check_batch(make_batch(seed, seed % 4 != 0   ? Shape{6, 20, 12}
                                 : seed % 8 == 0 ? Shape{3, 40, 200}
                                                 : Shape{24, 40, 70}),
                false);
  }
}

// Each lane then has a product of its own.
TEST_P(Products, ManySmallProducts) {
  for (unsigned seed = 0; seed < 100; ++seed) check_batch(make_batch(seed, {4, 5, 10}, 16 + seed % 60), false);
}

TEST(ProductBatches, ThreadsDivideTheBatchOrEachProduct) {
  for (unsigned seed = 1000; seed < 1040; ++seed) check_batch(make_batch(seed, {60, 80, 150}), true);
  for (unsigned seed = 1; seed < 13; ++seed) check_batch(make_batch(seed, {6, 6, 12}, 1001), true);
}

// The output has no axes, and the bias is a pointer to one entry.
TEST(ProductBatches, TwoVectorsTakeABias) {
  std::uint16_t in[] = {0x4000, 0x4200, 0x3C00};  // 2, 3 and 1
  std::uint16_t out = 0;
  const Tensor x{&in[0], {2}, {1}};
  const TensorCall call{binary16, false, true, false, true, x, x, {&out, {}, {}}, {&in[2], {}, {}}};
  EXPECT_EQ(status(multiply_tensors(call)), status::ok);
  EXPECT_EQ(out, 0x4B00);  // 14
}

TEST(ProductBatches, ErrorsNameTheCauseAndWriteNothing) {
  std::uint16_t memory[80];
  std::fill(std::begin(memory), std::end(memory), 0x3C00);
  const TensorCall good{binary16,
                        false,
                        false,
                        false,
                        true,
                        {&memory[0], {2, 2, 3}, {6, 3, 1}},
                        {&memory[20], {3, 4}, {4, 1}},
                        {&memory[40], {2, 2, 4}, {8, 4, 1}},
                        {&memory[70], {4}, {1}}};
  const auto expect = [&](status wanted, auto change) {
    TensorCall call = good;
    change(call);
    EXPECT_STREQ(h16::describe(status(multiply_tensors(call))), h16::describe(wanted));
    EXPECT_EQ(std::count(std::begin(memory), std::end(memory), 0x3C00) == 80, wanted != status::ok);
  };
  constexpr std::size_t huge = std::size_t{1} << 41;
  expect(status::shape_mismatch, [](TensorCall& c) { c.b.sizes[0] = 2; });
  expect(status::shape_mismatch, [](TensorCall& c) { c.a.sizes[1] = 1; });
  expect(status::shape_mismatch, [](TensorCall& c) { c.out.sizes[2] = 3; });
  expect(status::shape_mismatch, [](TensorCall& c) { c.is_linear = true; });
  expect(status::shape_mismatch, [](TensorCall& c) { c.b.sizes = c.b.strides = {}; });
  expect(status::shape_mismatch, [](TensorCall& c) { c.out.sizes = {4}, c.out.strides = {1}; });
  expect(status::bad_broadcast, [](TensorCall& c) { c.a.sizes[0] = 3; });
  expect(status::bad_broadcast, [](TensorCall& c) { c.out.sizes[0] = 1; });
  expect(status::bad_broadcast, [](TensorCall& c) { c.b.sizes = {1, 1, 3, 4}, c.b.strides = {0, 0, 4, 1}; });
  expect(status::bad_broadcast, [](TensorCall& c) { c.bias.sizes = {3}; });
  expect(status::repeated_output, [](TensorCall& c) { c.out.strides[0] = 0; });
  expect(status::repeated_output, [](TensorCall& c) { c.out.strides[0] = 7; });
  expect(status::overlap, [&](TensorCall& c) { c.out.data = &memory[31]; });
  expect(status::overlap, [](TensorCall& c) { c.bias = c.out; });
  expect(status::null_pointer, [](TensorCall& c) { c.b.data = nullptr; });
  expect(status::null_pointer, [](TensorCall& c) { c.bias.data = nullptr; });
  expect(status::bad_view, [](TensorCall& c) { c.a.sizes.resize(9, 1), c.a.strides.resize(9, 1); });
  expect(status::bad_layout, [](TensorCall& c) { c.a.strides[0] = ~std::size_t{0} / 2; });
  expect(status::bad_layout,
         [&](TensorCall& c) { c.a.sizes[2] = c.b.sizes[0] = huge, c.a.strides[2] = c.b.strides[0] = 0; });
  expect(status::ok, [](TensorCall&) {});
}

TEST(ProductArguments, ErrorsNameTheCauseAndWriteNothing) {
  alignas(float) std::uint16_t memory[40];
  std::fill(std::begin(memory), std::end(memory), 0x3C00);
  const Call good{binary16,   false, true, false, {&memory[0], 2, 3, 3}, {&memory[8], 4, 3, 3}, {&memory[20], 2, 4, 4},
                  &memory[36]};
  const auto expect = [&](status wanted, auto change) {
    Call call = good;
    change(call);
    EXPECT_STREQ(h16::describe(status(multiply(call))), h16::describe(wanted));
    EXPECT_EQ(std::count(std::begin(memory), std::end(memory), 0x3C00) == 40, wanted != status::ok);
  };
  expect(status::shape_mismatch, [](Call& c) { c.b.cols = 2; });
  expect(status::shape_mismatch, [](Call& c) { c.out.rows = 1; });
  expect(status::shape_mismatch, [](Call& c) { c.out.cols = 3; });
  expect(status::shape_mismatch, [](Call& c) { c.is_linear = false; });
  expect(status::null_pointer, [](Call& c) { c.a.data = nullptr; });
  expect(status::null_pointer, [](Call& c) { c.b.data = nullptr; });
  expect(status::null_pointer, [](Call& c) { c.out.data = nullptr; });
  expect(status::overlap, [](Call& c) { c.out.stride = 3; });
  expect(status::overlap, [&](Call& c) { c.out.data = &memory[19]; });
  expect(status::overlap, [&](Call& c) { c.bias = &memory[27]; });
  expect(status::overlap, [](Call& c) { c.b.rows = 3, c.out = c.a; });
  expect(status::misaligned, [&](Call& c) { c.gives_floats = true, c.out.data = &memory[21]; });
  expect(status::bad_layout, [](Call& c) { c.b.stride = ~std::size_t{0} / 2; });
  expect(status::ok, [](Call&) {});
}

TEST(ProductMemory, SmallStackIsEnough) {
  const auto work = [](void*) -> void* {
    for (const Shape shape : {Shape{1, 64, 140}, {9, 17, 39}}) check(Kind::specials, shape, {});
    return nullptr;
  };
  pthread_attr_t attributes{};
  pthread_attr_init(&attributes);
  const auto least = static_cast<std::size_t>(sysconf(_SC_THREAD_STACK_MIN));
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, std::max<std::size_t>(least, 64 << 10)), 0);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, work, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace products
