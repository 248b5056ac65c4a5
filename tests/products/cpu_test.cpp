// linear and matmul on the CPU, against the integer reference.
#include <pthread.h>

#include "half16/detail/view/status.hpp"
#include "products/cases.hpp"
#include "products/subject.hpp"
#include "support/each_path.hpp"
#include "support/guarded.hpp"

namespace products {
namespace {

using h16::status;
using Results = std::vector<std::uint32_t>;

constexpr Format formats[] = {binary16, bfloat16};

// The gaps between rows hold a NaN, which spoils any sum that takes it in.
constexpr std::uint16_t filler = 0x7FFF;

struct Setting {
  std::size_t gap = 0;
  bool is_parallel = false;
};

// Its last row ends with its memory, where a sanitizer is watching.
class Matrix {
 public:
  Matrix(std::size_t rows, std::size_t cols, std::size_t gap, std::size_t halves_each = 1)
      : memory_(rows == 0 ? 0 : (rows * (cols + gap) - gap) * halves_each, filler),
        view_{memory_.data(), rows, cols, cols + gap},
        halves_each_(halves_each) {}

  Matrix(const Bits& values, std::size_t rows, std::size_t cols, std::size_t gap) : Matrix(rows, cols, gap) {
    for (std::size_t i = 0; i < values.size(); ++i) memory_[i / cols * view_.stride + i % cols] = values[i];
  }

  View view() const { return view_; }

  Results results(Format format) const {
    Results all;
    for (std::size_t i = 0; i < memory_.size() / halves_each_; ++i) {
      const std::uint32_t bits =
          halves_each_ == 1 ? memory_[i] : memory_[2 * i] | std::uint32_t{memory_[2 * i + 1]} << 16;
      if (i % view_.stride < view_.cols) {
        all.push_back(canonical(format, bits));
      } else if (bits != (halves_each_ == 1 ? filler : filler * 0x10001U)) {
        ADD_FAILURE() << "a gap of the output was written";
      }
    }
    return all;
  }

 private:
  Bits memory_;
  View view_;
  std::size_t halves_each_;
};

Results computed(const Case& c, bool gives_floats, bool is_linear, Setting setting = {}) {
  const auto [rows, cols, depth] = c.shape;
  const Matrix a(c.x, rows, depth, setting.gap);
  const Matrix b = is_linear ? Matrix(c.w, cols, depth, 3 * setting.gap)
                             : Matrix(transposed_weights(c), depth, cols, 3 * setting.gap);
  const Matrix out(rows, cols, 5 * setting.gap, gives_floats ? 2 : 1);
  const void* const bias = c.bias.empty() ? nullptr : c.bias.data();
  EXPECT_EQ(
      status(multiply({c.format, gives_floats, is_linear, setting.is_parallel, a.view(), b.view(), out.view(), bias})),
      status::ok);
  return out.results(gives_floats ? binary32 : c.format);
}

void expect_same(const Results& got, const Results& wanted, const std::string& what) {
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

TEST_P(Products, FewRows) { check_each_kind({{1, 4, 16}, {1, 131, 97}, {2, 64, 32}, {8, 67, 47}, {1, 5, 2100}}); }

TEST_P(Products, ManyRows) { check_each_kind({{9, 16, 8}, {13, 35, 41}, {10, 17, 261}}); }

// Each passes the edge of a block, in one direction or two.
TEST_P(Products, SeveralBlocks) {
  for (const Shape shape : {Shape{530, 3, 257}, {9, 530, 257}, {2, 1100, 32}}) check(Kind::normal, shape, {1});
  for (const Shape shape : {Shape{530, 3, 6}, {9, 530, 5}, {9, 9, 1030}, {1, 2115, 32}})
    check(Kind::beside_ties, shape, {1});
  check(Kind::specials, {2, 1100, 32}, {});
}

// These fail if an error bound is much too small.
TEST_P(Products, ErrorsThatGoOneWay) {
  for (const Shape shape : {Shape{1, 128, 1028}, {9, 48, 260}}) check(Kind::drifting, shape, {});
}

// Neighbouring outputs share a bound on their weights, from which a NaN must not hide a large one.
TEST_P(Products, NanSpoilsOnlyItsOwnOutput) {
  Case c = make_case(binary16, Kind::finite_bits, {8, 256, 64});
  c.bias.clear();
  for (std::size_t i = 0; i < c.w.size(); ++i) {
    const std::size_t col = i / c.shape.depth;
    c.w[i] = (col & i & 8) == 0 ? 0 : col < 16 ? filler : c.w[i];
  }
  for (const bool is_linear : {true, false})
    expect_same(computed(c, true, is_linear), expected(c, binary32), describe(c));
}

TEST_P(Products, Threads) {
  for (const Shape shape : {Shape{4, 67, 1030}, {50, 20, 300}}) check(Kind::beside_ties, shape, {1, true});
}

// A zero is negative only if all its terms are, however far along the first other one lies.
TEST_P(Products, SignsOfZeros) {
  for (const std::size_t rows : {1U, 9U}) {
    constexpr std::size_t n = 80;
    Case c{binary16, {rows, n, n}, Bits(rows * n, 0), Bits(n * n, 0xBC00), {}};
    Results wanted(rows * n, 0x8000);
    for (std::size_t j = 0; j < n; j += 2) c.w[j * n + j] = 0x3C00;
    for (std::size_t i = 0; i < wanted.size(); i += 2) wanted[i] = 0;
    for (const bool is_linear : {true, false}) expect_same(computed(c, false, is_linear), wanted, describe(c));
  }
}

// 3e9 + 2049 + 2^-48 - 3e9. A sum in double gives the tie, and so 2048.
TEST_P(Products, TermBelowAnyDoubleBreaksATie) {
  const auto half = [](int n, int exponent = 0) { return static_cast<std::uint16_t>(nearest(binary16, n, exponent)); };
  const Bits x = {half(60000), half(683), half(1, -24), half(60000)};
  const Bits w = {half(50000), half(3), half(1, -24), half(-50000)};
  for (const Shape shape : {Shape{1, 1, 4}, {1, 64, 32}, {9, 16, 4}}) {
    Case c{binary16, shape, Bits(shape.rows * shape.depth), Bits(shape.cols * shape.depth), {}};
    for (std::size_t i = 0; i < shape.rows; ++i) std::copy(x.begin(), x.end(), &c.x[i * shape.depth]);
    for (std::size_t j = 0; j < shape.cols; ++j) std::copy(w.begin(), w.end(), &c.w[j * shape.depth]);
    const Results wanted(shape.rows * shape.cols, half(2050));
    for (const bool is_linear : {true, false}) expect_same(computed(c, false, is_linear), wanted, describe(c));
  }
}

TEST_P(Products, StaysInsideItsArrays) {
  Guarded<std::uint16_t> pages[4];
  for (const Shape shape : {Shape{1, 7, 37}, {2, 33, 35}, {1, 65, 17}, {9, 19, 21}}) {
    for (const Kind kind : {Kind::integers, Kind::beside_ties}) {
      Case c = make_case(bfloat16, kind, shape);
      const auto [rows, cols, depth] = shape;
      for (const bool is_linear : {true, false}) {
        if (!is_linear) c.bias.clear();
        for (const Edge edge : edges) {
          const View a{pages[0].place(c.x, edge), rows, depth, depth};
          const View b = is_linear ? View{pages[1].place(c.w, edge), cols, depth, depth}
                                   : View{pages[1].place(transposed_weights(c), edge), depth, cols, cols};
          std::uint16_t* const out = pages[2].place(Bits(rows * cols), edge);
          multiply({bfloat16, false, is_linear, false, a, b, {out, rows, cols, cols}, pages[3].place(c.bias, edge)});
          expect_same(Results(out, out + rows * cols), expected(c, bfloat16), describe(c));
          EXPECT_TRUE(pages[2].surroundings_are_intact());
        }
      }
    }
  }
}

// A stride below the length, here 0, repeats the rows of an input.
TEST_P(Products, InputRowsMayOverlap) {
  Case c = make_case(binary16, Kind::normal, {1, 9, 40});
  const Results once = expected(c, binary16);
  const Matrix out(10, 9, 0);
  multiply({binary16, false, true, false, {c.x.data(), 10, 40, 0}, {c.w.data(), 9, 40, 40}, out.view(), c.bias.data()});
  Results wanted;
  for (int i = 0; i < 10; ++i) wanted.insert(wanted.end(), once.begin(), once.end());
  expect_same(out.results(binary16), wanted, describe(c));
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
    for (const Shape shape : {Shape{1, 64, 40}, {9, 17, 9}}) check(Kind::specials, shape, {});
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
