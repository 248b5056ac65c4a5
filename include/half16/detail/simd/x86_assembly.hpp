// How the x86 targets spell the instructions that they share.
#pragma once

// Both assembler dialects, for a user who builds with -masm=intel.
#define HALF16_OPERANDS_2 " {%1, %0|%0, %1}"
#define HALF16_OPERANDS_3 " {%2, %1, %0|%0, %1, %2}"
#define HALF16_OPERANDS_4 " {%3, %2, %1, %0|%0, %1, %2, %3}"

// Offered the choice of memory for an operand, clang always takes it, even if it must store the value first.
#if defined(__clang__)
#define HALF16_OR_MEMORY ""
#else
#define HALF16_OR_MEMORY "m"
#endif

// `head` starts each declaration and `statement` each asm; `suffix` ends the mnemonics; `reg`, `last` and `flag` are
// the constraints for a register, for a last operand and for a mask. min and max return their last operand when either
// is NaN. Operands go in as the target's type `reals`, because GCC reads a float constant from memory, but builds an
// integer one in three instructions, even inside a loop.
#define HALF16_X86_INSTRUCTION(head, statement, name, Result, mnemonic, out, first, second) \
  head void name(Result& r, const word& a, const word& b) {                                 \
    statement(mnemonic HALF16_OPERANDS_3 : "=" out(r) : first, second);                     \
  }
#define HALF16_X86_OF_REALS(head, statement, name, Result, mnemonic, out, reg, last) \
  HALF16_X86_INSTRUCTION(head, statement, name, Result, mnemonic, out, reg(reals(a)), last(reals(b)))
#define HALF16_X86_ARITHMETIC(head, statement, suffix, reg, last, flag)                                \
  HALF16_X86_OF_REALS(head, statement, add, word, "vadd" suffix, reg, reg, last)                       \
  HALF16_X86_OF_REALS(head, statement, sub, word, "vsub" suffix, reg, reg, last)                       \
  HALF16_X86_OF_REALS(head, statement, mul, word, "vmul" suffix, reg, reg, last)                       \
  HALF16_X86_OF_REALS(head, statement, div, word, "vdiv" suffix, reg, reg, last)                       \
  HALF16_X86_OF_REALS(head, statement, less, mask, "vcmplt" suffix, flag, reg, last)                   \
  HALF16_X86_OF_REALS(head, statement, less_equal, mask, "vcmple" suffix, flag, reg, last)             \
  HALF16_X86_OF_REALS(head, statement, equal, mask, "vcmpeq" suffix, flag, reg, last)                  \
  HALF16_X86_INSTRUCTION(head, statement, min, word, "vmin" suffix, reg, reg(reals(b)), reg(reals(a))) \
  HALF16_X86_INSTRUCTION(head, statement, max, word, "vmax" suffix, reg, reg(reals(b)), reg(reals(a)))
// The sum stays a word, or GCC copies and spills more.
#define HALF16_X86_FUSED(head, statement, suffix, reg, last)                                         \
  head void fma(word& a, const word& b, const word& c) {                                             \
    word sum = a;                                                                                    \
    statement("vfmadd213" suffix HALF16_OPERANDS_3 : "+" reg(sum) : reg(reals(b)), last(reals(c)));  \
    a = sum;                                                                                         \
  }                                                                                                  \
  head void fnma(word& a, const word& b, const word& c) {                                            \
    word sum = c;                                                                                    \
    statement("vfnmadd231" suffix HALF16_OPERANDS_3 : "+" reg(sum) : reg(reals(a)), last(reals(b))); \
    a = sum;                                                                                         \
  }

// A pattern is loaded as a float too, and then hidden from -ffast-math, which would confuse the zeros even before that.
#define HALF16_X86_SPLAT(head, reg)                                  \
  head void splat(word& r, uint32 pattern) {                         \
    using loaded = float __attribute__((vector_size(sizeof(word)))); \
    r = word{} + pattern;                                            \
    if (pattern == binary32::sign) {                                 \
      __asm__("" : "+" reg(r));                                      \
    } else if (pattern != 0) {                                       \
      auto constant = loaded(r);                                     \
      __asm__("" : "+" reg(constant));                               \
      r = word(constant);                                            \
    }                                                                \
  }

#define HALF16_BY_SIGN(T, if_signed, if_unsigned, ...) \
  if constexpr (is_signed<T>) {                        \
    __asm__(if_signed __VA_ARGS__);                    \
  } else {                                             \
    __asm__(if_unsigned __VA_ARGS__);                  \
  }
