// HALF16_PROCESS_WIDE defines a variable of which a program and the shared libraries that it links have one copy, even
// under -fvisibility=hidden. It is weak and not inline, since GCC makes a visible inline variable a unique symbol,
// which keeps a shared library from being unloaded.
#pragma once

#if defined(__GNUC__) && defined(__ELF__)
#define HALF16_PROCESS_WIDE __attribute__((__weak__, __visibility__("default")))
#else
#define HALF16_PROCESS_WIDE inline
#endif
