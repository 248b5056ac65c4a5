// What Thrust and CUB must be told of each number type. It is included after thrust_algorithms.hpp and the type's
// limits, with HALF16_SINGLE set.

THRUST_NAMESPACE_BEGIN

namespace random {

#define HALF16_REFUSE(distribution, T)                                  \
  template <class>                                                      \
  class distribution;                                                   \
  template <>                                                           \
  class distribution<T> : public h16::detail::refused_distribution<T> { \
    using refused_distribution::refused_distribution;                   \
  };
HALF16_REFUSE(uniform_real_distribution, HALF16_SINGLE)
HALF16_REFUSE(normal_distribution, HALF16_SINGLE)
#undef HALF16_REFUSE

}  // namespace random

template <class>
struct complex;
template <>
struct complex<HALF16_SINGLE> : h16::detail::refused_complex<HALF16_SINGLE> {
  using refused_complex::refused_complex;
};

THRUST_NAMESPACE_END

// As a floating-point key, radix sort orders it by value.
#if HALF16_CUDA
#include <cub/util_type.cuh>
#include <cub/version.cuh>

#if CUB_VERSION >= 300000
#include <cuda/type_traits>

template <>
inline constexpr bool cuda::is_floating_point_v<HALF16_SINGLE> = true;
#endif

// Scans ask for these. For a floating type that is not one of CUDA's, the library's own definition does not compile, so
// a later version either has no need of this or refuses the scan.
#if CUB_VERSION >= 300300 && CUB_VERSION < 300600
#include <cuda/functional>

#define HALF16_IDENTITY(Operation, T, magnitude)                                      \
  template <>                                                                         \
  HALF16_HOST_DEVICE constexpr auto cuda::identity_element<Operation, T>() noexcept { \
    return T::from_bits(h16::detail::format_of<T>::sign | (magnitude));               \
  }
HALF16_IDENTITY(cuda::std::plus<>, HALF16_SINGLE, 0)
HALF16_IDENTITY(cuda::std::plus<HALF16_SINGLE>, HALF16_SINGLE, 0)
HALF16_IDENTITY(cuda::maximum<>, HALF16_SINGLE, h16::detail::format_of<HALF16_SINGLE>::infinity)
HALF16_IDENTITY(cuda::maximum<HALF16_SINGLE>, HALF16_SINGLE, h16::detail::format_of<HALF16_SINGLE>::infinity)
#undef HALF16_IDENTITY
#endif

CUB_NAMESPACE_BEGIN

#if CUB_VERSION >= 300000
template <>
struct NumericTraits<HALF16_SINGLE> : BaseTraits<FLOATING_POINT, true, unsigned short, HALF16_SINGLE> {};
#else
// CUB 2.8 deprecates FpLimits, and still reads it.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif
template <>
struct FpLimits<HALF16_SINGLE> {
  HALF16_INLINE static HALF16_SINGLE Max() { return (::cuda::std::numeric_limits<HALF16_SINGLE>::max)(); }
  HALF16_INLINE static HALF16_SINGLE Lowest() { return ::cuda::std::numeric_limits<HALF16_SINGLE>::lowest(); }
};
template <>
struct NumericTraits<HALF16_SINGLE> : BaseTraits<FLOATING_POINT, true, false, unsigned short, HALF16_SINGLE> {};
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
#endif

CUB_NAMESPACE_END
#endif

#undef HALF16_SINGLE
