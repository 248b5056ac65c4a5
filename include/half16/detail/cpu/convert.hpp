// h16::convert: casts over arrays.
#pragma once

#include "blocks.hpp"

namespace h16 {
namespace detail {

struct convert_step {
  template <class F, class To, class From>
  HALF16_HOST_INLINE static void run(To* out, const From* in) {
    if constexpr (F::size == 1) {
      *out = static_cast<To>(*in);
    } else {
      F::load(in).store(out);
    }
  }
};

}  // namespace detail

template <class From, class To>
HALF16_HOST_FUNCTION void convert(const From* in, To* out, std::size_t n) {
  static_assert(detail::is_one_of<From, half16, float> && detail::is_one_of<To, half16, float>,
                "half16: convert takes arrays of half16 and float");
  const isa set = detail::instructions_round_to_nearest() ? active_isa() : isa::scalar;
  detail::map_blocks(set, detail::convert_step{}, n, out, in);
}

}  // namespace h16
