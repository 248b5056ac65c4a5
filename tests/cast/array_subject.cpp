#include "cast/each_type.hpp"
#include "cast/subject.hpp"
#include "half16/array.hpp"
#include "support/bits.hpp"

namespace subject {

h16::status convert_with_status(h16::dtype from, const void* in, h16::dtype to, void* out, std::size_t n, int mode) {
  if (mode == unnamed_mode) return h16::convert(from, in, to, out, n);
  return h16::convert(from, in, to, out, n, static_cast<h16::rounding>(mode));
}

void convert(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, int mode) {
  const auto source = static_cast<h16::dtype>(from);
  const auto target = static_cast<h16::dtype>(to);
  static_cast<void>(convert_with_status(source, in, target, out, n, mode));
}

#define CALL(From, To, name, ...) \
  if (IS_PAIR(From, To)) h16::name(static_cast<const From*>(in), static_cast<To*>(out), n, __VA_ARGS__);

void convert_saturating(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n) {
#define SATURATE(From, To) CALL(From, To, convert, h16::saturating)
  SATURATED_PAIRS(SATURATE)
}

void convert_scaled(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n,
                    std::uint32_t scale_bits) {
#define SCALE(From, To) CALL(From, To, convert, h16::scaled_by(support::bit_cast<float>(scale_bits)))
  SCALED_PAIRS(SCALE)
}

void round_stochastic(const void* in, std::size_t to, void* out, std::size_t n, std::uint64_t seed,
                      std::uint64_t first_index) {
  const std::size_t from = place_of<float>;
#define ROUND(From, To) CALL(From, To, round_stochastic, seed, first_index)
  STOCHASTIC_PAIRS(ROUND)
}

}  // namespace subject
