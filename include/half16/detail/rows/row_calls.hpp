// The arguments of softmax and the norms, in our own types, and the calls that both targets make of them.
#pragma once

#include "norm_operation.hpp"
#include "softmax_operation.hpp"
#include "../view/view_arguments.hpp"

namespace h16::detail {

template <class Op>
struct row_call {
  using number = typename Op::number;

  template <class In, class Out>
  HALF16_HOST_FUNCTION row_call(const Op& operation, matrix_view<In> from, matrix_view<Out> to, status of_parameter,
                                column<column_values<number>> columns = {})
      : op(operation),
        in(input_view<number>(from)),
        out(reinterpret_cast<number*>(output_view(to).data()), to.rows(), to.cols(), to.row_stride()),
        fault(of_parameter) {
    static_assert(is_same<number_in<Out>, number> || !is_same<number_in<In>, number>,
                  "half16: the output of softmax or a norm has the type of its input");
    if (in.rows() != out.rows() || in.cols() != out.cols()) fault = status::shape_mismatch;
    if (fault != status::ok) return;
    fault = check_memory(out, {in, columns.weight.as_row(in.cols()), columns.bias.as_row(in.cols())},
                         output_is::apart_or_first_input);
  }

  Op op;
  matrix_view<const number> in;
  matrix_view<number> out;
  status fault;
};

// The stand-in lets input_view's message be the only one.
template <class Out>
using row_number = conditional<is_half<number_in<Out>>, number_in<Out>, half16>;

// Floats are read as bits, which no flag can flush or take for finite.
template <bool IsLog, class In, class Out>
HALF16_HOST_FUNCTION auto softmax_call(matrix_view<In> in, matrix_view<Out> out, float scale) {
  const uint32 bits = opaque(bit_cast<uint32>(scale));
  const bool is_finite = (bits & binary32::magnitude) < binary32::infinity;
  return row_call(softmax_operation<row_number<Out>, IsLog>{softmax_scale(bits)}, in, out,
                  is_finite ? status::ok : status::bad_scale);
}

template <bool Centers, class In, class Out>
HALF16_HOST_FUNCTION auto norm_call(matrix_view<In> in, matrix_view<Out> out, column_values<row_number<Out>> weight,
                                    column_values<row_number<Out>> bias, float epsilon) {
  const uint32 bits = opaque(bit_cast<uint32>(epsilon));
  const bool is_valid = bits <= binary32::infinity || bits == binary32::sign;
  const auto wide = bit_cast<double>(widen<binary64, binary32>(bits & binary32::magnitude));
  return row_call(norm_operation<row_number<Out>, Centers>{weight.data, bias.data, wide}, in, out,
                  is_valid ? status::ok : status::bad_epsilon, {weight, bias});
}

}  // namespace h16::detail

// Calls X(name, parameters, call) for each of the four, with the parameters in parentheses.
#define HALF16_ROW_OPERATIONS(X)                                                                                 \
  X(softmax, (float scale = 1), detail::softmax_call<false>(in, out, scale))                                     \
  X(log_softmax, (float scale = 1), detail::softmax_call<true>(in, out, scale))                                  \
  X(rms_norm, (detail::column_values<detail::row_number<Out>> weight, float epsilon),                            \
    detail::norm_call<false>(in, out, weight, {}, epsilon))                                                      \
  X(layer_norm,                                                                                                  \
    (detail::column_values<detail::row_number<Out>> weight, detail::column_values<detail::row_number<Out>> bias, \
     float epsilon),                                                                                             \
    detail::norm_call<true>(in, out, weight, bias, epsilon))
#define HALF16_UNWRAPPED(...) __VA_ARGS__
