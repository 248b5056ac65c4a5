// The cases of saturating and of scaled conversion.
#pragma once

#include "cast/cases.hpp"
#include "cast/each_type.hpp"

namespace cases {

#define SATURATED_CAST(From, To) {place_of<From>, place_of<To>, exact::saturating},
#define SCALED_CAST(From, To) {place_of<From>, place_of<To>, exact::unnamed},
inline constexpr Cast saturated_casts[] = {SATURATED_PAIRS(SATURATED_CAST)};
inline constexpr Cast scaled_casts[] = {SCALED_PAIRS(SCALED_CAST)};

inline double as_double(std::size_t type, Bits x) { return exact::to_double(types[type], x); }
inline Bits nearest(std::size_t type, double x) { return exact::from_double(types[type], x); }

// Special and extreme ones, those at which arrays change their method, and some that put a result so near a tie that
// it lands on it in float.
inline std::vector<Bits> scales(const Cast& cast) {
  std::vector<Bits> list{0,          0x80000000, 3,          0x00800001, 0x217FFFFF, 0x21800000, 0x21800003,
                         0x3F800000, 0xBB124925, 0x5D7FFFFD, 0x5D800001, 0x7F7FFFFF, 0xFF800000, 0x7FC00000};
  const bool divides = types[cast.to].width == 8;
  for (const double x : {1.25, 1.75, 448.0}) {
    for (const int odd : {1, 3, 5}) {
      const double tie = 1 + odd / (2.0 * static_cast<double>(types[cast.to].hidden_bit()));
      list.push_back(nearest(exact::float32, divides ? x / tie : tie / x));
    }
  }
  return list;
}

// Calls check(cast, the scale's bits, inputs, expected results). A NaN's sign and payload are free.
template <class Check>
void for_each_scaling(Check check) {
  for (const Cast& cast : scaled_casts) {
    const exact::Type& from = types[cast.from];
    for (const Bits scale : scales(cast)) {
      std::vector<Bits> inputs = from.width == 8 ? values(cast.from) : spread(cast.from, 300);
      if (from.width != 8) {
        inputs.insert(inputs.end(), {0, 1, from.sign(), from.infinity(), from.infinity() - 1, from.all_bits()});
        for (const Bits tie : ties(cast.to, exact::float32)) {
          inputs.push_back(nearest(cast.from, as_double(exact::float32, tie) * as_double(exact::float32, scale)));
        }
      }
      std::vector<Bits> results = inputs;
      for (Bits& x : results) x = exact::scaled(from, types[cast.to], x, scale);
      check(cast, static_cast<std::uint32_t>(scale), inputs, packed(results, cast.to));
    }
  }
}

}  // namespace cases
