// Thrust on the CPP and OMP systems.
#include <thrust/count.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/transform_iterator.h>

#include "support/bits.hpp"
#include "thrust/any_system.hpp"

// What an expression means does not depend on the system, so one of them is enough for the rest.
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CPP

namespace {

using namespace thrust::placeholders;
using namespace h16::literals;

template <class T>
T from_bits(Bits x) {
  return support::bit_cast<T>(x);
}

// Calls a functor directly, as an algorithm would: a hundred instances of thrust::transform take too long to compile.
template <class T, int Arity, class Functor>
std::string wrong_results(const reference::Cases& cases, Functor functor) {
  std::vector<Bits> values;
  std::vector<long long> integers;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto result = [&] {
      if constexpr (Arity == 1) {
        return functor(from_bits<T>(cases.x[i]));
      } else {
        return functor(from_bits<T>(cases.x[i]), from_bits<T>(cases.y[i]));
      }
    }();
    if constexpr (std::is_same_v<decltype(result), const T>) {
      values.push_back(support::bit_cast<Bits>(result));
    } else {
      static_assert(std::is_integral_v<decltype(result)>);
      integers.push_back(result);
    }
  }
  return values.empty() ? wrong_integers(cases, integers.data()) : wrong_values(cases, values.data());
}

TEST(Expressions, HoldEveryFunction) {
#define CHECK(name, arity, ...) \
  EXPECT_EQ((wrong_results<half16, arity>(reference::expected(#name).every(61), op::name(__VA_ARGS__))), "");
#define UNARY(name) CHECK(name, 1, _1)
#define BINARY(name) CHECK(name, 2, _1, _2)
  HALF16_UNARY_FUNCTIONS(UNARY)
  HALF16_EXACT_UNARY_FUNCTIONS(UNARY)
  HALF16_QUERIES(UNARY)
  HALF16_ARITHMETIC(BINARY)
  HALF16_BINARY_FUNCTIONS(BINARY)
  HALF16_EXACT_BINARY_FUNCTIONS(BINARY)
  HALF16_RELATIONS(BINARY)
  EXPECT_EQ((wrong_results<__half, 2>(reference::expected("pow").every(61), op::pow(_1, _2))), "");
}

TEST(Expressions, HoldTheFunctionsWithOtherArguments) {
  EXPECT_EQ(op::fma(_1, _2, _3)(from_bits<half16>(0x5D00), from_bits<half16>(0x5802), 0x1p-24_h).bits(), 0x7903);
  EXPECT_EQ(op::ldexp(_1, _2 + 1)(3_h, 2), 24_h);
  EXPECT_EQ(op::scalbn(_1, op::ilogb(_1) - 4)(4_h), 1_h);
  EXPECT_EQ(op::compoundn(_1, 3)(1_h), 8_h);
  EXPECT_EQ(op::pow(_1, 2049)(-1_h), -1_h);
  EXPECT_EQ(op::clamp(_1, 0, 0.5)(3_h), 0.5_h);

  int n = 0;
  EXPECT_EQ(op::frexp(_1, &n)(12_h), 0.75_h);
  EXPECT_EQ(n, 4);
  EXPECT_EQ(op::remquo(_1, 2.0, _2)(5_h, &n), 1_h);
  EXPECT_EQ(n, 2);

  half16 first{};
  half16 second{};
  EXPECT_EQ(op::modf(_1, _2)(2.5_h, &first), 0.5_h);
  EXPECT_EQ(first, 2_h);
  op::sincos(_1, _2, _3)(0_h, &first, &second);
  EXPECT_EQ(first, 0_h);
  EXPECT_EQ(second, 1_h);
}

template <class T, class Constant>
void check_constant(Constant two) {
  const auto bits = [](auto expression) {
    static_assert(std::is_same_v<decltype(expression(T{})), T>);
    return support::bit_cast<Bits>(expression(from_bits<T>(0x4400)));
  };
  EXPECT_EQ(bits(op::sqrt(_1) * two), 0x4400);
  EXPECT_EQ(bits(two / op::abs(_1)), 0x3800);
  EXPECT_EQ(bits(op::abs(two - _1)), 0x4000);
  EXPECT_EQ(bits(op::pow(_1, two)), 0x4C00);
}

TEST(Expressions, TakeConstantsOfAnyTypeAndKeepTheTypeOfTheirArguments) {
  std::apply([](auto... two) { ((check_constant<half16>(two), check_constant<__half>(two)), ...); },
             std::tuple(2, 2.0F, 2.0, 2_h, __float2half(2)));
}

TEST(Expressions, CountAConstantAtItsExactValue) {
  EXPECT_EQ(op::mul(_1, 1e5F)(0.25_h).bits(), (24992_h).bits());
  EXPECT_EQ((op::abs(_1) * 100000)(0.25_h).bits(), (24992_h).bits());
  EXPECT_EQ(op::abs(_1 + 0x1.00001p-11F)(1_h).bits(), 0x3C01);
  EXPECT_EQ(op::fma(_1, 1e5, -99999.0F)(1_h).bits(), 0x3C00);
  EXPECT_FALSE((op::abs(_1) == 0.1)(0.1_h));
  EXPECT_EQ(op::mul(_1, 0.5F)(70000).bits(), (35000_h).bits());
  EXPECT_EQ(op::abs(_1 * (2047.5 - 0x1p-26))(1_h).bits(), 0x67FF);
  EXPECT_EQ((op::abs(_1) * (2047.5 - 0x1p-26))(1_h).bits(), 0x67FF);
}

TEST(Expressions, CompareOnEitherSideOfAPlaceholder) {
  const auto size = op::abs(_1);
  for (const int y : {1, 2, 3}) {
#define COMPARE(symbol)                                     \
  EXPECT_EQ((size symbol _2)(-2_h, half16(y)), 2 symbol y); \
  EXPECT_EQ((_2 symbol size)(-2_h, half16(y)), y symbol 2);
    COMPARE(==) COMPARE(!=) COMPARE(<) COMPARE(<=) COMPARE(>) COMPARE(>=)
  }
}

TEST(Expressions, ServeAsPredicatesAndMasks) {
  auto x = to_device<half16>(reference::every_half());
  EXPECT_EQ(thrust::count_if(x.begin(), x.end(), op::isnan(_1) || op::isinf(_1)), 2048);
  EXPECT_EQ(thrust::count_if(x.begin(), x.end(), !op::signbit(_1) && _1 < 0.5F), 0x3800);
  EXPECT_EQ(((_1 > 0) * +op::sqrt(_2))(1_h, 9_h), 3_h);
  EXPECT_EQ(((_1 > 0) * +op::sqrt(_2))(-1_h, 9_h), 0_h);
  EXPECT_EQ((((op::lround(_1) % 4) | 8) ^ (op::lround(_1) & 1))(7_h), 10);
}

TEST(Expressions, ServeAsComparatorsAndInIterators) {
  auto x = to_device<half16>({0xC200, 0x3C00, 0xC000});
  thrust::sort(x.begin(), x.end(), op::abs(_1) < op::abs(_2));
  EXPECT_EQ(to_bits(x), (std::vector<Bits>{0x3C00, 0xC000, 0xC200}));

  auto with_nans = to_device<half16>({0x7E00, 0x0000, 0x8000, 0xFE00});
  thrust::sort(with_nans.begin(), with_nans.end(), !op::total_order(_2, _1));
  EXPECT_EQ(to_bits(with_nans), (std::vector<Bits>{0xFE00, 0x8000, 0x0000, 0x7E00}));

  const auto squares = thrust::make_transform_iterator(x.begin(), op::pow(_1, 2));
  EXPECT_EQ(thrust::reduce(squares, squares + 3), 14_h);
}

TEST_F(Thrust, WorksInTheTypeOfTheInitialValue) {
  const half16 x[] = {2048, 1};
  float sums[2] = {};
  thrust::inclusive_scan(x, x + 2, sums, 0.0F, thrust::plus<float>{});
  EXPECT_EQ(sums[1], 2049);
  EXPECT_EQ(thrust::inner_product(x, x + 2, x, 0.0F), 2048 * 2048 + 1);
}

TEST(Expressions, WorkOnPairs) {
  const h16::half16x2 result = (op::sqrt(_1 * _1) * 0.5F + 1)(h16::half16x2(-4_h, 6_h));
  EXPECT_EQ(result.lo(), 3_h);
  EXPECT_EQ(result.hi(), 4_h);
}

}  // namespace

#endif
