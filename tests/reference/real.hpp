// An MPFR number, and its one rounding to a format.
#pragma once

#include <mpfr.h>

#include <stdexcept>

#include "reference/binary16.hpp"
#include "reference/exact.hpp"

#if MPFR_VERSION < MPFR_VERSION_NUM(4, 2, 0)
#error "sinpi, exp2m1 and their kin need MPFR 4.2"
#endif

namespace reference {

inline constexpr mpfr_prec_t half_precision = fraction_bits + 1;

class Real {
 public:
  // Enough to tell f(x) from the first term of its series, for the least x.
  static constexpr mpfr_prec_t working_precision = is_bfloat16 ? 192 : 96;

  explicit Real(double value = 0, mpfr_prec_t precision = working_precision) {
    mpfr_init2(number_, precision);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  Real(const Real& other) : Real(0, mpfr_get_prec(other.number_)) { mpfr_set(number_, other.number_, MPFR_RNDN); }
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }
  mpfr_srcptr get() const { return number_; }

 private:
  mpfr_t number_;
};

inline Real to_real(Bits x) { return Real(to_double(x), half_precision); }

// An MPFR function's result at the working precision.
template <class Function, class... Arguments>
Real evaluate(Function function, const Arguments&... arguments) {
  Real result;
  function(result.get(), arguments.get()..., MPFR_RNDN);
  return result;
}

inline Real operator-(const Real& x) { return evaluate(mpfr_neg, x); }
inline Real operator+(const Real& x, const Real& y) { return evaluate(mpfr_add, x, y); }
inline Real operator-(const Real& x, const Real& y) { return evaluate(mpfr_sub, x, y); }
inline Real operator*(const Real& x, const Real& y) { return evaluate(mpfr_mul, x, y); }
inline Real operator/(const Real& x, const Real& y) { return evaluate(mpfr_div, x, y); }

// An MPFR function's exact result rounded once. Its ternary value lets MPFR fit the digits to the format's range
// without a second rounding error.
template <class Function, class... Arguments>
double rounded_to(const exact::Type& format, Function function, const Arguments&... arguments) {
  Real result(0, format.digits);
  const int ternary = function(result.get(), arguments.get()..., MPFR_RNDN);
  const mpfr_exp_t least = mpfr_get_emin();
  const mpfr_exp_t greatest = mpfr_get_emax();
  mpfr_set_emin(format.least_power() + 1);
  mpfr_set_emax(format.bias() + 1);
  mpfr_subnormalize(result.get(), mpfr_check_range(result.get(), ternary, MPFR_RNDN), MPFR_RNDN);
  mpfr_set_emin(least);
  mpfr_set_emax(greatest);
  return mpfr_get_d(result.get(), MPFR_RNDN);
}

// The same, to the format under test.
template <class Function, class... Arguments>
Bits rounded(Function function, const Arguments&... arguments) {
  return truncated(rounded_to(exact::types[is_bfloat16 ? exact::bfloat16 : exact::float16], function, arguments...));
}

// The bits of x rounded once, in any format that has an infinity.
inline exact::Bits nearest_in(exact::TypeIndex format, const Real& x) {
  return exact::from_double(exact::types[format], rounded_to(exact::types[format], mpfr_set, x));
}

// Rounds the result of a formula of several steps. The formulas here lose fewer than 40 of the working precision's
// bits, so the exact result lies between the two bounds, and rounds as they both do.
inline Bits rounded_estimate(const Real& estimate) {
  const Real error(std::ldexp(1, 44 - Real::working_precision));
  const Bits lower = rounded(mpfr_mul, estimate, Real(1) - error);
  const Bits upper = rounded(mpfr_mul, estimate, Real(1) + error);
  if (lower != upper) throw std::logic_error("a reference formula is too close to a midpoint for its precision");
  return lower;
}

}  // namespace reference
