// h16::convert: casts over arrays.
#pragma once

#include "../../number/dtype.hpp"
#include "../../simd/lane_casts.hpp"
#include "../element_cast.hpp"
#include "../../view/ranges.hpp"
#include "walk.hpp"

namespace h16 {
namespace detail {

template <class T>
inline constexpr bool fits_lanes = is_narrow<T> || is_one_of<T, float, int> || (is_integer<T> && sizeof(T) <= 2);

template <class To, class From, class Mode>
struct convert_step : element_cast<To, From, Mode> {
  static constexpr bool has_lanes =
      fits_lanes<From> && fits_lanes<To> &&
      !(is_same<From, int> && has_range_of_float<format_of<To>>);  // That would round twice.
  static constexpr bool outruns_memory = !is_same<Mode, rounding>;

  template <class F, class X>
  HALF16_HOST_INLINE F on_lanes(const X& x) const {
    if constexpr (is_same<From, bool>) {
      return from_integers(is_nonzero(x));
    } else if constexpr (is_integer<From>) {
      return from_integers(x);
    } else {
      return from_floats<F>(as_floats(x));
    }
  }

 private:
  static constexpr bool has_mode = is_same<Mode, rounding>;
  static constexpr bool has_subnormal_floats = is_same<From, float> || has_range_of_float<format_of<From>>;

  template <class F>
  HALF16_HOST_INLINE F from_integers(const F& n) const {
    if constexpr (is_same<To, bool>) {
      return is_nonzero(n);
    } else if constexpr (is_integer<To>) {
      return n;
    } else if constexpr (is_same<To, float> && has_mode) {
      return integer_to_float(n, this->mode());
    } else {
      return from_floats(integer_lanes<F>::to_float(n));
    }
  }

  template <class F>
  HALF16_HOST_INLINE F from_floats(const F& x) const {
    if constexpr (is_same<To, bool>) {
      return is_nonzero(magnitude(x));
    } else if constexpr (is_integer<To> && has_mode) {
      return integer_lanes<F>::truncate(rounded_to_whole(has_subnormal_floats ? lifted(x) : x, this->mode()));
    } else if constexpr (is_integer<To>) {
      return integer_lanes<F>::truncate(x);
    } else if constexpr (has_mode) {
      return rounded_to_format(x, this->mode(), format_of<To>{});
    } else if constexpr (is_same<Mode, saturating_t>) {
      return within_range_of<format_of<To>>(x);
    } else {
      return x;
    }
  }
};

template <class To, class From>
struct scaling_step : element_scaling<To, From> {
  static constexpr bool has_lanes = are_scalable<To, From>;
  static constexpr bool outruns_memory = true;

  template <class F, class X>
  HALF16_HOST_INLINE F on_lanes(const X& x) const {
    const F scales = integer_lanes<F>::each(bit_cast<uint32>(this->scale));
    if constexpr (is_float8<To>) {
      return within_range_of<format_of<To>>(scaled_to_odd<true>(as_floats(x), scales));
    } else if constexpr (is_same<To, float>) {
      return x * scales;
    } else {
      return scaled_to_odd<false>(x, scales);
    }
  }
};

HALF16_HOST_FUNCTION bool floats_round_to_nearest() {
  const volatile float one = 1;
  return bits_of(one + 0x1p-25F) == binary32::one && bits_of(one + 0x3p-25F) == binary32::one + 1;
}

// Narrowing in lanes needs the default dynamic mode on some targets.
HALF16_HOST_FUNCTION isa isa_for_conversions() { return instructions_round_to_nearest() ? active_isa() : isa::scalar; }

template <class Policy, class From, class To, class Mode>
HALF16_HOST_FUNCTION void convert_array(Policy policy, const From* in, To* out, size_t n, Mode mode) {
  using needed = needed_mode<ours<To>, ours<From>, Mode>;
  using step = convert_step<ours<To>, ours<From>, needed>;
  if constexpr (!is_number<From> || !is_number<To>) {
    static_cast<void>(sizeof(step));  // It says what is wrong.
  } else if constexpr (is_same<ours<From>, ours<To>> && !is_same<To, bool> && is_same<needed, usual_mode>) {
    if (n == 0) return;
    spread(policy, n, [&](size_t first, size_t count) {
      std::memmove(static_cast<void*>(out + first), in + first, count * sizeof(To));
    });
  } else {
    if constexpr (is_same<needed, rounding> && step::has_lanes) {
      if (mode == default_rounding<To>) return convert_array(policy, in, out, n, usual_mode{});
    }
    walk(policy, isa_for_conversions(), step{element_cast<ours<To>, ours<From>, needed>(mode)}, n,
         reinterpret_cast<stored<To>*>(out), reinterpret_cast<const stored<From>*>(in));
  }
}

template <class Policy, class From, class To>
HALF16_HOST_FUNCTION void convert_array(Policy policy, const From* in, To* out, size_t n, scaled_by option) {
  const bool suits_lanes = is_moderate_scale(option.scale) && (!is_same<To, float> || floats_round_to_nearest());
  walk(policy, suits_lanes ? isa_for_conversions() : isa::scalar, scaling_step<ours<To>, ours<From>>{{option.scale}}, n,
       out, in);
}

// Most pairs with a bfloat16 or a float8 go by way of float, which holds the input exactly. That spares their loops.
template <class From, class To>
inline constexpr bool goes_through_float = (is_unnamed<From> || is_unnamed<To>)&&sizeof(From) <= 2 &&
                                           !is_one_of<To, From, float>;

// Two calls for each piece of the array, small enough to stay in the first cache.
template <class Policy, class Widen, class Narrow>
HALF16_HOST_FUNCTION void convert_through_float(Policy policy, size_t in_size, size_t out_size, bool in_place, size_t n,
                                                Widen to_floats, Narrow from_floats) {
  const auto on_range = [&](size_t first, size_t count) {
    constexpr size_t piece = 2048;
    alignas(cache_line) float floats[piece];
    for (size_t done = 0; done < count; done += piece) {
      const size_t length = clamped<size_t>(count - done, 0, piece);
      to_floats(first + done, &floats[0], length);
      from_floats(&floats[0], first + done, length);
    }
  };
  if (in_place && out_size > in_size) return in_safe_order<true>(n, on_range);
  if (in_place && out_size < in_size) return on_range(0, n);
  spread(policy, n, on_range);
}

template <class Policy, class Mode>
HALF16_HOST_FUNCTION void convert_dtypes(Policy policy, dtype from, const void* in, dtype to, void* out, size_t n,
                                         Mode mode) {
  static_assert(!is_same<Mode, scaled_by>, "half16: a scaled conversion takes typed pointers, not dtypes");
  bool is_indirect = false;
  visit(from, in, to, out, [&](const auto* typed_in, auto* typed_out) {
    if constexpr (goes_through_float<std::decay_t<decltype(*typed_in)>, std::decay_t<decltype(*typed_out)>>) {
      is_indirect = true;
    } else if constexpr (!is_same<Mode, scaled_by>) {
      convert_array(policy, typed_in, typed_out, n, mode);
    }
  });
  if (!is_indirect) return;
  const auto to_floats = [=](size_t first, float* floats, size_t count) {
    visit(from, [&](const auto* type) {
      if constexpr (sizeof *type <= 2)
        convert_array(policy, static_cast<decltype(type)>(in) + first, floats, count, usual_mode{});
    });
  };
  const auto from_floats = [=](const float* floats, size_t first, size_t count) {
    detail::convert_dtypes(policy, dtype::float32, floats, to, static_cast<char*>(out) + first * dtype_size(to), count,
                           mode);
  };
  convert_through_float(policy, dtype_size(from), dtype_size(to), in == out, n, to_floats, from_floats);
}

template <class Mode>
HALF16_HOST_FUNCTION status check_conversion(const void* in, const void* out, size_t n, Mode mode) {
  if (!is_valid_mode(mode)) return status::bad_rounding;
  return n != 0 && (in == nullptr || out == nullptr) ? status::null_pointer : status::ok;
}

template <class Policy, class From, class To, class Mode>
HALF16_HOST_FUNCTION status checked_convert(Policy policy, const From* in, To* out, size_t n, Mode mode) {
  const status found = check_conversion(in, out, n, mode);
  // CUDA's float8 is read as a type of ours that may alias it.
  using source = conditional<is_foreign_float8<From>, unnamed<format_of<From>>, From>;
  if (found == status::ok) convert_array(policy, reinterpret_cast<const source*>(in), out, n, mode);
  return found;
}

template <class Policy, class Mode>
HALF16_HOST_FUNCTION status checked_convert(Policy policy, dtype from, const void* in, dtype to, void* out, size_t n,
                                            Mode mode) {
  if (dtype_size(from) == 0 || dtype_size(to) == 0) return status::bad_dtype;
  const status found = check_conversion(in, out, n, mode);
  if (found == status::ok) convert_dtypes(policy, from, in, to, out, n, mode);
  return found;
}

template <class Policy, class In, class Out, class Mode>
HALF16_HOST_FUNCTION status convert_ranges(Policy policy, const In& in, Out& out, Mode mode) {
  return on_ranges([=](size_t n, auto* to, const auto* from) { return checked_convert(policy, from, to, n, mode); },
                   out, in);
}

// The rounding that a call names, if it names one.
HALF16_HOST_FUNCTION usual_mode mode_from() { return {}; }
HALF16_HOST_FUNCTION rounding mode_from(rounding mode) { return mode; }
HALF16_HOST_FUNCTION saturating_t mode_from(saturating_t option) { return option; }
HALF16_HOST_FUNCTION scaled_by mode_from(scaled_by option) { return option; }

}  // namespace detail

// out[i] = cast<To>(in[i]). out may start where in does, whatever the two sizes, but may not otherwise overlap it.
// A call that does not return status::ok has written nothing.
template <class From, class To>
HALF16_HOST_FUNCTION status convert(const From* in, To* out, std::size_t n) {
  return detail::checked_convert(detail::serial, in, out, n, detail::usual_mode{});
}

template <class From, class To>
HALF16_HOST_FUNCTION status convert(const From* in, To* out, std::size_t n, rounding mode) {
  return detail::checked_convert(detail::serial, in, out, n, mode);
}

// With `saturating` or `scaled_by(scale)`.
template <class From, class To, class Option, detail::if_option<Option> = 0>
HALF16_HOST_FUNCTION status convert(const From* in, To* out, std::size_t n, Option option) {
  return detail::checked_convert(detail::serial, in, out, n, option);
}

// These are templates so that only their callers compile every pair.
template <class Mode = detail::usual_mode>
HALF16_HOST_FUNCTION status convert(dtype from, const void* in, dtype to, void* out, std::size_t n) {
  return detail::checked_convert(detail::serial, from, in, to, out, n, Mode{});
}

template <class Mode = rounding>
HALF16_HOST_FUNCTION status convert(dtype from, const void* in, dtype to, void* out, std::size_t n, rounding mode) {
  return detail::checked_convert(detail::serial, from, in, to, out, n, Mode{mode});
}

template <class Option, detail::if_option<Option> = 0>
HALF16_HOST_FUNCTION status convert(dtype from, const void* in, dtype to, void* out, std::size_t n, Option option) {
  return detail::checked_convert(detail::serial, from, in, to, out, n, option);
}

// From here on, `mode` is nothing, a rounding or one of those options.
template <class From, class To, class... Mode>
HALF16_HOST_FUNCTION status convert(parallel_policy policy, const From* in, To* out, std::size_t n, Mode... mode) {
  return detail::checked_convert(policy, in, out, n, detail::mode_from(mode...));
}

template <class... Mode>
HALF16_HOST_FUNCTION status convert(parallel_policy policy, dtype from, const void* in, dtype to, void* out,
                                    std::size_t n, Mode... mode) {
  return detail::checked_convert(policy, from, in, to, out, n, detail::mode_from(mode...));
}

template <class In, class Out, class... Mode, detail::if_ranges<0, const In, Out> = 0>
[[nodiscard]] HALF16_HOST_FUNCTION auto convert(const In& in, Out&& out, Mode... mode)
    -> decltype(detail::mode_from(mode...), status{}) {
  return detail::convert_ranges(detail::serial, in, out, detail::mode_from(mode...));
}

template <class In, class Out, class... Mode, detail::if_ranges<0, const In, Out> = 0>
[[nodiscard]] HALF16_HOST_FUNCTION auto convert(parallel_policy policy, const In& in, Out&& out, Mode... mode)
    -> decltype(detail::mode_from(mode...), status{}) {
  return detail::convert_ranges(policy, in, out, detail::mode_from(mode...));
}

template <int = 0, class Void = void>
HALF16_SAYING("half16: convert takes two arrays and their length, or two ranges, and then perhaps a rounding")
convert(...) HALF16_REFUSED;

}  // namespace h16
