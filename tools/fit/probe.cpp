// Lets the generator run the library's own kernels on coefficients that it can change.
// The generator defines the two HALF16_FITTED lists, and builds this against generated headers whose arrays are
// variables.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "half16/detail/simd/optional_operations.hpp"

namespace h16::detail {

// The arithmetic of every target, from plain operators: float with an FMA, or double without.
template <class T>
struct probe {
  using scalar = T;
  using word = typename format_of<T>::bits;
  using mask = bool;
  static constexpr int width = 1;

  static T value(word a) { return bit_cast<T>(a); }
  static void splat(word& r, word bits) { r = bits; }
  static void add(word& r, word a, word b) { r = bit_cast<word>(value(a) + value(b)); }
  static void sub(word& r, word a, word b) { r = bit_cast<word>(value(a) - value(b)); }
  static void mul(word& r, word a, word b) { r = bit_cast<word>(value(a) * value(b)); }
  static void div(word& r, word a, word b) { r = bit_cast<word>(value(a) / value(b)); }
  static void sqrt(word& r, word a) { r = bit_cast<word>(std::sqrt(value(a))); }
  static void fma(word& a, word b, word c) {
    a = bit_cast<word>(is_same<T, float> ? std::fma(value(a), value(b), value(c)) : value(a) * value(b) + value(c));
  }
  static void fnma(word& a, word b, word c) { fma(a, bit_cast<word>(-value(b)), c); }
  static void less(mask& r, word a, word b) { r = value(a) < value(b); }
  static void less_equal(mask& r, word a, word b) { r = value(a) <= value(b); }
  static void equal(mask& r, word a, word b) { r = value(a) == value(b); }
  static void select(word& r, mask m, word a, word b) { r = m ? a : b; }
  static void min(word& r, word a, word b) { r = value(b) < value(a) ? b : a; }
  static void max(word& r, word a, word b) { r = value(a) < value(b) ? b : a; }
  static void scale(word& r, word a, word k) {
    r = bit_cast<word>(std::ldexp(value(a), int(std::clamp<T>(std::floor(value(k)), -1000, 1000))));
  }
  static void exponent(word& r, word a) { r = bit_cast<word>(std::logb(value(a))); }
  static void significand(word& r, word a) {
    r = value(a) < 0 ? binary32::nan : (a & binary32::fraction) | binary32::one;
  }
  // The fit leaves out the inputs whose result is NaN or a pole.
  static void where_positive(word& y, word u, uint32 limit) { y = u == 0 && at_zero{limit} == at_zero::zero ? 0 : y; }
};

template <class T>
using probe_lane = floats<probe<T>, 0>;

// More specialized than the library's, which needs its coefficients at compile time.
template <class Coefficients, int First = 0, class T>
probe_lane<T> polynomial(const probe_lane<T>& x) {
  const auto* const first = std::begin(Coefficients::values);
  const auto* c = std::end(Coefficients::values);
  probe_lane<T> sum = T(*--c);
  while (c != first) sum = fma(sum, x, T(*--c));
  return sum;
}

}  // namespace h16::detail

#include "half16/detail/math/binary16/kernels.hpp"
#include "half16/detail/math/binary16/piece_tables.hpp"

namespace h16::detail {

// The table being fitted gives a value of our choice, and notes how it was asked.
inline struct {
  const void* table;
  float value, t;
  uint32 index;
} trial;

template <class Coefficient>
float horner(const Coefficient* c, size_t stride, size_t terms, float t) {
  auto sum = float(c[--terms * stride]);
  while (terms != 0) sum = std::fma(sum, t, float(c[--terms * stride]));
  return sum;
}

template <class Table, int Power = 0>
probe_lane<float> piecewise(const probe_lane<float>& index, const probe_lane<float>& t) {
  const uint32 piece = index.part[0] % piece_count<Table>;
  if (trial.table != Table::values) {
    return horner(Table::values + piece, piece_count<Table>, std::size(Table::values) / piece_count<Table>,
                  bit_cast<float>(t.part[0]));
  }
  trial.index = piece;
  trial.t = bit_cast<float>(t.part[0]);
  return trial.value;
}

}  // namespace h16::detail

namespace {

using namespace h16::detail;

template <class Kernel, class T>
T run(std::uint16_t x) {
  const probe_lane<T> lane = T(to_float<binary16>(x));
  return probe<T>::value(usual_inputs<Kernel>::fix_up(lane, Kernel::evaluate(lane)).part[0]);
}

struct entry {
  float (*in_float)(std::uint16_t);
  double (*in_double)(std::uint16_t);
};

#define HALF16_PROBE_ENTRY(name) {run<name##_kernel, float>, run<name##_kernel, double>},
const entry kernels[] = {HALF16_FITTED_KERNELS(HALF16_PROBE_ENTRY)};

bool is_wrong(std::size_t kernel, std::uint16_t x, std::uint16_t expected) {
  return round_to<binary16>(kernels[kernel].in_float(x)) != expected ||
         round_to<binary16>(kernels[kernel].in_double(x)) != expected;
}

#define HALF16_PIECES_ENTRY(name, count) run<in_pieces<name##_kernel, count>, float>,
float (*const piece_kernels[])(std::uint16_t) = {HALF16_FITTED_PIECES(HALF16_PIECES_ENTRY)};

int rank(std::uint16_t y) { return y >= binary16::sign ? binary16::magnitude - y : y; }

// The magnitudes for which a piece's value of this sign gives the right result, which is monotonic in it.
std::pair<float, float> right_values(std::size_t kernel, std::uint16_t x, std::uint16_t expected, float sign) {
  const auto excess = [&](uint32 bits) {
    trial.value = sign * bit_cast<float>(bits);
    return rank(round_to<binary16>(piece_kernels[kernel](x))) - rank(expected);
  };
  constexpr uint32 least = binary32::power_of_two(-64), most = binary32::power_of_two(64);
  const int direction = excess(least) <= excess(most) ? 1 : -1;
  const auto first_with = [&](int bound) {
    uint32 low = least, high = most;
    while (low < high) {
      const uint32 middle = low + (high - low) / 2;
      direction* excess(middle) < bound ? low = middle + 1 : high = middle;
    }
    return low;
  };
  const uint32 first = first_with(0), end = first_with(1);
  return {first == least && end != least ? 0 : bit_cast<float>(first), bit_cast<float>(end - 1)};
}

}  // namespace

// Four numbers for each input: its piece, its t, and the least and the greatest value of that piece that will do.
extern "C" void find_intervals(std::size_t kernel, const void* table, const std::uint16_t* inputs,
                               const std::uint16_t* expected, double (*rows)[4], std::size_t n) {
  trial.table = table;
  for (std::size_t i = 0; i < n; ++i) {
    auto [low, high] = right_values(kernel, inputs[i], expected[i], 1);
    if (low == 0 || low > high) {
      const auto [inner, outer] = right_values(kernel, inputs[i], expected[i], -1);
      if (low > high) high = -inner;
      if (low != 0 || inner == 0) low = -outer;
    }
    const double row[] = {double(trial.index), trial.t, low, high};
    std::copy_n(row, 4, rows[i]);
  }
  trial.table = nullptr;
}

// The first row whose polynomial misses no interval. `cases` is n values of t, then the low ends, then the high ones.
extern "C" int first_inside(const double* cases, std::size_t n, const double* candidates, std::size_t terms,
                            std::size_t rows) {
  const auto is_inside = [&](std::size_t row) {
    return std::all_of(cases, cases + n, [&](const double& t) {
      const double y = horner(candidates + row * terms, 1, terms, float(t));
      return (&t)[n] <= y && y <= (&t)[2 * n];
    });
  };
  std::size_t row = 0;
  while (row < rows && !is_inside(row)) ++row;
  return int(row);
}

extern "C" void evaluate_pieces(std::size_t kernel, const std::uint16_t* inputs, std::uint16_t* results,
                                std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) results[i] = round_to<binary16>(piece_kernels[kernel](inputs[i]));
}

extern "C" void evaluate(std::size_t kernel, const std::uint16_t* inputs, double* results, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) results[i] = kernels[kernel].in_double(inputs[i]);
}

// Flags the inputs that come out wrong in float or in double.
extern "C" void find_wrong(std::size_t kernel, const std::uint16_t* inputs, const std::uint16_t* expected, bool* wrong,
                           std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) wrong[i] = is_wrong(kernel, inputs[i], expected[i]);
}

// Tries each row of `candidates` in the `size` coefficients that `slots` point to. Counts stop at `limit` + 1.
extern "C" void count_wrong(std::size_t kernel, const std::uint16_t* inputs, const std::uint16_t* expected,
                            std::size_t n, double* const* slots, std::size_t size, const double* candidates,
                            std::int64_t* counts, std::size_t rows, std::int64_t limit) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < size; ++i) *slots[i] = candidates[row * size + i];
    counts[row] = 0;
    for (std::size_t i = 0; i < n && counts[row] <= limit; ++i) {
      counts[row] += is_wrong(kernel, inputs[i], expected[i]) ? 1 : 0;
    }
  }
}
