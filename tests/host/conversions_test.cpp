// Conversions to and from the format under test. The inputs are built from their results, so the right answer needs no
// rounding.
#include <cfenv>
#include <cstring>
#include <limits>

#include "host/subject.hpp"
#include "reference/binary16.hpp"
#include "support/each_path.hpp"
#include "support/guarded.hpp"

namespace {

using reference::Bits;
using reference::infinity;

constexpr Bits quiet_bit = reference::least_normal / 2;

template <class From, class To>
struct Conversions {
  std::vector<From> in;
  std::vector<To> out;

  void add(From input, To output) {
    in.push_back(input);
    out.push_back(output);
  }
};

template <class From, class To>
using Converter = void (*)(const From*, To*, std::size_t);

// A NaN or infinity of float or double, whose fraction starts with that of `half` and ends with `low_bits`.
template <class T>
T not_finite(Bits half, unsigned low_bits = 0) {
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  const Word sign = Word{half} >> 15 << (8 * sizeof(T) - 1);
  const Word exponent = ~Word{0} >> 1 >> fraction_bits << fraction_bits;
  const Word word =
      sign | exponent | Word{half} % reference::least_normal << (fraction_bits - reference::fraction_bits) | low_bits;
  T value = 0;
  std::memcpy(&value, &word, sizeof value);
  return value;
}

// A long double's layout differs between targets, so its NaNs come from quiet doubles.
template <class T>
T nan_like(Bits half, unsigned low_bits = 0) {
  return not_finite<std::conditional_t<std::is_same_v<T, float>, float, double>>(half, low_bits);
}

// The cases have subnormal floats in them, which a cell that flushes could not work out.
struct DefaultEnvironment {
  DefaultEnvironment() {
    std::fegetenv(&before);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultEnvironment() { std::fesetenv(&before); }

  std::fenv_t before{};
};

template <class T>
Conversions<T, Bits> float_narrowings() {
  const DefaultEnvironment unflushed;
  using Limits = std::numeric_limits<T>;
  Conversions<T, Bits> cases;
  const auto add_both_signs = [&](T input, int output) {
    cases.add(input, static_cast<Bits>(output));
    cases.add(-input, reference::negated(static_cast<Bits>(output)));
  };
  for (Bits x = 0; x < infinity; ++x) {
    const auto value = static_cast<T>(reference::to_double(x));
    const auto midpoint = static_cast<T>(reference::midpoint_above(x));
    add_both_signs(value, x);
    add_both_signs(std::nextafter(midpoint, T{0}), x);
    add_both_signs(midpoint, x + x % 2);
    add_both_signs(std::nextafter(midpoint, Limits::max()), x + 1);
  }
  for (int exponent = reference::max_exponent + 1; exponent < Limits::max_exponent; exponent += 1 + exponent / 256) {
    add_both_signs(std::ldexp(T{1}, exponent), infinity);
    add_both_signs(std::ldexp(T{1}, -reference::fraction_bits - exponent), 0);
  }
  add_both_signs(Limits::denorm_min(), 0);
  add_both_signs(Limits::min(), Limits::min_exponent - 1 == reference::min_exponent ? reference::least_normal : 0);
  for (const T huge : {Limits::max(), Limits::infinity()}) add_both_signs(huge, infinity);
  for (const Bits x : reference::every_half()) {
    if (reference::magnitude(x) < infinity) continue;
    for (const unsigned low_bits : {1U, 0x1FFFU}) cases.add(nan_like<T>(x, low_bits), x | quiet_bit);
    if (reference::is_nan(x)) cases.add(nan_like<T>(x), x | quiet_bit);
  }
  return cases;
}

template <class T>
Conversions<Bits, T> float_widenings() {
  const DefaultEnvironment unflushed;
  Conversions<Bits, T> cases;
  // A bfloat16 is the top half of its float, even if it is a signalling NaN.
  const Bits quieting = reference::is_bfloat16 && std::is_same_v<T, float> ? 0 : quiet_bit;
  for (const Bits x : reference::every_half()) {
    cases.add(x, reference::is_nan(x) ? nan_like<T>(x | quieting) : static_cast<T>(reference::to_double(x)));
  }
  return cases;
}

// A long double holds every integer.
Bits nearest(long double x) {
  const Bits below = reference::truncated(static_cast<double>(x));
  if (reference::magnitude(below) == infinity) return below;
  const double midpoint = reference::midpoint_above(reference::magnitude(below));
  return static_cast<Bits>(below + (std::fabs(x) == midpoint ? below % 2 : std::fabs(x) > midpoint));
}

// Every integer up to well past the largest half16, and those around each larger power of two.
template <class T>
Conversions<T, Bits> integer_narrowings() {
  Conversions<T, Bits> cases;
  const auto add_around = [&](std::uint64_t centre, std::uint64_t reach) {
    for (std::uint64_t word = centre - reach; word != centre + reach; ++word) {
      cases.add(static_cast<T>(word), nearest(static_cast<long double>(static_cast<T>(word))));
    }
  };
  add_around(0, sizeof(T) == 1 ? 256 : 66000);
  for (int bit = 16; bit < 64; ++bit) {
    add_around(std::uint64_t{1} << bit, 2);
    add_around(-(std::uint64_t{1} << bit), 2);
  }
  return cases;
}

template <class T>
Conversions<Bits, T> integer_widenings() {
  using Limits = std::numeric_limits<T>;
  Conversions<Bits, T> cases;
  for (const Bits x : reference::every_half()) {
    const double value = reference::is_nan(x) ? 0 : reference::to_double(x);
    cases.add(x, value <= static_cast<double>(Limits::min())   ? Limits::min()
                 : value >= static_cast<double>(Limits::max()) ? Limits::max()
                                                               : static_cast<T>(value));
  }
  return cases;
}

template <class T>
bool identical(const T& a, const T& b) {
  // The x87 format has 10 bytes, and padding after them.
  const std::size_t bytes = std::numeric_limits<T>::digits == 64 && sizeof(T) > 8 ? 10 : sizeof(T);
  return std::memcmp(reinterpret_cast<const char*>(&a), reinterpret_cast<const char*>(&b), bytes) == 0;
}

// "" if all are right, and otherwise the first that is not.
template <class From, class To>
std::string first_wrong(const Conversions<From, To>& cases, const To* got) {
  for (std::size_t i = 0; i < cases.out.size(); ++i) {
    if (identical(got[i], cases.out[i])) continue;
    std::ostringstream text;
    text << std::hexfloat << std::hex << std::showbase << +cases.in[i] << " of " << sizeof(From) << " bytes gives "
         << +got[i] << " of " << sizeof(To) << ", not " << +cases.out[i];
    return text.str();
  }
  return "";
}

template <class From, class To>
void check_in_every_rounding_mode(Converter<From, To> convert, const Conversions<From, To>& cases) {
  for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::vector<To> got(cases.out.size(), To{90});
    std::fesetround(mode);
    convert(cases.in.data(), got.data(), got.size());
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(first_wrong(cases, got.data()), "") << "in rounding mode " << mode;
  }
}

template <class From, class To>
void check_between_guards(Converter<From, To> convert, const Conversions<From, To>& cases) {
  Guarded<From> input;
  Guarded<To> output;
  for (std::size_t size = 0; size <= longest_guarded_array; ++size) {
    Conversions<From, To> rows;
    for (std::size_t i = 0; i < size; ++i) rows.add(cases.in[i * 311], cases.out[i * 311]);
    for (const Edge edge : edges) {
      To* got = output.place(std::vector<To>(size, To{90}), edge);
      convert(input.place(rows.in, edge), got, size);
      ASSERT_EQ(first_wrong(rows, got), "");
      ASSERT_TRUE(output.surroundings_are_intact()) << size << " elements";
    }
  }
}

template <class T>
void check_scalars() {
  if constexpr (std::is_integral_v<T>) {
    check_in_every_rounding_mode(subject::narrow<T>, integer_narrowings<T>());
    check_in_every_rounding_mode(subject::widen<T>, integer_widenings<T>());
  } else {
    check_in_every_rounding_mode(subject::narrow<T>, float_narrowings<T>());
    check_in_every_rounding_mode(subject::widen<T>, float_widenings<T>());
  }
}

template <class From, class To>
void check_arrays(Converter<From, To> convert, const Conversions<From, To>& cases) {
  check_in_every_rounding_mode(convert, cases);
  check_between_guards(convert, cases);
}

TEST(ScalarConversions, Float) { check_scalars<float>(); }
TEST(ScalarConversions, Double) { check_scalars<double>(); }
TEST(ScalarConversions, LongDouble) { check_scalars<long double>(); }

TEST(ScalarConversions, Integers) {
  check_scalars<std::int8_t>();
  check_scalars<std::uint8_t>();
  check_scalars<std::int16_t>();
  check_scalars<std::uint16_t>();
  check_scalars<std::int32_t>();
  check_scalars<std::uint32_t>();
  check_scalars<std::int64_t>();
  check_scalars<std::uint64_t>();
}

using ArrayConversions = OnEachPath;
HALF16_ON_EACH_PATH(ArrayConversions);

TEST_P(ArrayConversions, Float) {
  check_arrays(subject::narrow_array<float>, float_narrowings<float>());
  check_arrays(subject::widen_array<float>, float_widenings<float>());
}

}  // namespace
