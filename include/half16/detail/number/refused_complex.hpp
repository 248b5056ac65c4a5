// Refuses complex numbers of our types. The libraries' generic code works in the type of the parts, whose squares
// overflow: in half16, (300, 400) over itself would be NaN.
#pragma once

#include "limits.hpp"

// Declaring std::complex spares every program the time to compile <complex>.
#if defined(__CUDACC_RTC__)
#elif defined(_LIBCPP_BEGIN_NAMESPACE_STD)
_LIBCPP_BEGIN_NAMESPACE_STD
template <class>
class complex;
_LIBCPP_END_NAMESPACE_STD
#else
namespace std {
template <class>
class complex;  // NOLINT(bugprone-std-namespace-modification)
}  // namespace std
#endif

#if HALF16_CUDA && __has_include(<cuda/std/__fwd/complex.h>)
#include <cuda/std/__fwd/complex.h>
#elif HALF16_CUDA && __has_include(<cuda/std/complex>)
#include <cuda/std/complex>
#endif

namespace h16::detail {

// Only making an object is an error, so overload resolution may still look at the type.
template <class T>
struct refused_complex {
  template <class... Parts>
  HALF16_HOST_DEVICE refused_complex(const Parts&... /*parts*/) {}
  HALF16_HOST_DEVICE ~refused_complex() {
    static_assert(!is_narrow<T>,
                  "half16: complex arithmetic overflows in 8 or 16 bits. Use complex<float>, and store its two parts");
  }
};

}  // namespace h16::detail

#define HALF16_REFUSED_COMPLEX(library, T)                             \
  template <>                                                          \
  class library::complex<T> : public h16::detail::refused_complex<T> { \
    using refused_complex::refused_complex;                            \
  };

#if defined(__CUDACC_RTC__)
#define HALF16_REFUSE_STD_COMPLEX(T)
#else
#define HALF16_REFUSE_STD_COMPLEX(T) HALF16_REFUSED_COMPLEX(std, T)
#endif
#if HALF16_CUDA && __has_include(<cuda/std/complex>)
#define HALF16_REFUSE_COMPLEX(T) HALF16_REFUSE_STD_COMPLEX(T) HALF16_REFUSED_COMPLEX(cuda::std, T)
#else
#define HALF16_REFUSE_COMPLEX(T) HALF16_REFUSE_STD_COMPLEX(T)
#endif

HALF16_REFUSE_COMPLEX(h16::half16)
