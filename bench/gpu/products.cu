// linear and matmul on the GPU: a large product by each route beside cuBLAS, and a few rows beside a copy of as many
// bytes.
#include <cublas_v2.h>

#include <half16/bfloat16.hpp>
#include <half16/cublas.hpp>

#include "gpu/arrays.hpp"
#include "softmax_weights.hpp"

namespace bench {
namespace {

using h16::half16;

constexpr int side = 4096;
constexpr std::size_t area = std::size_t{side} * side;
constexpr int weights_side = 16384;
static_assert(std::size_t{weights_side} * weights_side == on_gpu);

// `rows` rows against a square matrix.
struct Product {
  bool is_linear;
  int rows;
  int size;

  std::size_t outputs() const { return static_cast<std::size_t>(rows) * static_cast<std::size_t>(size); }
};

template <class T, class Out>
h16::status multiply(const h16::gpu& on, Product p, const T* a, const T* b, Out* out) {
  const auto rows = static_cast<std::size_t>(p.rows);
  const auto size = static_cast<std::size_t>(p.size);
  const h16::matrix_view<const T> left(a, rows, size);
  const h16::matrix_view<const T> right(b, size, size);
  const h16::matrix_view<Out> result(out, rows, size);
  return p.is_linear ? h16::linear(on, left, right, result) : h16::matmul(on, left, right, result);
}

cublasHandle_t shared_handle() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) throw std::runtime_error("cuBLAS failed");
  return handle;
}

// Halves are summed in float. cuBLAS stores by columns, so it is asked for the transpose.
template <class T>
cudaError_t multiply_with_cublas(Product p, const T* a, const T* b, T* out) {
  constexpr bool is_double = std::is_same_v<T, double>;
  constexpr cudaDataType type = is_double ? CUDA_R_64F : CUDA_R_16F;
  const std::conditional_t<is_double, double, float> one = 1, zero = 0;
  const cublasStatus_t status =
      cublasGemmEx(shared_handle(), p.is_linear ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, p.size, p.rows, p.size, &one,
                   b, type, p.size, a, type, p.size, &zero, out, type, p.size,
                   is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  return status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}

// The sums of the integers lie in the thousands, where many are ties. Each softmax is of normal(0, 30) scores. Peaks
// are softmaxes with every third sign changed.
enum class Values : std::uint8_t { normal, integers, softmaxes, peaks };

template <class T>
const T* square_matrix(Values values, unsigned seed) {
  static std::map<std::pair<Values, unsigned>, gpu::Array<T>> made;
  if (made.count({values, seed}) == 0) {
    const samples::Values normal = samples::normal(samples::Domain::all, area, seed);
    std::vector<float> floats(normal.begin(), normal.end());
    const bool is_peaked = values == Values::softmaxes || values == Values::peaks;
    for (std::size_t start = 0; is_peaked && start < area; start += side) {
      take_softmax(&floats[start], side, side, 15);  // The samples have a deviation of 2.
    }
    for (std::size_t i = seed % 2; values == Values::peaks && i < area; i += 3) floats[i] = -floats[i];
    std::vector<T> elements;
    elements.reserve(area);
    for (const float x : floats) elements.push_back(T(values == Values::integers ? std::rint(4 * x) : x));
    made.try_emplace({values, seed}, elements);
  }
  return made.at({values, seed}).data();
}

// `inputs` gives the two matrices.
template <class Inputs>
Contender cublas_float16(Product p, std::size_t elements, Inputs inputs) {
  const auto body = [=](benchmark::State& state) {
    const std::pair<const half16*, const half16*> in = inputs();
    half16* out = device_output(p.outputs());
    measure_launches(state, elements, [&] { return multiply_with_cublas(p, in.first, in.second, out); });
  };
  const auto count_wrong = [=] {
    const auto [a, b] = inputs();
    const gpu::Array<half16> theirs(p.outputs());
    const gpu::Array<half16> ours(p.outputs());
    gpu::check(multiply_with_cublas(p, a, b, theirs.data()));
    if (multiply(h16::gpu(), p, a, b, ours.data()) != h16::status::ok) throw std::runtime_error("the product failed");
    return samples::count_differences(theirs.to_host(), ours.to_host());
  };
  return {"cuBLAS float16", body, count_wrong};
}

// Times are for each output.
template <class T, class Out>
void add_large(const char* name, bool is_linear, Values values) {
  const Product p{is_linear, side, side};
  const Row row{"products/GPU/4096", name};
  for (const bool has_handle : {true, false}) {
    const auto body = [=](benchmark::State& state) {
      const T* a = square_matrix<T>(values, 0);
      const T* b = square_matrix<T>(values, 1);
      Out* out = device_output<Out>(area);
      measure_with_workspace(state, area, [&](const h16::gpu& on) {
        return multiply(h16::with_cublas(on, has_handle ? shared_handle() : nullptr), p, a, b, out);
      });
    };
    add(row, {has_handle ? "half16" : "half16 without a handle", body});
  }
  add(row, {"cuBLAS DGEMM", [=](benchmark::State& state) {
              const auto* a = square_matrix<double>(values, 0);
              const auto* b = square_matrix<double>(values, 1);
              auto* out = device_output<double>(area);
              measure_launches(
                  state, area, [&] { return multiply_with_cublas(p, a, b, out); }, 2);
            }});
  if constexpr (std::is_same_v<Out, half16>) {
    add(row, cublas_float16(p, area, [=] {
          return std::pair(square_matrix<half16>(values, 0), square_matrix<half16>(values, 1));
        }));
  }
}

// Times are for each weight.
void add_few_rows(const char* name, bool is_linear, int rows) {
  const Product p{is_linear, rows, weights_side};
  const auto inputs = [=] {
    return std::pair(device_input(samples::Domain::all, p.outputs(), 1), device_input(samples::Domain::all, on_gpu));
  };
  const Row row{"products/GPU/512MiB", name};
  add(row, {"half16", [=](benchmark::State& state) {
              const std::pair<const half16*, const half16*> in = inputs();
              half16* out = device_output(p.outputs());
              measure_with_workspace(state, on_gpu,
                                     [&](const h16::gpu& on) { return multiply(on, p, in.first, in.second, out); });
            }});
  add(row, cublas_float16(p, on_gpu, inputs));
  add(row, device_copy_contender(on_gpu, sizeof(half16)));
}

void add_all() {
  add_large<half16, half16>("linear", true, Values::normal);
  add_large<half16, half16>("matmul", false, Values::normal);
  add_large<half16, half16>("linear of integers", true, Values::integers);
  add_large<half16, float>("linear to float", true, Values::normal);
  add_large<h16::bfloat16, h16::bfloat16>("linear of bfloat16", true, Values::normal);
  add_large<h16::bfloat16, h16::bfloat16>("linear of softmaxes", true, Values::softmaxes);
  add_large<h16::bfloat16, h16::bfloat16>("linear of signed peaks", true, Values::peaks);
  add_large<h16::bfloat16, float>("linear of bfloat16 to float", true, Values::normal);
  add_large<h16::bfloat16, float>("linear of softmaxes to float", true, Values::softmaxes);
  add_few_rows("linear of one row", true, 1);
  add_few_rows("matmul of one row", false, 1);
  add_few_rows("linear of 8 rows", true, 8);
  add_few_rows("linear of 16 rows", true, 16);
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
