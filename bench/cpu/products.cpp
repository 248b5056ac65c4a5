// linear and matmul beside OpenBLAS, and beside a loop that only reads the weights. An element is a multiply-add.
#include <cblas.h>

#include <cstdio>
#include <stdexcept>

#include <half16/bfloat16.hpp>
#include <half16/rows.hpp>

#include "cpu/arrays.hpp"

extern "C" void omp_set_num_threads(int);  // Not every compiler has <omp.h> at hand.

namespace bench {
namespace {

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

enum class Data : std::uint8_t { normal, integers, cancelling, infinities };
enum class Call : std::uint8_t { linear, linear_on_two_threads, matmul };

// Made afresh for each repetition, because keeping every kind would take gigabytes.
template <class T>
void fill(const PageAligned<T>& matrix, std::size_t n, Data data, bool is_x) {
  const std::size_t period = std::min<std::size_t>(n, 1 << 20);
  const half16* const normal = input(samples::Domain::all, period, is_x ? 1 : 0);
  for (std::size_t i = 0; i < period; ++i) {
    float value = normal[i];
    if (data == Data::integers) value = static_cast<float>(normal[i].bits() % 16);
    if (data == Data::cancelling && i % 2 == 1) value = is_x ? normal[i - 1] : -normal[i - 1];
    if (data == Data::infinities && is_x && i % 1024 == 0) value = HUGE_VALF;
    matrix.data()[i] = T(value);
  }
  for (std::size_t i = period; i < n; i += period) std::copy_n(matrix.data(), period, matrix.data() + i);
}

template <class H, class R>
struct Operands {
  explicit Operands(Shape shape, Data data = Data::normal)
      : x(shape.rows * shape.depth), w(shape.cols * shape.depth), out(shape.rows * shape.cols) {
    fill(x, shape.rows * shape.depth, data, true);
    fill(w, shape.cols * shape.depth, data, false);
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
Contender openblas(const char* name, Gemm gemm, CBLAS_TRANSPOSE w_is) {
  return {name, [=](benchmark::State& state) {
            const Operands<T, T> m(large);
            const auto work = [&] {
              gemm(CblasRowMajor, CblasNoTrans, w_is, large.rows, large.cols, large.depth, 1, m.x.data(), large.depth,
                   m.w.data(), w_is == CblasTrans ? large.depth : large.cols, 0, m.out.data(), large.cols);
            };
            work();
            measure(state, large.products(), work);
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
    add({table, "bfloat16"}, ours<h16::bfloat16>(shape));
    add({table, "integers"}, ours(shape, Call::linear, Data::integers));
    add({table, "cancelling"}, ours(shape, Call::linear, Data::cancelling));
    add({table, "infinities"}, ours(shape, Call::linear, Data::infinities));
  }
  add({group + "/512x1024x1024", "linear"}, openblas<float>("sgemm", cblas_sgemm, CblasTrans));
  add({group + "/512x1024x1024", "linear"}, openblas<double>("dgemm", cblas_dgemm, CblasTrans));
  add({group + "/512x1024x1024", "matmul"}, openblas<float>("sgemm", cblas_sgemm, CblasNoTrans));
  add({group + "/128MiB", "linear"}, {"read", read_weights});
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
