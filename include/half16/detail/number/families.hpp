// Which types share each of our formats, and the questions that generic code asks of a type.
#pragma once

#include "../format/description.hpp"

#if HALF16_CUDA
#include <cuda_fp16.h>
#endif

// The header that defines one of CUDA's types may come before or after this one, or never.
// NOLINTBEGIN(bugprone-reserved-identifier)
#if !HALF16_CUDA
struct __half;
struct __half2;
struct float2;
#endif
struct __nv_bfloat16;
struct __nv_bfloat162;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier)

namespace h16 {

// Every format is declared here, so that no answer below depends on which headers came first. bfloat16.hpp and
// float8.hpp add the definitions and the functions.
class half16;
class half16x2;
class bfloat16;
class bfloat16x2;
class float8_e4m3;
class float8_e5m2;

namespace detail {

// _Float16, std::float16_t and __fp16 are known by their encoding of 1: which of those names exist varies by compiler.
template <class T, class Format, only_if<sizeof(static_cast<T>(1)) == sizeof(typename Format::bits)> = 0>
HALF16_INLINE constexpr bool encodes_one_as(int /*preferred*/) {
  return bit_cast<typename Format::bits>(static_cast<T>(1)) == Format::one;
}
template <class T, class Format>
HALF16_INLINE constexpr bool encodes_one_as(long /*otherwise*/) {
  return false;
}
template <class T, class Format, class = int>
inline constexpr bool is_built_in_as = false;
template <class T, class Format>
inline constexpr bool is_built_in_as<T, Format, only_if<!__is_class(T) && !__is_union(T) && !__is_enum(T)>> =
    encodes_one_as<T, Format>(0);

template <class T>
struct family_of<T, only_if<is_one_of<T, half16, half16x2, __half, __half2> || is_built_in_as<T, binary16>>>
    : family<binary16, half16, half16x2, __half, __half2> {};

template <class T>
inline constexpr bool is_built_in_bfloat16 = is_built_in_as<T, bfloat16_format>;
// In older compilers __bf16 is only storage, and so has no 1 to be known by.
#if !HALF16_CUDA && (defined(__clang__) ? defined(__ARM_FEATURE_BF16) || (__clang_major__ >= 15 && defined(__SSE2__)) \
                                        : __GNUC__ >= 10 && defined(__aarch64__))
template <>
inline constexpr bool is_built_in_bfloat16<__bf16> = true;
#endif

template <class T>
struct family_of<T,
                 only_if<is_one_of<T, bfloat16, bfloat16x2, __nv_bfloat16, __nv_bfloat162> || is_built_in_bfloat16<T>>>
    : family<bfloat16_format, bfloat16, bfloat16x2, __nv_bfloat16, __nv_bfloat162> {};

template <class T>
using single_of = typename family_of<T>::single;
template <class T>
using pair_for = typename family_of<T>::pair;

template <class T>
inline constexpr bool is_single = is_one_of<T, half16, bfloat16>;
template <class T>
inline constexpr bool is_ours = is_single<T> || is_one_of<T, half16x2, bfloat16x2>;

template <class T>
inline constexpr bool is_pair = is_one_of<T, pair_for<T>, typename family_of<T>::cuda_pair>;  // half16x2, __half2
template <class T>
inline constexpr bool is_cudas = is_one_of<T, typename family_of<T>::cuda_single, typename family_of<T>::cuda_pair>;
template <class T>
inline constexpr bool holds_halves = is_ours<T> || is_cudas<T>;
template <class T>
inline constexpr bool is_half = !is_same<single_of<T>, no_type> && !is_pair<T>;  // half16, __half, _Float16
template <class T>
inline constexpr bool is_foreign_half = is_half<T> && !is_single<T>;

template <class T>
inline constexpr bool is_float8 = false;  // float8_e4m3, __nv_fp8_e4m3
// For one of CUDA's float8, ours of the same format. Any other type stands for itself. The float8 have no `single` in
// their family, because that would bring them the arithmetic of the 16-bit types.
template <class T>
struct our_float8 {
  using type = T;
};

#define HALF16_FLOAT8_FAMILY(Format, Ours, Cudas) \
  template <>                                     \
  inline constexpr bool is_float8<Ours> = true;   \
  template <>                                     \
  inline constexpr bool is_float8<Cudas> = true;  \
  template <>                                     \
  struct family_of<Ours> : family<Format> {       \
    using cuda_float8 = Cudas;                    \
  };                                              \
  template <>                                     \
  struct family_of<Cudas> : family<Format> {};    \
  template <>                                     \
  struct our_float8<Cudas> {                      \
    using type = Ours;                            \
  };
HALF16_FLOAT8_FAMILY(e4m3_format, float8_e4m3, __nv_fp8_e4m3)
HALF16_FLOAT8_FAMILY(e5m2_format, float8_e5m2, __nv_fp8_e5m2)
#undef HALF16_FLOAT8_FAMILY

template <class T>
inline constexpr bool is_foreign_float8 = !is_same<typename our_float8<T>::type, T>;
template <class T>
inline constexpr bool is_our_float8 = is_float8<T> && !is_foreign_float8<T>;

template <class T>
inline constexpr bool is_narrow = is_single<T> || is_our_float8<T>;  // ours, with from_bits and one value
template <class T>
inline constexpr bool is_foreign_narrow = is_foreign_half<T> || is_foreign_float8<T>;

template <class T>
inline constexpr bool is_accumulator = false;

// An array of our type may really hold CUDA's.
template <class H>
HALF16_INLINE uint16 bits_at(const H* element) {
  uint16 bits = 0;
  HALF16_COPY_BYTES(&bits, element, sizeof bits);
  return bits;
}

// Our type with the bits of T, or else T.
template <class T>
using ours = conditional<is_pair<T>, pair_for<T>, conditional<is_half<T>, single_of<T>, typename our_float8<T>::type>>;

}  // namespace detail
}  // namespace h16
