// generate FILE: writes the cases of every call, with MPFR's results. Those that can share a call are together.
#include <cmath>
#include <cstdio>
#include <exception>
#include <fstream>
#include <random>
#include <vector>

#include "float32/mpfr_floats.hpp"

namespace float32 {
namespace {

// The inputs whose results are nearest a midpoint, as tests/exhaustive/floats.cpp prints them.
constexpr Case hardest[] = {
#include "float32/hardest_floats.inc"
};

std::vector<Bits> with_negatives(const std::vector<Bits>& sizes) {
  std::vector<Bits> all = sizes;
  for (const Bits x : sizes) all.push_back(x | sign_bit);
  return all;
}

// Zero, the least number, 1, 3, the largest, infinity and NaN.
std::vector<Bits> few_specials() {
  return with_negatives({0, 1, 0x3F800000, 0x40400000, 0x7F7FFFFF, 0x7F800000, 0x7FC00000});
}

// Also the ends of the subnormals, 0.5, the neighbours of 1, 2, the last odd integer, 2^25 and a signaling NaN.
std::vector<Bits> specials() {
  std::vector<Bits> all = with_negatives(
      {0x7FFFFF, 0x800000, 0x3F000000, 0x3F7FFFFF, 0x3F800001, 0x40000000, 0x4B7FFFFF, 0x4C000000, 0x7F800001});
  for (const Bits x : few_specials()) all.push_back(x);
  return all;
}

class Generator {
 public:
  std::vector<Case> all() && {
    for (const Call call :
         {Call::sqrt, Call::rsqrt, Call::rcp, Call::exp, Call::log, Call::sin, Call::cos, Call::tanh, Call::sigmoid}) {
      of_one_argument(call);
    }
    for (const Call call : {Call::add, Call::sub, Call::mul, Call::div}) arithmetic(call);
    fma();
    pow();
    for (const Call call : {Call::pow_by_integer, Call::pow_of_integer, Call::fma_by_integer, Call::integer_over,
                            Call::less_than_integer}) {
      beside_integers(call);
    }
    fused();
    return std::move(cases_);
  }

 private:
  void add(Case x) {
    x.result = nearest(precise_result(x));
    cases_.push_back(x);
  }

  Bits any() { return static_cast<Bits>(random_()); }
  double between(double low, double high) { return low + (high - low) * std::ldexp(any(), -32); }
  int whole(int low, int high) { return low + static_cast<int>(any() % static_cast<Bits>(high - low + 1)); }
  Bits moderate() { return nearest(between(-8, 8)); }
  // An odd number of so many binary digits, times 2^power, of either sign.
  Bits with_digits(int digits, int power) {
    return nearest(std::ldexp((any() | sign_bit) >> (32 - digits) | 1, power)) | (any() & sign_bit);
  }

  void add_hardest(Call call) {
    for (const Case& x : hardest) {
      if (x.call == call) add(x);
    }
  }

  void of_one_argument(Call call) {
    const bool needs_positive = call == Call::sqrt || call == Call::rsqrt || call == Call::log;
    add_hardest(call);
    for (int i = 0; i < 256; ++i) add({call, moderate() & (needs_positive ? ~sign_bit : ~Bits{0})});
    for (const Bits x : specials()) add({call, x});
    for (Bits binade = 0; binade < 512; ++binade) add({call, binade << 23 | any() >> 9});

    // Where results overflow, become subnormal, vanish or reach 1, and where the reduction of angles changes.
    const double ln_2 = std::log(2);
    for (const double edge :
         {128 * ln_2, 126 * ln_2, 150 * ln_2, 25 * ln_2, 13 * ln_2, 110.0, 1.0, 0x1p24, 0x1p88, 0x1p126}) {
      for (const Bits x : with_negatives({nearest(edge) - 1, nearest(edge), nearest(edge) + 1})) add({call, x});
    }
    if (call == Call::exp || call == Call::sigmoid) {
      for (int i = 0; i < 128; ++i) add({call, nearest(between(-104, -87))});
      for (int i = -64; i < 64; ++i) add({call, nearest(std::ldexp(i, -25))});
    }
    if (call == Call::sigmoid) {
      // The tangent at 0 is a midpoint for about half of these.
      for (int i = 0; i < 128; ++i) add({call, with_digits(whole(7, 14), whole(-24, -23))});
    }
    if (call == Call::sin || call == Call::cos) {
      for (int i = 0; i < 128; ++i) add({call, nearest(whole(1, 1 << 17) * std::acos(0))});
      add({call, nearest(std::ldexp(16367173, 72))});  // The float nearest a multiple of pi / 2.
    }
  }

  void arithmetic(Call call) {
    for (const Bits a : specials()) {
      for (const Bits b : specials()) add({call, a, b});
    }
    for (int i = 0; i < 128; ++i) {
      add({call, any(), any()});
      add({call, moderate(), moderate()});
      add({call, any() & 0x80FFFFFF, any() & 0x80FFFFFF});
      add({call, any() & 0x81FFFFFF, moderate()});
      add({call, with_digits(24, 0), with_digits(whole(1, 3), -1)});               // Ties of sums.
      add({call, with_digits(13, whole(-82, -74)), with_digits(12, -76)});         // Ties of products, some subnormal.
      add({call, with_digits(whole(1, 20), -149), with_digits(1, whole(-1, 2))});  // Subnormal ties of quotients.
    }
  }

  void fma() {
    for (const Bits a : few_specials()) {
      for (const Bits b : few_specials()) {
        for (const Bits c : few_specials()) add({Call::fma, a, b, c});
      }
    }
    for (int i = 0; i < 128; ++i) {
      add({Call::fma, any(), any(), any()});
      const Bits a = moderate(), b = moderate();
      add({Call::fma, a, b, nearest(-value_of(a) * value_of(b))});
      // A sum in double would lose the term that breaks these ties.
      add({Call::fma, with_digits(13, 0), with_digits(12, 0), with_digits(1, whole(-149, -30))});
      add({Call::fma, nearest(0x1.000002p-75), nearest(0x1.fffffcp-76), any() & 0x807FFFFF});
    }
  }

  void add_power(double x, double y) { add({Call::pow, nearest(x), nearest(y)}); }

  void pow() {
    add_hardest(Call::pow);
    // The frequencies of rotary embeddings, as a power or as its reciprocal.
    for (const double base : {1e4, 1e5, 5e5, 1e6}) {
      for (const int width : {80, 96, 256}) {
        for (int i = 2 - width; i < width; i += 2) add_power(base, static_cast<double>(i) / width);
      }
    }
    for (const Bits a : specials()) {
      for (const Bits b : specials()) add({Call::pow, a, b});
    }
    for (int i = 0; i < 128; ++i) {
      add({Call::pow, any(), any()});
      add_power(between(-8, 8), whole(-40, 40));
      for (const double x : {value_of(any() % 0x7F800000), 1 + std::ldexp(whole(-999, 999), -23)}) {
        add_power(x, between(-152, 130) / std::log2(x));
      }
    }
    exact_ties_of_pow();
  }

  // (c^(2^k))^(n / 2^k) = c^n is a midpoint if c is odd and c^n has 25 digits, or if it ends at 2^-150.
  void exact_ties_of_pow() {
    for (int n = 2; n <= 15; ++n) {
      for (int i = 0; i < 8; ++i) {
        const double c = 2 * std::round(std::exp2(between(24, 25) / n) / 2 - 0.5) + 1;
        const double small = std::ldexp(2 * whole(0, static_cast<int>(c) / 4) + 1, -150 / n);
        for (int k = 0; std::pow(c, 1 << k) < 0x1p24; ++k) {
          const double root = 1 << k;
          const double x = std::pow(std::ldexp(c, whole(-4, 0)), root);
          add_power(k == 0 && i % 2 == 0 ? -x : x, n / root);
          add_power(value_of(nearest(x) + 1), n / root);
          add_power(std::pow(small, root), n / root);
        }
      }
    }
    for (int power = -149; power < 128; ++power) {
      if (power != 0) add_power(std::ldexp(1, power), -150.0 / power);
    }
  }

  void beside_integers(Call call) {
    constexpr std::int64_t midpoint = (1 << 24) + 1;
    // The square roots of the last two are 2^-63 from a midpoint, and no double holds the integers themselves.
    constexpr std::int64_t square = midpoint * midpoint << 14;
    for (const std::int64_t n : {std::int64_t{0}, std::int64_t{2}, std::int64_t{-3}, midpoint, -midpoint - 2,
                                 (midpoint << 38) + 1, INT64_MAX, INT64_MIN, square, square - 1, square + 1}) {
      for (const Bits a : specials()) add({call, a, call == Call::fma_by_integer ? moderate() : 0, 0, n});
      for (int i = 0; i < 8; ++i) {
        const Bits near_n = nearest(static_cast<double>(n)) + static_cast<Bits>(i / 2 - 1);
        for (const Bits a : {moderate(), 0x3F7FFFFC + static_cast<Bits>(i), near_n})
          add({call, a, near_n ^ sign_bit, 0, n});
      }
    }
  }

  void fused() {
    for (const std::int64_t sixteenths : {0, 5}) {
      for (const Bits a : specials()) {
        for (const Bits c : few_specials()) add({Call::fused, a, moderate(), c, sixteenths});
      }
      for (int i = 0; i < 256; ++i) add({Call::fused, moderate(), moderate(), moderate(), sixteenths});
      for (const Case& x : hardest) {
        if (x.call == Call::rsqrt) add({Call::fused, x.a, 0, 0, sixteenths});
      }
    }
  }

  std::mt19937 random_{22};  // NOLINT(bugprone-random-generator-seed): the cases must not change between runs.
  std::vector<Case> cases_;
};

}  // namespace
}  // namespace float32

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const std::vector<float32::Case> cases = float32::Generator().all();
  std::ofstream file(argv[1], std::ios::binary);
  file.write(reinterpret_cast<const char*>(cases.data()), static_cast<std::streamsize>(cases.size() * sizeof cases[0]));
  return file.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
