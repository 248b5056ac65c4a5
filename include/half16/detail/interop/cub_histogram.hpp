// Makes cub::DeviceHistogram exact on our numbers. Left alone, it works out a bin in the type of the samples or the
// levels, which overflows, and keeps the bin's index in a sample, which rounds from 2,049 on.
//
// CUB has no public way to change that, so this specializes its inner templates, which differ between versions.
#pragma once

#include <cub/util_type.cuh>
#include <cub/version.cuh>

#if CUB_VERSION < 200800 || CUB_VERSION >= 300600
#include "cub_unknown_version.hpp"
#else
#include "histogram_bins.hpp"

namespace h16::detail::histogram {

template <class Sample, class Level>
struct types {
  // CUB takes a sample of one byte for an index from 0 to 255.
  static_assert(!is_float8<Sample> && !is_float8<Level>,
                "half16: cub::DeviceHistogram takes no float8. Convert the samples and the levels to half16");
  static constexpr bool are_narrow = (is_single<Sample> || is_single<Level>)&&!is_same<Sample, sample>;
};

// Result, if the histogram is one that CUB would get wrong.
template <class Sample, class Level, class Result>
using if_narrow = std::enable_if_t<types<std::remove_cv_t<Sample>, Level>::are_narrow, Result>;

template <class Iterator>
using sample_of = typename std::iterator_traits<Iterator>::value_type;

}  // namespace h16::detail::histogram

template <class Level>
struct cuda::std::common_type<Level, h16::detail::histogram::sample> {
  using type = h16::detail::histogram::term;
};

CUB_NAMESPACE_BEGIN

#if CUB_VERSION < 300100

// Every call goes through this class.
template <int, int, class, class, class, class, class>
struct DispatchHistogram;

template <int Channels, int Active, class Iterator, class Counter, class Level, class Offset>
struct DispatchHistogram<Channels, Active, Iterator, Counter, Level, Offset,
                         h16::detail::histogram::if_narrow<h16::detail::histogram::sample_of<Iterator>, Level, void>>
    : DispatchHistogram<Channels, Active, h16::detail::histogram::samples<Iterator>, Counter, Level, Offset, void> {};

#else

namespace detail::histogram {

// This takes a sample to its bin.
template <class, class, class>
struct Transforms;

// This reads the samples, and passes each bin's index through one.
template <class, int, int, int, class, class, class, class, class>
struct AgentHistogram;

}  // namespace detail::histogram

CUB_NAMESPACE_END

namespace h16::detail::histogram {

template <class Level, class Offset>
struct transforms : CUB_NS_QUALIFIER::detail::histogram::Transforms<Level, Offset, sample> {
  template <class Levels>
  struct SearchTransform : transforms::Transforms::template SearchTransform<Levels> {
    using search = typename transforms::Transforms::template SearchTransform<Levels>;

    template <auto LoadModifier>
    __device__ void BinSelect(sample x, int& bin, bool is_valid) const {
      search(*this).template BinSelect<LoadModifier>(x, bin, is_valid);
    }
  };
};

}  // namespace h16::detail::histogram

CUB_NAMESPACE_BEGIN

namespace detail::histogram {

// Neither template has a parameter to spare for a condition, so it goes in the place of each type that can count
// samples.
#define HALF16_FOR_OFFSET(Offset)                                                                                     \
  template <class Level, class Sample>                                                                                \
  struct Transforms<Level, ::h16::detail::histogram::if_narrow<Sample, Level, Offset>, Sample>                        \
      : ::h16::detail::histogram::transforms<Level, Offset> {};                                                       \
  template <class Policy, int Bins, int Channels, int Active, class Iterator, class Counter, class ToBin,             \
            class ToOutput>                                                                                           \
  struct AgentHistogram<                                                                                              \
      Policy, Bins, Channels, Active, Iterator, Counter, ToBin, ToOutput,                                             \
      ::h16::detail::histogram::if_narrow<::h16::detail::histogram::sample_of<Iterator>, void, Offset>>               \
      : AgentHistogram<Policy, Bins, Channels, Active, ::h16::detail::histogram::samples<Iterator>, Counter, ToBin,   \
                       ToOutput, Offset> {                                                                            \
    using AgentHistogram<Policy, Bins, Channels, Active, ::h16::detail::histogram::samples<Iterator>, Counter, ToBin, \
                         ToOutput, Offset>::AgentHistogram;                                                           \
  };
HALF16_FOR_OFFSET(char)
HALF16_FOR_OFFSET(signed char)
HALF16_FOR_OFFSET(unsigned char)
HALF16_FOR_OFFSET(short)
HALF16_FOR_OFFSET(unsigned short)
HALF16_FOR_OFFSET(int)
HALF16_FOR_OFFSET(unsigned)
HALF16_FOR_OFFSET(long)
HALF16_FOR_OFFSET(unsigned long)
HALF16_FOR_OFFSET(long long)
HALF16_FOR_OFFSET(unsigned long long)
#undef HALF16_FOR_OFFSET

}  // namespace detail::histogram

#endif

CUB_NAMESPACE_END

#endif
