// The pass that writes rows. It notes without a branch which registers its first try leaves open, and comes back.
#pragma once

#include "../../array/cpu/sources.hpp"
#include "late_stages.hpp"

namespace h16::detail {

// Where a block of a column_array starts, for any column that leaves room for one.
template <class T>
struct column_cursor {
  [[nodiscard]] HALF16_HOST_INLINE const T* at(size_t i) const { return first + (i & moves); }

  const T* first;
  size_t moves;  // all ones, or 0
};

// A column_array that is null is a block of constants, over and over. One that is shorter than a block is filled up.
template <class T>
class column_blocks {
 public:
  HALF16_HOST_INLINE column_blocks(column_array<T> array, size_t n)
      : values_(n < block_size ? nullptr : array.values), moves_(array.values == nullptr ? 0 : ~size_t{0}) {
    fill_block(copy_, array.values, array.values != nullptr && n < block_size ? n : 0, array.absent);
  }

  [[nodiscard]] HALF16_HOST_INLINE column_cursor<T> cursor() const {
    return {values_ != nullptr ? values_ : &copy_[0], moves_};
  }

 private:
  const T* values_;
  size_t moves_;
  numbers<T, block_size> copy_;
};

// Does the columns from `first` to `end`: a whole row, or at least block_size of it. The last block ends at `end`, and
// so may overlap the one before, whose outputs it then writes again. A row that is shorter than a block is copied.
struct write_loop {
  template <class F, class Op, class Columns>
  HALF16_HOST_INLINE static void run(const row_group<Op>* group, const Columns* columns, size_t first, size_t end) {
    using T = typename Op::number;
    using R = typename Op::output;
    const auto cursors = columns->map([](const auto& blocks) HALF16_ALWAYS { return blocks.cursor(); });
    const bool is_short = end < F::size;
    const size_t last = is_short ? 0 : end - F::size;
    last_block<T, F::size> padded_in(is_short ? end : 0, Op::padding);
    numbers<R, F::size> padded_out;
    for (size_t r = 0; r < group->in.rows(); ++r) {
      const typename Op::row row = group->facts[r].row;
      if (HALF16_UNLIKELY(row.is_nan())) {
        R* const out = group->out.row(r);
        for (size_t i = first; i < end; ++i) std::memcpy(static_cast<void*>(out + i), &format_of<R>::nan, sizeof(R));
        continue;
      }
      const T* const x = is_short ? padded_in.of(group->in.row(r)) : group->in.row(r);
      R* const out = is_short ? &padded_out.items[0] : group->out.row(r);
      const auto place_of = [&](size_t i) HALF16_ALWAYS {
        return row_place<Op>{x + i, cursors.map([=](auto cursor) HALF16_ALWAYS { return cursor.at(i); }), out + i};
      };
      late_stages<Op> late(*group, r);
      if constexpr (F::size == 1) {
        for (size_t i = first; i < end; ++i) late.decide(place_of(i));
      } else {
        const bool finds_terms = Op::saves_terms && group->saved.empty();
        const size_t strip = finds_terms ? most_found_terms : most_blocks * F::size;
        for (size_t next = first; next < end; next += strip) {
          const size_t start = (std::min)(next, last);
          const size_t stop = (std::min)(end, next + strip);
          alignas(cache_line) float found[Op::saves_terms ? most_found_terms : 1];
          const float* terms = &found[0];  // from `start` on
          if constexpr (Op::saves_terms) {
            if (finds_terms) cpu_steps<Op>::find_terms(*group, r, start, stop - start, &found[0]);
            if (!finds_terms) terms = group->saved.row(r) + start;
          }
          const auto saved_at = [&](size_t i) HALF16_ALWAYS { return Op::saves_terms ? terms + (i - start) : nullptr; };

          open_block open[most_blocks];
          size_t count = 0;
          const auto try_blocks = [&](const auto& first_try) HALF16_ALWAYS {
            for (size_t i = next; i < stop; i += F::size) {
              const size_t column = (std::min)(i, last);
              const uint64 registers = first_try(column);
              open[count] = {column, registers};
              count += size_t{registers != 0};
            }
          };
          if (HALF16_UNLIKELY(!gives_floats<Op> && !row.has_first_stage())) {
            try_blocks([&](size_t i) HALF16_ALWAYS { return without_first_stage<F>(row, place_of(i)); });
          } else {
            try_blocks([&](size_t i) HALF16_ALWAYS { return first_try<F>(row, place_of(i), saved_at(i)); });
          }
          for (size_t k = 0; k < count; ++k) {
            if constexpr (!gives_floats<Op>) {
              if (HALF16_UNLIKELY(late.has_answers())) {
                open[k].registers = try_again<F>(row, late, open[k], place_of, saved_at);
              }
            }
            late.prepare();
            finish_block<F>(late, open[k], end, place_of);
          }
        }
        if (is_short) std::memcpy(static_cast<void*>(group->out.row(r)), &padded_out, end * sizeof(R));
      }
    }
  }

 private:
  // In a strip, which gets its first try before any output is gone back to.
  static constexpr size_t most_blocks = 64;
  static constexpr size_t most_found_terms = 1024;

  struct open_block {
    size_t column;
    uint64 registers;  // 16 bits for each, which are 0 if none of its outputs is open
  };

  template <class F, class Op, class PlaceOf>
  HALF16_HOST_INLINE static void finish_block(late_stages<Op>& late, open_block block, size_t end,
                                              const PlaceOf& place_of) {
    using One = floats<typename F::target, 0>;
    using Two = floats<typename F::target, 0, 1>;
    for (uint64 registers = block.registers; registers != 0;) {
      // The second stage is a long chain, so two neighbours that are both open take it together.
      const int top = top_bit(registers) / 16;
      const bool takes_two = top % 2 == 1 && uint16(registers >> 16 * (top - 1)) != 0 && late.takes_two_registers();
      const int part = top - int{takes_two};
      const size_t i = block.column + size_t(part) * One::size;
      const bool is_done = i >= end || (takes_two ? late.template second_stage<Two>(place_of(i), end - i)
                                                  : late.template second_stage<One>(place_of(i), end - i));
      if (is_done) registers &= (uint64{1} << 16 * part) - 1;
    }
  }

  // The second stage, on registers Part and Part + 1 of a block.
  template <class F, int Part, class Op>
  HALF16_HOST_INLINE static uint32 write_floats(const typename Op::row& row, const row_place<Op>& place) {
    using Two = floats<typename F::target, 0, 1>;
    constexpr int first = Part * F::target::width;
    prefetch<sizeof(Two)>(place.out + first, 768);
    return write_doubles<Two>(place.out + first, row.second_stage(load_as_doubles<Two>(place.x + first), place.at));
  }

  // ready_to_narrow adds to the low half of a float, and the payload of a float's NaN could carry that into the sign.
  template <class F, class Format, class W>
  HALF16_HOST_INLINE static F load_entries(const W* entries) {
    const F x = F::load(entries);
    if constexpr (is_same<W, float> && has_range_of_float<Format>) {
      return F::select(x == x, x, F::nan());  // NOLINT(misc-redundant-expression)
    } else {
      return x;
    }
  }

  template <class F, class Op>
  HALF16_HOST_INLINE static auto load_columns(const row_place<Op>& place) {
    return place.at.map([](const auto* entries)
                            HALF16_ALWAYS { return load_entries<F, typename Op::format>(entries); });
  }

  template <class F, class Op>
  HALF16_HOST_INLINE static interval<F> first_stage(const typename Op::row& row, const row_place<Op>& place,
                                                    [[maybe_unused]] const float* saved) {
    return row.first_stage(Op::saves_terms ? F::load(saved) : F::load(place.x), load_columns<F>(place));
  }

  // A norm of bfloat16 has no first stage where its steps could leave float's range, and that is so of ordinary rows.
  // They take the second in its place. Other rows that have none are left open.
  template <class Op>
  static constexpr bool has_stand_in = (has_columns<Op> && has_range_of_float<typename Op::format>);

  template <class F, class Op>
  HALF16_HOST_INLINE static interval<F> stand_in(const typename Op::row& row, const row_place<Op>& place) {
    const auto at = load_columns<F>(place).map([](const F& entries) HALF16_ALWAYS { return as_doubles(entries); });
    return ready_for_bfloat16<F>(row.second_stage(load_as_doubles<F>(place.x), at));
  }

  // Writes a block, and returns the registers that it leaves open.
  template <class F, class Op>
  HALF16_HOST_INLINE static uint64 first_try(const typename Op::row& row, const row_place<Op>& place,
                                             [[maybe_unused]] const float* saved) {
    if constexpr (gives_floats<Op>) {
      return write_floats<F, 0>(row, place) | uint64{write_floats<F, 2>(row, place)} << 32;
    } else {
      return write_block(place.out, first_stage<F>(row, place, saved));
    }
  }

  template <class F, class Op>
  HALF16_HOST_INLINE static uint64 without_first_stage([[maybe_unused]] const typename Op::row& row,
                                                       [[maybe_unused]] const row_place<Op>& place) {
    if constexpr (has_stand_in<Op>) {
      return write_block(place.out, stand_in<F>(row, place));
    } else {
      return ~uint64{0};
    }
  }

  template <class R, class F>
  HALF16_HOST_INLINE static uint64 write_block(R* out, const interval<F>& y) {
    prefetch<F::size * sizeof(R)>(out, 768);  // A store must read its line first.
    return write_pair<0>(out, y) | uint64{write_pair<2>(out, y)} << 32;
  }

  // The first try again, with the answers that the late stages now have, on each half of a block that is open.
  template <class F, class Op, class PlaceOf, class SavedAt>
  HALF16_HOST_INLINE static uint64 try_again(const typename Op::row& row, const late_stages<Op>& late, open_block block,
                                             const PlaceOf& place_of, const SavedAt& saved_at) {
    using Two = floats<typename F::target, 0, 1>;
    if (!has_stand_in<Op> && !row.has_first_stage()) return block.registers;
    uint64 registers = 0;
    for (size_t half = 0; half < 2; ++half) {
      if (uint32(block.registers >> 32 * half) == 0) continue;
      const size_t i = block.column + half * Two::size;
      const row_place<Op> place = place_of(i);
      const auto ends = [&]() HALF16_ALWAYS {
        if constexpr (has_stand_in<Op>) {
          if (!row.has_first_stage()) return stand_in<Two>(row, place);
        }
        return first_stage<Two>(row, place, saved_at(i));
      };
      registers |= uint64{write_pair<0>(place.out, late.put_answers_in(ends(), place))} << 32 * half;
    }
    return registers;
  }
};

}  // namespace h16::detail
