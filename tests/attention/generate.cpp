// generate HEADS OUTPUT: makes the cases of attention in both formats, and works out their results.
#include <cmath>
#include <fstream>
#include <iostream>
#include <numeric>
#include <random>
#include <sstream>

#include "attention/reference.hpp"

namespace attention {
namespace {

using reference::Real;

std::uint32_t float_bits(double x) {
  return static_cast<std::uint32_t>(exact::from_double(exact::types[exact::float32], x));
}

class Generator {
 public:
  Generator(std::ostream& file, exact::TypeIndex format) : file_(file), format_(format), random_(format) {}

  // Normal numbers, in every kind of shape and with every option.
  void seeded() {
    for (int i = 0; i < 60; ++i) {
      Case c = shaped(pick({1, 1, 2, 3}), pick({1, 1, 2, 3, 4, 7}), pick({1, 1, 2, 5, 13}),
                      pick({0, 1, 2, 15, 17, 63, 65, 130}), pick({0, 1, 3, 16, 37, 48}), pick({1, 2, 16, 21, 33}));
      c.key_heads = pick({1, 1, 2});
      c.heads *= c.key_heads;
      fill(c, std::pow(3, static_cast<double>(pick({0, 0, 1, 3}))));
      add_options(c);
      write("seeded", c);
    }
    for (const std::size_t rows : {1U, 4U, 9U}) write("seeded", filled(shaped(1, rows, 1, 70, 256, 256)));
    for (const std::size_t width : {64U, 80U, 128U, 255U})
      write("seeded", filled(shaped(1, 2, 7, 40, width, 256 - width)));
    // Enough for several blocks, and for threads.
    for (int i = 0; i < 3; ++i) {
      Case c = filled(shaped(1, 2, 135, 290, 16, 5));
      c.causal = i != 1;
      c.window = i == 2 ? 140 : 0;
      if (i == 1) add_padding_mask(c);
      write("blocks", c);
    }
  }

  // Few queries and many keys, which threads and blocks divide.
  void long_rows() {
    write("longest", filled(shaped(1, 1, 1, 100003, 2, 3)));
    for (int i = 0; i < 4; ++i) {
      Case c = shaped(2, i == 0 ? 5 : 3, i == 0 ? 2 : 1, 1400, 16, 3);
      fill(c, i == 1 ? 40 : 1);
      c.causal = true;
      c.key_counts = {1400, 301};
      c.window = i == 2 ? 1000 : 0;
      if (i == 2) add_padding_mask(c);
      if (i == 3) make_ties(c);
      write("long", c);
    }
  }

  // Ties among equal top scores, and those that a lower key breaks, however low.
  void level_ties() {
    for (int way = 0; way < 3; ++way) {
      Case c = filled(shaped(1, 2, 20, 20, 5, 19));
      c.causal = true;
      const Values q = c.q;
      make_ties(c);
      if (way > 0) c.q = q;
      if (way == 1) c.scale = 0;
      for (std::size_t i = c.width; way == 2 && i < c.k.size(); ++i) c.k[i] = c.k[i - c.width];
      write("level", c);
    }
    for (const double depth : {20.0, 45.0, 90.0, 221.0, 223.0, 500.0, 1e4, 1e9}) {
      Case c = filled(shaped(1, 1, 1, 7, 4, 20));
      make_ties(c);
      set_mask(c, [&](std::size_t j) { return j == 2 || j == 3 ? 0 : -depth - 3 * std::fabs(normal()); });
      for (std::size_t i = 0; i < c.v.size(); ++i) {
        if (i / c.value_width != 2 && i / c.value_width != 3) c.v[i] = c.bits_of(2 * normal());
      }
      write("level", c);
    }
    // The identity as values gives the weights themselves, down to zeros of either sign.
    for (const double spread : {1.0, 40.0, 3000.0}) {
      Case c = shaped(1, 1, 3, 24, 8, 24);
      fill(c, spread);
      for (std::size_t i = 0; i < c.v.size(); ++i) c.v[i] = c.bits_of(i % 25 != 0 ? 0 : i % 2 == 0 ? 1 : -1);
      write("level", c);
    }
  }

  // Each key comes twice, with values that cancel about a midpoint or about 0. Sometimes a last key breaks the tie.
  void group_ties() {
    for (const double spread : {1.0, 60.0, 2000.0}) {
      for (const double depth : {0.0, 100.0, 1e5}) {
        Case c = shaped(1, 1, 1, depth == 0 ? 8 : 9, 3, spread == 1 && depth == 0 ? 70 : 4);
        fill(c, spread);
        set_mask(c, [&](std::size_t j) { return j < 8 ? 0 : -depth - 10 * spread; });
        std::copy_n(c.k.begin(), 4 * c.width, c.k.begin() + static_cast<std::ptrdiff_t>(4 * c.width));
        for (std::size_t column = 0; column < c.value_width; ++column) {
          const auto below = static_cast<Bits>(c.bits_of(1.5) + column);
          for (std::size_t j = 0; j < 4; ++j) {
            Bits& first = c.v[j * c.value_width + column];
            if (column % 2 == 0) first = static_cast<Bits>(c.bits_of(1.25) + column % 16 - j);
            c.v[(j + 4) * c.value_width + column] =
                static_cast<Bits>(column % 2 == 0 ? first + 2 * j + 1 : first ^ 0x8000U);
          }
          if (depth != 0) c.v[8 * c.value_width + column] = column % 4 < 2 ? below : static_cast<Bits>(below | 0x8000);
        }
        write("deep", c);
      }
    }
    // Scores that differ by the least amounts that there are, in the first order and in the second.
    for (const int power : {0, -60, -149}) {
      Case c = shaped(1, 1, 1, 3, 1, 3);
      c.scale = float_bits(std::ldexp(1, power));
      c.q = {1};
      c.k = {0x8001, 0, 1};
      const Bits one = c.bits_of(1);
      const auto at = [&](int steps) { return static_cast<Bits>(one + 4 + steps); };
      c.v = {at(0), at(1), at(2), at(9), at(0), at(0), at(1), at(0), at(2)};
      set_mask(c, [](std::size_t j) { return j == 1 ? -INFINITY : 0; });
      write("deep", c);
      if (power == -149) continue;
      c.mask.clear();
      c.v = {one, c.bits_of(-1), one, c.bits_of(-2), c.bits_of(2), 0, one, c.bits_of(-1), c.bits_of(-1)};
      write("deep", c);
    }
  }

  // The scores are j h, for j from 0 to the order, and their groups' Σ (v - m) are binomial coefficients of alternating
  // sign. So the sum is about h^order, and h is the least product times 2^power. The columns have both signs, about 0
  // and about midpoints whose even neighbours lie on either side. A last column is a tie. `addend` moves every score.
  void binomials(const char* family, int order, int power, double addend = 0) {
    Case c = shaped(1, 1, 1, 0, 2, 7);
    c.scale = float_bits(std::ldexp(1, power));
    c.q = {1, c.bits_of(addend == 0 ? 0 : 1)};
    double binomial = 1;
    for (int j = 0; j <= order; ++j) {
      // A coefficient may take several numbers. Each has four keys, of which the other three add up to 4 m.
      for (double rest = std::ldexp(binomial, -16); rest != 0; c.keys += 4) {
        const double piece = exact::to_double(c.type(), c.bits_of(rest));
        rest -= piece;
        for (int key = 0; key < 4; ++key) {
          c.k.insert(c.k.end(), {static_cast<Bits>(j), c.bits_of(3)});
          for (std::size_t column = 0; column < c.value_width; ++column) {
            const double signed_piece = column == 6 ? 0 : column % 2 == 0 ? piece : -piece;
            const auto twice_neighbour = static_cast<Bits>(c.bits_of(3) + column / 2 + (key == 3 ? 1 : 0));
            c.v.push_back(key == 0 ? c.bits_of(signed_piece) : key == 1 || column < 2 ? Bits{0} : twice_neighbour);
          }
        }
      }
      binomial = binomial * (j - order) / (j + 1);
    }
    set_mask(c, [&](std::size_t /*j*/) { return addend; });
    write(family, c);
  }

  // Keys in no order, too many for a GPU to sort at once. Many have one score, and each of the others comes twice, with
  // values that cancel about 0 or a midpoint. In most columns a few then break the tie, at any depth.
  void many_groups() {
    constexpr std::size_t half = 280;
    constexpr std::size_t level = 140;
    Case c = shaped(1, 1, 1, 2 * half, 2, 80);
    fill(c, 1);
    c.scale = float_bits(0.7);
    c.q = {c.bits_of(200), c.bits_of(-100)};
    std::vector<std::size_t> places(c.keys);
    std::iota(places.begin(), places.end(), 0);
    std::shuffle(places.begin(), places.end(), random_);
    for (std::size_t j = 0; j < half; ++j) {
      if (j < level) std::fill_n(&c.k[places[j] * c.width], c.width, 0);
      std::copy_n(&c.k[places[j] * c.width], c.width, &c.k[places[half + j] * c.width]);
      for (std::size_t column = 0; column < c.value_width; ++column) {
        Bits& first = c.v[places[j] * c.value_width + column];
        Bits& second = c.v[places[half + j] * c.value_width + column];
        if (column % 2 == 0) first = static_cast<Bits>(c.bits_of(1.25) + column % 16 - j % 8);
        second = static_cast<Bits>(column % 2 == 0 ? first + 2 * (j % 8) + 1 : first ^ 0x8000U);
        if (j >= level && column % 3 != 0 && random_() % 100 == 0)
          second = static_cast<Bits>(second + 1 - random_() % 3);
      }
    }
    write("cancelling", c);
  }

  // After some ordinary keys, each further one has a lower weight, and the values that best cancel what is left of the
  // distance to a midpoint. In the end that is about 2^-depth.
  void beside_midpoints(const char* family, int depth, std::size_t ordinary) {
    const int step = exact::types[format_].digits - 2;
    Case c = filled(shaped(1, 1, 1, ordinary + static_cast<std::size_t>(depth / step), pick({1, 20}), 12));
    const std::vector<SeenKey> unmasked = seen_keys(c, {});
    set_mask(c, [&](std::size_t j) {
      const double lowered = (static_cast<double>(j) - static_cast<double>(ordinary)) * step * std::log(2.0);
      return j < ordinary
                 ? 0
                 : std::log(static_cast<double>(ordinary)) - lowered - mpfr_get_d(unmasked[j].score.get(), MPFR_RNDN);
    });
    const std::vector<SeenKey> keys = seen_keys(c, {});
    for (std::size_t column = 0; column < c.value_width; ++column) {
      const Bits below = c.bits_of(normal() + (column % 2 == 0 ? 3 : -3));
      const double m = (exact::to_double(c.type(), below) + exact::to_double(c.type(), below + 1U)) / 2;
      Real excess(0, depth + 200);
      for (std::size_t j = 0; j < c.keys; ++j) {
        Real weight(0, depth + 200);
        mpfr_exp(weight.get(), keys[j].score.get(), MPFR_RNDN);
        Bits& v = c.v[j * c.value_width + column];
        if (j >= ordinary) v = c.bits_of(m - mpfr_get_d((excess / weight).get(), MPFR_RNDN));
        mpfr_fma(excess.get(), weight.get(), Real(exact::to_double(c.type(), v) - m).get(), excess.get(), MPFR_RNDN);
      }
    }
    write(family, c);
  }

  // Numbers of any size, and those that are not finite, in keys that are seen and in those that are hidden.
  void unusual() {
    for (int i = 0; i < 48; ++i) {
      Case c = filled(shaped(1, pick({1, 2}), pick({1, 3, 6}), pick({1, 2, 9, 20}), pick({1, 3, 16}), pick({2, 16})));
      add_options(c);
      Values& changed = i % 3 == 0 ? c.q : i % 3 == 1 ? c.k : c.v;
      const auto infinity = static_cast<Bits>(c.type().infinity());
      for (Bits& x : changed) {
        const auto sign = static_cast<Bits>(random_() & 0x8000);
        if (i % 4 == 0 && random_() % 16 == 0) x = static_cast<Bits>(sign | (infinity + random_() % 2));
        if (i % 4 == 1) x = static_cast<Bits>(sign | random_() % infinity);
        if (i % 4 == 2) x = static_cast<Bits>(sign | random_() % 4);
        if (i % 4 == 3) x = static_cast<Bits>(sign | (infinity - 1U - random_() % 4));
      }
      write("unusual", c);
    }
    for (const double odd : {-1e9, -1e30, 3e38, double{INFINITY}, double{NAN}}) {
      for (const std::size_t period : {1U, 3U}) {
        Case c = filled(shaped(1, 1, 2, 8, 4, 4));
        set_mask(c, [&](std::size_t j) { return j % period == 0 ? odd : 0; });
        write("unusual", c);
      }
    }
    for (const double scale : {0.0, -1.0, 3e38, 1e-45}) {
      Case c = filled(shaped(1, 1, 2, 8, 4, 4));
      c.scale = float_bits(scale);
      c.q[0] = c.bits_of(INFINITY);
      write("unusual", c);
    }
  }

  // A heading, with the sizes, and then a line for each row of q, k and v, in the bits of bfloat16.
  void recorded(const char* path) {
    std::ifstream text(path);
    for (std::string line; std::getline(text, line);) {
      if (line.empty() || line[0] == '#') continue;
      Case c = shaped(1, 1, 1, 1, 1, 1);
      std::istringstream(line) >> c.heads >> c.queries >> c.width;
      c.keys = c.queries;
      c.value_width = c.width;
      c.causal = true;
      fill(c, 1);
      for (Values* values : {&c.q, &c.k, &c.v}) {
        for (Bits& x : *values) {
          if (!(text >> std::hex >> x)) throw std::runtime_error("the recorded heads end too soon");
          x = c.bits_of(exact::to_double(exact::types[exact::bfloat16], x));
        }
      }
      write("model", c);
    }
  }

 private:
  std::size_t pick(std::initializer_list<std::size_t> options) { return options.begin()[random_() % options.size()]; }
  double normal() { return std::normal_distribution<double>()(random_); }

  Case shaped(std::size_t batches, std::size_t heads, std::size_t queries, std::size_t keys, std::size_t width,
              std::size_t value_width) const {
    Case c;
    c.format = format_;
    c.batches = batches;
    c.heads = heads;
    c.queries = queries;
    c.keys = keys;
    c.width = width;
    c.value_width = value_width;
    return c;
  }

  void fill(Case& c, double spread_of_scores) {
    const auto numbers = [&](const Shape& shape, double spread) {
      Values values(count_of(shape));
      for (Bits& x : values) x = c.bits_of(spread * normal());
      return values;
    };
    c.q = numbers(c.q_shape(), spread_of_scores);
    c.k = numbers(c.k_shape(), 1);
    c.v = numbers(c.v_shape(), 1);
  }
  Case filled(Case c) {
    fill(c, 1);
    return c;
  }

  // Equal scores, and values that take two neighbouring numbers by turns.
  void make_ties(Case& c) {
    std::fill(c.q.begin(), c.q.end(), 0);
    for (std::size_t i = 0; i < c.v.size(); ++i) {
      const std::size_t column = i % c.value_width;
      c.v[i] = static_cast<Bits>(c.bits_of(column % 3 == 0 ? -1 : 1) + column + i / c.value_width % 2);
    }
  }

  template <class Addend>
  static void set_mask(Case& c, Addend addend) {
    c.mask_shape = {1, 1, 1, c.keys};
    for (std::size_t j = 0; j < c.keys; ++j) c.mask.push_back(float_bits(addend(j)));
  }

  // It hides both ends, which then hold NaN.
  static void add_padding_mask(Case& c) {
    const auto is_padding = [&](std::size_t j) { return j < c.keys / 2 + 3 || j + 9 >= c.keys; };
    set_mask(c, [&](std::size_t j) { return is_padding(j) ? -INFINITY : 0; });
    for (std::size_t i = 0; i < c.k.size(); ++i) c.k[i] = is_padding(i / c.width % c.keys) ? 0xFFFF : c.k[i];
    for (std::size_t i = 0; i < c.v.size(); ++i) c.v[i] = is_padding(i / c.value_width % c.keys) ? 0xFFFF : c.v[i];
  }

  void add_options(Case& c) {
    c.causal = random_() % 2 == 0;
    c.window = pick({0, 0, 0, 1, 5, 64});
    if (random_() % 3 == 0) c.scale = float_bits(normal() / 4);
    if (random_() % 3 == 0) {
      for (std::size_t b = 0; b < c.batches; ++b)
        c.key_counts.push_back(static_cast<long long>(random_() % (c.keys + 5)) - 2);
    }
    if (random_() % 2 == 0 || c.keys == 0) return;
    c.mask_type =
        static_cast<exact::TypeIndex>(pick({exact::boolean, exact::float16, exact::bfloat16, exact::float32}));
    c.mask_shape = {pick({1, c.batches}), pick({1, c.heads}), pick({1, c.queries}), pick({1, c.keys, c.keys, c.keys})};
    const exact::Type& type = exact::types[c.mask_type];
    const std::size_t hidden_in_8 = pick({0, 2, 7});
    for (std::size_t i = 0; i < count_of(c.mask_shape); ++i) {
      const bool is_hidden = random_() % 8 < hidden_in_8;
      c.mask.push_back(static_cast<std::uint32_t>(c.mask_type == exact::boolean ? !is_hidden
                                                  : is_hidden ? (type.sign() | type.infinity()) - random_() % 2
                                                              : exact::from_double(type, 2 * normal())));
    }
  }

  void write(const std::string& family, Case c) {
    c.right = right_outputs(c);
    const auto wrong_in = [&](mpfr_prec_t precision) {
      const Values rounded = outputs_in_precision(c, precision);
      return std::inner_product(rounded.begin(), rounded.end(), c.right.begin(), std::size_t{0}, std::plus<>(),
                                std::not_equal_to<>());
    };
    if (family == "near" || family == "deep") {
      c.wrong_in_double = wrong_in(53);
      c.wrong_in_pairs = wrong_in(106);
    }
    write_case(file_, family, c);
  }

  std::ostream& file_;
  exact::TypeIndex format_;
  std::mt19937_64 random_;
};

}  // namespace
}  // namespace attention

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: generate HEADS OUTPUT");
  std::ofstream file(argv[2], std::ios::binary);
  for (const exact::TypeIndex format : {exact::float16, exact::bfloat16}) {
    attention::Generator generator(file, format);
    generator.seeded();
    generator.long_rows();
    generator.level_ties();
    generator.group_ties();
    for (const int depth : {30, 36, 45, 54, 63, 72}) {
      for (const std::size_t ordinary : {2U, 150U}) generator.beside_midpoints("near", depth, ordinary);
    }
    for (const int depth : {90, 120, 220, 280}) generator.beside_midpoints("deep", depth, 3);
    generator.unusual();
    generator.recorded(argv[1]);
    for (const int order : {1, 2, 3, 4, 5, 8}) generator.binomials("cancelling", order, -149);
    generator.binomials("cancelling", 4, 0);
    generator.binomials("cancelling", 3, -60, 1e30);  // Its scores do not fit in two doubles.
    generator.many_groups();
    generator.binomials("deepest", 24, -149);
    for (const int depth : {440, 1100}) generator.beside_midpoints("deepest", depth, 3);
  }
  return file.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
