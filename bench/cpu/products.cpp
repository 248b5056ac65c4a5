// linear and matmul beside OpenBLAS, and beside a loop that only reads the weights. An element is a multiply-add.
#include <cblas.h>

#include <cmath>
#include <cstdio>
#include <stdexcept>

#include <half16/bfloat16.hpp>
#include <half16/tensor.hpp>

#include "cpu/arrays.hpp"
#include "softmax_weights.hpp"

extern "C" void omp_set_num_threads(int);  // Not every compiler has <omp.h> at hand.

namespace bench {
namespace {

using h16::bfloat16;
using h16::half16;
using h16::matrix_view;

struct Shape {
  std::size_t rows;
  std::size_t cols;
  std::size_t depth;

  constexpr std::size_t products() const { return rows * cols * depth; }
};
constexpr Shape large{512, 1024, 1024};
constexpr Shape one_row{1, 16384, 4096};
static_assert(one_row.products() == in_memory);

constexpr Shape cube{512, 512, 512};

enum class Data : std::uint8_t { normal, integers, cancelling, infinities, padded, softmax, causal };
enum class Call : std::uint8_t { linear, linear_on_two_threads, matmul };

// Made afresh for each repetition, because keeping every kind would take gigabytes.
template <class T>
void fill(const PageAligned<T>& matrix, std::size_t rows, std::size_t depth, Data data, bool is_x) {
  const std::size_t n = rows * depth;
  const std::size_t period = std::min<std::size_t>(n, 1 << 20);
  const half16* const normal = input(samples::Domain::all, period, is_x ? 1 : 0);
  std::vector<float> values(normal, normal + period);
  for (std::size_t i = 0; i < period; ++i) {
    if (data == Data::integers) values[i] = static_cast<float>(normal[i].bits() % 16);
    if (data == Data::cancelling && i % 2 == 1) values[i] = is_x ? normal[i - 1] : -normal[i - 1];
    if (data == Data::infinities && is_x && i % 1024 == 0) values[i] = HUGE_VALF;
    if (data == Data::padded && is_x && i / depth % 2 == 0) values[i] = 0;
    // A float has more bits than the samples do.
    if (data != Data::integers && sizeof(T) == sizeof(float)) values[i] *= 1.1F;
  }
  for (std::size_t row = 0; row < period / depth; ++row) {
    if (data == Data::softmax)
      take_softmax(&values[row * depth], depth, depth, 15);  // The samples have a deviation of 2.
    if (data == Data::causal) take_softmax(&values[row * depth], depth, std::min(row + 1, depth), 3);
  }
  std::transform(values.begin(), values.end(), matrix.data(), [](float value) { return T(value); });
  for (std::size_t i = period; i < n; i += period)
    std::copy_n(matrix.data(), std::min(period, n - i), matrix.data() + i);
}

template <class H, class R>
struct Operands {
  explicit Operands(Shape shape, Data data = Data::normal)
      : x(shape.rows * shape.depth), w(shape.cols * shape.depth), out(shape.rows * shape.cols) {
    fill(x, shape.rows, shape.depth, data, true);
    fill(w, shape.cols, shape.depth, data, false);
  }

  PageAligned<H> x;
  PageAligned<H> w;
  PageAligned<R> out;
};

template <class H, class R>
h16::status multiply(const Operands<H, R>& m, Shape shape, Call call) {
  const matrix_view<const H> x(m.x.data(), shape.rows, shape.depth);
  const matrix_view<const H> w(m.w.data(), shape.cols, shape.depth);
  const matrix_view<R> out(m.out.data(), shape.rows, shape.cols);
  if (call == Call::matmul) return h16::matmul(x, matrix_view<const H>(w.data(), shape.depth, shape.cols), out);
  return call == Call::linear ? h16::linear(x, w, out) : h16::linear(h16::parallel, x, w, out);
}

template <class H = half16, class R = H>
Contender ours(Shape shape, Call call = Call::linear, Data data = Data::normal) {
  return {"half16", [=](benchmark::State& state) {
            omp_set_num_threads(2);
            const Operands<H, R> m(shape, data);
            if (multiply(m, shape, call) != h16::status::ok) state.SkipWithError("the product was refused");
            measure(state, shape.products(), [&] { benchmark::DoNotOptimize(multiply(m, shape, call)); });
          }};
}

template <class T, class Gemm>
Contender openblas(const char* name, Gemm gemm, Shape shape, CBLAS_TRANSPOSE w_is) {
  return {name, [=](benchmark::State& state) {
            const Operands<T, T> m(shape);
            const auto rows = static_cast<blasint>(shape.rows);
            const auto cols = static_cast<blasint>(shape.cols);
            const auto depth = static_cast<blasint>(shape.depth);
            const auto work = [&] {
              gemm(CblasRowMajor, CblasNoTrans, w_is, rows, cols, depth, 1, m.x.data(), depth, m.w.data(),
                   w_is == CblasTrans ? depth : cols, 0, m.out.data(), cols);
            };
            work();
            measure(state, shape.products(), work);
          }};
}

Contender sgemm(Shape shape, CBLAS_TRANSPOSE w_is) { return openblas<float>("sgemm", cblas_sgemm, shape, w_is); }

// Square matrices, each with its own partner.
template <class H>
Contender batched(std::size_t count, std::size_t side) {
  return {"half16", [=](benchmark::State& state) {
            const Operands<H, H> m({count * side, side, side});
            const h16::tensor_view<const H> x(m.x.data(), {count, side, side});
            const h16::tensor_view<H> out(m.out.data(), x.sizes());
            measure(state, x.size() * side, [&] { benchmark::DoNotOptimize(h16::matmul(x, x, out)); });
          }};
}

// As NumPy does it.
Contender batched_sgemm(std::size_t count, std::size_t side) {
  return {"sgemm", [=](benchmark::State& state) {
            const Operands<float, float> m({count * side, side, side});
            const auto n = static_cast<blasint>(side);
            measure(state, count * side * side * side, [&] {
              for (std::size_t at = 0; at < count * side * side; at += side * side) {
                cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, m.x.data() + at, n, m.x.data() + at,
                            n, 0, m.out.data() + at, n);
              }
            });
          }};
}

// In four distant parts by turns, which is how one core reads fastest.
struct ReadLoop {
  template <class Lanes>
  HALF16_HOST_INLINE static void run(const half16* in, std::size_t n, float* out) {
    if constexpr (Lanes::size == 1) {
      out[0] = static_cast<float>(std::count_if(in, in + n, [](half16 x) { return x.bits() == 0; }));
    } else {
      using F = h16::detail::floats<typename Lanes::target, 0, 1>;
      F all;
      for (std::size_t i = 0; i < n / 4; i += 2 * F::size) {
        for (std::size_t part = 0; part < 4; ++part) {
          const half16* const from = in + part * (n / 4) + i;
          h16::detail::prefetch<sizeof(F)>(from, 768);
          all = all | F::load(reinterpret_cast<const float*>(from));
        }
      }
      all.store(out);
    }
  }
};

void read_weights(benchmark::State& state) {
  const Operands<half16, float> m(one_row);
  measure(state, in_memory,
          [&] { h16::detail::run_on<ReadLoop>(h16::active_isa(), m.w.data(), in_memory, m.out.data()); });
}

void save_for_torch() {
  const Operands<half16, half16> m(large);
  if (multiply(m, large, Call::linear) != h16::status::ok) throw std::logic_error("the product was refused");
  save("products.x", m.x.data(), large.rows * large.depth * sizeof(half16));
  save("products.w", m.w.data(), large.cols * large.depth * sizeof(half16));
  save("products.out", m.out.data(), large.rows * large.cols * sizeof(half16));
}

template <class H>
void add_shapes(const std::string& table, const std::string& format) {
  const auto add_row = [&](const char* name, Contender contender) {
    contender.name = format;
    add({table, name}, contender);
  };
  add_row("1 row", ours<H>({1, 256, 1024}));
  add_row("4 rows", ours<H>({4, 256, 1024}));
  add_row("8 rows", ours<H>({8, 256, 1024}));
  add_row("1 row, sums of 64", ours<H>({1, 2048, 64}));
  add_row("a million rows of 3", ours<H>({1000000, 3, 3}, Call::matmul));
  add_row("batch of 64 cubed", batched<H>(64, 64));
  add_row("batch of 4 cubed", batched<H>(4096, 4));
}

void add_shapes_of_sgemm(const std::string& table) {
  add({table, "a million rows of 3"}, sgemm({1000000, 3, 3}, CblasNoTrans));
  add({table, "batch of 64 cubed"}, batched_sgemm(64, 64));
  add({table, "batch of 4 cubed"}, batched_sgemm(4096, 4));
}

void add_awkward_data(const std::string& table) {
  add({table, "normal"}, ours<bfloat16>(cube, Call::matmul));
  add({table, "softmax"}, ours<bfloat16>(cube, Call::matmul, Data::softmax));
  add({table, "causal"}, ours<bfloat16>(cube, Call::matmul, Data::causal));
  add({table, "padded"}, ours<bfloat16>(cube, Call::matmul, Data::padded));
  add({table, "integers"}, ours<bfloat16>(cube, Call::matmul, Data::integers));
  add({table, "cancelling"}, ours<bfloat16>(cube, Call::linear, Data::cancelling));
  add({table, "floats"}, ours<float>(cube));
  add({table, "floats, cancelling"}, ours<float>(cube, Call::linear, Data::cancelling));
}

void add_all() {
  openblas_set_num_threads(1);
  std::fprintf(stderr, "OpenBLAS uses its %s kernels; OPENBLAS_CORETYPE picks others.\n", openblas_get_corename());
  const std::string blas = std::string(OPENBLAS_VERSION) + "with its " + openblas_get_corename() + " kernels";
  save("openblas.version", blas.data(), blas.size());
  save_for_torch();

  const std::string group = std::string("products/") + isa_name(h16::active_isa());
  for (const Shape shape : {large, one_row}) {
    const std::string table = group + (shape.rows == 1 ? "/128MiB" : "/512x1024x1024");
    add({table, "linear"}, ours(shape));
    add({table, "matmul"}, ours(shape, Call::matmul));
    add({table, "two threads"}, ours(shape, Call::linear_on_two_threads));
    add({table, "to float"}, ours<half16, float>(shape));
    add({table, "bfloat16"}, ours<bfloat16>(shape));
    add({table, "integers"}, ours(shape, Call::linear, Data::integers));
    add({table, "cancelling"}, ours(shape, Call::linear, Data::cancelling));
    add({table, "infinities"}, ours(shape, Call::linear, Data::infinities));
  }
  add({group + "/512x1024x1024", "floats"}, ours<float>(large));
  for (const char* row : {"linear", "bfloat16", "floats"})
    add({group + "/512x1024x1024", row}, sgemm(large, CblasTrans));
  add({group + "/512x1024x1024", "linear"}, openblas<double>("dgemm", cblas_dgemm, large, CblasTrans));
  add({group + "/512x1024x1024", "matmul"}, sgemm(large, CblasNoTrans));
  add({group + "/128MiB", "linear"}, {"read", read_weights});

  add_shapes<half16>(group + "/shapes", "half16");
  add_shapes<bfloat16>(group + "/shapes", "bfloat16");
  add_shapes<float>(group + "/shapes", "float");
  add_shapes_of_sgemm(group + "/shapes");
  add_awkward_data(group + "/512x512x512");
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
