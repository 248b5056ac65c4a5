// The inputs that casts are checked on, and their comparison with the exact results.
#pragma once

#include <cstring>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "reference/exact.hpp"

namespace cases {

using exact::Bits;
using exact::Kind;
using exact::Mode;
using exact::types;
using Bytes = std::vector<unsigned char>;

inline Bits element(const Bytes& array, std::size_t type, std::size_t i) {
  Bits x = 0;
  std::memcpy(&x, &array[i * types[type].size()], types[type].size());
  return x;
}

inline Bytes packed(const std::vector<Bits>& values, std::size_t type) {
  const std::size_t size = types[type].size();
  Bytes array(values.size() * size + sizeof(Bits));
  for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&array[i * size], &values[i], sizeof(Bits));
  array.resize(values.size() * size);
  return array;
}

// Each power of two at which some type's range or spacing changes, with the ties of every narrower type above and below
// it, their neighbours, and both signs.
inline std::vector<Bits> boundaries(const exact::Type& type) {
  std::vector<Bits> values;
  const auto add_around = [&](Bits power, Bits step) {
    for (const Bits centre : {power + step, power + 3 * step, power - step, power - 3 * step}) {
      for (const Bits x : {centre - 1, centre, centre + 1}) {
        values.push_back(x & type.all_bits());
        values.push_back((type.kind == Kind::floating ? x ^ type.sign() : 0 - x) & type.all_bits());
      }
    }
  };
  const auto add_power = [&](Bits power, std::initializer_list<int> tie_bits) {
    add_around(power, 0);
    for (const int bit : tie_bits) {
      if (bit >= 0 && bit < 62) add_around(power, Bits{1} << bit);
    }
  };
  if (type.kind != Kind::floating) {
    for (int p = 0; p < type.width; ++p)
      add_power(Bits{1} << p, {p - 3, p - 4, p - 5, p - 8, p - 9, p - 11, p - 12, p - 24, p - 25, p - 53, p - 54});
  } else {
    const int top = type.digits - 1;
    const int bias = 1 - top - type.least_power();
    for (int p = std::max(-152, -bias); p <= std::min(129, bias + 1); ++p) {
      if ((p > -124 && p < -27) || (p > 65 && p < 127)) continue;
      const int half_tie = top - 11 + std::max(-14 - p, 0);
      const int float_tie = top - 24 + std::max(-126 - p, 0);
      add_power(static_cast<Bits>(p + bias) << top,
                {half_tie, half_tie - 1, float_tie, float_tie - 1, top - 1 - p, top - p});
      for (const int digits : {3, 4, 5, 8, 9}) add_power(static_cast<Bits>(p + bias) << top, {top - digits});
    }
    for (const Bits x : {Bits{0}, type.hidden_bit(), type.infinity()})
      add_power(x, {top - 1, top - 7, top - 8, top - 10, top - 23});
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

// Of every magnitude that matters, often ending in zeros so as to be ties.
inline Bits sample(const exact::Type& type, std::mt19937_64& random) {
  Bits x = random() & type.all_bits();
  const Bits choice = random();
  if (type.kind != Kind::floating) {
    x >>= (choice >> 8) % static_cast<Bits>(type.width);
    if (choice % 2 == 0) x = (0 - x) & type.all_bits();
  } else if (choice % 8 != 0) {
    const Bits one = type.infinity() / 2 & type.infinity();
    x = (x & ~type.infinity()) | (one + ((choice >> 8) % 94 - 28) * type.hidden_bit());
  }
  return (choice >> 3) % 2 == 0 ? x : x & ~Bits{0} << (choice >> 32) % static_cast<Bits>(type.width * 3 / 4);
}

// Every value of an 8 or 16 bit type, and every byte for bool. For the others, the boundaries and a seeded sample.
inline const std::vector<Bits>& values(std::size_t type) {
  static std::array<std::vector<Bits>, types.size()> made;
  std::vector<Bits>& list = made[type];
  if (!list.empty()) return list;
  if (types[type].width <= 16) {
    for (Bits x = 0; x <= types[type].all_bits(); ++x) list.push_back(x);
  } else {
    list = boundaries(types[type]);
    std::mt19937_64 random(type);
    for (int i = 0; i < 6000; ++i) list.push_back(sample(types[type], random));
  }
  return list;
}

struct Cast {
  std::size_t from, to;
  Mode mode;

  Bytes expected(const std::vector<Bits>& inputs) const {
    std::vector<Bits> results(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) results[i] = exact::cast(types[from], types[to], mode, inputs[i]);
    return packed(results, to);
  }

  // "" or the first difference. On the device a quiet NaN's sign and payload are free.
  std::string difference(const std::vector<Bits>& inputs, const Bytes& got, const Bytes& wanted,
                         bool any_nan = false) const {
    if (got == wanted) return "";
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Bits y = element(got, to, i);
      const Bits right = element(wanted, to, i);
      if (y == right) continue;
      if (any_nan && types[to].is_nan(right) && types[to].is_nan(y) && (y & types[to].hidden_bit() / 2) != 0) continue;
      std::ostringstream text;
      text << types[from].name << " to " << types[to].name << " in mode " << int{mode} << ", element " << i << " of "
           << inputs.size() << std::hex << std::showbase << ": " << inputs[i] << " gives " << y << ", not " << right;
      return text.str();
    }
    return "";
  }
};

// Calls check(cast, inputs, packed inputs, expected results) for each mode of each pair that is wanted.
template <class Wanted, class Check>
void for_each_cast(Wanted wanted, Check check) {
  for (std::size_t from = 0; from < types.size(); ++from) {
    for (std::size_t to = 0; to < types.size(); ++to) {
      if (!wanted(from, to)) continue;
      const Bytes in = packed(values(from), from);
      const bool is_whole = types[from].kind != Kind::floating && types[to].kind != Kind::floating;
      Bytes expected;
      for (const Mode mode : exact::modes) {
        const Cast cast{from, to, mode};
        if (expected.empty() || !is_whole) expected = cast.expected(values(from));
        check(cast, values(from), in, expected);
      }
    }
  }
}

inline bool every_pair(std::size_t /*from*/, std::size_t /*to*/) { return true; }

// The patterns of every finite value of `narrow`, and of every midpoint above one with both its neighbours, in both
// signs. `wide` is float32 or float64.
inline std::vector<Bits> ties(std::size_t narrow, std::size_t wide) {
  const exact::Type& to = types[wide];
  const auto exactly = [&](const exact::Number& x) {
    return exact::to_floating(to, x, [](const auto&) { return false; });
  };
  std::vector<Bits> list;
  for (Bits x = 0; x < types[narrow].infinity(); ++x) {
    const exact::Number value = exact::value_of(types[narrow], x);
    const Bits midpoint = exactly({false, 2 * value.count + 1, value.power - 1});
    for (const Bits y : {exactly(value), midpoint - 1, midpoint, midpoint + 1})
      list.insert(list.end(), {y, y | to.sign()});
  }
  return list;
}

// n of a type's values, spread over all of them.
inline std::vector<Bits> spread(std::size_t type, std::size_t n) {
  std::vector<Bits> list(n);
  for (std::size_t i = 0; i < n; ++i) list[i] = values(type)[(i + n) * 7919 % values(type).size()];
  return list;
}

}  // namespace cases
