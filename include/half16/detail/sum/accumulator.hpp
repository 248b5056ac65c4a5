// h16::accumulator and its kin: sums that round only when they are read.
#pragma once

#include "../exact/exact_sum.hpp"
#include "../number/operands.hpp"

namespace h16 {

// An exact sum of values of type H or, with two factors, also of their products. It is empty at first. Addition is
// associative and commutative, so any order gives the same bits. A zero result is -0 only if there were terms, all -0.
template <class H, int Factors>
class basic_accumulator {
  using sum_type = detail::exact_sum<detail::format_of<H>, Factors>;
  using cuda_type = typename detail::family_of<H>::cuda_single;

 public:
  HALF16_FUNCTION constexpr basic_accumulator() {}
  HALF16_FUNCTION constexpr basic_accumulator(H x) { sum_.add_term(x); }

  template <class T, detail::only_if<detail::is_same<T, cuda_type>> = 0>
  HALF16_FUNCTION constexpr basic_accumulator(const T& x) : basic_accumulator(H(x)) {}

  // From a Thrust reference, which CUB assigns to its running sum.
  template <class Reference, class T = typename Reference::value_type,
            detail::only_if<detail::is_one_of<T, H, cuda_type>> = 0,
            class = decltype(T(*static_cast<Reference*>(nullptr)))>
  HALF16_FUNCTION constexpr basic_accumulator(const Reference& x) : basic_accumulator(T(x)) {}

  // An integer or a float would be rounded on the way in.
  template <class T, detail::only_if<detail::is_integer<T> || detail::is_floating<T>> = 0>
  explicit basic_accumulator(T) = delete;

  template <int Fewer, detail::only_if<(Fewer < Factors)> = 0>
  HALF16_FUNCTION constexpr basic_accumulator(const basic_accumulator<H, Fewer>& values)
      : basic_accumulator(values.template result<basic_accumulator>()) {}

  template <class Format, int OtherFactors>
  HALF16_FUNCTION constexpr explicit basic_accumulator(const detail::exact_sum<Format, OtherFactors>& sum)
      : sum_(sum_type::from(sum)) {}

  HALF16_FUNCTION constexpr basic_accumulator& operator+=(const basic_accumulator& other) {
    sum_.add(other.sum_);
    return *this;
  }
  HALF16_FUNCTION friend constexpr basic_accumulator operator+(basic_accumulator a, const basic_accumulator& b) {
    return a += b;
  }

  template <class A, class B>
  HALF16_FUNCTION constexpr basic_accumulator& add_product([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
    constexpr bool are_exact = detail::is_same<detail::ours<A>, H> && detail::is_same<detail::ours<B>, H>;
    static_assert(Factors == 2, "half16: products need a product_accumulator");
    static_assert(are_exact,
                  "half16: add_product takes two 16-bit numbers of the accumulator's format, as any other type would "
                  "be rounded");
    if constexpr (Factors == 2 && are_exact) sum_.add_term(H(a), H(b));
    return *this;
  }

  template <class R = H>
  [[nodiscard]] HALF16_FUNCTION constexpr R result() const {
    return sum_.template rounded<R>();
  }

  // The exact quotient, rounded once, for a count up to 2^63.
  template <class R = H>
  [[nodiscard]] HALF16_FUNCTION constexpr R mean(detail::uint64 count) const {
    return sum_.template mean<R>(count);
  }

  // To and from an array of std::int64_t. Up to 2^31 of those may be added item by item.
  static constexpr int integer_count = sum_type::integer_count;
  template <class Int64>
  HALF16_FUNCTION constexpr void to_integers(Int64* out) const {
    sum_.to_integers(out);
  }
  template <class Int64>
  [[nodiscard]] HALF16_FUNCTION static constexpr basic_accumulator from_integers(const Int64* in) {
    return basic_accumulator(sum_type::from_integers(in));
  }

 private:
  sum_type sum_{};
};

using accumulator = basic_accumulator<half16, 1>;
using product_accumulator = basic_accumulator<half16, 2>;
using bfloat16_accumulator = basic_accumulator<bfloat16, 1>;
using bfloat16_product_accumulator = basic_accumulator<bfloat16, 2>;

namespace detail {

template <class H, int Factors>
inline constexpr bool is_accumulator<basic_accumulator<H, Factors>> = true;

}  // namespace detail
}  // namespace h16

#if !defined(__CUDACC_RTC__)
#include "numeric_algorithms.hpp"
#endif
