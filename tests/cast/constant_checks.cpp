// What the compiler can check: casts as constant expressions, the other 16-bit types, and the names of dtypes.
#include "cast/each_type.hpp"
#include "half16/array.hpp"
#include "reference/exact.hpp"
#include "support/bits.hpp"

namespace {

using h16::cast;
using h16::dtype;
using h16::half16;
using h16::parse_dtype;
using h16::rounding;
using h16::detail::conditional;
using support::bit_cast;

template <class T>
using BitsOf =
    conditional<sizeof(T) == 1, std::uint8_t,
                conditional<sizeof(T) == 2, std::uint16_t, conditional<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

constexpr std::array<exact::Bits, 8> edges(const exact::Type& type) {
  if (type.kind == exact::Kind::boolean) return {0, 1};
  const exact::Bits sign = type.sign();
  if (type.kind != exact::Kind::floating) return {0, 1, sign - 1, sign, sign + 1, type.all_bits(), 2049, 65520};
  const exact::Bits two_and_a_half = sign / 2 + type.hidden_bit() / 4;
  const exact::Bits infinity = type.infinity();
  return {sign,        1, two_and_a_half, sign + two_and_a_half, two_and_a_half + 1, infinity - 1, sign + infinity,
          infinity + 1};
}

template <class From, class To>
constexpr bool is_exact(const exact::Type& from, const exact::Type& to) {
  for (const exact::Bits edge : edges(from)) {
    const auto bits = static_cast<BitsOf<From>>(edge);
    for (const exact::Mode mode : exact::modes) {
      const To y = cast_in_mode<To>(bit_cast<From>(bits), mode);
      if (bit_cast<BitsOf<To>>(y) != exact::cast(from, to, mode, bits)) return false;
    }
  }
  return true;
}

template <std::size_t Place, class From, class... To>
constexpr bool are_exact() {
  std::size_t to = 0;
  return (is_exact<From, To>(exact::types[Place], exact::types[to++]) && ...);
}

template <class... T, std::size_t... Place>
constexpr bool are_exact(TypeList<T...> /*types*/, std::index_sequence<Place...> /*places*/) {
  return (std::bool_constant<are_exact<Place, T, T...>()>::value && ...);
}
static_assert(are_exact(CastTypes{}, std::make_index_sequence<exact::types.size()>{}));

// Casts that go wrong on the way through a third type, or differ between a CPU's and a GPU's own instructions.
static_assert(cast<std::uint8_t>(254.95F) == 254 && cast<float>(2049) == 2049);
static_assert(cast<half16>(2047.5 - 0x1p-26).bits() == 0x67FF);
static_assert(cast<float>(0x8000008000000001U) == 0x1.000002p63F);
static_assert(cast<int>(half16::from_bits(0x7E00)) == 0 && cast<int>(half16::from_bits(0x7C00)) == 2147483647);
static_assert(cast<bool>(0.5) && cast<bool>(half16::from_bits(0x7E00)) && !cast<bool>(-0.0F) && cast<bool>(256));
static_assert(cast<std::uint8_t>(300) == 255 && cast<std::uint64_t>(-1) == 0 && cast<long long>('a') == 97);
static_assert(cast<int>(2.5, rounding::nearest_even) == 2 && cast<int>(-2.5, rounding::nearest_away) == -3);

using h16::bfloat16;
using E4M3 = h16::float8_e4m3;
using E5M2 = h16::float8_e5m2;
static_assert(cast<E4M3>(1 + 0x1p-4 + 0x1p-40) == 1.125F && E4M3(1 + 0x1p-4L + 0x1p-40L) == 1.125F);
static_assert(cast<E4M3>(464).bits() == 0x7E && cast<E4M3>(465).bits() == 0x7F &&
              h16::saturate_cast<E4M3>(465) == 448.0F);
static_assert(cast<E5M2>(61439).bits() == 0x7B && cast<E5M2>(61440).bits() == 0x7C);
static_assert(h16::saturate_cast<E4M3>(449, rounding::upward) == 448.0F &&
              h16::saturate_cast<std::int8_t>(-1e9) == -128);
static_assert(h16::saturate_cast<Builtin>(1e9F) == Builtin(65504) && cast<bfloat16>(0x40400001).bits() == 0x4E81);
static_assert(h16::scaled_cast<E4M3>(0.0F, 0.0F).bits() == 0 && h16::scaled_cast<E5M2>(-0.0F, 0.0F).bits() == 0x80);
static_assert(cast<int>(2.25F, static_cast<rounding>(9)) == 2 && cast<half16>(2049, static_cast<rounding>(-1)) == 2048);
static_assert(h16::scaled_cast<E4M3>(3.0F, 0.001F) == 448.0F && h16::scaled_cast<half16>(E5M2(3), 0.5F) == 1.5F);
static_assert(h16::round_stochastic<bfloat16>(256.5F, 0x3FFFFFFF) == 258 &&
              h16::round_stochastic<E5M2>(9, 1U << 31) == 8.0F);

static_assert(sizeof(E4M3) == 1 && std::is_trivial_v<E4M3> && std::is_standard_layout_v<E5M2>);
static_assert(!std::is_convertible_v<int, E4M3> && !std::is_convertible_v<E4M3, E5M2> &&
              !std::is_convertible_v<E4M3, half16>);
static_assert(E4M3(E5M2(half16(E4M3(bfloat16(18))))) == 16.0F && static_cast<int>(E4M3::from_bits(0xFF)) == 0);

template <class T>
constexpr bool is_unequal_to_itself(T x) {
  const T copy = x;
  return x != copy;
}

template <class T, class Limits = std::numeric_limits<T>>
constexpr bool has_limits(float max, float min, float denorm_min, float epsilon, int max_exponent, bool has_infinity) {
  return Limits::max() == max && Limits::lowest() == -max && Limits::min() == min &&
         Limits::denorm_min() == denorm_min && Limits::epsilon() == epsilon && Limits::max_exponent == max_exponent &&
         Limits::has_infinity == has_infinity && is_unequal_to_itself(Limits::quiet_NaN()) &&
         is_unequal_to_itself(Limits::signaling_NaN());
}
static_assert(has_limits<E4M3>(448, 0x1p-6F, 0x1p-9F, 0.125F, 9, false));
static_assert(has_limits<E5M2>(57344, 0x1p-14F, 0x1p-16F, 0.25F, 16, true));

static_assert(h16::float2half_rz(1e9F).bits() == 0x7BFF && h16::float2half_rz(-1.0009F).bits() == 0xBC00);
static_assert(h16::float2half_ru(0x1p-149F).bits() == 0x0001 && h16::float2half_ru(-1e9F).bits() == 0xFBFF);
static_assert(h16::float2half_rd(1.0009F).bits() == 0x3C00 && h16::float2half_rd(-1.0001F).bits() == 0xBC01);

static_assert(h16::round_stochastic(2048.5F, 0x3FFFFFFF).bits() == 0x6801);
static_assert(h16::round_stochastic(2048.5F, 0x40000000).bits() == 0x6800);
// Results must repeat from one release to the next.
static_assert(h16::stochastic_bits(0, 0) == 0x59E7DC65 && h16::stochastic_bits(0, 1) == 0xEB8818AA);
static_assert(h16::stochastic_bits(42, 0x10000000005) == 0x5E35DE7B);

static_assert(cast<half16>(Builtin(-1.5F)).bits() == 0xBE00 && cast<Builtin>(half16(3)) == 3);
static_assert(cast<half16>(cast<Builtin>(half16::from_bits(0xFC01))).bits() == 0xFC01);
static_assert(cast<int>(cast<Builtin>(2049, rounding::upward)) == 2050 && cast<std::int8_t>(Builtin(1000)) == 127);

constexpr bool names_agree() {
  for (std::size_t i = 0; i < exact::types.size(); ++i) {
    const auto type = static_cast<dtype>(i);
    const exact::Type& known = exact::types[i];
    if (parse_dtype(known.name) != type || dtype_name(type) != known.name || dtype_size(type) != known.size())
      return false;
  }
  return true;
}
static_assert(names_agree());
static_assert(dtype_name(static_cast<dtype>(15)).empty() && dtype_size(static_cast<dtype>(-1)) == 0);

constexpr bool all_parse_as(std::optional<dtype> type, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (parse_dtype(name) != type) return false;
  }
  return true;
}
static_assert(all_parse_as(dtype::float16,
                           {"Float16", "HALF", "f2", "<f2", "=f2", "np.half", "NumPy.float16", " half\n"}));
static_assert(all_parse_as(dtype::boolean, {"Bool", "boolean", "np.bool_", "|b1", "?"}));
static_assert(all_parse_as(dtype::uint8, {"UInt8", "ubyte", "|u1"}) && all_parse_as(dtype::int64, {"i8", "longlong"}));
static_assert(all_parse_as(dtype::float32, {"single", "<f4"}) && all_parse_as(dtype::float64, {"Double", "f8"}));
static_assert(all_parse_as(std::nullopt, {"", " ", "np.", "<", "float", "int", "float1", "float166", ">f2", "<U4",
                                          "float16 half", "np.np.half", std::string_view("half\0", 5)}));

static_assert(all_parse_as(dtype::bfloat16, {"BFloat16", "torch.bfloat16", "ml_dtypes.bfloat16"}));
static_assert(parse_dtype("float8_e4m3") == dtype::float8_e4m3 && parse_dtype("bf16") == dtype::bfloat16);
static_assert(parse_dtype("torch.float8_e4m3fn") == dtype::float8_e4m3 && parse_dtype("torch.half") == dtype::float16);
static_assert(all_parse_as(std::nullopt, {"ml_dtypes.float8_e4m3", "float8_e4m3fnuz", "float8_e4m3b11fnuz",
                                          "torch.float8_e5m2fnuz", "F8_E4M3FNUZ", "float8", "torch.float"}));

// safetensors counts bits, in capitals, and NumPy bytes. A spelling that may mean another type is refused.
constexpr bool safetensors_names_agree() {
  int i = 0;
  for (const char* name : {"BOOL", "I8", "U8", "I16", "U16", "I32", "U32", "I64", "U64", "F16", "F32", "F64", "BF16",
                           "F8_E4M3", "F8_E5M2"}) {
    if (parse_dtype(name) != static_cast<dtype>(i++)) return false;
  }
  return true;
}
static_assert(safetensors_names_agree() && parse_dtype(" I8\n") == dtype::int8 && parse_dtype("u8") == dtype::uint64);
static_assert(all_parse_as(std::nullopt,
                           {"I1",    "I2",  "I4",   "U1",     "U2",  "U4",   "F4",  "F8",  "Byte",    "<I8",
                            "np.I8", "<U8", "<U16", "np.U32", "f16", "<f16", "i16", "f32", "F8_E8M0", "C64"}));
static_assert(parse_dtype("F2") == dtype::float16 && parse_dtype("<F4") == dtype::float32);

// Classes that convert to a number. As a float, above_tie is the tie between 0x3C00 and 0x3C01.
constexpr double above_tie = 0x1.0020000001p0;
template <class T>
struct Holding {
  constexpr operator T() const { return static_cast<T>(above_tie); }
};
struct AlsoDouble : Holding<float> {
  constexpr explicit operator double() const { return above_tie; }
};
struct AlsoHalf16 : Holding<float> {
  constexpr operator half16() const { return 7; }
};
struct OnlyExplicit {
  explicit operator float() const;
};
struct FloatAndDouble : Holding<float>, Holding<double> {};
struct Derived : half16 {};
static_assert(half16(Holding<float>{}).bits() == 0x3C00 && h16::bfloat16(Holding<float>{}).bits() == 0x3F80);
static_assert(h16::float8_e5m2(Holding<float>{}).bits() == 0x3C);
static_assert(half16(Holding<double>{}).bits() == 0x3C01 && half16(Holding<long double>{}).bits() == 0x3C01);
static_assert(half16(AlsoDouble{}).bits() == 0x3C01 && half16(FloatAndDouble{}).bits() == 0x3C01);
static_assert(half16(AlsoHalf16{}) == 7 && half16(Derived{half16::from_bits(0x7C01)}).bits() == 0x7C01);
static_assert(!std::is_constructible_v<half16, OnlyExplicit> && !std::is_convertible_v<Holding<float>, half16>);

}  // namespace
