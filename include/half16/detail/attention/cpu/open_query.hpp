// The later stages on a CPU, for one query at a time. Keys share lanes while they are weighed, and columns while the
// values are added up.
#pragma once

#include "../../exact/key_search.hpp"
#include "../exact_stage.hpp"
#include "../pair_stage.hpp"
#include "block_estimates.hpp"
#include "few_query_loops.hpp"
#include "heap_memory.hpp"
#include "tile_visibility.hpp"

namespace h16::detail {

// The scores and then the weights of a tile, with an array for each field so that lanes can load them.
struct pair_tile {
  static constexpr size_t length = 64;

  HALF16_HOST_INLINE void set(size_t j, const key_score<wide_lane>& score) {
    store_doubles(&high[j], score.dot.high);
    store_doubles(&low[j], score.dot.low);
    store_doubles(&error[j], score.error);
  }
  template <class D = wide_lane>
  [[nodiscard]] HALF16_HOST_INLINE pair_weight<D> weight(size_t j) const {
    return {{load_one<D>(&high[j]), load_one<D>(&low[j])}, load_one<D>(&error[j])};
  }

  double high[length], low[length], error[length];
};

struct pair_weighing_loop {
  template <class Lanes>
  HALF16_HOST_INLINE static void run(const pair_weigher* weigher, pair_tile* tile, const uint64* addends,
                                     size_t count) {
    using D = column_doubles<Lanes>;
    for (size_t j = 0; j < count; j += D::size) {
      const pair_weight<D> weight =
          weigher->weigh(key_score<D>{{load_doubles<D>(&tile->high[j]), load_doubles<D>(&tile->low[j])},
                                      load_doubles<D>(&tile->error[j]),
                                      load_doubles<D>(addends + j)});
      store_doubles(&tile->high[j], weight.value.high);
      store_doubles(&tile->low[j], weight.value.low);
      store_doubles(&tile->error[j], weight.error);
    }
  }
};

// The fields of column_sums, for every column.
struct pair_columns {
  template <class D>
  [[nodiscard]] HALF16_HOST_INLINE column_sums<D> load(size_t c) const {
    column_sums<D> sums;
    int i = 0;
    each_field(sums, [&](D& field) HALF16_ALWAYS { field = load_doubles<D>(&fields[i++][c]); });
    return sums;
  }
  template <class D>
  HALF16_HOST_INLINE void store(size_t c, const column_sums<D>& sums) {
    int i = 0;
    each_field(sums, [&](const D& field) HALF16_ALWAYS { store_doubles(&fields[i++][c], field); });
  }

  double fields[8][widest_head];
  bool has_open_output[widest_head / widest_strip];

 private:
  template <class Sums, class Visit>
  HALF16_HOST_INLINE static void each_field(Sums& sums, Visit visit) {
    visit(sums.level), visit(sums.least_level), visit(sums.rest.high), visit(sums.rest.low);
    visit(sums.rest_error), visit(sums.lowest), visit(sums.highest), visit(sums.unweighted);
  }
};

template <class H>
struct pair_summing_loop {
  template <class Lanes>
  HALF16_HOST_INLINE static void run(const pair_tile* tile, matrix_view<const H> values, pair_columns* columns) {
    using D = column_doubles<Lanes>;
    for (size_t c = 0; c < values.cols(); c += D::size) {
      if (!columns->has_open_output[c / widest_strip]) continue;
      column_sums<D> sums = columns->load<D>(c);
      for (size_t j = 0; j < values.rows(); ++j) {
        const pair_weight<wide_lane> weight = tile->weight(j);
        if (weight.is_hidden()) continue;
        const D v = load_as_doubles<column_lanes<Lanes>>(&values(j, c));
        if (weight.is_level()) {
          sums.include_level(v);
        } else {
          sums.include_other(tile->weight<D>(j), v);
        }
      }
      columns->store(c, sums);
    }
  }
};

// A unit of the numbers in some rows.
struct unit_finding_loop {
  template <class Lanes, class H>
  HALF16_HOST_INLINE static double run(matrix_view<const H> rows) {
    using least = least_magnitude<format_of<H>>;
    if (rows.row_stride() == rows.cols()) return find_keys<Lanes, least>(rows.data(), rows.rows() * rows.cols()).unit();
    least found;
    for (size_t j = 0; j < rows.rows(); ++j) found.add(find_keys<Lanes, least>(&rows(j, 0), rows.cols()));
    return found.unit();
  }
};

template <class H>
class open_query {
  using format = format_of<H>;

 public:
  HALF16_HOST_FUNCTION open_query(isa set, const attention_problem<H>& p, const tile_reader<H>& keys,
                                  const tile_reader<H>& values)
      : set_(set), p_(p), keys_(keys), values_(values), visibility_(p.mask) {}

  // `widened` and `squares` are what query_widening_loop made of the query.
  HALF16_PER_FLAGS HALF16_NOINLINE void settle(const query_place& at, const double* widened, uint64 squares) {
    on_attention_stage(2);
    const head_row<H> out = p_.output_row(at);
    const highest_scores highest = rank_scores(at, widened);
    if (!highest.has_finite_top()) {
      for (size_t c = 0; c < p_.value_width; ++c) write_output(out[c], highest.output_without_finite_top<format>());
      return;
    }

    std::memset(&columns_.has_open_output, 0, sizeof columns_.has_open_output);
    for (size_t c = 0; c < padded_width(p_.value_width); ++c) columns_.store(c, column_sums<wide_lane>());
    for (size_t c = 0; c < p_.value_width; ++c) columns_.has_open_output[c / widest_strip] |= is_open_output(out[c]);
    const weight_sums weights = add_up(at, widened, wide_lane::from_bits(squares), pair_weigher(p_, at, highest));

    open_columns open{};
    bool has_open_column = false;
    for (size_t c = 0; c < p_.value_width; ++c) {
      if (!is_open_output(out[c])) continue;
      const pair_verdict verdict = decide_in_pairs<format>(weights, columns_.load<wide_lane>(c));
      write_output(out[c], verdict.bits);
      open.start<format>(c, verdict.is_open);
      has_open_column = has_open_column || verdict.is_open;
    }
    if (!has_open_column) return;
    heap_memory memory;
    exact_stage(p_, at, open, one_thread{}, memory).write_outputs();
  }

 private:
  // Puts the tile's q·k, as summed in double, in tile_.high, and returns the bits of a bound on |k|^2.
  HALF16_HOST_INLINE uint64 multiply(const double* widened, matrix_view<const H> keys) {
    return run_on<few_dots_loop<0>>(set_, widened, keys, &tile_.high[0]);
  }

  HALF16_HOST_FUNCTION highest_scores rank_scores(const query_place& at, const double* widened) {
    highest_scores highest;
    for (size_t first = at.keys.first; first < at.keys.end; first += pair_tile::length) {
      const key_range tile = at.keys.tile_at(first, pair_tile::length);
      if (visibility_.read(&at, 1, tile).size() == 0) continue;
      multiply(widened, keys_.read(at, tile));
      for (size_t j = 0; j < tile.size(); ++j) {
        const wide_lane addend = wide_lane::from_bits(visibility_.addends(0)[j]);
        highest.include(rounded_score(load_one(&tile_.high[j]), wide_lane(p_.scale), addend), first + j);
      }
    }
    return highest;
  }

  HALF16_HOST_FUNCTION weight_sums add_up(const query_place& at, const double* widened, const wide_lane& squares,
                                          const pair_weigher& weigher) {
    const query_copy<H> query(p_, at);
    const wide_lane query_unit =
        run_on<unit_finding_loop>(set_, matrix_view<const H>(query.data(), 1, padded_width(p_.width)));
    weight_sums weights;
    for (size_t first = at.keys.first; first < at.keys.end; first += pair_tile::length) {
      const key_range tile = at.keys.tile_at(first, pair_tile::length);
      if (visibility_.read(&at, 1, tile).size() == 0) continue;
      const matrix_view<const H> keys = keys_.read(at, tile);
      tile_ = {};
      const wide_lane size = root_of_squares(squares * wide_lane::from_bits(multiply(widened, keys)));
      // Nearly always the tile's sums in double are exact.
      if (!holds(is_exact_in_double(size, query_unit * run_on<unit_finding_loop>(set_, keys)))) {
        for (size_t j = 0; j < tile.size(); ++j) tile_.set(j, key_scorer<H>(p_, at).in_pairs(first + j));
      }
      run_on<pair_weighing_loop>(set_, &weigher, &tile_, visibility_.addends(0), tile.size());
      for (size_t j = 0; j < tile.size(); ++j) {
        if (!tile_.weight(j).is_hidden()) weights.include(tile_.weight(j));
      }
      run_on<pair_summing_loop<H>>(set_, &tile_, values_.read(at, tile), &columns_);
    }
    return weights;
  }

  isa set_;
  const attention_problem<H>& p_;
  const tile_reader<H>& keys_;
  const tile_reader<H>& values_;
  tile_visibility visibility_;
  pair_tile tile_{};
  pair_columns columns_;
};

}  // namespace h16::detail
