// What comes before a header, or is in scope beside it, changes nothing.
#include <complex.h>  // Defines I, in GNU mode.

#include <half16/quant.hpp>

#include <algorithm>
#include <cstdint>
#include <type_traits>

static_assert(h16::cast<std::uint64_t>(5LL) == 5, "no overload of quant.hpp may capture a call in cast");

namespace {

using h16::max;
using std::max;

template <class A, class B, class = void>
constexpr bool has_max = false;
template <class A, class B>
constexpr bool has_max<A, B, std::void_t<decltype(max(A{}, B{}))>> = true;

static_assert(!has_max<std::size_t, int>, "two integers must not be rounded to half16");
static_assert(has_max<h16::half16, int> && max(4097, 1) == 4097);

}  // namespace
