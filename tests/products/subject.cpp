#include "products/subject.hpp"

#include "half16/rows.hpp"
// After rows.hpp, which must work for it all the same.
#include "half16/bfloat16.hpp"

namespace products {
namespace {

template <class T>
h16::matrix_view<T> typed(View view) {
  return {static_cast<T*>(view.data), view.rows, view.cols, view.stride};
}

template <class H, class R, class... Policy>
h16::status multiply_to(const Call& call, Policy... policy) {
  if (!call.is_linear) return h16::matmul(policy..., typed<H>(call.a), typed<const H>(call.b), typed<R>(call.out));
  return h16::linear(policy..., typed<const H>(call.a), typed<H>(call.b), typed<R>(call.out),
                     static_cast<const H*>(call.bias));
}

template <class H, class... Policy>
h16::status multiply_as(const Call& call, Policy... policy) {
  return call.gives_floats ? multiply_to<H, float>(call, policy...) : multiply_to<H, H>(call, policy...);
}

template <class H>
int multiply_format(const Call& call) {
  return static_cast<int>(call.is_parallel ? multiply_as<H>(call, h16::parallel) : multiply_as<H>(call));
}

}  // namespace

int multiply(const Call& call) {
  const bool is_half16 = call.format.digits == binary16.digits;
  return is_half16 ? multiply_format<h16::half16>(call) : multiply_format<h16::bfloat16>(call);
}

}  // namespace products
