#include "reference/samples.hpp"

#include <climits>
#include <random>

#include "reference/binary16.hpp"
#include "reference/hardest_cases.hpp"

namespace reference {
namespace {

constexpr int random_rows = 8192;
constexpr int binade = least_normal;  // the number of values in one
constexpr int least_midpoint = unit_exponent - 1;

// Uses no distribution of <random>, because those differ between standard libraries.
class Random {
 public:
  int between(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
  Bits any() { return static_cast<Bits>(engine_()); }
  Bits near(Bits x, int reach) { return static_cast<Bits>(x + between(-reach, reach)); }
  Bits either_sign(Bits x) { return with_sign_of(x, any()); }

  // The logarithm of a number between just under the smallest half and just over the largest.
  double log2_of_result() { return between(1000 * (unit_exponent - 2), 1000 * (max_exponent + 2)) / 1000.0; }

 private:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the sample must be the same in every build
  std::mt19937 engine_{16};
};

void add_pair(Cases& cases, Bits x, Bits y) {
  cases.x.push_back(x);
  cases.y.push_back(y);
}

void add_triple(Cases& cases, Bits x, Bits y, Bits z) {
  add_pair(cases, x, y);
  cases.z.push_back(z);
}

void add_with_integer(Cases& cases, Bits x, long long n) {
  cases.x.push_back(x);
  cases.n.push_back(n);
}

// The tolerance allows for an inexact libm. A near miss is as good a test as a tie.
bool is_tie(double x) {
  const double size = std::fabs(x);
  return size < beyond_range && std::fabs(size - midpoint_above(truncated(size))) < size * 0x1p-48;
}

// A midpoint has at most 12 bits. So either x is a power of two, or y is at most 7 and a multiple of 1/4.
void add_pow_ties(Cases& cases) {
  const auto add_if_tie = [&](Bits x, Bits y) {
    if (!is_tie(std::pow(to_double(x), to_double(y)))) return;
    add_pair(cases, x, y);
    add_pair(cases, negated(x), y);
  };
  for (Bits x = 1; x < infinity; ++x) {
    for (int quarters = 1; quarters <= 28; ++quarters) add_if_tie(x, truncated(quarters / 4.0));
  }
  for (int exponent = unit_exponent; exponent <= max_exponent; ++exponent) {
    if (exponent != 0) add_if_tie(truncated(std::ldexp(1, exponent)), truncated(1.0 * least_midpoint / exponent));
  }
}

// Right triangles whose hypotenuse is a midpoint, at the smallest, a middle and the largest scale.
void add_hypot_ties(Cases& cases) {
  for (int odd_leg = 1; odd_leg < 2 * binade; odd_leg += 2) {
    for (int even_leg = 2; even_leg < 4 * binade; even_leg += 2) {
      if (!is_tie(std::sqrt(odd_leg * odd_leg + even_leg * even_leg))) continue;
      for (const int scale : {unit_exponent, -fraction_bits - 1, max_exponent - fraction_bits - 1}) {
        add_pair(cases, truncated(std::ldexp(odd_leg, scale)), truncated(std::ldexp(even_leg, scale)));
      }
    }
  }
}

// Random bits mostly give powers of 0, 1 or infinity, so aim at the results between them.
void add_pow_in_range(Cases& cases, Random& random) {
  for (int row = 0; row < random_rows; ++row) {
    const Bits x = row % 2 == 0 ? magnitude(random.any()) : random.near(one, 64);
    const double y = random.log2_of_result() / std::log2(to_double(x));
    add_pair(cases, x, truncated(y));
    add_pair(cases, negated(x), truncated(std::round(y)));
  }
}

// Two odd significands whose product is a midpoint.
std::pair<Bits, Bits> factors_of_tie(Random& random) {
  while (true) {
    const Bits x = truncated(
        std::ldexp(random.between(1, 31) * 2 + 1, random.between(unit_exponent * 2 / 3, max_exponent * 2 / 5)));
    const Bits y = truncated(
        std::ldexp(random.between(1, binade - 1) * 2 + 1, random.between(unit_exponent * 5 / 6, max_exponent / 3 - 1)));
    if (is_tie(to_double(x) * to_double(y))) return {random.either_sign(x), random.either_sign(y)};
  }
}

// The product is a tie, and an addend too small for a float sum to keep decides it.
void add_fma_product_ties(Cases& cases, Random& random) {
  for (int row = 0; row < random_rows / 4; ++row) {
    const auto [x, y] = factors_of_tie(random);
    for (const int z : {0, 1, random.between(2, power_of_two(-11) - 1)})
      add_triple(cases, x, y, random.either_sign(Bits(z)));
  }
}

// The product is half a unit in the addend's last place, or as near to that as a product comes.
void add_fma_addend_ties(Cases& cases, Random& random) {
  for (int row = 0; row < random_rows / 2; ++row) {
    const auto z = static_cast<Bits>(random.between(0, infinity - 1));
    const double half_unit = midpoint_above(z) - to_double(z);
    const Bits x = random.near(truncated(std::sqrt(half_unit)), row % 2 == 0 ? 2 : binade);
    const Bits y = random.either_sign(truncated(half_unit / to_double(x)));
    add_triple(cases, x, y, random.either_sign(z));
    add_triple(cases, x, static_cast<Bits>(y + 1), random.either_sign(z));
  }
}

// A product beyond the range that the addend may bring back, and one near or far below the least midpoint beside an
// addend that is zero or tiny. For bfloat16, float holds neither product.
void add_fma_extreme_products(Cases& cases, Random& random) {
  const auto add_near = [&](int exponent, int z) {
    const Bits x = random.near(power_of_two(exponent / 2), binade);
    const Bits y = random.near(truncated(std::ldexp(1 / to_double(x), exponent)), binade / 2);
    add_triple(cases, x, random.either_sign(y), random.either_sign(static_cast<Bits>(z)));
  };
  for (int row = 0; row < random_rows / 16; ++row) {
    add_near(max_exponent + 1, random.between(infinity - 12 * binade, infinity));
    add_near(least_midpoint, random.between(0, 3));
    add_near(least_midpoint + random.between(-16, 8), random.between(0, 4 * binade));
    add_near(least_midpoint - 20, 0);
  }
}

void add_special_triples(Cases& cases) {
  std::vector<Bits> specials = {binade - 1,   binade,       one - binade,      one + 1,
                                one + binade, infinity + 1, negated(quiet_nan)};
  for (const Bits x : std::initializer_list<Bits>{0, 1, one, infinity - 1, infinity}) {
    specials.insert(specials.end(), {x, negated(x)});
  }
  for (const Bits x : specials) {
    for (const Bits y : specials) {
      for (const Bits z : specials) add_triple(cases, x, y, z);
    }
  }
}

// Quotients that a float rounds to a whole number which they are not.
void add_almost_whole_quotients(Cases& cases) {
  for (Bits x = power_of_two(14); x < std::min(infinity, power_of_two(20)); x += 37) {
    for (Bits y = one; y < one + binade; ++y) {
      const double quotient = to_double(x) / to_double(y);
      if (std::round(quotient) != static_cast<float>(quotient) || std::round(quotient) == quotient) continue;
      add_pair(cases, x, y);
      add_pair(cases, negated(x), y);
    }
  }
}

// The quotient is a midpoint, and the angle a little less.
void add_tiny_angles(Cases& cases) {
  for (Bits y = 2; y < 64; y += 4) add_pair(cases, y, power_of_two(2));
}

// With a small x, some n takes the power nearer to any midpoint than double can tell.
void add_compounds_near_midpoints(Cases& cases, Random& random) {
  for (int row = 0; row < random_rows / 8; ++row) {
    const Bits x = random.either_sign(truncated(std::ldexp(random.between(1, 255), -random.between(16, 66))));
    const long double midpoint = midpoint_above(static_cast<Bits>(random.between(0, infinity - 1)));
    const long double n = std::log(midpoint) / std::log1p(static_cast<long double>(to_double(x)));
    if (std::fabs(n) < 0x1p63) add_with_integer(cases, x, std::llround(n));
  }
}

long long nearest_or(double n, long long otherwise) { return std::fabs(n) < 0x1p63 ? std::llround(n) : otherwise; }

void add_specials_with_integers(Cases& cases, std::initializer_list<long long> extremes) {
  for (const Bits x : special_values()) {
    for (int n = -42; n <= 42; ++n) add_with_integer(cases, x, n);
    for (const long long n : extremes) {
      add_with_integer(cases, x, n);
      add_with_integer(cases, x, -n - 1);
    }
  }
}

}  // namespace

Cases pair_sample(const std::string& name) {
  Cases cases;
  Random random;
  for (const Bits x : special_values()) {
    for (const Bits y : special_values()) add_pair(cases, x, y);
  }
  for (const HardCase& hard : hardest_cases) {
    if (hard.function == name) add_pair(cases, hard.x, static_cast<Bits>(hard.other));
  }
  if (name == "atan2") add_tiny_angles(cases);
  if (name == "hypot") add_hypot_ties(cases);
  if (name == "floor_divide" || name == "fmod") add_almost_whole_quotients(cases);
  if (name == "pow") {
    add_pow_ties(cases);
    add_pow_in_range(cases, random);
  }
  for (int row = 0; row < random_rows; ++row) {
    const Bits x = random.any();
    add_pair(cases, x, random.any());
    add_pair(cases, x, random.either_sign(random.near(x, row % 8 == 0 ? 2 : 4 * binade)));
  }
  return cases;
}

Cases fma_sample() {
  Cases cases;
  Random random;
  add_special_triples(cases);
  add_fma_product_ties(cases, random);
  add_fma_addend_ties(cases, random);
  add_fma_extreme_products(cases, random);
  for (int row = 0; row < random_rows; ++row) {
    const Bits x = random.any();
    const Bits y = random.any();
    add_triple(cases, x, y, random.any());
    add_triple(cases, x, y, random.near(truncated(-to_double(x) * to_double(y)), 2));
  }
  return cases;
}

Cases clamp_sample() {
  Cases cases;
  add_special_triples(cases);
  return cases;
}

Cases pown_sample() {
  Cases cases;
  Random random;
  add_specials_with_integers(cases, {2049, 65504, 65533, 65534, 65535, 65536, INT_MAX, 1LL << 32, LLONG_MAX});
  for (const HardCase& hard : hardest_cases) {
    if (hard.function == "pown") add_with_integer(cases, hard.x, hard.other);
  }
  for (int row = 0; row < random_rows; ++row) {
    const Bits x = random.near(one, row % 2 == 0 ? 16 : 2 * binade);
    const double n = random.log2_of_result() / std::log2(to_double(x));
    add_with_integer(cases, random.either_sign(x), nearest_or(n, row));
  }
  return cases;
}

Cases compoundn_sample() {
  Cases cases;
  Random random;
  add_specials_with_integers(cases, {65535, 1 << 24, 1 << 28, INT_MAX, 1LL << 32, 1LL << 53, LLONG_MAX});
  for (const HardCase& hard : hardest_cases) {
    if (hard.function == "compoundn") add_with_integer(cases, hard.x, hard.other);
  }
  for (unsigned bits = 0; bits < all_halves; ++bits) {
    const auto x = static_cast<Bits>(bits);
    for (const int n : {least_midpoint, -5, -2, 1, 2, 3, 4, 5, 6, 7, -least_midpoint}) {
      const bool thinned_out = n == 1 && bits % 17 != 0;  // thousands of sums 1 + x are ties
      if (!thinned_out && is_tie(std::pow(1 + to_double(x), n))) add_with_integer(cases, x, n);
    }
  }
  add_compounds_near_midpoints(cases, random);
  for (int row = 0; row < 2 * random_rows; ++row) {
    const Bits x = random.any();
    const double n = random.log2_of_result() / std::log2(1 + to_double(x));
    add_with_integer(cases, x, nearest_or(n, random.between(-3, 3)));
  }
  return cases;
}

Cases ldexp_sample() {
  Cases cases;
  Random random;
  add_specials_with_integers(cases, {126, 127, 128, 149, 255, 256, 260, 261, 262, 1023, 1024, 65535, 65536, INT_MAX});
  for (int row = 0; row < 2 * random_rows; ++row) {
    const Bits x = random.any();
    add_with_integer(cases, x, random.between(-2 * max_exponent, max_exponent + 5));
  }
  return cases;
}

}  // namespace reference
