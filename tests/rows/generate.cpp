// Writes the cases that the tests embed. Usage: rows_generate ACTIVATIONS float16|bfloat16 alone|floats ROUNDS FILE
// With `floats`, they are for the calls that take or give floats beside that format. Each round adds new random rows,
// and new rows beside midpoints.
#include <cfloat>
#include <cstdio>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <tuple>

#include "reference/archive.hpp"
#include "rows/midpoints.hpp"

namespace rows {
namespace {

constexpr std::size_t three_threads = 200003;  // The length at which as many share a row.

// NOLINTBEGIN(bugprone-random-generator-seed,bugprone-throwing-static-initialization)
std::ofstream file;
std::mt19937 engine(15);

// The families are written once for each set of formats, with the functions that have those.
Format input, output, columns;
std::vector<Function> softmaxes, norms, functions;
// NOLINTEND(bugprone-random-generator-seed,bugprone-throwing-static-initialization)

Values write(const char* family, CountedRow row) {
  if (!is_norm(row.function)) row.weight.clear();
  if (row.function != Function::layer_norm) row.bias.clear();
  const std::vector<long long> about{static_cast<int>(row.function), input.index, output.index, columns.index,
                                     support::bits_of(row.parameter)};
  const Record record{family, row.in, row.weight, row.bias, row.counts, right_results(row), {}, about};
  reference::write_record(file, record);
  return record.value;
}

void write(const char* family, const Straddle& rows) {
  for (const CountedRow& row : rows) write(family, row);
}

// Random values

std::size_t below(std::size_t limit) { return engine() % limit; }
double normal() { return std::normal_distribution<double>()(engine); }

template <class T>
T any_of(std::initializer_list<T> choices) {
  return choices.begin()[below(choices.size())];
}

// Draws values around `mean`. A spread of 0 stands for any finite bits.
struct Spread {
  double deviation;
  double mean = 0;

  Bits operator()(Format format) const {
    if (deviation == 0) return static_cast<Bits>(below(format.infinity()) | below(2) * format.sign());
    const double most = format.value(format.largest());
    return format.nearest(std::clamp(mean + deviation * normal(), -most, most));
  }
};
constexpr Spread any_bits{0};
Spread subnormal(Format format = input) { return {1 / format.beyond_range()}; }
Spread huge(Format format = input) { return {format.beyond_range() / 3}; }

Values drawn(Format format, std::size_t n, Spread spread) {
  Values values(n);
  for (Bits& x : values) x = spread(format);
  return values;
}

float usual_parameter(Function function) { return is_norm(function) ? 1e-5F : 1; }

CountedRow row_of(Function function, float parameter, const Values& in = {}) {
  return {{{function, input, output, columns}, parameter, in}, std::vector<long long>(in.size(), 1)};
}

CountedRow row_of_numbers(Function function, float parameter, std::initializer_list<double> numbers) {
  CountedRow row = row_of(function, parameter);
  for (const double x : numbers) row.append(input.nearest(x));
  return row;
}

// In a row longer than `distinct`, the second half of the values make up the length.
CountedRow random_row(Function function, std::size_t length, Spread spread, std::size_t distinct = 100) {
  const std::size_t n = std::min(length, distinct);
  CountedRow row = row_of(function, usual_parameter(function), drawn(input, n, spread));
  for (std::size_t i = n / 2, lacking = length - n; i < n; ++i) {
    row.counts[i] += static_cast<long long>(lacking / (n - i));
    lacking -= lacking / (n - i);
  }
  row.weight = drawn(columns, n, {0.5, 1});
  row.bias = drawn(columns, n, {0.5});
  return row;
}

// The families

// Results that were worked out without the reference, which so is checked too.
void expect(const CountedRow& row, const std::vector<double>& first_results) {
  const Values right = write("known", row);
  for (std::size_t i = 0; i < first_results.size(); ++i) {
    if (right[i] != output.nearest(first_results[i])) {
      throw std::logic_error("the reference misses a known result of " + row.name());
    }
  }
}

// From here on, the input's numbers are 2 apart. Less half_step(), one of them is a midpoint of the output's.
double past_whole() { return std::ldexp(1, input.fraction_bits() + 1); }
double half_step() { return std::ldexp(1, input.fraction_bits() - output.fraction_bits()); }

void write_known_softmaxes() {
  expect(row_of_numbers(Function::log_softmax, 1, {half_step(), -past_whole()}),
         {-0.0, -past_whole() - 2 * half_step()});
  expect(row_of_numbers(Function::log_softmax, 0, {-HUGE_VAL, -5}), {-HUGE_VAL, 0});
  expect(row_of_numbers(Function::softmax, -1, {-HUGE_VAL, 7, 7}), {0, 0.5});
  expect(row_of_numbers(Function::softmax, 1, {0, 1}), {0.2689414213699951, 0.7310585786300049});
  // 1 / (1 + e^-d) = 1/2 + d / 4 - d^3 / 48 + ..., which for a float is 2^-74 below a midpoint.
  const double d = std::ldexp(1, -output.fraction_bits());
  expect(row_of_numbers(Function::softmax, 1, {d, 0}), {0.5, 0.5 - d / 4});
}

void write_known_norms() {
  expect(row_of(Function::rms_norm, 1e-5F, Values(64, input.nearest(1000))), std::vector(64, 1.0));
  expect(row_of_numbers(Function::rms_norm, HUGE_VALF, {-1, 1, -0.0}), {-0.0, 0, -0.0});
  expect(row_of_numbers(Function::layer_norm, 1, {-0.0, -0.0}), {0, 0});
  expect(row_of_numbers(Function::layer_norm, 0, {3, 3}), {NAN, NAN});
  const double ulp = std::ldexp(1, -input.fraction_bits());
  for (const Function function : norms) {
    for (const float epsilon : {0.0F, 0x1p-120F, 0x1p-149F}) {
      CountedRow row = row_of_numbers(function, epsilon, {3, -2, -1, 1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
      row.weight = Values(16, columns.one());
      row.weight[0] = columns.nearest(1 + ulp);
      expect(row, {3 + (epsilon == 0 ? 4 : 2) * ulp});
    }
  }
  if (columns == input) return;

  // Narrowing the weights first would give 0.84765625 in bfloat16.
  CountedRow row = row_of_numbers(Function::rms_norm, 0, {3, 4});
  row.weight = Values(2, columns.nearest(1 + 1.0 / 256));
  expect(row, {input == exact::bfloat16 ? 0.8515625 : 0.85205078125});
  // Where z or w is 0, the result is the bias, rounded.
  row = row_of_numbers(Function::layer_norm, 0, {0, 0, 1, -1});
  row.weight = {columns.one(), columns.one(), 0, 0};
  for (const double ulps : {0.5, 1.5, 2.5, 3.5}) row.bias.push_back(columns.nearest(1 + ulps * ulp));
  expect(row, {1, 1 + 2 * ulp, 1 + 2 * ulp, 1 + 4 * ulp});
}

void write_lengths() {
  std::vector<std::size_t> lengths{768, 1000, 1600, 3000, 12288, 50257, 131073, (1 << 20) + 3};
  for (std::size_t length = 1; length <= 40; ++length) lengths.push_back(length);
  for (const std::size_t middle : {48, 96, 192}) lengths.insert(lengths.end(), {middle - 1, middle, middle + 1});
  for (std::size_t power = 64; power <= 65536; power *= 2) lengths.insert(lengths.end(), {power - 1, power, power + 1});
  for (const std::size_t length : lengths) {
    for (const Function function : functions) {
      CountedRow row = random_row(function, length, {2}, 60);
      // One element that weighs as much as the others do, so that a walk that misses it is seen.
      const auto n = static_cast<double>(length);
      row.in[below(row.in.size() / 2 + 1)] = input.nearest(is_norm(function) ? 2 * std::sqrt(n) : 2 + std::log(n));
      write("lengths", row);
    }
  }
}

void write_usual() {
  for (const Function function : functions) write("usual", random_row(function, 4096, {2}, 4096));
}

void write_random() {
  const double coarse = std::ldexp(1, input.fraction_bits());  // Values are 1 apart here.
  for (const Function function : functions) {
    for (const Spread spread :
         {Spread{0.01}, Spread{1}, Spread{8}, Spread{60}, Spread{3, -90}, Spread{2, coarse}, Spread{0.2, 1.5 * coarse},
          Spread{huge().deviation / coarse, huge().deviation}, Spread{std::sqrt(subnormal().deviation)},
          Spread{std::sqrt(huge().deviation)}, any_bits, subnormal(), huge()}) {
      for (int variant = 0; variant < 6; ++variant) {
        CountedRow row = random_row(function, variant == 5 ? 300 + below(6000) : 2 + below(140), spread);
        const std::size_t n = row.in.size();
        if (below(4) == 0) row.in[below(n)] = any_bits(input);
        if (is_norm(function)) {
          row.parameter = any_of({0.0F, 0.0F, 1e-5F, 1e-12F, 3.0F, 0x1p-149F, 0x1.234p-130F, 0x1p100F, FLT_MAX});
          row.weight =
              drawn(columns, below(5) == 0 ? 0 : n, any_of({{1}, {1}, any_bits, subnormal(columns), huge(columns)}));
          row.bias =
              drawn(columns, below(3) == 0 ? 0 : n, any_of({{1}, {1}, any_bits, subnormal(columns), huge(columns)}));
        } else {
          const double fitting = std::clamp(any_of({1, 3, 30}) / spread.deviation, 0x1p-149, double{FLT_MAX});
          const float odd = any_of({0.0F, 0.125F, 0.088388346F, 1.4285715F, 0x1p-149F, 0x1.234p-130F, 1e30F, FLT_MAX});
          row.parameter = variant == 0 ? 1 : variant < 3 ? odd : static_cast<float>(fitting);
          if (below(3) == 0) row.parameter = -row.parameter;
          const bool has_mask = below(3) == 0;
          for (Bits& x : row.in) x = has_mask && below(2) == 0 ? input.masked() : x;
        }
        write("random", row);
      }
    }
  }
}

// The NaNs are the first, and the last, to whose bits nothing can be added.
Values special_values(Format format) {
  Values values;
  for (const Bits x : {0U, 1U, format.one(), format.largest(), format.infinity()}) {
    values.insert(values.end(), {x, format.negated(x)});
  }
  values.insert(values.end(), {format.infinity() + 1, format.negated(format.sign() - 1)});
  return values;
}

void write_specials() {
  const Values values = special_values(input);
  for (const Function function : functions) {
    const auto any_parameter = [&] {
      return is_norm(function) ? any_of({0.0F, -0.0F, 0x1p-149F, 1.0F, FLT_MAX, HUGE_VALF})
                               : any_of({0.0F, -0.0F, 0x1p-149F, 1.0F, -1.0F, FLT_MAX, -FLT_MAX});
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
      write("specials", row_of(function, any_parameter(), {values[i]}));
      for (std::size_t j = i; j < values.size(); ++j) {
        write("specials", row_of(function, any_parameter(), {values[i], values[j]}));
      }
      // A constant row, and the value once among others.
      CountedRow constant = row_of(function, i % 2 == 0 ? usual_parameter(function) : 0);
      constant.append(values[i], any_of({3, 128, 1000}));
      write("specials", constant);
      for (const std::size_t length : {77, 1100}) {
        CountedRow row = random_row(function, length, {2}, 10);
        row.in[below(5)] = values[i];
        write("specials", row);
      }
    }
    // Long rows, of which threads and blocks see parts that are all masked, or all finite.
    for (const auto& [most, once] : {std::pair{input.masked(), input.one()},
                                     {input.masked(), input.masked()},
                                     {input.one(), input.quiet_nan()},
                                     {input.one(), input.infinity()},
                                     {input.one(), input.one()},
                                     {input.one(), input.one() + 1}}) {
      for (const long long count : {9000LL, static_cast<long long>(three_threads)}) {
        CountedRow row = row_of(function, usual_parameter(function));
        row.append(most, count);
        row.append(once);
        write("specials", row);
      }
    }
  }

  for (const Function function : norms) {
    for (const float epsilon : {0.0F, 1e-5F, HUGE_VALF}) {
      for (const bool has_bias : {false, true}) {
        CountedRow row = row_of(function, epsilon);
        for (const Bits weight : special_values(columns)) {
          for (const Bits bias : has_bias ? special_values(columns) : Values{0}) {
            for (const Bits x : {Bits{0}, input.sign(), input.one(), input.negated(input.one())}) {
              row.append(x);
              row.weight.push_back(weight);
              if (has_bias) row.bias.push_back(bias);
            }
          }
        }
        write("specials", row);
      }
    }
  }
}

// Rows whose normalized values are simple fractions, each given as one period.
void write_norm_ties() {
  const double unit = input.value(1), most = input.value(input.largest()), big = input.beyond_range() / 16;
  const auto write_periods = [](Function function, std::initializer_list<double> period) {
    for (const float epsilon : {0.0F, 0.0F, 0.0F, 0x1p-149F, any_of({0x1p-120F, 0x1p-60F, 0x1p-50F, 0x1p-30F})}) {
      CountedRow row = row_of(function, 0);
      const long long count = any_of({1, 1, 1, 1, 1, 20});
      while (row.in.size() < 40) {
        for (const double x : period) row.append(input.nearest(x), count);
      }
      row.weight = drawn(columns, row.in.size(), any_of({{1}, {1}, {100}, subnormal(), huge()}));
      row.bias.resize(function == Function::layer_norm && below(3) != 0 ? row.in.size() : 0);
      aim_at_midpoints(row);
      for (std::size_t i = 0; i < row.bias.size(); i += 7)
        row.bias[i] = row.weight[i] ^ (i % 2 == 0 ? 0 : columns.sign());
      row.parameter = epsilon;
      write("ties", row);
    }
  };
  for (const double a : {1.0, 7.0, 3 * unit, big}) {
    write_periods(Function::rms_norm, {5 * a, a, -a});
    write_periods(Function::rms_norm, {a, 0, 0, 0, 0, 0, 0, 0, 0});
    write_periods(Function::rms_norm, {7 * a, -a});
    write_periods(Function::layer_norm, {5 * a, a, a, -5 * a, -a, -a});
  }
  // Two values normalize to fractions that depend only on their counts, whatever the mean.
  for (const auto& [a, b] : {std::pair{1.0, -1.0},
                             {0.3, 1.7},
                             {most, unit},
                             {-most, most},
                             {unit, 0.0},
                             {most, input.value(input.largest() - 1)}}) {
    write_periods(Function::layer_norm, {a, b});
    write_periods(Function::layer_norm, {a, a, a, a, a, a, a, a, a, b});
  }

  // Epsilon completes the square: 7 + 9 = 4^2. And results on the boundaries of overflow and of zero.
  for (const Function function : norms) {
    for (const float epsilon : {9.0F, std::nextafter(9.0F, 0.0F), std::nextafter(9.0F, 10.0F)}) {
      CountedRow row = row_of_numbers(function, epsilon, {3, -3, 3, -3, 3, -3, 1, -1});
      row.weight = drawn(columns, 8, {1});
      aim_at_midpoints(row);
      write("ties", row);
    }
    for (const float epsilon : {0.0F, 0x1p-149F}) {
      // The root is 2, and 7 divides the boundary of overflow in both formats.
      CountedRow row = row_of_numbers(function, epsilon, {14, -14, 1, -1, 1, -1, 1, -1, 1, -1, 2, -2, 2, -2});
      row.append(0, 90);
      const double overflow = input.midpoint_above(input.largest());
      for (const double weight : {overflow / 7, overflow / 7, unit, unit, 3 * unit, 3 * unit, -unit, -3 * unit,
                                  5 * unit, 5 * unit, most, most}) {
        row.weight.push_back(columns.nearest(weight));
      }
      row.weight.resize(row.in.size(), columns.one());
      row.bias.resize(row.in.size());
      row.bias[10] = row.bias[11] = columns.nearest(overflow - most);
      write("ties", row);
    }
  }
}

// scale * (x - top) is a midpoint, or as near one as the top is small, and the other terms are tiny or beyond any
// precision.
void write_log_softmax_ties() {
  for (const float scale : {1.0F, -1.0F, 0.25F, 0x1p-5F, 16.0F, 0x1p100F}) {
    for (const long long count : {1, 300}) {
      CountedRow row = row_of(Function::log_softmax, scale);
      const double sign = scale < 0 ? -1 : 1;
      row.append(input.nearest(sign * half_step()));
      for (int i = 0; i < 6; ++i) row.append(input.nearest(-sign * (past_whole() + 2 * i)), count);
      write("ties", row);
    }
  }
  for (const Bits top : {Bits{0}, Bits{1}, input.negated(1), input.negated(input.least_normal())}) {
    for (const double size : {10.0, 20.0, 30.0, 64.0, 1024.0, input.beyond_range() / 8}) {
      CountedRow row = row_of(Function::log_softmax, 3, {top});
      for (Bits i = 0; i < 8; ++i) row.append(input.nearest(-size) + i);
      write("ties", row);
    }
  }
  const double most = input.value(input.largest());
  const double to_overflow = input.midpoint_above(input.largest()) - most;
  write("ties", row_of_numbers(Function::log_softmax, 1, {to_overflow, -most}));
  write("ties", row_of_numbers(Function::log_softmax, 1, {input.value(input.nearest(to_overflow) - 1), -most}));
}

// In half16, 1/n is a midpoint for one n, which is 2^25.
void write_softmax_ties() {
  for (const Bits last : {input.one(), input.one() - 1, input.one() + 1}) {
    CountedRow row = row_of(Function::softmax, last == input.one() ? 1 : 0x1p-40F);
    row.append(input.one(), (1 << 25) - 1);
    row.append(last);
    write("2^25", row);
  }
}

// Most are short, but each way of dividing a row among threads and blocks gets some that need each late stage.
std::size_t straddles_length(int depth, int variant) {
  const std::map<int, std::size_t> by_depth{{50, 700},           {54, 3000},  {60, 9000},   {70, 42000}, {110, 3000},
                                            {80, three_threads}, {150, 9000}, {120, 42000}, {240, 9000}, {250, 42000}};
  return variant == 0 && by_depth.count(depth) != 0 ? by_depth.at(depth) : 4 + below(20);
}

Straddle softmax_straddle(Function function, int depth, int variant) {
  const float scale = variant == 0 ? 1 : any_of({1.0F, -1.0F, 0.088388346F, -3.3F, 100.0F});
  const std::size_t length = straddles_length(depth, variant);
  const std::size_t unmasked =
      std::min<std::size_t>(length, depth < 200 ? 300 : 20);  // The late stages are slow on each.
  CountedRow row = random_row(function, unmasked, {2 / std::fabs(scale)}, 24);
  row.parameter = scale;
  row.append(input.masked(), static_cast<long long>(3 + length - unmasked));
  // The target is a second top; an element whose share is nearly the least; or a top whose share is nearly all.
  const double far = -(output.type().least_power() + 6 + static_cast<int>(below(8))) * std::log(2.0);
  const double offset = variant == 0 ? 0 : variant == 1 ? -far : function == Function::softmax ? 3 : far;
  row.append(input.nearest(top_of(row) + offset / scale));
  return straddle_with_terms(row, row.in.size() - 1, depth);
}

void write_softmax_straddles() {
  for (const Function function : softmaxes) {
    for (const int depth : {14, 17, 19, 21, 23, 26, 32, 44, 50, 54, 60, 70, 80, 90, 100, 110, 120, 150}) {
      for (int variant = 0; variant < 3; ++variant) {
        if (depth > output.fraction_bits()) write("midpoints", softmax_straddle(function, depth, variant));
      }
    }
  }
  // A top just below zero puts scale * (x - top) just above a midpoint, and the logarithm takes that much away again.
  for (const int depth : {60, 150}) {
    if (input != output) continue;
    CountedRow row = row_of(Function::log_softmax, 3, {input.negated(1), input.nearest(-64) + 1});
    write("midpoints", straddle_with_terms(row, 1, depth));
  }
}

// Rows that no fixed precision of about 210 bits decides. The "deepest" are beyond the digits that a warp has.
void write_deep_straddles() {
  for (const Function function : softmaxes) {
    for (int variant = 0; variant < 3; ++variant)
      write("deep", softmax_straddle(function, 230 + 90 * variant, variant));
    write("deep", softmax_straddle(function, function == Function::softmax ? 250 : 240, 0));
    write("deepest", softmax_straddle(function, 1200, 0));
  }
  // The logarithm is nearly half a step, so several elements and their copies are beside midpoints at once.
  if (input != output) return;
  CountedRow row = row_of(Function::log_softmax, 1, {0});
  for (int i = 1; i < 4; ++i) row.append(input.nearest(-past_whole() - 2 * i), i);
  write("deep", straddle_with_terms(row, 1, 260));
}

void write_norm_straddles() {
  for (const Function function : norms) {
    for (const int depth : {24, 44, 50, 54, 60, 70, 80, 150}) {
      for (int variant = 0; variant < 4; ++variant) {
        const double size =
            input == exact::bfloat16 && depth > 60 ? any_of({1.0, 0x1p40, 0x1p100}) : any_of({1.0, 0.01, 1000.0});
        const std::size_t length = straddles_length(depth, variant);
        CountedRow row = random_row(function, length, {size, variant == 1 ? 3 * size : 0}, 24);
        row.parameter = 0;
        row.in[0] = input.nearest(-5 * size);
        row.weight[0] = Spread{0.1, any_of({1.0, -1.0, 50.0})}(columns);
        if (function == Function::rms_norm || variant == 2) row.bias.clear();
        const bool cancels = variant == 3 && !row.bias.empty();
        write("midpoints", straddle_with_squares(row, 0, depth, cancels ? Boundary::cancellation : Boundary::midpoint));
      }
    }
    // Every output is near a midpoint, which tries the first stage's bound.
    for (const Spread spread : {Spread{1}, Spread{1, 100}, Spread{0.003}, any_bits, subnormal(), huge()}) {
      for (int variant = 0; variant < 3; ++variant) {
        CountedRow row = random_row(function, 150 + below(300), spread, 150);
        row.parameter = variant == 0 ? 0 : row.parameter;
        if (function == Function::rms_norm || variant == 1) row.bias.clear();
        aim_at_midpoints(row);
        write("midpoints", row);
      }
    }
  }
}

// Rows of several blocks, in which a CPU that has met one tie decides the others beside its first try. The root is 4,
// alone or with a part too small to show, and in bfloat16 the outputs go down to subnormals and up to overflow.
void write_rows_full_of_ties() {
  for (const Function function : norms) {
    for (const auto& [size, epsilon] :
         {std::pair{1.0, 7.0F}, {1.0, 0.0F}, {1.0, 0x1p-100F}, {4 * input.value(input.least_normal()), 0.0F}}) {
      for (const Spread weights : {Spread{1}, subnormal(), huge()}) {
        CountedRow row = row_of(function, epsilon);
        for (int j = 0; j < 320; ++j) {
          // The mean square is 9 beside an epsilon of 7, and otherwise 16.
          const double period[] = {7, 5, 2, 1, 1}, x = epsilon == 7 ? 3 : period[j / 2 % 5];
          row.append(input.nearest((j % 2 == 0 ? x : -x) * size));
        }
        row.weight = drawn(columns, row.in.size(), weights);
        aim_at_midpoints(row);
        write(weights.deviation == 1 ? "quick" : "full of ties", row);
      }
    }
  }
  // With these scales, scale * (x - top) is a midpoint for every other x, or as near one as the top is small.
  for (const Function function : softmaxes) {
    if (function != Function::log_softmax || input != output) continue;
    for (const auto& [top, scale] : {std::pair{Bits{0}, 3.0F}, {Bits{1}, 3.0F}, {input.negated(1), 0x1.8p4F}}) {
      CountedRow row = row_of(function, scale, {top});
      for (Bits i = 0; i < 40; ++i) row.append(input.nearest(-64) + i, 8);
      write(top == 0 ? "quick" : "full of ties", row);
    }
  }
}

// Rows that a norm would get wrong if it trusted floats too far.
void write_norms_beyond_float() {
  // The normalized values are far below the least normal float, and the weights bring them back.
  for (const Function function : norms) {
    CountedRow row = row_of(function, 3e8F, drawn(input, 100, subnormal()));
    row.weight = drawn(columns, row.in.size(), {huge().deviation / 16});
    write("beyond float", row);
  }
  // Each output would be a tie but for its bias, which a float beside it drops.
  CountedRow row = row_of(Function::layer_norm, 7);
  for (int j = 0; j < 40; ++j) row.append(input.nearest(j % 2 == 0 ? 3 : -3));
  row.weight = drawn(columns, row.in.size(), {100});
  aim_at_midpoints(row);
  for (const Bits least : {Bits{1}, columns.negated(1)}) {
    row.bias.assign(row.in.size(), least);
    write("beyond float", row);
  }
}

// Ordinary rows that have many outputs open after the second stage, but do not need the last. Those of the family
// "quick" hardly need the second on a CPU.
void write_awkward_norms() {
  const auto write_with = [](CountedRow row, bool aims, const char* family = "awkward") {
    row.weight = drawn(columns, row.in.size(), {0.5, 1});
    if (aims) aim_at_midpoints(row);
    write(family, row);
  };
  // In bfloat16 the zeros of the sine are about 2^-50, and so is the mean, which a sum in double cannot resolve.
  CountedRow sines = row_of(Function::layer_norm, 1e-5F);
  for (int j = 0; j < 400; ++j) sines.append(input.nearest(std::sin(std::atan(1.0) * j)));
  write_with(sines, false, "quick");

  // Elements of all sizes that cancel in pairs. Then the sum is 0, or of one size, or of more than two doubles hold.
  for (const std::vector<double>& unpaired : {std::vector<double>{}, {0x1p-70}, {0x1p-20, -0x1p-90, 0x1p-130}}) {
    CountedRow row = row_of(Function::layer_norm, 1e-5F);
    for (int j = 0; j < 100; ++j) {
      const Bits x = input.nearest(std::ldexp(normal(), -j));
      row.append(x);
      row.append(input.negated(x));
    }
    for (const double x : unpaired) row.append(input.nearest(x));
    write_with(row, false);
  }
  // But for one tiny element the mean is 1, so that element decides the signs of the outputs at 1.
  for (const Bits tiny : {Bits{1}, input.negated(1)}) {
    CountedRow row = row_of(Function::layer_norm, 0);
    row.append(input.one(), 254);
    row.append(input.nearest(2));
    row.append(tiny);
    write_with(row, false);
  }

  // Beside such an epsilon, tiny elements leave the factor just under a power of two.
  for (const Function function : norms) {
    for (const float epsilon : {1.0F, 0.25F}) {
      CountedRow row = row_of(function, epsilon);
      for (int j = 0; j < 75; ++j) {
        const Bits x = input.nearest(static_cast<double>(3 + 2 * (j % 3)) * input.value(input.least_normal()));
        row.append(x);
        row.append(input.negated(x));
      }
      write_with(row, true);
    }
  }
  if (input != exact::bfloat16) return;

  // The roots of the first four have up to 7 bits, and of the last 8. The elements' mean square is from next to nothing
  // to past the 2^-16 of epsilon up to which a CPU puts another in its place.
  for (const float epsilon : {1.0F, 9.0F, 127.0F * 127, 0x1p-40F, 255.0F * 255}) {
    for (const double share : {0x1p-100, 0x1p-30, 0x1.cp-9, 0x1.2p-8, 0x1p-7}) {
      CountedRow row =
          row_of(Function::rms_norm, epsilon, drawn(input, share < 0x1p-20 ? 400 : 200, {share * std::sqrt(epsilon)}));
      write_with(row, true);
      if (columns == input && epsilon == 1 && share < 0x1p-20) write_with(row, true, "quick");
    }
  }
  // Rows that leave float's range, and so have their first try in double.
  for (const Function function : norms) {
    for (const Spread spread : {subnormal(), huge()}) {
      write_with(row_of(function, 0, drawn(input, 400, spread)), false, "quick");
    }
  }
}

// Half of the row is a hard element that is a top, or one that is not, and its copies lie among the others
// and among masks. The depths are on both sides of what a CPU's rough terms decide.
void write_half_ties() {
  for (const Function function : softmaxes) {
    for (const auto& [depth, offset] : {std::pair{52, 0.0}, {52, -1.0}, {70, 0.0}, {70, -1.0}}) {
      CountedRow row = random_row(function, 500, {2}, 16);
      row.append(input.masked(), 80);
      row.append(input.nearest(top_of(row) + offset), 550);
      write("half ties", straddle_with_terms(row, row.in.size() - 1, depth));
    }
  }
  if (softmaxes.empty()) return;

  // In log_softmax, elements that are whole ulps of the output apart are all as near a midpoint. One more element
  // differs from the top by next to nothing, and in one of the two rows that puts it on the other side.
  for (const float scale : {1.0F, -4.0F}) {
    CountedRow row = row_of(Function::log_softmax, scale);
    for (int k = 0; k < 9; ++k) row.append(input.nearest(-k / 16.0 / scale), 70);
    row.append(input.nearest(-0x1p-24 * std::copysign(1, scale)));
    write("quick", straddle_with_terms(row, 0, 52));
  }
}

// Most of the row is one element whose share is beside a midpoint, and the rest lies among its copies. The longest
// are too long for a CPU to save their terms, and a negative scale keeps those in double.
void write_awkward_softmaxes() {
  for (const auto& [copies, depth, scale] :
       {std::tuple{3000, 34, 1.0F}, {3000, 60, 1.0F}, {1 << 20, 60, 1.0F}, {1 << 20, 34, -1.0F}}) {
    CountedRow row = random_row(Function::softmax, 200, {2, -4 * scale}, 24);
    row.parameter = scale;
    row.append(input.masked(), 30);
    row.append(input.nearest(top_of(row) + scale), copies);
    write("awkward", straddle_with_terms(row, row.in.size() - 1, depth));
  }
}

// tools/activations/record_rows.py describes the file.
void write_activations(const char* path) {
  std::ifstream text(path);
  if (!text) throw std::runtime_error(std::string("cannot read ") + path);
  const auto next_numbers = [&] {
    std::string line;
    std::getline(text, line);
    std::istringstream words(line);
    std::vector<double> numbers;
    for (std::string word; words >> word;) numbers.push_back(std::stod(word));
    return numbers;
  };
  for (std::string heading; std::getline(text, heading);) {
    if (heading.empty() || heading[0] == '#') continue;
    const bool is_for_norms = heading.rfind("norm", 0) == 0;
    CountedRow row = row_of({}, static_cast<float>(next_numbers().at(0)));
    for (const double count : next_numbers()) row.counts.push_back(std::llround(count));
    for (Values* const values : {&row.in, &row.weight, &row.bias}) {
      for (const double x : next_numbers()) values->push_back((values == &row.in ? input : columns).nearest(x));
    }
    row.counts.resize(row.in.size(), 1);
    for (const Function function : is_for_norms ? norms : softmaxes) {
      row.function = function;
      write("activations", row);
    }
  }
}

// The formats are of the input, the output and the columns. Softmax has no columns, and a norm's output is as its
// input.
void write_families(std::array<Format, 3> formats, const char* activations, int rounds) {
  input = formats[0], output = formats[1], columns = formats[2];
  const bool has_softmaxes = columns == output, has_norms = input == output && input != exact::float32;
  softmaxes = norms = {};
  if (has_softmaxes) softmaxes = {Function::softmax, Function::log_softmax};
  if (has_norms) norms = {Function::rms_norm, Function::layer_norm};
  functions = softmaxes;
  functions.insert(functions.end(), norms.begin(), norms.end());

  if (has_softmaxes) write_known_softmaxes();
  if (has_norms) write_known_norms();
  write_activations(activations);
  write_lengths();
  write_specials();
  if (has_softmaxes) write_log_softmax_ties();
  if (has_softmaxes && has_norms) write_softmax_ties();
  for (int round = 0; round < rounds; ++round) {
    write_usual();
    write_random();
    if (has_norms) write_norm_ties();
    if (has_softmaxes) write_softmax_straddles();
    write_norm_straddles();
  }
  if (has_norms) write_awkward_norms();
  if (has_norms) write_norms_beyond_float();
  if (has_softmaxes) write_awkward_softmaxes();
  write_rows_full_of_ties();
  write_half_ties();
  for (int round = 0; has_softmaxes && round < rounds; ++round) write_deep_straddles();
}

}  // namespace
}  // namespace rows

int main(int argc, char** argv) try {
  using namespace rows;
  if (argc != 6)
    throw std::invalid_argument("usage: rows_generate ACTIVATIONS float16|bfloat16 alone|floats ROUNDS FILE");
  const Format half = argv[2] == std::string("bfloat16") ? exact::bfloat16 : exact::float16, single = exact::float32;
  const int rounds = std::stoi(argv[4]);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(argv[5], std::ios::binary);
  if (argv[3] == std::string("floats")) {
    write_families({single, single, single}, argv[1], rounds);
    write_families({half, single, single}, argv[1], rounds);
    write_families({half, half, single}, argv[1], rounds);
  } else {
    write_families({half, half, half}, argv[1], rounds);
  }
  file.close();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
