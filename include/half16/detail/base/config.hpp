// What the compiler and the target offer. Nothing here includes a header: NVRTC has none.
#pragma once

#if defined(__CUDACC__)
#define HALF16_CUDA 1
#define HALF16_HOST_DEVICE __host__ __device__
#else
#define HALF16_CUDA 0
#define HALF16_HOST_DEVICE
#endif

// Exactly one target is 1, or none where only the portable code applies.
#if defined(__CUDA_ARCH__)
#define HALF16_DEVICE 1
#else
#define HALF16_DEVICE 0
#endif
#if defined(__GNUC__) && defined(__x86_64__) && !HALF16_DEVICE && !defined(HALF16_PORTABLE)
#define HALF16_X86 1
#else
#define HALF16_X86 0
#endif
#if defined(__GNUC__) && defined(__AARCH64EL__) && !HALF16_DEVICE && !defined(HALF16_PORTABLE)
#define HALF16_ARM 1
#else
#define HALF16_ARM 0
#endif

#if HALF16_X86 && defined(__F16C__)
#define HALF16_F16C 1
#else
#define HALF16_F16C 0
#endif

// The linker keeps one copy of an inline function. Naming each copy after the -m flags it was built with keeps one
// file's AVX-512 code from standing in for another file's baseline code.
// HALF16_HAS is 1 for a macro that has expanded to 1, and 0 for the name of one that is not defined.
#define HALF16_SECOND(first, second, ...) second
#define HALF16_SECOND_OF(...) HALF16_SECOND(__VA_ARGS__)
#define HALF16_HAS_1 , 1
#define HALF16_HAS(value) HALF16_SECOND_OF(HALF16_HAS_##value, 0, )
#define HALF16_PASTE(a, b, c, d, e, f) a##b##c##d##e##f
#define HALF16_JOIN(a, b, c, d, e, f) HALF16_PASTE(a, b, c, d, e, f)
#define HALF16_DIGITS(a, b, c, d, e, f) \
  HALF16_JOIN(HALF16_HAS(a), HALF16_HAS(b), HALF16_HAS(c), HALF16_HAS(d), HALF16_HAS(e), HALF16_HAS(f))
#define HALF16_QUOTE(name) #name
#define HALF16_STRING(name) HALF16_QUOTE(name)
#if defined(__aarch64__)
#define HALF16_FLAGS_1                                                                                             \
  HALF16_DIGITS(HALF16_PORTABLE, __ARM_FEATURE_ATOMICS, __ARM_FEATURE_FP16_SCALAR_ARITHMETIC, __ARM_FEATURE_QRDMX, \
                __ARM_FEATURE_SVE, __ARM_FEATURE_SVE2)
#else
#define HALF16_FLAGS_1 HALF16_DIGITS(HALF16_PORTABLE, __SSE3__, __SSSE3__, __SSE4_1__, __SSE4_2__, __POPCNT__)
#endif
#define HALF16_FLAGS_2 HALF16_DIGITS(__LZCNT__, __MOVBE__, __BMI__, __BMI2__, __AVX__, __F16C__)
#define HALF16_FLAGS_3 HALF16_DIGITS(__FMA__, __AVX2__, __AVXVNNI__, __GFNI__, __AVX512F__, __AVX512CD__)
#define HALF16_FLAGS_4 \
  HALF16_DIGITS(__AVX512VL__, __AVX512BW__, __AVX512DQ__, __AVX512VBMI__, __AVX512VBMI2__, __AVX512FP16__)

// Every function expands the name, which is slow, so the usual sets of flags have one ready.
#if !defined(__GNUC__)
#define HALF16_FLAGS_NAME no_m_flags
#elif HALF16_FLAGS_1 + HALF16_FLAGS_2 + HALF16_FLAGS_3 == 0
#define HALF16_FLAGS_NAME no_m_flags
#elif HALF16_FLAGS_1 == 011111 && HALF16_FLAGS_2 == 111111 && HALF16_FLAGS_3 == 110000
#define HALF16_FLAGS_NAME m_x86_64_v3
#else
#define HALF16_FLAGS_NAME HALF16_JOIN(m, HALF16_FLAGS_1, HALF16_FLAGS_2, HALF16_FLAGS_3, HALF16_FLAGS_4, )
#endif

#if defined(__GNUC__)
#define HALF16_PER_FLAGS __attribute__((abi_tag(HALF16_STRING(HALF16_FLAGS_NAME))))
#define HALF16_ALWAYS __attribute__((always_inline))
#define HALF16_NOINLINE __attribute__((noinline))
#define HALF16_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#elif defined(__CUDACC_RTC__)
#define HALF16_PER_FLAGS
#define HALF16_ALWAYS __attribute__((always_inline))
#define HALF16_NOINLINE __noinline__
#define HALF16_UNLIKELY(condition) (condition)
#else
#define HALF16_PER_FLAGS
#define HALF16_ALWAYS
#define HALF16_NOINLINE __declspec(noinline)
#define HALF16_UNLIKELY(condition) (condition)
#endif

// Before a template for both sides that calls what it is given, which may then be host code or device code.
#if defined(__NVCC__)
#define HALF16_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define HALF16_CALLS_EITHER_SIDE
#endif

// Before a loop on a rare path. A kernel has the registers of its greediest call, even one that it never makes.
#if defined(__CUDA_ARCH__)
#define HALF16_ROLLED_ON_GPU _Pragma("unroll 1")
#else
#define HALF16_ROLLED_ON_GPU
#endif

// For inline variables. GCC would otherwise make unique symbols, which keep a shared library from being unloaded.
#if defined(__GNUC__) && defined(__ELF__)
#define HALF16_HIDDEN __attribute__((__visibility__("hidden")))
#else
#define HALF16_HIDDEN
#endif

// HALF16_PROCESS_WIDE defines a variable of which a program and the shared libraries that it links have one copy, even
// under -fvisibility=hidden. It is weak and not inline, since GCC makes a visible inline variable a unique symbol,
// which keeps a shared library from being unloaded.
#if defined(__GNUC__) && defined(__ELF__)
#define HALF16_PROCESS_WIDE __attribute__((__weak__, __visibility__("default")))
#else
#define HALF16_PROCESS_WIDE inline
#endif

// A class whose implicit constructor or destructor does any work carries HALF16_PER_FLAGS itself.
// Every function carries one of these. Users call no always_inline one: GCC refuses to inline that into
// a function that names another architecture, and its address has no tag.
#define HALF16_FUNCTION HALF16_PER_FLAGS HALF16_HOST_DEVICE inline
#define HALF16_HOST_FUNCTION HALF16_PER_FLAGS inline
#define HALF16_OUT_OF_LINE HALF16_PER_FLAGS HALF16_HOST_DEVICE HALF16_NOINLINE  // for templates and members
// Expanding the tag is slow, so long lists of functions go in `inline namespace HALF16_FLAGS_NAME` and carry this.
#define HALF16_LISTED_FUNCTION HALF16_HOST_DEVICE inline
// Code over lanes has no target of its own, and takes that of the loop it is inlined into, even at -O0.
#define HALF16_INLINE HALF16_ALWAYS HALF16_HOST_DEVICE inline
#define HALF16_HOST_INLINE HALF16_ALWAYS inline

// `template <..., class Void = void> HALF16_SAYING("why") f(...) HALF16_REFUSED;` declares an overload that must not be
// called. A static_assert would also stop code that only asks whether a call is valid. GCC quotes the signature.
#if defined(__clang__) && defined(__GNUC__) && !defined(__NVCC__)
#define HALF16_SAYING(message) __attribute__((unavailable(message))) Void
#define HALF16_REFUSED
#else
#define HALF16_SAYING(message) decltype(Void(message))
#define HALF16_REFUSED = delete
#endif

// Device code may only use objects that live on the device.
#if HALF16_DEVICE
#define HALF16_OBJECT [[maybe_unused]] static constexpr __device__
#else
#define HALF16_OBJECT inline constexpr
#endif

namespace h16::detail {

using uint8 = unsigned char;
using uint16 = unsigned short;
using uint32 = unsigned;
using uint64 = unsigned long long;
using int64 = long long;
using size_t = decltype(sizeof(0));

HALF16_INLINE constexpr bool at_compile_time() { return __builtin_is_constant_evaluated(); }

template <class To, class From>
HALF16_INLINE constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

// Whether the compiler knows x, so that portable code on it costs nothing where an instruction would not fold.
template <class T>
HALF16_INLINE constexpr bool is_known([[maybe_unused]] T x) {
#if HALF16_X86 || HALF16_ARM
  return at_compile_time() || __builtin_constant_p(x);
#else
  return at_compile_time();
#endif
}

template <class T>
HALF16_INLINE void forget([[maybe_unused]] T& x) {
#if defined(__GNUC__) && !HALF16_DEVICE
  __asm__("" : "+r"(x));
#endif
}

// Hides where an integer came from, so that -ffast-math cannot reason about the float whose bits it holds.
template <class T>
HALF16_INLINE constexpr T opaque(T x) {
  if (!at_compile_time()) forget(x);
  return x;
}

// memcpy, with no header.
#if defined(__CUDACC_RTC__)
#define HALF16_COPY_BYTES memcpy
#elif defined(__GNUC__)
#define HALF16_COPY_BYTES __builtin_memcpy
#else
#define HALF16_COPY_BYTES copy_bytes
HALF16_INLINE void copy_bytes(void* to, const void* from, size_t n) {
  for (size_t i = 0; i < n; ++i) static_cast<uint8*>(to)[i] = static_cast<const uint8*>(from)[i];
}
#endif

// The position of the highest set bit of x, which is not 0.
HALF16_FUNCTION constexpr int top_bit(uint64 x) {
#if HALF16_DEVICE
  if (!at_compile_time()) return 63 - __clzll(static_cast<int64>(x));
#elif defined(__GNUC__)
  if (!at_compile_time()) return 63 - __builtin_clzll(x);
#endif
  int position = 0;
  while (x >>= 1) ++position;
  return position;
}

}  // namespace h16::detail
