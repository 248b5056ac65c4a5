// The warp's and the block's calls on rows, on the cases of the array calls. Built with HALF16_TEST_FLOATS, it has
// NVRTC compile the kernel. Otherwise nvcc has done so, together with the manual's.
#include <gtest/gtest.h>

#include <algorithm>

#include "common/nvrtc.hpp"
#include "device/harness.hpp"
#include "half16/detail/view/status.hpp"
#include "rows/cases.hpp"
#include "rows/elements.hpp"
#include "rows/group_call.hpp"

extern "C" const char rows_group_ptx[];

namespace rows {
namespace {

using h16::status;
using harness::Buffer;
using harness::Kernels;
using Bytes = std::vector<unsigned char>;

// A block, and the width of its groups: 0 for all of it.
struct Shape {
  unsigned x, y, z, width;

  unsigned threads() const { return x * y * z; }
  unsigned groups() const { return width == 0 ? 1 : (threads() - 1) / width + 1; }
};

constexpr Shape shapes[] = {{1, 1, 1, 0},  {32, 1, 1, 32}, {33, 1, 1, 0}, {7, 3, 1, 32}, {5, 7, 3, 0}, {14, 1, 1, 4},
                            {64, 2, 1, 0}, {3, 1, 1, 1},   {9, 5, 1, 16}, {31, 1, 1, 0}, {8, 8, 2, 32}};

#ifdef HALF16_TEST_FLOATS

constexpr int architecture = 75;

std::string ptx() {
  const nvrtc::Output output = nvrtc::compile(
      R"(#include "rows/group_kernels.cu")",
      {"-I" + nvrtc::source_folder() + "/tests", "--use_fast_math", "-DHALF16_TEST_BFLOAT16", "-DHALF16_TEST_FLOATS"});
  EXPECT_EQ(output.warnings, "");
  return output.ptx;
}

bool has_call(const Case& c, Shape shape) {
  const bool is_of_block = c.function == Function::log_softmax || c.function == Function::rms_norm;
  return is_of_block == (shape.width == 0) && (c.input == exact::float32) == (c.function == Function::softmax);
}

#else

constexpr int architecture = 80;

std::string ptx() { return rows_group_ptx; }
bool has_call(const Case& /*c*/, Shape /*shape*/) { return true; }

#endif

Buffer<unsigned char> on_device(Format format, const Values& values, std::size_t offset = 0) {
  return Buffer(Elements(format, values).bytes(), offset * format.size());
}

Values values_in(const Buffer<unsigned char>& buffer, Format format) {
  Bytes bytes = buffer.read();
  return values_at({bytes.data(), format.size()}, bytes.size() / format.size());
}

GroupCall call_for(const Case& c, Shape shape) {
  GroupCall call{};
  call.function = static_cast<int>(c.function);
  call.width = shape.width;
  call.parameter = c.parameter;
  call.n = static_cast<unsigned>(c.in.size());
  call.in_stride = static_cast<unsigned>(call.n * c.input.size());
  call.out_stride = static_cast<unsigned>(call.n * c.output.size());
  return call;
}

void expect_status(status wanted, Kernels& kernels, Shape shape, GroupCall call) {
  const Buffer<int> statuses(std::vector(shape.threads(), static_cast<int>(wanted) + 1));
  call.statuses = statuses.data();
  const std::size_t shared_bytes = call.goes_through_shared_memory ? call.in_stride + call.out_stride : 0;
  kernels.launch("run_rows", {1, shape.threads(), shared_bytes, shape.y, shape.z}, call);
  const std::vector<int> got = statuses.read();
  for (unsigned rank = 0; rank < shape.threads(); ++rank) {
    if (shape.width != 0 && rank / shape.width % 3 == 2) continue;
    ASSERT_STREQ(describe(static_cast<status>(got[rank])), describe(wanted));
  }
}

// Of each three groups, the first has the case's row, the second one of NaN, and the third stays out. `way` picks the
// alignment and the memory.
void check(Kernels& kernels, const Case& c, Shape shape, std::size_t way) {
  const bool is_in_place = c.input == c.output && way % 2 == 1;
  const Values nans(c.in.size(), c.input.quiet_nan()), ones(c.in.size(), c.output.one());
  Values elements, right;
  for (unsigned group = 0; group < shape.groups(); ++group) {
    const Values& row = group % 3 == 1 ? nans : c.in;
    const Values results[] = {c.right, Values(c.in.size(), c.output.quiet_nan()), is_in_place ? c.in : ones};
    elements.insert(elements.end(), row.begin(), row.end());
    right.insert(right.end(), results[group % 3].begin(), results[group % 3].end());
  }
  const auto in = on_device(c.input, elements, way % 9);
  const auto apart = on_device(c.output, Values(right.size(), c.output.one()), way % 3);
  const auto weight = on_device(c.columns, c.weight, way % 5), bias = on_device(c.columns, c.bias);
  GroupCall call = call_for(c, shape);
  call.goes_through_shared_memory = shape.groups() == 1 && call.n <= 1100 && way % 4 < 2;
  call.in = in.data();
  call.out = (is_in_place ? in : apart).data();
  call.weight = c.weight.empty() ? nullptr : weight.data();
  call.bias = c.bias.empty() ? nullptr : bias.data();
  expect_status(status::ok, kernels, shape, call);
  Case without_columns = c;  // The message would look them up beyond the first row.
  without_columns.weight = without_columns.bias = {};
  EXPECT_EQ(wrong_values(without_columns, elements, right, values_in(is_in_place ? in : apart, c.output)), "")
      << shape.x << " by " << shape.y << " by " << shape.z << ", width " << shape.width << ", way " << way;
}

void check_refusals(Kernels& kernels, const Case& c, Shape shape) {
  const Values before(200, 0x3C003C00);
  const auto memory = on_device(exact::float32, before);
  const auto expect = [&](status wanted, const auto& change) {
    GroupCall call = call_for(c, shape);
    call.in = memory.data();
    call.out = memory.data() + 200;
    call.weight = memory.data() + 400;
    call.bias = memory.data() + 600;
    change(call);
    expect_status(wanted, kernels, shape, call);
    EXPECT_TRUE(values_in(memory, exact::float32) == before) << c.name();
  };
  expect(is_norm(c.function) ? status::bad_epsilon : status::bad_scale, [](GroupCall& g) { g.parameter = -HUGE_VALF; });
  expect(status::ok, [](GroupCall& g) { g.n = 0, g.out = nullptr; });
  expect(status::null_pointer, [](GroupCall& g) { g.in = nullptr; });
  expect(status::null_pointer, [](GroupCall& g) { g.out = nullptr; });
  expect(status::misaligned, [&](GroupCall& g) { g.in += c.input.size() / 2; });
  expect(status::misaligned, [&](GroupCall& g) { g.out += c.output.size() / 2; });
  expect(status::overlap, [&](GroupCall& g) { g.in = g.out + g.out_stride - c.input.size(); });
  expect(status::overlap, [&](GroupCall& g) { g.in = g.out - g.in_stride + c.input.size(); });
  if (c.input != c.output) expect(status::overlap, [](GroupCall& g) { g.in = g.out; });
  if (is_norm(c.function)) expect(status::overlap, [](GroupCall& g) { g.weight = g.out; });
  if (c.function == Function::layer_norm) expect(status::misaligned, [](GroupCall& g) { ++g.bias; });
}

// A warp has too few digits for this row, and gives NaN for the outputs that are beside the midpoint: those of the top.
void check_limit_of_digits(Kernels& kernels, Case c) {
  Bits top = c.in[0];
  for (const Bits x : c.in) top = c.input.value(x) > c.input.value(top) ? x : top;
  for (std::size_t i = 0; i < c.in.size(); ++i) c.right[i] = c.in[i] == top ? c.output.quiet_nan() : c.right[i];
  check(kernels, c, {4, 1, 1, 4}, 1);
}

// One test, so that NVRTC compiles once.
TEST(GroupRows, OfAnyShapeEqualMpfr) {
  if (!harness::supports_architecture(architecture)) GTEST_SKIP() << "this GPU is too old for the build";
  Kernels kernels(ptx());
  std::size_t way = 0;
  // Each step shares no factor with the periods at which the cases change their function and kind.
  for (const auto& [family, step] : {std::pair{"known", 1U},
                                     {"lengths", 1U},
                                     {"specials", 7U},
                                     {"random", 7U},
                                     {"ties", 7U},
                                     {"midpoints", 5U},
                                     {"deep", 9U},
                                     {"awkward", 4U},
                                     {"quick", 7U}}) {
    const std::vector<Case> cases = cases_of(family, 0, 1100);
    for (std::size_t i = 0; i < cases.size(); i += step) {
      // No three shapes in turn are all of blocks, or all of warps.
      for (int tries = 0; tries < 3; ++tries) {
        const Shape shape = shapes[++way % std::size(shapes)];
        if (!has_call(cases[i], shape)) continue;
        check(kernels, cases[i], shape, way);
        break;
      }
    }
  }
  // Floats get there in the fewest elements.
  if (const Case c = cases_of("deepest")[0]; c.input == exact::float32) check_limit_of_digits(kernels, c);
  for (const Shape shape : {Shape{32, 1, 1, 32}, {96, 1, 1, 0}}) {
    for (const Case& c : cases_of("lengths", 8, 8)) {
      if (has_call(c, shape)) check_refusals(kernels, c, shape);
    }
    for (const Case& c : cases_of("lengths", 4097, 4097)) {
      if (has_call(c, shape)) check(kernels, c, shape, ++way);
    }
  }
}

#ifndef HALF16_TEST_FLOATS

// Each element is split into its leading bits and the rest, so the sums are exact, and are the case's row.
TEST(ManualsKernel, AddsAndThenNormalizes) {
  if (!harness::supports_architecture(architecture)) GTEST_SKIP() << "this GPU is too old for the build";
  Kernels kernels(ptx());
  for (const Case& c : cases_of("activations")) {
    if (c.function != Function::rms_norm) continue;
    Values leading, rest, sums, right;
    for (int token = 0; token < 2; ++token) {
      for (const Bits x : c.in) {
        leading.push_back(x & ~0x3FU);
        rest.push_back(c.input.nearest(c.input.value(x) - c.input.value(leading.back())));
      }
      sums.insert(sums.end(), c.in.begin(), c.in.end());
      right.insert(right.end(), c.right.begin(), c.right.end());
    }
    const auto residual = on_device(c.input, leading), x = on_device(c.input, rest);
    const auto weight = on_device(c.input, c.weight), out = on_device(c.input, Values(right.size()));
    kernels.launch("add_rms_norm", {2, 128}, residual.data(), x.data(), weight.data(), out.data(), c.in.size(),
                   c.parameter);
    EXPECT_TRUE(values_in(residual, c.input) == sums) << c.label;
    EXPECT_TRUE(values_in(out, c.input) == right) << c.label;
  }
}

#endif

}  // namespace
}  // namespace rows
