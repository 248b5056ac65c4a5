#include "operands/judge.hpp"

#include <cstring>
#include <map>
#include <random>
#include <sstream>
#include <type_traits>

#include "reference/real.hpp"

namespace {

using reference::Bits;
using reference::Real;
using reference::rounded;

// Wide enough for any quotient of two doubles to keep its whole part, and for its fraction to show.
constexpr mpfr_prec_t long_precision = 2300;

template <class T>
std::uint64_t pattern(T x) {
  return support::bits_of(x);
}

// From the bits, since the program may run under DAZ.
template <class T>
Real value_of(std::uint64_t bits) {
  Real x;
  if constexpr (std::is_unsigned_v<T>) {
    mpfr_set_ui(x.get(), bits, MPFR_RNDN);
  } else if constexpr (std::is_integral_v<T>) {
    mpfr_set_si(x.get(), static_cast<T>(bits), MPFR_RNDN);
  } else {
    const exact::Type& type = exact::types[sizeof(T) == 8 ? exact::float64 : exact::float32];
    const exact::Number number = exact::value_of(type, bits);
    mpfr_set_ui_2exp(x.get(), number.count, number.power, MPFR_RNDN);
    if (is_special(type, bits)) mpfr_set_inf(x.get(), 1);
    if (type.is_nan(bits)) mpfr_set_nan(x.get());
    mpfr_setsign(x.get(), x.get(), number.negative ? 1 : 0, MPFR_RNDN);
  }
  return x;
}

// A NaN keeps its sign too.
Real half_value(Bits bits) {
  Real x = reference::to_real(bits);
  mpfr_setsign(x.get(), x.get(), bits >> 15, MPFR_RNDN);
  return x;
}

namespace right {

#define BY_MPFR(name, function)     \
  template <class... A>             \
  Bits name(const A&... a) {        \
    return rounded(function, a...); \
  }
#define AS_NAMED(name) BY_MPFR(name, mpfr_##name)
#define CONDITION(name, ...)                    \
  Bits name(const Real& p, const Real& q) {     \
    const mpfr_srcptr a = p.get(), b = q.get(); \
    return (__VA_ARGS__) ? reference::one : 0;  \
  }

int log_abs_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, mode);
}

// clang-format off
AS_NAMED(add) AS_NAMED(sub) AS_NAMED(mul) AS_NAMED(div) AS_NAMED(fma) AS_NAMED(fmod) AS_NAMED(remainder) AS_NAMED(pow)
AS_NAMED(hypot) AS_NAMED(atan2) AS_NAMED(atan2pi) AS_NAMED(sqrt) AS_NAMED(cbrt) AS_NAMED(exp) AS_NAMED(exp2)
AS_NAMED(exp10) AS_NAMED(expm1) AS_NAMED(exp2m1) AS_NAMED(exp10m1) AS_NAMED(log) AS_NAMED(log2) AS_NAMED(log10)
AS_NAMED(log1p) AS_NAMED(log2p1) AS_NAMED(log10p1) AS_NAMED(sin) AS_NAMED(cos) AS_NAMED(tan) AS_NAMED(asin)
AS_NAMED(acos) AS_NAMED(atan) AS_NAMED(sinpi) AS_NAMED(cospi) AS_NAMED(tanpi) AS_NAMED(asinpi) AS_NAMED(acospi)
AS_NAMED(atanpi) AS_NAMED(sinh) AS_NAMED(cosh) AS_NAMED(tanh) AS_NAMED(asinh) AS_NAMED(acosh) AS_NAMED(atanh)
AS_NAMED(erf) AS_NAMED(erfc) AS_NAMED(copysign)
BY_MPFR(fdim, mpfr_dim) BY_MPFR(fmin, mpfr_min) BY_MPFR(rsqrt, mpfr_rec_sqrt) BY_MPFR(tgamma, mpfr_gamma)
BY_MPFR(lgamma, log_abs_gamma) BY_MPFR(floor, mpfr_rint_floor) BY_MPFR(nearest, mpfr_set)

CONDITION(equal, mpfr_equal_p(a, b) != 0) CONDITION(not_equal, mpfr_equal_p(a, b) == 0)
CONDITION(isless, mpfr_less_p(a, b) != 0) CONDITION(islessequal, mpfr_lessequal_p(a, b) != 0)
CONDITION(isgreater, mpfr_greater_p(a, b) != 0) CONDITION(isgreaterequal, mpfr_greaterequal_p(a, b) != 0)
CONDITION(islessgreater, mpfr_lessgreater_p(a, b) != 0) CONDITION(total_order, mpfr_total_order_p(a, b) != 0)
    // clang-format on

    bool is_nan(const Real& x) {
  return mpfr_nan_p(x.get()) != 0;
}

Bits rcp(const Real& x) { return div(Real(1), x); }
Bits isinf(const Real& x) { return mpfr_inf_p(x.get()) != 0 ? reference::one : 0; }
Bits logb(const Real& x) {
  return nearest(Real(mpfr_zero_p(x.get()) != 0 ? -HUGE_VAL : static_cast<double>(mpfr_get_exp(x.get()) - 1)));
}
Bits fmaximum(const Real& a, const Real& b) {
  return is_nan(a) || is_nan(b) ? reference::quiet_nan : rounded(mpfr_max, a, b);
}
Bits clamp(const Real& x, const Real& low, const Real& high) {
  const Real& raised = isless(x, low) != 0 ? low : x;
  return nearest(isless(high, raised) != 0 ? high : raised);
}

Bits floor_divide(const Real& a, const Real& b) {
  Real quotient(0, long_precision);
  mpfr_div(quotient.get(), a.get(), b.get(), MPFR_RNDD);
  return floor(quotient);
}

Bits remquo_quotient(const Real& a, const Real& b) {
  Real rest;
  long quotient = 0;
  mpfr_remquo(rest.get(), &quotient, a.get(), b.get(), MPFR_RNDN);
  return nearest(Real(is_nan(rest) ? 0 : static_cast<double>(quotient % 64)));
}

// The nearest value if that is already above x, or else the one after it.
Bits nextup(const Real& x) {
  const Bits near = nearest(x);
  if (isgreater(reference::to_real(near), x) != 0 || near == reference::infinity) return near;
  return static_cast<Bits>(reference::magnitude(near) == 0 ? 1 : near < reference::sign_bit ? near + 1 : near - 1);
}
Bits nextdown(const Real& x) { return reference::negated(nextup(-x)); }
Bits nextafter(const Real& from, const Real& to) {
  if (is_nan(from) || is_nan(to)) return reference::quiet_nan;
  return equal(from, to) != 0 ? nearest(to) : isless(from, to) != 0 ? nextup(from) : nextdown(from);
}

// e^-|x|, but no less than e^-200, which already decides nothing but a tie or the sign of a zero.
Real tail(const Real& x) {
  return reference::evaluate(mpfr_exp, reference::evaluate(mpfr_max, -reference::evaluate(mpfr_abs, x), Real(-200)));
}
Bits softplus(const Real& x) {
  return add(reference::evaluate(mpfr_max, x, Real(0)), reference::evaluate(mpfr_log1p, tail(x)));
}
Bits silu(const Real& x) {
  const Real lost = x * tail(x) / (Real(1) + tail(x));
  return mpfr_sgn(x.get()) > 0 ? sub(x, lost) : nearest(lost);
}

}  // namespace right

using Random = std::mt19937_64;

// Mostly of a moderate size, so that results are neither 0 nor infinite.
Bits random_half(Random& random) {
  const auto bits = static_cast<Bits>(random());
  if (random() % 4 == 0) return bits;
  const auto exponent = static_cast<int>(random() % 25) - 10;
  return static_cast<Bits>((bits & (reference::sign_bit | (reference::least_normal - 1))) |
                           reference::power_of_two(exponent));
}

template <class T>
std::uint64_t random_operand(Random& random) {
  const bool negative = random() % 3 == 0;
  if constexpr (std::is_integral_v<T>) {
    const std::uint64_t size = random() >> (64 - 8 * sizeof(T)) >> random() % (8 * sizeof(T) - 6);
    return pattern(static_cast<T>(negative ? 0 - size : size));
  } else {
    if (random() % 8 == 0) return random() >> (64 - 8 * sizeof(T));
    const double size = std::ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 30) - 68);
    return pattern(static_cast<T>(negative ? -size : size));
  }
}

template <class T>
std::vector<std::uint64_t> special_operands() {
  using Limits = std::numeric_limits<T>;
  std::vector<std::uint64_t> bits = {pattern(Limits::max()), pattern(Limits::lowest()), pattern(Limits::min()), 1};
  for (const long long n :
       {0, 1, 2, 257, 259, 2049, 2051, 2607, 65505, 65519, 65520, 100000, 2049 * 2049, 257 * 257 * 257})
    bits.insert(bits.end(), {pattern(static_cast<T>(n)), pattern(static_cast<T>(-n))});
  if constexpr (std::is_floating_point_v<T>) {
    for (const double x :
         {0.1, 0.7, 0.5, 0x1.00001p-11, 0x1.002p0, 0x1.01p0, 0x1p-25, 0x1.8p-36, 0x1.1p-120, 1e38, HUGE_VAL})
      bits.insert(bits.end(), {pattern(static_cast<T>(x)), pattern(static_cast<T>(-x))});
    bits.push_back(pattern(Limits::quiet_NaN()));
  } else if constexpr (sizeof(T) == 8) {
    for (const long long n : {(1LL << 53) + 1, (1LL << 60) + 1, (257LL << 54) - 1, (257LL << 54) + 1})
      bits.insert(bits.end(), {pattern(n), pattern(-n)});
  }
  return bits;
}

using Function = Bits (*)(const Row&);

// Bisects between two values of s for neighbours whose results differ, which puts both next to a midpoint.
std::uint64_t last_before_a_step(Function function, Row row, std::uint64_t other) {
  std::uint64_t low = std::min(row.s, other), high = std::max(row.s, other);
  row.s = low;
  const Bits first = function(row);
  while (high - low > 1) {
    row.s = low + (high - low) / 2;
    (function(row) == first ? low : high) = row.s;
  }
  return low;
}

template <class T>
Problem make_problem(const char* name, Function function, bool has_x) {
  Random random(20);  // NOLINT(bugprone-random-generator-seed): every run checks the same rows.
  Problem problem{name, {}, {}};
  const auto add_run = [&](Row row, bool with_specials) {
    constexpr auto specials = reference::special_values();
    for (unsigned i = 0; i < (has_x ? rows_in_a_run : 1); ++i) {
      problem.rows.push_back(row);
      problem.right.push_back(function(row));
      // Without specials, x stays for a while with other signs and in other binades, which keeps a product as hard.
      if (with_specials && i < specials.size()) {
        row.x = specials[i], row.y = specials[random() % specials.size()];
      } else if (i < 4) {
        row.x ^= i % 2 == 0 ? reference::sign_bit : reference::least_normal;
      } else {
        row.x = reference::power_of_two(static_cast<int>(random() % 12)) | random() % reference::least_normal;
        if (i >= 64) row.x = random_half(random);
        row.y = random() % 2 == 0 ? reference::negated(row.x) : reference::one;
      }
    }
  };
  const auto random_row = [&] {
    return Row{random_operand<T>(random), random_operand<T>(random), random_half(random), random_half(random)};
  };

  std::vector<std::uint64_t> specials = special_operands<T>();
  // The last is the NaN. MPFR has no payloads by which to order two of those.
  if (std::is_floating_point_v<T> && std::strstr(name, "total_order") != nullptr) specials.pop_back();
  for (const std::uint64_t s : specials) {
    Row row = random_row();
    row.s = s;
    if (random() % 2 == 0) row.t = specials[random() % specials.size()];
    add_run(row, true);
  }
  for (int i = 0; i < (has_x ? 40 : 60); ++i) {
    Row row = random_row();
    add_run(row, i % 2 == 0);
    row.s = last_before_a_step(function, row, random_operand<T>(random));
    add_run(row, false);
    ++row.s;
    add_run(row, false);
  }
  return problem;
}

}  // namespace

#define NAME(name, ...) #name,
std::vector<std::string> names_on_every_path() { return {CALLS_ON_EVERY_PATH(NAME)}; }
std::vector<std::string> names_on_single_values() { return {CALLS_ON_SINGLE_VALUES(NAME)}; }

const Problem& problem_for(const std::string& name) {
  static std::map<std::string, Problem> made;
  if (const auto found = made.find(name); found != made.end()) return found->second;
#define MAKE(call, function, Type, ...)                                                              \
  if (name == #call) {                                                                               \
    const auto right = [](const Row& row) {                                                          \
      const Real x = half_value(row.x), y = half_value(row.y);                                       \
      const Real s = value_of<Type>(row.s), t = value_of<Type>(row.t);                               \
      return right::function(__VA_ARGS__);                                                           \
    };                                                                                               \
    return made[name] = make_problem<Type>(#call, right, std::strchr(#__VA_ARGS__, 'x') != nullptr); \
  }
  CALLS_ON_EVERY_PATH(MAKE)
  CALLS_ON_SINGLE_VALUES(MAKE)
  throw std::invalid_argument("no call is named " + name);
}

std::string wrong_results(const Problem& problem, const std::vector<std::uint16_t>& got) {
  if (got.size() != problem.rows.size()) return problem.name + " has the wrong number of results";
  std::ostringstream text;
  int count = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const bool are_nan = reference::is_nan(got[i]) && reference::is_nan(problem.right[i]);
    if (are_nan || got[i] == problem.right[i] || ++count > 5) continue;
    const Row& row = problem.rows[i];
    text << std::hex << problem.name << " of x = " << row.x << ", y = " << row.y << ", s = " << row.s
         << ", t = " << row.t << " gives " << got[i] << ", not " << problem.right[i] << '\n';
  }
  return text.str();
}
