#include "cast/each_type.hpp"
#include "cast/subject.hpp"
#include "half16/detail/array/element_cast.hpp"
#include "support/bits.hpp"

namespace subject {
namespace {

using Loop = void (*)(const void* in, void* out, std::size_t n, int mode);

template <class From, class To>
void cast_loop(const void* in, void* out, std::size_t n, int mode) {
  const auto* const from = static_cast<const h16::detail::stored<From>*>(in);
  for (std::size_t i = 0; i < n; ++i) static_cast<To*>(out)[i] = cast_in_mode<To>(static_cast<From>(from[i]), mode);
}

template <class From, class... To>
constexpr Loop loops_from[] = {cast_loop<From, To>...};

template <class... T>
Loop loop_for(TypeList<T...> /*types*/, std::size_t from, std::size_t to) {
  const Loop* const rows[] = {loops_from<T, T...>...};
  return rows[from][to];
}

}  // namespace

void cast_each(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, int mode) {
  loop_for(CastTypes{}, from, to)(in, out, n, mode);
}

#define EACH(From, To, call, ...)                          \
  for (std::size_t i = 0; IS_PAIR(From, To) && i < n; ++i) \
    static_cast<To*>(out)[i] = h16::call<To>(static_cast<const From*>(in)[i], __VA_ARGS__);

void saturate_each(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n) {
#define SATURATE(From, To) EACH(From, To, saturate_cast, h16::rounding::nearest_even)
  SATURATED_PAIRS(SATURATE)
}

void scale_each(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, std::uint32_t scale_bits){
#define SCALE(From, To) EACH(From, To, scaled_cast, support::bit_cast<float>(scale_bits))
    SCALED_PAIRS(SCALE)}

std::uint16_t round_stochastic(std::size_t to, std::uint32_t float_bits, std::uint32_t random) {
  const auto x = support::bit_cast<float>(float_bits);
  if (to == place_of<h16::half16>) return h16::round_stochastic(x, random).bits();
#define ROUND(From, To) \
  if (to == place_of<To>) return h16::round_stochastic<To>(x, random).bits();
  STOCHASTIC_PAIRS(ROUND)
  return 0;
}

}  // namespace subject
