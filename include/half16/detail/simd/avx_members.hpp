// The operations that AVX2 and AVX-512 spell alike. avx2.hpp and avx512.hpp each include this inside their struct, with
// HALF16_AVX as the head of a function and HALF16_REG and HALF16_FLAG as the constraints of a register and of a mask.

using scalar = float;
using reals = float __attribute__((vector_size(sizeof(word))));
using uint64x2 = uint64 __attribute__((vector_size(16)));
using word_pairs = uint64 __attribute__((vector_size(sizeof(word))));
static constexpr bool has_nearest_away = false;
static constexpr bool has_estimates = true;

// Work::run<F> is HALF16_INLINE, so this compiles it for the target, and users pass no -m flag.
template <class Work, class... Args>
#if defined(__clang__)
__attribute__((internal_linkage))  // Clang then inlines a step of a fused function into its only caller.
#else
__attribute__((noclone))  // GCC does not flatten a clone.
#endif
__attribute__((flatten)) HALF16_AVX auto
enter(const Args&... args) {
  return Work::template run<lanes>(args...);
}

HALF16_X86_SPLAT(HALF16_AVX, HALF16_REG)
HALF16_X86_ARITHMETIC(HALF16_AVX, __asm__, "ps", HALF16_REG, HALF16_REG HALF16_OR_MEMORY, HALF16_FLAG)

#define HALF16_OF_ONE(name, mnemonic)                                        \
  HALF16_AVX void name(word& r, const word& a) {                             \
    __asm__(mnemonic HALF16_OPERANDS_2 : "=" HALF16_REG(r) : HALF16_REG(a)); \
  }
#define HALF16_OF_TWO(name, mnemonic) \
  HALF16_X86_INSTRUCTION(HALF16_AVX, __asm__, name, word, mnemonic, HALF16_REG, HALF16_REG(a), HALF16_REG(b))
HALF16_OF_ONE(sqrt, "vsqrtps")
HALF16_OF_ONE(to_float, "vcvtdq2ps")
HALF16_OF_ONE(truncate_in_range, "vcvttps2dq")
HALF16_OF_ONE(odd_lanes, "vmovshdup")
HALF16_OF_TWO(low_product, "vpmulld")
HALF16_OF_TWO(even_products, "vpmuldq")
HALF16_OF_TWO(least, "vpminsd")
HALF16_OF_TWO(greatest, "vpmaxsd")
HALF16_OF_TWO(shift_right, "vpsravd")
HALF16_OF_TWO(unsigned_shift_right, "vpsrlvd")
HALF16_OF_TWO(wrapping_shift_left, "vpsllvd")
#undef HALF16_OF_TWO
#undef HALF16_OF_ONE

HALF16_AVX void broadcast(word& r, uint32 n) { r = word{} + n; }

HALF16_AVX void splat(packed_halves& r, uint16 value) {
  word pairs{};
  splat(pairs, value * 0x10001U);
  r = reinterpret_cast<packed_halves>(pairs);
}

// As signed numbers.
HALF16_AVX void greatest(packed_halves& r, const packed_halves& a, const packed_halves& b) {
  __asm__("vpmaxsw" HALF16_OPERANDS_3 : "=" HALF16_REG(r) : HALF16_REG(a), HALF16_REG(b));
}

// The elements of a and b by turns.
using eight_halves = uint16 __attribute__((vector_size(16)));
HALF16_AVX void zip(eight_halves& low, eight_halves& high, const eight_halves& a, const eight_halves& b) {
  __asm__("vpunpcklwd" HALF16_OPERANDS_3 : "=" HALF16_REG(low) : HALF16_REG(a), HALF16_REG(b));
  __asm__("vpunpckhwd" HALF16_OPERANDS_3 : "=" HALF16_REG(high) : HALF16_REG(a), HALF16_REG(b));
}

// AVX-512 takes four bits of the index, so a table that is indexed by three has its eight entries twice.
HALF16_AVX void one_of_eight(word& r, const uint32* table, const word& index) {
  word entries{};
  __builtin_memcpy(&entries, table, sizeof entries);
  __asm__("vpermps" HALF16_OPERANDS_3 : "=" HALF16_REG(r) : HALF16_REG(index), HALF16_REG HALF16_OR_MEMORY(entries));
}

HALF16_AVX short greatest_of(const packed_halves& a) {
  uint64x2 parts[width / 4];
  __builtin_memcpy(&parts, &a, sizeof a);
  uint64x2 all = parts[0];
  for (int i = 1; i < width / 4; ++i) __asm__("vpmaxsw" HALF16_OPERANDS_3 : "=x"(all) : "x"(all), "x"(parts[i]));
  __asm__("vphminposuw" HALF16_OPERANDS_2 : "=x"(all) : "x"(all ^ 0x7FFF7FFF7FFF7FFF));
  return short(all[0] ^ 0x7FFF);
}

HALF16_AVX void widen(word& r, const halves& x, binary16) {
  __asm__("vcvtph2ps" HALF16_OPERANDS_2 : "=" HALF16_REG(r) : HALF16_REG HALF16_OR_MEMORY(x));
}
HALF16_AVX void narrow(halves& r, const word& a, binary16) {
  __asm__("vcvtps2ph {$0, %1, %0|%0, %1, 0}" : "=" HALF16_REG(r) : HALF16_REG(a));
}

HALF16_AVX void widen(word& r, const halves& x, bfloat16_format) {
  __asm__("vpmovzxwd" HALF16_OPERANDS_2 : "=" HALF16_REG(r) : HALF16_REG HALF16_OR_MEMORY(x));
  r <<= 16;
}
HALF16_AVX void narrow_to(void* to, const word& a, bfloat16_format format) {
  halves x{};
  narrow(x, a, format);
  __builtin_memcpy(to, &x, sizeof x);
}

// A streaming store goes around the cache, and needs an address that is a multiple of its size.
template <bool Streams, class Register>
HALF16_AVX void write(void* to, const Register& a) {
  if constexpr (Streams) {
    __asm__("vmovntdq" HALF16_OPERANDS_2 : "=m"(*static_cast<char(*)[sizeof a]>(to)) : HALF16_REG(a));
  } else {
    __builtin_memcpy(to, &a, sizeof a);
  }
}

// NOLINTBEGIN(bugprone-branch-clone): the check does not read assembly.
template <class T>
HALF16_AVX void extend(word& r, const T* from) {
  if constexpr (sizeof(T) == 1) {
    uint64x2 loaded{};
    if constexpr (width == 8) {
      uint64 bytes = 0;
      __builtin_memcpy(&bytes, from, sizeof bytes);
      loaded = uint64x2{bytes, 0};
    } else {
      __builtin_memcpy(&loaded, from, sizeof loaded);
    }
    HALF16_BY_SIGN(T, "vpmovsxbd", "vpmovzxbd", HALF16_OPERANDS_2 : "=" HALF16_REG(r) : HALF16_REG(loaded))
  } else {
    halves loaded{};
    __builtin_memcpy(&loaded, from, sizeof loaded);
    HALF16_BY_SIGN(T, "vpmovsxwd", "vpmovzxwd", HALF16_OPERANDS_2 : "=" HALF16_REG(r) : HALF16_REG(loaded))
  }
}
// NOLINTEND(bugprone-branch-clone)

// The instruction makes 0x80000000 of whatever is out of range.
HALF16_AVX void truncate(word& r, const word& a) {
  mask is_number{};
  mask is_too_large{};
  word whole{};
  equal(is_number, a, a);
  less_equal(is_too_large, word{} + bit_cast<uint32>(0x1p31F), a);
  truncate_in_range(whole, a);
  repair_truncated(r, whole, is_number, is_too_large);
}

// Bit 3 of the immediate suppresses the inexact exception.
template <rounding Mode>
HALF16_AVX void round(word& r, const word& a) {
  constexpr int mode = Mode == rounding::nearest_even ? 8
                       : Mode == rounding::downward   ? 9
                       : Mode == rounding::upward     ? 10
                                                      : 11;
  __asm__(HALF16_ROUND HALF16_OPERANDS_3 : "=" HALF16_REG(r) : HALF16_REG(a), "n"(mode));
}

template <uint64 Bias>
HALF16_AVX void biased_high_product(word& r, const word& a, const word& b) {
  word even{};
  word odd{};
  word odd_b{};
  even_products(even, a, b);
  odd_lanes(odd, a);
  odd_lanes(odd_b, b);
  even_products(odd, odd, odd_b);
  const auto odd_sum = word_pairs(odd) + Bias;
  interleave(r, word((word_pairs(even) + Bias) >> 31), word(odd_sum + odd_sum));
}
HALF16_AVX void high_product(word& r, const word& a, const word& b) { biased_high_product<0>(r, a, b); }
HALF16_AVX void rounded_high_product(word& r, const word& a, const word& b) {
  biased_high_product<uint64{1} << 30>(r, a, b);
}

// A shift by -1 gives 0, as it must where no bit is dropped.
HALF16_AVX void rounded_shift_right(word& r, const word& a, const word& b) {
  word first_dropped{};
  unsigned_shift_right(first_dropped, a, b - 1);
  shift_right(r, a, b);
  r += first_dropped & 1;
}

HALF16_AVX void shift_left(word& r, const word& a, const word& b) {
  word limit{};
  shift_right(limit, word{} + uint32{highest<int>}, b);
  least(r, a, limit);
  greatest(r, r, ~limit);
  wrapping_shift_left(r, r, b);
}
