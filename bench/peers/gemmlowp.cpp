#include "peers/gemmlowp.hpp"

#include <gemmlowp/fixedpoint/fixedpoint.h>

#if !defined(GEMMLOWP_AVX2)
#error "gemmlowp has not turned on its AVX2 code"
#endif

namespace bench::peers {

// Four registers at a time with one packed store, as in half16's own loop.
__attribute__((flatten)) void gemmlowp_requantize(const std::int32_t* in, std::int8_t* out, std::size_t n,
                                                  std::int32_t significand, int right_shift, std::int32_t zero_point) {
  const __m256i factor = _mm256_set1_epi32(significand);
  const __m256i offset = _mm256_set1_epi32(zero_point);
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  const auto scaled = [&](std::size_t i) {
    const __m256i x = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(in + i));
    const __m256i high = gemmlowp::SaturatingRoundingDoublingHighMul(x, factor);
    return gemmlowp::Add(gemmlowp::RoundingDivideByPOT(high, right_shift), offset);
  };
  for (std::size_t i = 0; i < n; i += 32) {
    const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(scaled(i), scaled(i + 8)),
                                             _mm256_packs_epi32(scaled(i + 16), scaled(i + 24)));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + i), _mm256_permutevar8x32_epi32(bytes, order));
  }
}

}  // namespace bench::peers
