// The greatest keys of an array, in a CPU's SIMD.
#pragma once

#include <cstring>

#include "../base/cache_hints.hpp"
#include "keys.hpp"

namespace h16::detail {

// Keys is a greatest_keys. Each lane of a register has its own.
template <class Target, class Keys>
class keys_in_lanes {
  using packed = typename Target::packed_halves;

 public:
  static constexpr size_t size = 2 * Target::width;

  // These two read a register's worth of numbers.
  HALF16_HOST_INLINE explicit keys_in_lanes(const void* from) {
    packed x{};
    std::memcpy(&x, from, sizeof x);
    Keys::make_keys(x, first_, second_);
  }
  HALF16_HOST_INLINE void include(const void* from) {
    keys_in_lanes other(from);
    Target::greatest(first_, first_, other.first_);
    if constexpr (Keys::key_count == 2) Target::greatest(second_, second_, other.second_);
  }

  [[nodiscard]] HALF16_HOST_INLINE Keys of_lane(size_t i) const {
    Keys found;
    found.add({{short(first_[i]), short(second_[i])}});
    return found;
  }
  [[nodiscard]] HALF16_HOST_INLINE Keys of_all_lanes() const {
    Keys found;
    found.keys[0] = Target::greatest_of(first_);
    if constexpr (Keys::key_count == 2) found.keys[1] = Target::greatest_of(second_);
    return found;
  }

 private:
  packed first_{};
  packed second_{};
};

// F is the lanes that run_on gives.
template <class F, class Keys, class T>
HALF16_HOST_INLINE Keys find_keys(const T* x, size_t n) {
  if constexpr (F::size > 1) {
    using lanes = keys_in_lanes<typename F::target, Keys>;
    if (n >= lanes::size) {
      lanes found(x + n - lanes::size);  // It may overlap the register before it.
      for (size_t i = 0; i + lanes::size < n; i += lanes::size) {
        prefetch<1>(x + i, 4096);
        found.include(x + i);
      }
      return found.of_all_lanes();
    }
  }
  Keys found;
  for (size_t i = 0; i < n; ++i) found.include(bits_at(x + i));
  return found;
}

}  // namespace h16::detail
