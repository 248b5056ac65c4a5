// The error that exact/growing_exponential.hpp states, against MPFR, and the reasoning of rows/exact_softmax.hpp.
#include <gtest/gtest.h>

#include <random>

#include "half16/detail/rows/softmax_operation.hpp"
#include "half16/half16.hpp"
#include "reference/real.hpp"

namespace {

namespace detail = h16::detail;
using reference::Real;

template <class Long>
Real as_real(const Long& x) {
  const detail::long_shape shape = x.shape();
  Real value(0, 32 * mpfr_prec_t{shape.length + 1});
  for (int i = 0; i < shape.length; ++i) {
    Real digit(shape.sign() * static_cast<double>(x.digits()[i]));
    mpfr_mul_2si(digit.get(), digit.get(), 32L * (shape.place + i), MPFR_RNDN);
    mpfr_add(value.get(), value.get(), digit.get(), MPFR_RNDN);
  }
  return value;
}

TEST(GrowingExponential, IsWithinItsBoundAtAnyLength) {
  std::mt19937_64 engine(24);  // NOLINT(bugprone-random-generator-seed)
  double worst = 0;
  for (const int length : {4, 5, 16, 40, 170}) {
    for (const int exponent : {-415, -298, -70, -33, -17, -16, -1, 0, 5, 9, 20, 29}) {
      for (int sample = 0; sample < 12; ++sample) {
        // Under 2^exponent in size, and of either sign. Half of them have digits far below the first.
        detail::long_float<12> x(static_cast<detail::int64>(engine()), exponent - 63);
        if (sample % 2 == 0) x.add(detail::short_float(static_cast<detail::int64>(engine()), exponent - 280));
        const Real argument = as_real(x);
        std::vector<detail::uint32> digits(static_cast<std::size_t>(length)), spare = digits;
        detail::long_view power(digits.data(), spare.data(), length);
        set_to_exponential(power, x);

        Real error(0, 32L * length + 64);
        mpfr_exp(error.get(), argument.get(), MPFR_RNDN);
        mpfr_div(error.get(), as_real(power).get(), error.get(), MPFR_RNDN);
        mpfr_sub_ui(error.get(), error.get(), 1, MPFR_RNDN);
        mpfr_mul_2si(error.get(), error.get(), 32L * length - 65 - 20, MPFR_RNDN);
        const double size = std::max(1.0, std::fabs(mpfr_get_d(argument.get(), MPFR_RNDN)));
        worst = std::max(worst, std::fabs(mpfr_get_d(error.get(), MPFR_RNDN)) / size);
      }
    }
  }
  EXPECT_LE(worst, 1);
  EXPECT_GT(worst, 1.0 / 256) << "the bound is loose, or nothing was measured";
}

// The fourth stage's softmax of the element 0, in a row of about 2^25 zeros and a few others. It is beside the midpoint
// between 0 and the least half16. A NaN would mean that the next stage is needed.
int share_of_zero(float scale, int zeros_lacking, std::initializer_list<unsigned short> others) {
  using Op = detail::softmax_operation<h16::half16, h16::half16, false>;
  const Op op(scale);
  Op::extent range;
  range.include(0);
  for (const unsigned short x : others) range.include(x);
  Op::exact of_zeros, of_others;
  of_zeros.include(op, range, h16::half16::from_bits(0), (1 << 25) - zeros_lacking);
  for (const unsigned short x : others) of_others.include(op, range, h16::half16::from_bits(x));
  of_zeros.add(of_others);
  return of_zeros.result(op, 0, range, h16::half16::from_bits(0), {}, {0, 1});
}

TEST(ExactSoftmax, DecidesTiesByReasoning) {
  EXPECT_EQ(share_of_zero(1, 0, {}), 0) << "the tie goes to the even neighbour";
  EXPECT_EQ(share_of_zero(0x1p100F, 0, {0xBC00}), 0) << "a term of e^(-2^100) makes the total greater";
  EXPECT_EQ(share_of_zero(0x1p100F, 1, {0xBC00}), 1) << "but does not make up for a whole one";
  for (const float scale : {0x1p-149F, -0x1p-149F}) {
    EXPECT_EQ(share_of_zero(scale, 3, {0x0002, 0x8001, 0x8001}), 0) << "the first order cancels, and e^x is convex";
    EXPECT_EQ(share_of_zero(scale, 2, {0x0001, 0x8002}), scale > 0 ? 1 : 0) << "the first order decides";
  }
}

}  // namespace
