// The calls that divide a result among blocks, from several streams at once and in two copies of a graph, under many
// schedules. The inputs are small integers, chosen so that the right results need no reference.
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>

#include "device/concurrency_calls.hpp"
#include "device/launches.hpp"

namespace {

using harness::Buffer;
using harness::Launches;
using Halves = std::vector<std::uint16_t>;

// The bits of n / 2^shift, for 0 < |n| < 2048.
std::uint16_t half_bits(int n, int shift = 0) {
  const int top = 31 - __builtin_clz(static_cast<unsigned>(std::abs(n)));
  return static_cast<std::uint16_t>((n < 0 ? 0x8000 : 0) + ((14 + top - shift) << 10) + (std::abs(n) << (10 - top)));
}

struct Shape {
  Call call;
  std::size_t rows;
  std::size_t cols;
  bool in_place = false;
};

// An input and its result. Those of different variants differ, so one call's partial results would spoil another's.
struct Problem {
  Problem(Shape of, int variant) : shape(of) {
    for (std::size_t row = 0; row < shape.rows; ++row) {
      const int level = 1 + variant + 4 * static_cast<int>(row);
      if (shape.call == Call::softmax) {
        add_softmax_row(level);
      } else if (shape.call == Call::rms_norm) {
        add_norm_row(level);
      } else {
        add_reduced_row(level);
      }
    }
  }

  // 1,024 equal peaks along the row share all but e^-64 n of the total.
  void add_softmax_row(int level) {
    const std::size_t gap = shape.cols / 1024;
    for (std::size_t i = 0; i < shape.cols; ++i) {
      const bool is_peak = i % gap == static_cast<std::size_t>(level) && i / gap < 1024;
      in.push_back(half_bits(is_peak ? level : level - 64));
      expected.push_back(is_peak ? half_bits(1, 10) : 0);
    }
  }

  // The root mean square is `level`.
  void add_norm_row(int level) {
    for (std::size_t i = 0; i < shape.cols; ++i) {
      const int sign = i % 7 < static_cast<std::size_t>(level) ? -1 : 1;
      in.push_back(half_bits(sign * level));
      expected.push_back(half_bits(sign));
    }
  }

  // The greatest value comes in several parts of the row, and argmax is the first.
  void add_reduced_row(int level) {
    const std::size_t first_peak = 2500 * static_cast<std::size_t>(level);
    double total = 0;
    for (std::size_t i = 0; i < shape.cols; ++i) {
      const int x = i >= first_peak && (i - first_peak) % 6000 == 0 ? 100 + level : level + static_cast<int>(i % 13);
      in.push_back(half_bits(x));
      total += shape.call == Call::dot ? x * x : x;
    }
    if (shape.call == Call::row_argmax) return expect(static_cast<std::int64_t>(first_peak));
    expect(shape.call == Call::mean ? total / static_cast<double>(shape.cols) : total);
  }

  template <class T>
  void expect(T result) {
    expected.resize(expected.size() + sizeof(T) / 2);
    std::memcpy(&*(expected.end() - sizeof(T) / 2), &result, sizeof(T));
  }

  Shape shape;
  Halves in;
  Halves expected;  // the bits of the output, whatever its type
};

// A problem in device memory.
class Job {
 public:
  explicit Job(const Problem& problem) : problem_(problem), in_(problem.in), out_(problem.expected.size()) {}

  void queue(void* stream) const {
    const Shape& shape = problem_.shape;
    EXPECT_TRUE(queue_call(shape.call, in_.data(), shape.rows, shape.cols, output().data(), stream));
  }
  bool is_right() const { return output().read() == problem_.expected; }

 private:
  const Buffer<std::uint16_t>& output() const { return problem_.shape.in_place ? in_ : out_; }

  const Problem& problem_;
  Buffer<std::uint16_t> in_;
  Buffer<std::uint16_t> out_;
};

class DeviceConcurrency : public testing::Test {
 protected:
  // The shapes take turns, a seed each. Afterwards each call must still be right by itself.
  template <class Overlap>
  void check(const std::vector<Shape>& shapes, std::size_t seeds, Overlap overlap) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const Problem problems[] = {{shapes[i], 0}, {shapes[i], 1}};
      for (std::size_t seed = i; seed < seeds; seed += shapes.size()) {
        SCOPED_TRACE("shape " + std::to_string(i) + ", seed " + std::to_string(seed));
        ASSERT_TRUE(overlap(Job(problems[0]), Job(problems[1]), seed));
      }
      const Job later(problems[1]);
      Launches::overlap([&] { later.queue(first_.get()); });
      ASSERT_TRUE(later.is_right()) << "a later call of shape " << i;
    }
  }

  void check_streams(const std::vector<Shape>& shapes, std::size_t seeds) {
    check(shapes, seeds, [&](const Job& a, const Job& b, std::size_t seed) {
      Launches::overlap([&] { a.queue(first_.get()), b.queue(second_.get()); }, seed);
      return a.is_right() && b.is_right();
    });
  }

  // Both copies write the same bytes to the same output. In place they would race, whatever the library did.
  void check_graphs(const std::vector<Shape>& shapes, std::size_t seeds) {
    check(shapes, seeds, [&](const Job& a, const Job& /*b*/, std::size_t seed) {
      const harness::Graph graph([&](void* stream) { a.queue(stream); });
      Launches::overlap([&] { graph.launch(first_.get()), graph.launch(second_.get()); }, seed);
      return a.is_right();
    });
  }

  // Else the other tests would pass for want of anything to go wrong.
  void expect_divided(const std::vector<Shape>& shapes) {
    for (const Shape& shape : shapes) {
      const Problem problem(shape, 0);
      const Job job(problem);
      const auto seen = Launches::watch([&] { Launches::overlap([&] { job.queue(first_.get()); }); });
      EXPECT_GT(seen.at(0).blocks, shape.rows) << static_cast<int>(shape.call);
    }
  }

 private:
  Launches launches_;
  std::shared_ptr<void> first_ = harness::make_stream();
  std::shared_ptr<void> second_ = harness::make_stream();
};

// The shortest lengths that are divided.
constexpr std::size_t long_sum = 32'768;
constexpr std::size_t long_row = 40'961;

std::vector<Shape> sums(std::size_t n = long_sum) { return {{Call::sum, 1, n}, {Call::mean, 1, n}, {Call::dot, 1, n}}; }
std::vector<Shape> statistics() { return {{Call::row_sum, 2, long_sum}, {Call::row_argmax, 2, long_sum}}; }
std::vector<Shape> rows(bool in_place, std::size_t n = long_row) {
  return {{Call::softmax, 1, n, in_place}, {Call::rms_norm, 1, n, in_place}};
}

TEST_F(DeviceConcurrency, TheseShapesAreDividedAmongBlocks) {
  for (const std::vector<Shape>& shapes : {sums(), statistics(), rows(false), rows(true)}) expect_divided(shapes);
}

TEST_F(DeviceConcurrency, SumsOnTwoStreams) { check_streams(sums(), 200); }
TEST_F(DeviceConcurrency, SumsInTwoCopiesOfAGraph) { check_graphs(sums(), 200); }
TEST_F(DeviceConcurrency, RowStatisticsOnTwoStreams) { check_streams(statistics(), 200); }
TEST_F(DeviceConcurrency, RowStatisticsInTwoCopiesOfAGraph) { check_graphs(statistics(), 200); }
TEST_F(DeviceConcurrency, LongRowsOnTwoStreams) { check_streams(rows(false), 200); }
TEST_F(DeviceConcurrency, LongRowsInPlaceOnTwoStreams) { check_streams(rows(true), 200); }
TEST_F(DeviceConcurrency, LongRowsInTwoCopiesOfAGraph) { check_graphs(rows(false), 200); }

TEST_F(DeviceConcurrency, SumsOf65536Elements) {
  check_streams(sums(65'536), 6);
  check_graphs(sums(65'536), 6);
}

TEST_F(DeviceConcurrency, RowsOfGpt2sVocabulary) {
  check_streams(rows(false, 50'257), 4);
  check_graphs(rows(false, 50'257), 4);
}

}  // namespace
