// h16::sum, dot and mean: exact, then rounded once.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>

#include "double_dot.hpp"
#include "../term_range.hpp"
#include "../../base/cache_hints.hpp"
#include "../../executor/cpu/isa.hpp"
#include "../../executor/cpu/parallel.hpp"
#include "../sum_calls.hpp"

namespace h16 {
namespace detail {

template <class... In>
using total_for = exact_sum<format_of<std::common_type_t<In...>>, sizeof...(In)>;

// Adds up the products of one element from each array.
struct reduce_loop {
  static constexpr size_t lead = 4096;  // bytes

  template <class F, class... In>
  HALF16_HOST_INLINE static total_for<In...> run(size_t n, const In*... in) {
    using Format = format_of<std::common_type_t<In...>>;
    constexpr int factors = sizeof...(In);
    // Any wider, and the sums would not fit in AVX2's sixteen registers.
    using One = floats<typename F::target, 0>;
    using G = conditional<factors == 1, floats<typename F::target, 0, 1>, One>;
    total_for<In...> total{};
    size_t i = 0;
    if constexpr (fits_digit_sums<Format, factors>) {
      if constexpr (F::size > 1) {
        using sums = digit_sums<G, Format, factors>;
        while (n - i >= G::size) {
          const size_t length = clamped<size_t>((n - i) / G::size, 1, sums::capacity) * G::size;
          add_in_digits<G>(total, sums(), length, (in + i)...);
          i += length;
        }
      }
      for (; i < n; ++i) total.add_term(copy_of(in + i)...);
    } else {
      if constexpr (F::size > 1) {
        while (n - i >= G::size) {
          const size_t length = clamped<size_t>((n - i) / G::size, 1, longest_run / G::size) * G::size;
          const term_range range(extremes_of<G::size>(in + i, length)...);
          if (range.fits(2, range.best_unit(2))) {
            add_in_digits<G>(total, digit_sums<G, Format, factors, 2>(range.best_unit(2)), length, (in + i)...);
          } else if (range.fits(4, range.best_unit(4))) {
            add_in_digits<One>(total, digit_sums<One, Format, factors>(range.best_unit(4)), length, (in + i)...);
          } else {
            add_in_bins(total, length, (in + i)...);
          }
          i += length;
        }
      }
      for (; i < n; i += longest_run) add_in_bins(total, clamped<size_t>(n - i, 1, longest_run), (in + i)...);
    }
    return total;
  }

 private:
  // A run is read twice, so it must stay in the cache. It is within the capacity of four lanes.
  static constexpr size_t longest_run = 2048;

  template <class G, class Total, class Sums, class... In>
  HALF16_HOST_INLINE static void add_in_digits(Total& total, Sums&& sums, size_t n, const In*... in) {
    for (size_t i = 0; i < n; i += G::size) {
      // The long chains of arithmetic leave the CPU too few loads in flight by itself.
      (prefetch<1>(in + i, lead), ...);
      sums.add((in + i)...);
    }
    sums.pass_to(total, uint32(n / G::size));
  }

  // A length that is plainly a multiple of Step lets GCC vectorize this at -O2.
  template <size_t Step, class T>
  HALF16_HOST_INLINE static auto extremes_of(const T* in, size_t n) {
    extremes<format_of<T>> found;
    for (size_t i = 0; i < n / Step * Step; ++i) found.include(copy_of(in + i).bits());
    return found;
  }

  // Each bin adds up the terms of 32 exponents, so that a term costs one addition and not one for each word.
  template <class Total, class... In>
  HALF16_PER_FLAGS HALF16_NOINLINE static void add_in_bins(Total& total, size_t n, const In*... in) {
    constexpr int count = Total::term_bits / 32 + 1;
    int64 bins[size_t{count}]{};
    uint32 marks = 0;
    for (size_t i = 0; i < n; ++i) {
      const auto term = Total::term_of(copy_of(in + i)...);
      bins[term.shift >> 5] += term.units * (int64{1} << (term.shift & 31));
      marks |= term.marks;
    }
    total.add_units(bins[0], 0, marks);
    for (int i = 1; i < count; ++i) {
      if (bins[i] != 0) total.add_units(bins[i], 32 * i, 0);
    }
  }

  // The array may really hold __half.
  template <class T>
  HALF16_HOST_INLINE static T copy_of(const T* element) {
    T x{};
    std::memcpy(static_cast<void*>(&x), element, sizeof x);
    return x;
  }
};

// Adds up of_share(first, count) over ranges that cover [0, n).
template <class Policy, class OfShare>
HALF16_HOST_FUNCTION auto add_shares(Policy policy, size_t n, OfShare of_share) {
  decltype(of_share(n, n)) total{};
  [[maybe_unused]] share_mutex<Policy> mutex;
  spread(policy, n, [&](size_t first, size_t count) {
    const auto share = of_share(first, count);
    if (count == n) {
      total = share;
    } else if constexpr (is_same<Policy, parallel_policy>) {
      mutex.lock();
      total.add(share);
      mutex.unlock();
    }
  });
  return total;
}

template <class Policy, class... In>
HALF16_HOST_FUNCTION total_for<In...> total_of(Policy policy, size_t n, const In*... in) {
  return add_shares(
      policy, n, [&](size_t first, size_t count) { return run_on<reduce_loop>(active_isa(), count, (in + first)...); });
}

template <class R, class Policy, class T>
HALF16_HOST_FUNCTION R dot_of(Policy policy, size_t n, const T* a, const T* b) {
  if constexpr (fits_digit_sums<format_of<T>, 2> && (is_single<R> || is_one_of<R, float, double>)) {
    const bool is_short = n >= double_dot_loop::shortest && n <= double_dot_loop::longest;
    if (const uint64 exact = is_short ? run_on<double_dot_loop>(active_isa(), n, a, b) : 0) {
      if constexpr (is_same<R, double>) {
        return bit_cast<R>(exact);
      } else {
        return bit_cast<R>(opaque(narrow<format_of<R>, binary64>(exact)));
      }
    }
  }
  return total_of(policy, n, a, b).template rounded<R>();
}

}  // namespace detail

// R is half16, bfloat16, float or double, or an accumulator to leave a sum unrounded. A mean of no elements is NaN, and
// a dot of ranges that differ in size is empty.
#define HALF16_REDUCTIONS(policy, ...)                                                                              \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION R sum(__VA_ARGS__ const half16* in, std::size_t n) {                           \
    return detail::total_of(policy, n, in).rounded<R>();                                                            \
  }                                                                                                                 \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION R sum(__VA_ARGS__ detail::half_array in, detail::array_length n) {             \
    return detail::total_of(policy, n, in.data).rounded<R>();                                                       \
  }                                                                                                                 \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION R sum(__VA_ARGS__ detail::half_range in) {                                     \
    return detail::total_of(policy, in.size, in.data).rounded<R>();                                                 \
  }                                                                                                                 \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION R dot(__VA_ARGS__ const half16* a, const half16* b, std::size_t n) {           \
    return detail::dot_of<R>(policy, n, a, b);                                                                      \
  }                                                                                                                 \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION R dot(__VA_ARGS__ detail::half_array a, detail::half_array b,                  \
                                           detail::array_length n) {                                                \
    return detail::dot_of<R>(policy, n, a.data, b.data);                                                            \
  }                                                                                                                 \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION std::optional<R> dot(__VA_ARGS__ detail::half_range a, detail::half_range b) { \
    if (a.size != b.size) return std::nullopt;                                                                      \
    return detail::dot_of<R>(policy, a.size, a.data, b.data);                                                       \
  }                                                                                                                 \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION R mean(__VA_ARGS__ detail::half_array in, detail::array_length n) {            \
    return detail::total_of(policy, n, in.data).mean<R>(n);                                                         \
  }                                                                                                                 \
  template <class R = half16>                                                                                       \
  [[nodiscard]] HALF16_HOST_FUNCTION R mean(__VA_ARGS__ detail::half_range in) {                                    \
    return detail::total_of(policy, in.size, in.data).mean<R>(in.size);                                             \
  }
HALF16_REDUCTIONS(detail::serial, )
HALF16_REDUCTIONS(policy, parallel_policy policy, )
#undef HALF16_REDUCTIONS

// The same for any other format. R is by default the type of the elements.
#define HALF16_HEAD(Element, ...)                                                                                   \
  template <class R = void, __VA_ARGS__, class... Empty, class H = detail::other_format<sizeof...(Empty), Element>, \
            class Result = detail::conditional<detail::is_same<R, void>, H, R>>                                     \
  [[nodiscard]] HALF16_HOST_FUNCTION
#define HALF16_REDUCTIONS(policy, ...)                                                                             \
  HALF16_HEAD(T, class T) Result sum(__VA_ARGS__ const T* in, std::size_t n, Empty...) {                           \
    return detail::total_of(policy, n, detail::array_of<H>(in)).template rounded<Result>();                        \
  }                                                                                                                \
  HALF16_HEAD(T, class T) Result mean(__VA_ARGS__ const T* in, std::size_t n, Empty...) {                          \
    return detail::total_of(policy, n, detail::array_of<H>(in)).template mean<Result>(n);                          \
  }                                                                                                                \
  HALF16_HEAD(T, class T, class U) Result dot(__VA_ARGS__ const T* a, const U* b, std::size_t n, Empty...) {       \
    return detail::dot_of<Result>(policy, n, detail::array_of<H>(a), detail::array_of<H>(b));                      \
  }                                                                                                                \
  HALF16_HEAD(detail::element_of<A>, class A) Result sum(__VA_ARGS__ const A& in, Empty...) {                      \
    return detail::total_of(policy, std::size(in), detail::array_of<H>(std::data(in))).template rounded<Result>(); \
  }                                                                                                                \
  HALF16_HEAD(detail::element_of<A>, class A) Result mean(__VA_ARGS__ const A& in, Empty...) {                     \
    return detail::total_of(policy, std::size(in), detail::array_of<H>(std::data(in)))                             \
        .template mean<Result>(std::size(in));                                                                     \
  }                                                                                                                \
  HALF16_HEAD(detail::element_of<A>, class A, class B)                                                             \
  std::optional<Result> dot(__VA_ARGS__ const A& a, const B& b, Empty...) {                                        \
    if (!detail::has_size(b, std::size(a))) return std::nullopt;                                                   \
    return detail::dot_of<Result>(policy, std::size(a), detail::array_of<H>(std::data(a)),                         \
                                  detail::array_of<H>(std::data(b)));                                              \
  }
HALF16_REDUCTIONS(detail::serial, )
HALF16_REDUCTIONS(policy, parallel_policy policy, )
#undef HALF16_REDUCTIONS
#undef HALF16_HEAD

template <class = void, class Void = void>
HALF16_SAYING("half16: sum takes an array and its length, or a range")
sum(...) HALF16_REFUSED;
template <class = void, class Void = void>
HALF16_SAYING("half16: mean takes an array and its length, or a range")
mean(...) HALF16_REFUSED;
template <class = void, class Void = void>
HALF16_SAYING("half16: dot takes two arrays and their length, or two ranges")
dot(...) HALF16_REFUSED;

}  // namespace h16
