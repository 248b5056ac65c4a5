// The matrices that softmax and the norms are timed on, and the tables that both the CPU and the GPU fill.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include <half16/bfloat16.hpp>

#include "common/samples.hpp"
#include "harness.hpp"

namespace bench {

enum class RowFunction : std::uint8_t { softmax, log_softmax, rms_norm, layer_norm };
enum class RowKind : std::uint8_t { usual, constant, masked, ties, half_ties, tiny, sines };

inline constexpr RowFunction row_functions[] = {RowFunction::softmax, RowFunction::log_softmax, RowFunction::rms_norm,
                                                RowFunction::layer_norm};

template <class T>
std::string name_of(RowFunction function) {
  constexpr const char* names[] = {"softmax", "log_softmax", "rms_norm", "layer_norm"};
  return std::string(names[static_cast<int>(function)]) + (std::is_same_v<T, h16::bfloat16> ? " of bfloat16" : "");
}

// Fills the start of a row with zeros, whose output is 2^-60 from a midpoint, or a little nearer: softmax has no exact
// ties. A few elements after them, each the largest that fits, bring the total there. From `rest` on the row is kept,
// and must be negative.
template <class T>
void put_equal_ties(RowFunction function, std::vector<T>& row, std::size_t rest) {
  const auto next = [](T x) { return T::from_bits(static_cast<std::uint16_t>(x.bits() + 1)); };
  const auto midpoint_past = [&](T x) { return (static_cast<long double>(x) + static_cast<long double>(next(x))) / 2; };
  long double of_rest = 0;
  for (std::size_t i = rest; i < row.size(); ++i) of_rest += std::exp(static_cast<long double>(row[i]));
  const double most = static_cast<double>(rest - 64) + static_cast<double>(of_rest);
  const bool is_log = function == RowFunction::log_softmax;
  const long double total =
      is_log ? std::exp(midpoint_past(T(std::log(most) - 0.0625))) : 1 / midpoint_past(T(1 / most));
  long double lacking = total - of_rest;
  std::fill_n(row.begin(), rest, -std::numeric_limits<T>::infinity());
  for (std::size_t i = 0; i < rest && lacking > 0x1p-60L * total; ++i) {
    row[i] = T(std::min(0.0, std::log(static_cast<double>(lacking))));
    if (std::exp(static_cast<long double>(row[i])) > lacking) row[i] = next(row[i]);
    lacking -= std::exp(static_cast<long double>(row[i]));
  }
}

template <class T>
struct RowInputs {
  // As many whole rows as fit in `elements`.
  RowInputs(RowFunction function, RowKind kind, std::size_t cols, std::size_t elements)
      : rows(elements / cols), in(rows * cols), weight(cols), bias(cols) {
    const bool is_norm = function >= RowFunction::rms_norm;
    parameter = is_norm ? 1e-5F : 1;
    for (std::size_t i = 0; i < in.size(); ++i) in[i] = T(normal(kind == RowKind::constant ? i / cols : i));
    for (std::size_t i = 0; i < cols; ++i) {
      weight[i] = T(1 + normal(most_elements - 1 - i) / 8);
      bias[i] = T(normal(most_elements / 2 + i) / 8);
    }
    if (kind == RowKind::masked) {
      // As in causal attention, from all of a row but one element to little of it.
      for (std::size_t i = 0; i < in.size(); ++i) {
        if (i % cols > (i / cols) * cols / rows) in[i] = -std::numeric_limits<T>::infinity();
      }
    }
    if (kind == RowKind::ties) make_ties(function, cols);
    if (kind == RowKind::half_ties) make_half_ties(function, cols);
    if (kind == RowKind::tiny || kind == RowKind::sines) {
      // A bias would hide the small outputs that make these hard.
      std::fill(bias.begin(), bias.end(), T(0));
      if (kind == RowKind::tiny) parameter = 1;
      const double small = 16 * double{std::numeric_limits<T>::min()};
      for (std::size_t i = 0; i < in.size(); ++i) {
        const double angle = std::atan(1.0) * static_cast<double>(i % cols);
        in[i] = T(kind == RowKind::tiny ? small * double{normal(i)} : std::sin(angle));
      }
    }
  }

  static constexpr std::size_t most_elements = std::size_t{1} << 22;

  std::size_t rows;
  std::vector<T> in, weight, bias;
  float parameter;

 private:
  // normal(0, 2).
  static float normal(std::size_t i) {
    static const samples::Values parts[] = {part(0), part(1), part(2), part(3)};
    return parts[i % most_elements >> 20][i % (1 << 20)];
  }
  static samples::Values part(unsigned seed) { return samples::normal(samples::Domain::all, 1 << 20, seed); }

  void make_ties(RowFunction function, std::size_t cols) {
    const float step = std::numeric_limits<T>::epsilon();
    std::vector<T> row(cols);
    for (std::size_t i = 0; i < cols; ++i) {
      const auto odd = static_cast<float>(2 * (i % 16) + 1);
      // 1 less one of these is a midpoint. And 3 / sqrt(9 + 7) times each weight is one.
      row[i] = T(function == RowFunction::log_softmax ? (i == 0 ? 1 : 1 - odd - 2 / step) : i % 2 == 0 ? 3.0F : -3.0F);
      weight[i] = T(1 + odd * step);
      bias[i] = T(0);
    }
    if (function == RowFunction::softmax) put_equal_ties(function, row, cols);
    if (function >= RowFunction::rms_norm) parameter = 7;
    for (std::size_t i = 0; i < in.size(); ++i) in[i] = row[i % cols];
  }

  // The other half is normal, and each row is shuffled anew, so that no branch can be learnt.
  void make_half_ties(RowFunction function, std::size_t cols) {
    std::vector<T> row(cols);
    for (std::size_t i = 0; i < cols; ++i) row[i] = T(std::min(normal(i) - 6, -0.5F));
    put_equal_ties(function, row, cols / 2);
    std::mt19937 engine(1);  // NOLINT(bugprone-random-generator-seed)
    for (std::size_t r = 0; r < rows; ++r) {
      std::shuffle(row.begin(), row.end(), engine);
      std::copy(row.begin(), row.end(), &in[r * cols]);
    }
  }
};

// Adds both tables for one type. time(state, function, kind, cols, is_against_peers) measures a call.
template <class T, class Time>
void add_row_tables(const std::string& hardware, Time time, const Contender& copy) {
  for (const RowFunction function : row_functions) {
    const auto body = [=](RowKind kind, std::size_t cols, bool is_against_peers) {
      return [=](benchmark::State& state) { time(state, function, kind, cols, is_against_peers); };
    };
    for (const std::size_t cols : {128, 4096, 50257}) {
      const Row row{"rows/" + hardware + "/" + std::to_string(cols), name_of<T>(function)};
      add(row, {"half16", body(RowKind::usual, cols, true)});
      add(row, copy);
    }
    for (const std::size_t cols : {4096, 65536}) {
      const Row row{"unusual_rows/" + hardware + "/" + std::to_string(cols), name_of<T>(function)};
      add(row, {"half16", body(RowKind::usual, cols, false)});
      add(row, {"constant", body(RowKind::constant, cols, false)});
      add(row, {"ties", body(RowKind::ties, cols, false)});
      if (function < RowFunction::rms_norm) {
        add(row, {"half ties", body(RowKind::half_ties, cols, false)});
        add(row, {"masked", body(RowKind::masked, cols, false)});
      } else {
        add(row, {"tiny", body(RowKind::tiny, cols, false)});
        add(row, {"sines", body(RowKind::sines, cols, false)});
      }
    }
  }
}

}  // namespace bench
