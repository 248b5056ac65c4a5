// h16::attention. Each output is Σ e^s v / Σ e^s over the keys that its query sees, exact, and then rounded once.
#pragma once

#include "../attention/attention_options.hpp"
#include "../attention/cpu/cpu_attention.hpp"
#include "../view/strided_layout.hpp"

#if HALF16_CUDA
#include "../attention/gpu/device_attention.hpp"
#endif

namespace h16 {
namespace detail {

// An axis of size 1 repeats. A view without elements may have a null pointer, to which nothing can be added.
template <class T>
HALF16_HOST_FUNCTION head_array<T> head_array_of(const tensor_view<T>& view) {
  if (view.empty()) return {};
  const auto stride = [&](int axis) { return view.size(axis) == 1 ? 0 : view.stride(axis); };
  return {view.data(), stride(-4), stride(-3), stride(-2), stride(-1)};
}

template <class H>
HALF16_HOST_FUNCTION status check_attention(const tensor_view<const H>& q, const tensor_view<const H>& k,
                                            const tensor_view<const H>& v, const tensor_view<H>& out,
                                            const attention_options& options) {
  const status fault =
      check_memory(out, {q, k, v, options.mask.memory(), options.key_counts.memory()}, output_is::apart);
  if (fault != status::ok) return fault;
  for (const int rank : {q.rank(), k.rank(), v.rank(), out.rank()}) {
    if (rank < 2 || rank > 4) return status::shape_mismatch;
  }
  const size_t batches = out.size(-4);
  const size_t heads = out.size(-3);
  const size_t queries = out.size(-2);
  const size_t keys = k.size(-2);
  if (q.size(-3) != heads || q.size(-2) != queries || q.size(-1) != k.size(-1) || v.size(-3) != k.size(-3) ||
      v.size(-2) != keys || v.size(-1) != out.size(-1)) {
    return status::shape_mismatch;
  }
  for (const size_t size : {q.size(-4), k.size(-4), v.size(-4)}) {
    if (size != batches && size != 1) return status::bad_broadcast;
  }
  if (!leading_axes_broadcast(0, options.mask.sizes(), {batches, heads, queries, keys}) ||
      !leading_axes_broadcast(0, options.key_counts.sizes(), {batches})) {
    return status::bad_broadcast;
  }
  if (heads != 0 && (k.size(-3) == 0 || heads % k.size(-3) != 0)) return status::bad_heads;
  if (k.size(-1) > widest_head || v.size(-1) > widest_head) return status::head_too_wide;
  if (keys > most_keys) return status::bad_layout;
  return is_finite_element(options.scale.value_or(1.0F)) ? status::ok : status::bad_scale;
}

// For the widths up to 256, 1 / sqrt(width) is far enough from a midpoint of floats for double to tell.
HALF16_HOST_FUNCTION double scale_of(const attention_options& options, size_t width) {
  const auto nearest_to_inverse_root = [=] {
    return narrow<binary32, binary64>(bits_of(wide_lane(1) / sqrt(wide_lane(width == 0 ? 1 : int(width)))));
  };
  return bit_cast<double>(
      widen<binary64, binary32>(options.scale ? bits_of(*options.scale) : nearest_to_inverse_root()));
}

template <class Executor, class H>
HALF16_LAUNCHER status check_and_attend(const Executor& on, const tensor_view<const H>& q,
                                        const tensor_view<const H>& k, const tensor_view<const H>& v,
                                        const tensor_view<H>& out, const attention_options& options) {
  const status fault = check_attention(q, k, v, out, options);
  if (fault != status::ok || out.empty()) return fault;
  const head_array<const uint8> counts = head_array_of(options.key_counts.layout());
  attention_problem<H> p{};
  p.q = head_array_of(q);
  p.k = head_array_of(k);
  p.v = head_array_of(v);
  p.out = head_array_of(out);
  p.mask = {head_array_of(options.mask.layout()), options.mask.type()};
  p.key_counts = {counts.data, counts.column_stride, options.key_counts.type()};
  p.batches = out.size(-4);
  p.key_heads = k.size(-3);
  p.heads_in_group = out.size(-3) / p.key_heads;
  p.queries = out.size(-2);
  p.keys = k.size(-2);
  p.width = k.size(-1);
  p.value_width = v.size(-1);
  p.window = options.window;
  p.scale = scale_of(options, p.width);
  p.is_causal = options.causal;
  return detail::run_attention(on, p);
}

}  // namespace detail

// q and out are [batch, heads, queries, width], and k and v [batch, key heads, keys, width]. The batch, or that and the
// heads, may be left out. The width of v and out may differ from that of q and k. `out` may not overlap an input.
template <class Executor, class Q, class K, class V, class Out, detail::if_executor<Executor> = 0,
          detail::if_views<Q, K, V, Out> = 0>
[[nodiscard]] HALF16_LAUNCHER status attention(const Executor& on, const Q& q, const K& k, const V& v, const Out& out,
                                               const attention_options& options = {}) {
  using H = detail::element_in<Out>;
  constexpr bool is_16_bits =
      detail::is_one_of<detail::format_of<H>, detail::binary16, detail::bfloat16_format> && sizeof(H) == 2;
  constexpr bool agree = detail::is_same<detail::element_in<Q>, H> && detail::is_same<detail::element_in<K>, H> &&
                         detail::is_same<detail::element_in<V>, H>;
  static_assert(is_16_bits && agree, "half16: attention takes q, k, v and out that are all half16 or all bfloat16");
  if constexpr (is_16_bits && agree) {
    return detail::check_and_attend(on, detail::input_tensor(q), detail::input_tensor(k), detail::input_tensor(v),
                                    detail::output_tensor(out), options);
  } else {
    return status::ok;
  }
}

// On the calling thread.
template <class Q, class K, class V, class Out, detail::if_views<Q, K, V, Out> = 0>
[[nodiscard]] HALF16_LAUNCHER status attention(const Q& q, const K& k, const V& v, const Out& out,
                                               const attention_options& options = {}) {
  return h16::attention(serial, q, k, v, out, options);
}

}  // namespace h16
