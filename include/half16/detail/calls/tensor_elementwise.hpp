// h16::apply and convert on tensors, with broadcasting.
#pragma once

#include "../array/cpu/strided_convert.hpp"
#include "../array/cpu/strided_walk.hpp"
#include "../view/tensor_arguments.hpp"
#include "apply.hpp"
#include "casts.hpp"

#if HALF16_CUDA
#include "../array/gpu/strided_map.hpp"
#endif

namespace h16 {
namespace detail {

// A view or a range as a tensor_view. A single value is copied, since it may be an element of the output.
template <class In>
HALF16_HOST_FUNCTION decltype(auto) as_tensor_operand(const In& in) {
  static_assert(!std::is_pointer_v<In>, "half16: a pointer has no shape. Beside views, pass tensor_view(pointer, {n})");
  if constexpr (is_tensor_view<In>) {
    return in;
  } else if constexpr (is_view<In>) {
    return tensor_view<typename In::element_type>(in);
  } else if constexpr (is_range<const In>) {
    return tensor_view<const element_of<In>>(std::data(in), {size_of(in)});
  } else {
    return In(in);
  }
}

// What the calls on arrays take in its place.
template <class In>
HALF16_HOST_FUNCTION auto as_array_operand(const In& in) {
  if constexpr (is_tensor_view<In>) {
    return static_cast<const typename In::element_type*>(in.data());
  } else {
    return in;
  }
}

// For the checks and the layout, a single value is a view with no axes.
template <class In>
HALF16_HOST_FUNCTION decltype(auto) view_of_operand(const In& in) {
  if constexpr (is_tensor_view<In>) {
    return in;
  } else {
    return tensor_view<const In>(&in, {});
  }
}

// Fills in the layout, unless there is a fault or the output is empty.
template <int N, class T, class... U>
HALF16_PER_FLAGS HALF16_NOINLINE status check_elementwise(strided_layout<N>& layout, const tensor_view<T>& out,
                                                          const tensor_view<U>&... in) {
  if (const status fault = first_fault(out.fault(), in.fault()...); fault != status::ok) return fault;
  if (!(leading_axes_broadcast(0, in.sizes(), out.sizes()) && ...)) return status::bad_broadcast;
  const status fault = check_memory(out, {footprint(in)...}, output_is::apart_or_any_input);
  if (fault == status::ok && !out.empty()) layout = elementwise_layout(out, in...);
  return fault;
}

// Whether the calls on arrays can do it all. are_arrays says which operands are not single values.
template <int N>
HALF16_HOST_FUNCTION bool is_one_array(const strided_layout<N>& layout, const bool (&are_arrays)[size_t{N}]) {
  bool is_dense = layout.rank() == 1;
  for (int k = 0; k < N; ++k) is_dense = is_dense && (!are_arrays[k] || layout.strides(0)[k] == 1);
  return is_dense || layout.rank() == 0;
}

template <class Executor, class Op, class Out, class... In>
HALF16_LAUNCHER status apply_to_tensors(const Executor& on, Op& op, const tensor_view<Out>& out, const In&... in) {
  if constexpr (can_apply<Out, decltype(as_array_operand(in))...>()) {
    strided_layout<1 + int(sizeof...(In))> layout;
    const status fault = check_elementwise(layout, out, view_of_operand(in)...);
    if (fault != status::ok || out.empty()) return fault;
    if (is_one_array(layout, {true, is_tensor_view<In>...})) {
      return detail::run_apply(on, op, layout.count(), out.data(), as_array_operand(in)...);
    }
    return detail::run_apply(on, op, layout, out.data(), as_array_operand(in)...);
  } else {
    return status::ok;
  }
}

template <class Executor, class Op, size_t... Input, class... A>
HALF16_LAUNCHER status apply_to_views(const Executor& on, Op& op, std::index_sequence<Input...>, const A&... a) {
  return detail::apply_to_tensors(on, op, as_tensor_operand(argument_at<sizeof...(Input)>(a...)),
                                  as_tensor_operand(argument_at<Input>(a...))...);
}

template <class... A>
HALF16_HOST_FUNCTION constexpr bool ends_in_view() {
  if constexpr (sizeof...(A) >= 2) return is_view<type_from_end<0, A...>>;
  return false;
}

}  // namespace detail

namespace array_calls {

// apply(on, op, inputs..., out), where out is a view. Each input is a view or a range, which broadcasts to the shape of
// out, or a single value. out may be the very same view as an input, but may not otherwise overlap one. The elements
// are done in any order.
template <class Executor, class Op, class... A, detail::if_executor<Executor> = 0,
          detail::only_if<detail::ends_in_view<A...>()> = 0>
[[nodiscard]] HALF16_LAUNCHER status apply(const Executor& on, Op op, const A&... a) {
  return detail::apply_to_views(on, op, std::make_index_sequence<sizeof...(A) - 1>(), a...);
}

// out = cast<To>(in), where `in` is a view or a range that broadcasts to it. `how` is a rounding, `saturating` or
// `scaled_by(scale)`. Between views of one type this is a copy, and so also the way to make a transpose dense.
template <class In, class Out, class How = detail::usual_mode, class Executor, detail::if_executor<Executor> = 0,
          detail::only_if<detail::is_view<In> || detail::is_range<const In>> = 0, detail::if_views<Out> = 0,
          detail::if_mode<How> = 0>
[[nodiscard]] HALF16_LAUNCHER status convert(const Executor& on, const In& in, const Out& out, How how = {}) {
  constexpr bool is_writable = !std::is_const_v<typename Out::element_type>;
  static_assert(is_writable, "half16: the output tensor is const");
  const auto& source = detail::as_tensor_operand(in);
  const auto& target = detail::as_tensor_operand(out);
  using From = std::remove_const_t<std::remove_pointer_t<decltype(source.data())>>;
  if constexpr (is_writable && detail::can_convert<typename Out::element_type, From, How>()) {
    if (!detail::is_valid_mode(how)) return status::bad_rounding;
    detail::strided_layout<2> layout;
    const status fault = detail::check_elementwise(layout, target, source);
    if (fault != status::ok || target.empty()) return fault;
    const From* const first = source.data();
    if (detail::is_one_array(layout, {true, true})) {
      return detail::run_convert(on, first, target.data(), layout.count(), how);
    }
    return detail::run_convert(on, first, target.data(), layout, how);
  } else {
    return status::ok;
  }
}

// On the calling thread.

template <class Op, class... A, detail::only_if<!detail::is_executor<Op> && detail::ends_in_view<A...>()> = 0>
[[nodiscard]] HALF16_LAUNCHER status apply(Op op, const A&... a) {
  return detail::apply_to_views(serial, op, std::make_index_sequence<sizeof...(A) - 1>(), a...);
}

template <class In, class Out, class How = detail::usual_mode,
          detail::only_if<detail::is_view<In> || detail::is_range<const In>> = 0, detail::if_views<Out> = 0,
          detail::if_mode<How> = 0>
[[nodiscard]] HALF16_LAUNCHER status convert(const In& in, const Out& out, How how = {}) {
  return h16::convert(serial, in, out, how);
}

}  // namespace array_calls
}  // namespace h16
