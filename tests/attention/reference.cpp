#include "attention/reference.hpp"

#include <cmath>
#include <functional>
#include <numeric>

namespace attention {
namespace {

using reference::Real;

// Enough for any score, or sum of values, to be exact.
constexpr mpfr_prec_t exact_precision = 896;

double value_of(const Case& about, Bits x) { return exact::to_double(about.type(), x); }

Bits nearest(const Case& about, const Real& x) { return static_cast<Bits>(reference::nearest_in(about.format, x)); }

double scale_of(const Case& about) {
  if (about.scale) return exact::to_double(exact::types[exact::float32], *about.scale);
  const Real width(static_cast<double>(std::max<std::size_t>(about.width, 1)));
  return reference::rounded_to(exact::types[exact::float32], mpfr_rec_sqrt, width);
}

// Nothing, for a key that the mask hides.
std::optional<double> addend_of(const Case& about, const Shape& at) {
  if (about.mask.empty()) return 0;
  const std::uint32_t bits = about.mask[index_in(about.mask_shape, at)];
  if (about.mask_type == exact::boolean) return bits != 0 ? std::optional<double>(0) : std::nullopt;
  const exact::Type& type = exact::types[about.mask_type];
  const exact::Bits minus_infinity = type.sign() | type.infinity();
  if (bits == minus_infinity || bits == minus_infinity - 1) return std::nullopt;
  return exact::to_double(type, bits);
}

// The sign of Σ e^s (v - m), for keys in order of falling score. Equal scores are taken together, and the first group
// that does not cancel sets the scale. The precision doubles until the sum stands clear of its error.
int side_of(const Case& about, const std::vector<const SeenKey*>& keys, std::size_t column, double m,
            mpfr_prec_t precision = 1024) {
  Real sum(0, precision);
  Real size(0, precision);
  const Real* highest = nullptr;
  for (std::size_t j = 0; j < keys.size();) {
    const Real& score = keys[j]->score;
    Real group(0, exact_precision);
    for (; j < keys.size() && mpfr_equal_p(keys[j]->score.get(), score.get()) != 0; ++j) {
      mpfr_add_d(group.get(), group.get(), value_of(about, keys[j]->values[column]), MPFR_RNDN);
      mpfr_sub_d(group.get(), group.get(), m, MPFR_RNDN);
    }
    if (mpfr_zero_p(group.get()) != 0) continue;
    if (highest == nullptr) highest = &score;
    Real term(0, precision);
    mpfr_sub(term.get(), score.get(), highest->get(), MPFR_RNDN);
    mpfr_exp(term.get(), term.get(), MPFR_RNDN);
    mpfr_mul(term.get(), term.get(), group.get(), MPFR_RNDN);
    mpfr_add(sum.get(), sum.get(), term.get(), MPFR_RNDN);
    mpfr_abs(term.get(), term.get(), MPFR_RNDN);
    mpfr_add(size.get(), size.get(), term.get(), MPFR_RNDN);
  }
  if (highest == nullptr) return 0;
  mpfr_mul_2si(size.get(), size.get(), 64 - precision, MPFR_RNDN);
  if (mpfr_cmpabs(sum.get(), size.get()) <= 0) return side_of(about, keys, column, m, 2 * precision);
  return mpfr_sgn(sum.get());
}

// Bisects between two candidates. Ranks put the numbers in order, with -0 just below +0.
Bits decided_exactly(const Case& about, const std::vector<SeenKey>& keys, std::size_t column, Bits low, Bits high) {
  std::vector<const SeenKey*> falling;
  falling.reserve(keys.size());
  for (const SeenKey& key : keys) falling.push_back(&key);
  std::sort(falling.begin(), falling.end(),
            [](const SeenKey* a, const SeenKey* b) { return mpfr_greater_p(a->score.get(), b->score.get()) != 0; });
  const auto rank_of = [](Bits x) { return x < 0x8000 ? 0x8000 + x : 0xFFFF - x; };
  const auto at = [](int rank) { return static_cast<Bits>(rank >= 0x8000 ? rank - 0x8000 : 0xFFFF - rank); };
  int first = rank_of(low);
  for (int last = rank_of(high); first < last;) {
    const int middle = (first + last) / 2;
    const double m = (value_of(about, at(middle)) + value_of(about, at(middle + 1))) / 2;
    const int side = side_of(about, falling, column, m);
    if (side == 0) return about.bits_of(m);
    (side > 0 ? first : last) = side > 0 ? middle + 1 : middle;
  }
  return at(first);
}

// Σ e^s v / Σ e^s for each column.
std::vector<Real> quotients(const Case& about, const std::vector<SeenKey>& keys, mpfr_prec_t precision) {
  const SeenKey& top = *std::max_element(keys.begin(), keys.end(), [](const SeenKey& a, const SeenKey& b) {
    return mpfr_less_p(a.score.get(), b.score.get()) != 0;
  });
  std::vector<Real> sums(about.value_width, Real(0, precision));
  Real total(0, precision);
  Real weight(0, precision);
  Real term(0, precision);
  for (const SeenKey& key : keys) {
    mpfr_sub(weight.get(), key.score.get(), top.score.get(), MPFR_RNDN);
    mpfr_exp(weight.get(), weight.get(), MPFR_RNDN);
    mpfr_add(total.get(), total.get(), weight.get(), MPFR_RNDN);
    for (std::size_t c = 0; c < sums.size(); ++c) {
      mpfr_mul_d(term.get(), weight.get(), value_of(about, key.values[c]), MPFR_RNDN);
      mpfr_add(sums[c].get(), sums[c].get(), term.get(), MPFR_RNDN);
    }
  }
  for (Real& sum : sums) mpfr_div(sum.get(), sum.get(), total.get(), MPFR_RNDN);
  return sums;
}

void write_right_outputs(const Case& about, const std::vector<SeenKey>& keys, Bits* out) {
  if (keys.empty()) return;
  if (std::any_of(keys.begin(), keys.end(), [](const SeenKey& key) { return mpfr_number_p(key.score.get()) == 0; })) {
    std::fill_n(out, about.value_width, about.bits_of(NAN));
    return;
  }
  // With under 2^20 keys, each quotient is off by far less than 2^-90 of the largest value.
  const std::vector<Real> estimates = quotients(about, keys, 126);
  for (std::size_t c = 0; c < about.value_width; ++c) {
    double plain_sum = 0;
    double largest = 0;
    for (const SeenKey& key : keys) {
      plain_sum += value_of(about, key.values[c]);
      largest = std::max(largest, std::fabs(value_of(about, key.values[c])));
    }
    if (!std::isfinite(plain_sum) || largest == 0) {
      out[c] = about.bits_of(plain_sum);
      continue;
    }
    const auto end = [&](double sign) {
      Real moved(estimates[c]);
      mpfr_add_d(moved.get(), moved.get(), sign * std::ldexp(largest, -90), MPFR_RNDN);
      return nearest(about, moved);
    };
    const Bits low = end(-1);
    const Bits high = end(1);
    out[c] = low == high ? low : decided_exactly(about, keys, c, low, high);
  }
}

Values for_each_query(const Case& about, const std::function<void(const std::vector<SeenKey>&, Bits*)>& write) {
  Values out(count_of(about.out_shape()));
  for (std::size_t row = 0; row * about.value_width < out.size(); ++row) {
    const Shape at = {row / about.queries / about.heads, row / about.queries % about.heads, row % about.queries, 0};
    write(seen_keys(about, at), &out[row * about.value_width]);
  }
  return out;
}

}  // namespace

std::vector<SeenKey> seen_keys(const Case& about, const Shape& at) {
  const auto signed_size = [](std::size_t n) { return static_cast<long long>(n); };
  const long long count = about.key_counts.empty() ? signed_size(about.keys)
                                                   : std::clamp(about.key_counts[at[0]], 0LL, signed_size(about.keys));
  const long long latest = count - 1 - (about.causal ? signed_size(about.queries - 1 - at[2]) : 0);
  const std::size_t key_head = at[1] / (about.heads / about.key_heads);
  const double scale = scale_of(about);
  const Bits* const q = about.q.data() + index_in(about.q_shape(), at);

  std::vector<SeenKey> seen;
  seen.reserve(about.keys);
  for (std::size_t j = 0; signed_size(j) <= latest; ++j) {
    const std::optional<double> addend = addend_of(about, {at[0], at[1], at[2], j});
    if (!addend || (about.window != 0 && latest - signed_size(j) >= signed_size(about.window))) continue;
    const Bits* const k = about.k.data() + index_in(about.k_shape(), {at[0], key_head, j, 0});
    Real score(0, exact_precision);
    for (std::size_t c = 0; c < about.width; ++c) {
      mpfr_add_d(score.get(), score.get(), value_of(about, q[c]) * value_of(about, k[c]), MPFR_RNDN);
    }
    mpfr_mul_d(score.get(), score.get(), scale, MPFR_RNDN);
    mpfr_add_d(score.get(), score.get(), *addend, MPFR_RNDN);
    if (mpfr_inf_p(score.get()) != 0 && mpfr_sgn(score.get()) < 0) continue;
    seen.push_back({score, about.v.data() + index_in(about.v_shape(), {at[0], key_head, j, 0})});
  }
  return seen;
}

Values right_outputs(const Case& about) {
  return for_each_query(about, [&](const auto& keys, Bits* out) { write_right_outputs(about, keys, out); });
}

Values outputs_in_precision(const Case& about, mpfr_prec_t precision) {
  return for_each_query(about, [&](const auto& keys, Bits* out) {
    if (keys.empty()) return;
    for (const Real& y : quotients(about, keys, precision)) *out++ = nearest(about, y);
  });
}

}  // namespace attention
