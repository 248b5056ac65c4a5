#include "device/apply_calls.hpp"

#include "array/expressions.hpp"
#include "half16/device.hpp"

using h16::half16;
using h16::device::apply;
namespace op = h16::op;

namespace {

struct Divide {
  __device__ half16 operator()(half16 a, half16 b) const { return a / b; }
};

template <class Expression>
struct ByScalarCalls {
  __device__ __noinline__ half16 operator()(half16 x, half16 y) const { return expression(x, y); }

  Expression expression;
};

struct Constant {
  template <class T>
  __device__ half16 operator()(T /*x*/, T /*y*/) const {
    return value;
  }

  half16 value{0.01F};
};

template <class Visit>
void for_each_expression(Visit visit) {
#define VISIT(name) visit(#name, op::name);
  PAIRS_WITH_SHORTCUTS(VISIT)
#define VISIT_FUSED(name) visit("fused " #name, h16::fuse(expressions::name{}));
  HALF16_FUSED_EXPRESSIONS(VISIT_FUSED)
  visit("fused constant", h16::fuse(Constant{}));
}

struct Halves {
  explicit Halves(const Arrays& arrays)
      : n(arrays.n),
        out(reinterpret_cast<half16*>(arrays.out)),
        x(reinterpret_cast<const half16*>(arrays.x)),
        y(reinterpret_cast<const half16*>(arrays.y)),
        z(reinterpret_cast<const half16*>(arrays.z)) {}

  std::size_t n;
  half16* out;
  const half16 *x, *y, *z;
};

}  // namespace

std::string device_apply(const std::string& function, const Arrays& arrays) {
  const auto [n, out, x, y, z] = Halves(arrays);
#define APPLY(name) \
  if (function == #name) return cudaGetErrorName(apply(op::name, x, out, n));
  FUNCTIONS_THAT_DIVIDE(APPLY)
  APPLY(lgamma)
#define APPLY_TO_PAIRS(name) \
  if (function == #name) return cudaGetErrorName(apply(op::name, x, y, out, n));
  PAIRS_WITH_SHORTCUTS(APPLY_TO_PAIRS)
  return cudaGetErrorName(function == "sub"   ? apply(op::sub, x, y, out, n, cudaStreamLegacy)
                          : function == "fma" ? apply(op::fma, x, y, z, out, n)
                                              : apply(Divide{}, x, y, out, n));
}

std::vector<std::string> expression_names() {
  std::vector<std::string> names;
  for_each_expression([&](const char* name, auto /*expression*/) { names.emplace_back(name); });
  return names;
}

std::string device_evaluate(const std::string& expression, bool as_a_whole, const Arrays& arrays) {
  const Halves h(arrays);
  cudaError_t status = cudaErrorUnknown;
  for_each_expression([&](const char* name, auto whole) {
    if (name != expression) return;
    status = as_a_whole ? apply(whole, h.x, h.y, h.out, h.n)
                        : apply(ByScalarCalls<decltype(whole)>{whole}, h.x, h.y, h.out, h.n);
  });
  return cudaGetErrorName(status);
}

std::string device_double(int way, const Arrays& arrays) {
  const auto [n, out, x, y, z] = Halves(arrays);
  const float factor = 2;
  const auto in_float = [=] __device__(float a) { return a * factor; };
  const auto in_cuda_half = [] __host__ __device__(__half a, __half b) { return __hmul(a, b); };
  // 2049 is no half.
  const auto if_whole = [] __device__(half16 a, long long key) { return key == 2049 ? a + a : a; };
  const auto fused_if_whole = h16::fuse([] __device__(auto a, auto key) { return a * (key - 2047); });
  const auto two = h16::cast<__half>(2);
  return cudaGetErrorName(way == 0   ? apply(in_float, x, h16::as_cuda_pointer(out), n)
                          : way == 1 ? apply(in_cuda_half, h16::as_cuda_pointer(x), two, out, n)
                          : way == 2 ? apply(in_cuda_half, 2, x, out, n)
                          : way == 3 ? apply(if_whole, x, 2049, out, n)
                          : way == 4 ? apply(fused_if_whole, x, 2049, out, n)
                          : way == 5 ? apply(op::mul, half16(2), x, out, n)
                          : way == 6 ? apply(op::mul, x, 2U, out, n)
                          : way == 7 ? apply(op::fma, x, two, -half16(0), out, n)
                          : way == 8 ? apply(op::ldexp, x, 1, out, n)
                                     : apply(op::add, x, x, out, n));
}

int failures_with_null_arrays() {
  half16* const null = nullptr;
  return (apply(op::erf, nullptr, null, 0) != cudaSuccess) + (apply(op::erf, null, null, 0, nullptr) != cudaSuccess) +
         (apply(op::sub, null, 0, null, 0) != cudaSuccess) + (apply(op::sub, nullptr, null, null, 0) != cudaSuccess) +
         (apply<Divide>({}, null, null, null, 0) != cudaSuccess);
}
