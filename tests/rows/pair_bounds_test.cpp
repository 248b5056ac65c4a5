// The errors that exact/double_pair.hpp, exact/pair_exponential.hpp and rows/softmax_pairs.hpp state, against MPFR. The
// scalar lanes' fma rounds twice. That of SIMD rounds once, as a GPU's does.
#include <array>
#include <random>

#include "half16/detail/executor/cpu/isa.hpp"
#include "half16/detail/rows/softmax_pairs.hpp"
#include "half16/detail/simd/doubles.hpp"
#include "reference/real.hpp"
#include "support/each_path.hpp"

namespace {

namespace detail = h16::detail;
using detail::pair_exponential_error;
using detail::pair_roundoff;
using reference::Real;
using Pair = detail::double_pair<double>;

constexpr int samples = 20'000;

template <class Function, class... Arguments>
Real finely(Function function, const Arguments&... arguments) {
  Real result(0, 400);
  function(result.get(), arguments.get()..., MPFR_RNDN);
  return result;
}

Real value_of(Pair x) { return finely(mpfr_add, Real(x.high), Real(x.low)); }

// The greatest error that it has seen, as a share of the bound.
class Worst {
 public:
  // The error counts relative to `size`, or by default to the right result.
  void include(Pair got, const Real& right, double bound, double size = 0) {
    ASSERT_LE(std::fabs(got.low), std::fabs(got.high) * 0x1p-53) << "not a pair: " << got.high << ", " << got.low;
    const double error = std::fabs(mpfr_get_d(finely(mpfr_sub, value_of(got), right).get(), MPFR_RNDN));
    if (size == 0) size = std::fabs(mpfr_get_d(right.get(), MPFR_RNDN));
    if (error != 0) share_ = std::max(share_, error / size / bound);
  }

  void expect_within_bound(const char* name) const {
    EXPECT_LE(share_, 1) << name;
    EXPECT_GT(share_, 1.0 / 64) << name << ": the bound is loose, or nothing was measured";
  }

 private:
  double share_ = 0;
};

// NOLINTNEXTLINE(bugprone-random-generator-seed,bugprone-throwing-static-initialization)
std::mt19937_64 engine(22);

double uniform(double low, double high) { return low + (high - low) * static_cast<double>(engine() >> 11) * 0x1p-53; }
int integer(int least, int most) {
  return least + static_cast<int>(engine() % static_cast<unsigned>(most - least + 1));
}

// Roundings lose most just above a power of two.
double any_double(int exponent) {
  const double significand = engine() % 2 == 0 ? uniform(1, 2) : uniform(1, 1.01);
  return std::ldexp(engine() % 2 == 0 ? significand : -significand, exponent);
}

Pair with_low_part(double high) {
  const double share = engine() % 2 == 0 ? uniform(-1, 1) : std::copysign(uniform(0.99, 1), uniform(-1, 1));
  return {high, high == 0 ? 0 : std::ldexp(share, std::ilogb(high) - 53)};
}

// Steps::of(a, b) gives some pairs, in lanes of double. This gives those of the first lane.
template <class Steps>
struct OnLanes {
  template <class F>
  HALF16_HOST_INLINE static auto run(Pair a, Pair b) {
    using Target = typename F::target;
    if constexpr (F::size == 1) {
      return first_lanes<detail::wide_lane>(a, b);
    } else {
      return first_lanes<detail::floats<detail::doubles_of<Target>, 0>>(a, b);
    }
  }

  template <class D>
  HALF16_HOST_INLINE static auto first_lanes(Pair a, Pair b) {
    const auto results = Steps::of(detail::pair_in_lanes<D>(a), detail::pair_in_lanes<D>(b));
    std::array<Pair, std::tuple_size_v<decltype(results)>> firsts;
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      firsts[i] = {support::bit_cast<double>(detail::first_lane_of(results[i].high.part[0])),
                   support::bit_cast<double>(detail::first_lane_of(results[i].low.part[0]))};
    }
    return firsts;
  }
};

struct Arithmetic {
  template <class P>
  HALF16_HOST_INLINE static std::array<P, 7> of(const P& a, const P& b) {
    return {detail::two_sum(a.high, b.high),
            detail::two_product(a.high, b.high),
            a + b,
            a + b.high,
            a * b.high,
            a * b,
            a / b};
  }
};

struct Exponentials {
  template <class P>
  HALF16_HOST_INLINE static std::array<P, 2> of(const P& x, const P& /*unused*/) {
    const detail::pair_exponential<decltype(x.high)> exponential(x);
    return {exponential.value(), exponential.less_one()};
  }
};

struct RoughExponential {
  template <class P>
  HALF16_HOST_INLINE static std::array<P, 1> of(const P& x, const P& /*unused*/) {
    if constexpr (decltype(x.high)::size == 1) {
      return {};
    } else {
      return {P() + detail::rough_exp_of_pair(x)};  // As a sum takes it.
    }
  }
};

template <class Steps>
auto results_of(Pair a, Pair b = {}) {
  return detail::run_on<OnLanes<Steps>>(h16::active_isa(), a, b);
}

using PairBounds = OnEachPath;

TEST_P(PairBounds, OfArithmetic) {
  Worst sum, sum_with_double, product_with_double, product, quotient;
  for (int i = 0; i < samples; ++i) {
    const int exponent = integer(-200, 200);
    const Pair a = with_low_part(any_double(exponent));
    // One time in four the high parts cancel, in all their bits or in some.
    const double opposite = -a.high * (1 + std::ldexp(integer(-3, 3), -integer(2, 53)));
    const Pair b = with_low_part(
        i % 4 == 0 ? opposite : any_double(exponent + (i % 4 == 1 ? integer(-110, 110) : integer(-2, 2))));
    const auto got = results_of<Arithmetic>(a, b);
    const Real x = value_of(a), y = value_of(b), x_high(a.high), y_high(b.high);
    ASSERT_TRUE(mpfr_equal_p(value_of(got[0]).get(), finely(mpfr_add, x_high, y_high).get()));
    ASSERT_TRUE(mpfr_equal_p(value_of(got[1]).get(), finely(mpfr_mul, x_high, y_high).get()));
    sum.include(got[2], finely(mpfr_add, x, y), 4 * pair_roundoff, std::fabs(a.high) + std::fabs(b.high));
    sum_with_double.include(got[3], finely(mpfr_add, x, y_high), 4 * pair_roundoff);
    product_with_double.include(got[4], finely(mpfr_mul, x, y_high), 4 * pair_roundoff);
    product.include(got[5], finely(mpfr_mul, x, y), 9 * pair_roundoff);
    quotient.include(got[6], finely(mpfr_div, x, y), 24 * pair_roundoff);
  }
  sum.expect_within_bound("the sum");
  sum_with_double.expect_within_bound("the sum with a double");
  product_with_double.expect_within_bound("the product with a double");
  product.expect_within_bound("the product");
  quotient.expect_within_bound("the quotient");
}

TEST_P(PairBounds, OfTheExponential) {
  constexpr double ln_2 = 0.6931471805599453;
  const bool is_simd = GetParam() != "scalar";
  Worst exponential, less_one, rough;
  for (int i = 0; i < samples; ++i) {
    // Anywhere; tiny; where the reduction cancels; and where it leaves the most, for any power or for a small one.
    const double arguments[] = {uniform(-599.9, 599.9), any_double(integer(-800, 0)), integer(-865, 865) * ln_2,
                                (integer(-865, 864) + uniform(0.49, 0.51)) * ln_2,
                                (integer(-2, 1) + uniform(0.49, 0.51)) * ln_2};
    const Pair x = with_low_part(arguments[i % 5]);
    const auto got = results_of<Exponentials>(x);
    exponential.include(got[0], finely(mpfr_exp, value_of(x)), pair_exponential_error);
    less_one.include(got[1], finely(mpfr_expm1, value_of(x)), pair_exponential_error);
    if (!is_simd) continue;
    rough.include(results_of<RoughExponential>(x)[0], finely(mpfr_exp, value_of(x)),
                  detail::rough_pair_exponential_error);
  }
  if (is_simd) rough.expect_within_bound("the rough e^x");
  exponential.expect_within_bound("e^x");
  less_one.expect_within_bound("e^x - 1");

  for (const double beyond : {600.0, -600.0, -1e300, HUGE_VAL, -HUGE_VAL, double{NAN}}) {
    EXPECT_NEAR(results_of<Exponentials>({beyond, NAN})[0].high / std::exp(-600.0), 1, 1e-15) << beyond;
  }
}
HALF16_ON_EACH_PATH(PairBounds);

TEST(PairBoundsInOneLane, OfTheLogarithm) {
  Worst worst;
  for (int i = 0; i < samples; ++i) {
    const Pair x = with_low_part(std::fabs(any_double(i % 4 == 0 ? integer(-866, 0) : integer(-4, 39))));
    const Pair got = detail::from_lane(detail::log_of_one_plus(detail::pair_in_lanes<detail::wide_lane>(x)));
    worst.include(got, finely(mpfr_log1p, value_of(x)), 2 * pair_exponential_error);
  }
  worst.expect_within_bound("ln(1 + x)");
}

}  // namespace
