// Refuses random numbers drawn in our types, where the range of the generator overflows. libstdc++ refuses them itself,
// and so does libc++ for the other distributions. These two it would compile, to give NaN.
#pragma once

#include "limits.hpp"

#if defined(_LIBCPP_BEGIN_NAMESPACE_STD)

namespace h16::detail {

// It has no member `never`, so an overload that names one only checks the type, and is not called.
template <class T>
struct checked_draw {
  static_assert(!is_narrow<T>, "half16: random distributions overflow in 16 bits. Draw a float, and convert it");
};

template <class T>
struct refused_draws {
  template <class... Parameters>
  explicit refused_draws(Parameters... /*parameters*/) {
    static_cast<void>(sizeof(checked_draw<T>));
  }
  template <class... Arguments>
  T operator()(Arguments&&...);
};

}  // namespace h16::detail

_LIBCPP_BEGIN_NAMESPACE_STD
template <class>
class uniform_real_distribution;

template <class T, size_t Bits, class Generator, int = ::h16::detail::checked_draw<T>::never>
void generate_canonical(Generator&);
_LIBCPP_END_NAMESPACE_STD

#define HALF16_REFUSE_RANDOM(T)                                                    \
  template <>                                                                      \
  class std::uniform_real_distribution<T> : public h16::detail::refused_draws<T> { \
    using refused_draws::refused_draws;                                            \
  };
#else
#define HALF16_REFUSE_RANDOM(T)
#endif

HALF16_REFUSE_RANDOM(h16::half16)
