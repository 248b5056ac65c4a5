// h16::linear and matmul on tensors, over their leading axes.
#pragma once

#include <cstddef>

#include "../products/batch_merging.hpp"
#include "../view/tensor_arguments.hpp"
#include "products.hpp"

namespace h16 {
namespace detail {

// Three matrix_views and a bias that is no view are left to the calls of products.hpp, where those take as much.
template <bool HasMatrixCall, class A, class B, class Out, class Bias>
using if_tensor_product =
    only_if<is_view<A> && is_view<B> && is_view<Out> &&
            !(HasMatrixCall && is_matrix_view<A> && is_matrix_view<B> && is_matrix_view<Out> && !is_view<Bias>)>;

// A bias that was left out.
struct no_bias {};

// A pointer stands for a vector with an entry for each column. A call without a bias has no view of one.
template <class H>
struct tensor_bias {
  template <class Bias>
  HALF16_HOST_FUNCTION tensor_bias([[maybe_unused]] const Bias& bias, [[maybe_unused]] const axis_list& cols) {
    if constexpr (is_view<Bias>) {
      static_assert(is_same<element_in<Bias>, H>, "half16: a weight or a bias must have the type of the input matrix");
      if constexpr (is_same<element_in<Bias>, H>) view = input_tensor(bias);
      is_given = true;
    } else if constexpr (!is_same<Bias, no_bias>) {
      const column_values<H> values(bias);
      is_given = values.data != nullptr;
      if (is_given) view = tensor_view<const H>(values.data, cols);
    }
  }

  tensor_view<const H> view;
  bool is_given = false;
};

template <class T>
HALF16_HOST_FUNCTION strided_matrix<T> last_two_axes(const tensor_view<T>& view) {
  return {view.empty() ? nullptr : view.data(), view.size(-2), view.size(-1), view.stride(-2), view.stride(-1)};
}

template <class Executor, class H, class R>
HALF16_LAUNCHER status multiply_tensors(const Executor& on, tensor_view<const H> a, tensor_view<const H> b,
                                        tensor_view<R> out, const tensor_bias<H>& given_bias) {
  if (const status fault = first_fault(a.fault(), b.fault(), out.fault(), given_bias.view.fault());
      fault != status::ok) {
    return fault;
  }
  if (a.rank() == 0 || b.rank() == 0 || out.rank() < int{a.rank() > 1} + int{b.rank() > 1}) {
    return status::shape_mismatch;
  }
  tensor_view<const H> bias = given_bias.is_given ? given_bias.view.broadcast_to(out.sizes())
                                                  : tensor_view<const H>(nullptr, {}).broadcast_to(out.sizes());
  // As in NumPy, a vector is a matrix of one column on the right, and of one row on the left. The output lacks that
  // axis.
  if (b.rank() == 1) b = b.unsqueeze(-1), out = out.unsqueeze(-1), bias = bias.unsqueeze(-1);
  if (a.rank() == 1) a = a.unsqueeze(-2), out = out.unsqueeze(-2), bias = bias.unsqueeze(-2);
  if (out.fault() != status::ok) return out.fault();

  if (a.size(-1) != b.size(-2) || out.size(-2) != a.size(-2) || out.size(-1) != b.size(-1)) {
    return status::shape_mismatch;
  }
  if (!leading_axes_broadcast(2, a.sizes(), out.sizes()) || !leading_axes_broadcast(2, b.sizes(), out.sizes())) {
    return status::bad_broadcast;
  }
  const status fault = first_fault(bias.fault(), a.size(-1) > longest_depth ? status::bad_layout : status::ok,
                                   check_memory(out, {a, b, given_bias.view}, output_is::apart));
  if (fault != status::ok || out.empty()) return fault;

  product<H, R> p{last_two_axes(out), last_two_axes(a), last_two_axes(b), last_two_axes(bias)};
  batch_layout batch = leading_layout(2, out, a, b, bias);
  merge_batch(p, batch);
  return detail::run_product<b_layout::either>(on, p, batch);
}

template <class Executor, class A, class B, class Out, class Bias>
HALF16_LAUNCHER status multiply_views(const Executor& on, const A& a, const B& b, const Out& out, const Bias& bias,
                                      bool b_is_transposed) {
  if constexpr (can_multiply<element_in<A>, element_in<B>, element_in<Out>>()) {
    auto right = input_tensor(b);
    if (b_is_transposed && right.rank() > 1) right = right.transpose();
    // A vector is one column, whose axis the output lacks.
    const tensor_bias<element_in<A>> values(bias, right.rank() > 1 ? axis_list{right.size(-1)} : axis_list{});
    return detail::multiply_tensors(on, input_tensor(a), right, output_tensor(out), values);
  } else {
    return status::bad_dtype;  // It does not compile.
  }
}

}  // namespace detail

// x wᵀ + bias, where x is [..., m, k], w is [..., n, k] and out is [..., m, n]. The bias is a view that broadcasts to
// out, or points to n entries.
template <class Executor, class X, class W, class Out, class Bias = detail::no_bias, detail::if_executor<Executor> = 0,
          detail::if_tensor_product<true, X, W, Out, Bias> = 0>
[[nodiscard]] HALF16_LAUNCHER status linear(const Executor& on, const X& x, const W& w, const Out& out,
                                            const Bias& bias = {}) {
  return detail::multiply_views(on, x, w, out, bias, true);
}

// a b + bias, where b is [..., k, n].
template <class Executor, class A, class B, class Out, class Bias = detail::no_bias, detail::if_executor<Executor> = 0,
          detail::if_tensor_product<detail::is_same<Bias, detail::no_bias>, A, B, Out, Bias> = 0>
[[nodiscard]] HALF16_LAUNCHER status matmul(const Executor& on, const A& a, const B& b, const Out& out,
                                            const Bias& bias = {}) {
  return detail::multiply_views(on, a, b, out, bias, false);
}

// On the calling thread.

template <class X, class W, class Out, class Bias = detail::no_bias,
          detail::if_tensor_product<true, X, W, Out, Bias> = 0>
[[nodiscard]] HALF16_LAUNCHER status linear(const X& x, const W& w, const Out& out, const Bias& bias = {}) {
  return detail::multiply_views(serial, x, w, out, bias, true);
}

template <class A, class B, class Out, class Bias = detail::no_bias,
          detail::if_tensor_product<detail::is_same<Bias, detail::no_bias>, A, B, Out, Bias> = 0>
[[nodiscard]] HALF16_LAUNCHER status matmul(const A& a, const B& b, const Out& out, const Bias& bias = {}) {
  return detail::multiply_views(serial, a, b, out, bias, false);
}

}  // namespace h16
