// The one list of functions. Overloads, op:: objects, CUDA names, tests and benchmarks are all made from it.
// X(name) needs a struct detail::name_kernel.
#pragma once

// clang-format off
#define HALF16_CORE_FUNCTIONS(X) \
  X(sqrt) X(rsqrt) X(rcp) X(exp) X(exp2) X(exp10) X(log) X(log2) X(log10) X(sin) X(cos) X(tanh) X(erf) X(sigmoid) \
  X(gelu)

#define HALF16_FURTHER_FUNCTIONS(X) \
  X(cbrt) X(expm1) X(exp2m1) X(exp10m1) X(log1p) X(log2p1) X(log10p1) X(tan) X(asin) X(acos) X(atan) X(sinpi) \
  X(cospi) X(tanpi) X(asinpi) X(acospi) X(atanpi) X(sinh) X(cosh) X(asinh) X(acosh) X(atanh) X(erfc) X(erfinv) \
  X(tgamma) X(lgamma) X(logit) X(silu) X(gelu_tanh) X(softplus)

// half16 -> half16, rounded.
#define HALF16_UNARY_FUNCTIONS(X) HALF16_CORE_FUNCTIONS(X) HALF16_FURTHER_FUNCTIONS(X)

// (half16, half16) -> half16, rounded.
#define HALF16_BINARY_FUNCTIONS(X) X(pow) X(atan2) X(atan2pi) X(hypot)

// The operators + - * /, which have op:: objects but no function of that name.
#define HALF16_ARITHMETIC(X) X(add) X(sub) X(mul) X(div)

// X(symbol, name)
#define HALF16_OPERATORS(X) X(+, add) X(-, sub) X(*, mul) X(/, div)
#define HALF16_COMPARISONS(X) \
  X(==, equal) X(!=, not_equal) X(<, isless) X(<=, islessequal) X(>, isgreater) X(>=, isgreaterequal)

// half16 -> half16, exact.
#define HALF16_EXACT_UNARY_FUNCTIONS(X) \
  X(fabs) X(floor) X(ceil) X(trunc) X(round) X(roundeven) X(logb) X(nextup) X(nextdown) X(relu)

// (half16, half16) -> half16, exact but for fdim and floor_divide, which may round.
#define HALF16_EXACT_BINARY_FUNCTIONS(X) \
  X(copysign) X(fmin) X(fmax) X(fminimum) X(fmaximum) X(fdim) X(fmod) X(remainder) X(nextafter) X(floor_divide)

// (half16, half16, half16) -> half16.
#define HALF16_TERNARY_FUNCTIONS(X) X(fma) X(clamp)

// half16 -> bool or an integer.
#define HALF16_QUERIES(X) \
  X(isnan) X(isinf) X(isfinite) X(isnormal) X(issubnormal) X(iszero) X(issignaling) X(signbit) X(fpclassify) \
  X(ilogb) X(lround) X(llround) X(lrint) X(llrint)

// (half16, half16) -> bool.
#define HALF16_RELATIONS(X) \
  X(isgreater) X(isgreaterequal) X(isless) X(islessequal) X(islessgreater) X(isunordered) X(total_order)

// Those that take an integer or give a second result. functions.hpp writes each out.
#define HALF16_IRREGULAR_FUNCTIONS(X) X(compoundn) X(ldexp) X(scalbn) X(frexp) X(modf) X(remquo) X(sincos)

// X(alias, name): a second name for a function of one argument, or of two.
#define HALF16_UNARY_ALIASES(X) \
  X(pow2, exp2) X(pow10, exp10) X(ln, log) X(abs, fabs) X(rint, roundeven) X(nearbyint, roundeven)
#define HALF16_BINARY_ALIASES(X) X(min, fmin) X(max, fmax)

// Every name that takes one or two half16 and gives one result.
#define HALF16_NAMED_FUNCTIONS(UNARY, UNARY_ALIAS, BINARY, BINARY_ALIAS) \
  HALF16_UNARY_FUNCTIONS(UNARY) HALF16_EXACT_UNARY_FUNCTIONS(UNARY) HALF16_QUERIES(UNARY) \
  HALF16_UNARY_ALIASES(UNARY_ALIAS) HALF16_BINARY_FUNCTIONS(BINARY) HALF16_EXACT_BINARY_FUNCTIONS(BINARY) \
  HALF16_RELATIONS(BINARY) HALF16_BINARY_ALIASES(BINARY_ALIAS)
// clang-format on
