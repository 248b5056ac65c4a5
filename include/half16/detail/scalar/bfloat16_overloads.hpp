// bfloat16's own overloads, and those that keep it from meeting half16 in float.
#pragma once

#include "../number/bfloat16_type.hpp"
#include "bfloat16_beside_floats.hpp"
#include "wrong_calls.hpp"

namespace h16 {
namespace detail {

// Only argument-dependent lookup finds these, so a call on integers alone still has half16's and no others.
namespace bases {
inline namespace HALF16_FLAGS_NAME {

#define HALF16_SINGLE bfloat16
#define HALF16_PAIR bfloat16x2
#include "overloads_for_type.hpp"

}  // namespace HALF16_FLAGS_NAME
}  // namespace bases

template <class... A>
inline constexpr bool mix_formats = (is_ours<A> || ...) && (is_same<single_of<A>, half16> || ...) &&
                                    (is_same<single_of<A>, bfloat16> || ...);

}  // namespace detail

template <
    class A, class B,
    detail::only_if<detail::is_one_of<bfloat16, A, B> && !detail::is_exact_operand<A> && !detail::is_exact_operand<B>> =
        0,
    detail::only_if<detail::are_operands<A, B> && !detail::has_several_lanes<A> && !detail::has_several_lanes<B>> = 0>
HALF16_FUNCTION constexpr bfloat16 select(bool condition, A if_true, B if_false) {
  return condition ? bfloat16(if_true) : bfloat16(if_false);
}

// clang-format off
#define HALF16_MIXED "half16: half16 and bfloat16 do not mix. Convert one with half16(x) or bfloat16(x)"
#define HALF16_WRONG(name) \
  template <class... A, detail::only_if<detail::mix_formats<A...>> = 0, class Void = void> \
  HALF16_SAYING(HALF16_MIXED) (name)(A...) HALF16_REFUSED;
#define HALF16_WRONG_ALIAS(alias, name) HALF16_WRONG(alias)
HALF16_BINARY_FUNCTIONS(HALF16_WRONG)
HALF16_EXACT_BINARY_FUNCTIONS(HALF16_WRONG)
HALF16_TERNARY_FUNCTIONS(HALF16_WRONG)
HALF16_RELATIONS(HALF16_WRONG)
HALF16_BINARY_ALIASES(HALF16_WRONG_ALIAS)
HALF16_WRONG(remquo)
HALF16_WRONG(select)
#undef HALF16_WRONG_ALIAS
#undef HALF16_WRONG

#define HALF16_HEAD \
  template <class A, class B, detail::only_if<detail::mix_formats<A, B>> = 0, class Void = void> HALF16_SAYING(HALF16_MIXED)
#define HALF16_WRONG(symbol, name) HALF16_HEAD operator symbol(A, B) HALF16_REFUSED;
#define HALF16_WRONG_ASSIGNMENT(symbol, name) HALF16_HEAD operator symbol##=(A&, B) HALF16_REFUSED;
HALF16_OPERATORS(HALF16_WRONG)
HALF16_OPERATORS(HALF16_WRONG_ASSIGNMENT)
HALF16_COMPARISONS(HALF16_WRONG)
#if defined(__cpp_impl_three_way_comparison)
HALF16_WRONG(<=>, )
#endif
#undef HALF16_WRONG_ASSIGNMENT
#undef HALF16_WRONG
#undef HALF16_HEAD
#undef HALF16_MIXED
// clang-format on

}  // namespace h16
