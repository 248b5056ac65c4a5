// The last stage of a product: the outputs that no estimate decides, as exact sums.
#pragma once

#include "../../sum/cpu/total.hpp"
#include "../product.hpp"
#include "transposition.hpp"

namespace h16::detail {

// It collects outputs before it does them, so that neighbours in matmul share the gathering of their columns.
template <class H, class R>
class exact_outputs {
 public:
  HALF16_HOST_FUNCTION exact_outputs(isa set, const product<H, R>& p) : set_(set), p_(p) {}

  HALF16_HOST_FUNCTION void add(size_t row, size_t col) {
    waiting_[count_] = {row, col};
    if (++count_ == capacity) finish();
  }

  HALF16_PER_FLAGS HALF16_NOINLINE void finish() {
    for (size_t i = 0; i < count_; ++i) totals_[i] = {};
    for (size_t k = 0; k < p_.depth(); k += longest_piece)
      add_pieces(k, clamped<size_t>(p_.depth() - k, 1, longest_piece));
    for (size_t i = 0; i < count_; ++i) {
      const auto [row, col] = waiting_[i];
      if (p_.bias != nullptr)
        totals_[i].add_term(H::from_bits(bits_at(p_.bias + col)), H::from_bits(format_of<H>::one));
      const R result = totals_[i].template rounded<R>();
      std::memcpy(static_cast<void*>(&p_.out(row, col)), &result, sizeof result);
    }
    count_ = 0;
  }

 private:
  static constexpr size_t capacity = 96;
  static constexpr size_t longest_piece = 1024;
  static constexpr size_t side = transposition_loop::side;
  static constexpr size_t column_stride = longest_piece + cache_line / 2;

  HALF16_HOST_FUNCTION void add_pieces(size_t k, size_t length) {
    size_t gathered = ~size_t{0};
    for (size_t i = 0; i < count_; ++i) {
      const auto [row, col] = waiting_[i];
      if (const size_t first = col / side * side; !p_.b_is_transposed && first != gathered) {
        const auto block = p_.b.block(k, first, length, clamped<size_t>(p_.b.cols() - first, 1, side));
        run_on<transposition_loop>(set_, view_of_bits(block), &columns_[0], column_stride);
        gathered = first;
      }
      const H* column =
          p_.b_is_transposed ? &p_.b(col, k) : reinterpret_cast<H*>(&columns_[col % side * column_stride]);
      totals_[i].add(run_on<reduce_loop>(set_, length, &p_.a(row, k), column));
    }
  }

  struct output {
    size_t row;
    size_t col;
  };

  isa set_;
  product<H, R> p_;
  size_t count_ = 0;
  output waiting_[capacity];
  exact_sum<format_of<H>, 2> totals_[capacity];
  uint16 columns_[side * column_stride];
};

}  // namespace h16::detail
