// Turns the rows of a block of 16-bit numbers into columns.
#pragma once

#include "../../base/cache_hints.hpp"
#include "../../view/matrix_view.hpp"
#include "strip.hpp"

namespace h16::detail {

struct transposition_loop {
  static constexpr size_t side = 8;

  template <class Lanes>
  HALF16_HOST_INLINE static void run(matrix_view<const uint16> from, uint16* to, size_t to_stride) {
    const size_t rows = from.rows() / side * side;
    const size_t cols = Lanes::size == 1 ? 0 : from.cols() / side * side;
    if constexpr (Lanes::size > 1) {
      for (size_t i = 0; i < rows; i += side) {
        for (size_t j = 0; j < cols; j += side) {
          turn_square<typename Lanes::target>(&from(i, j), from.row_stride(), to + j * to_stride + i, to_stride);
        }
      }
    }
    for (size_t i = cols == from.cols() ? rows : 0; i < from.rows(); ++i) {
      for (size_t j = i < rows ? cols : 0; j < from.cols(); ++j) to[j * to_stride + i] = bits_at(&from(i, j));
    }
  }

 private:
  template <class Target>
  HALF16_HOST_INLINE static void turn_square(const uint16* from, size_t from_stride, uint16* to, size_t to_stride) {
    typename Target::eight_halves rounds[4][side];
    HALF16_UNROLL
    for (size_t i = 0; i < side; ++i) {
      // The pieces of rows are too short for the CPU to foresee.
      prefetch<1>(from + i * from_stride, side * from_stride * sizeof *from);
      std::memcpy(&rounds[0][i], from + i * from_stride, sizeof rounds[0][i]);
    }
    // Each round rotates the six bits of an element's index by one.
    HALF16_UNROLL
    for (size_t step = 0; step < 12; ++step) {
      const size_t round = step / 4;
      const size_t i = step % 4;
      Target::zip(rounds[round + 1][2 * i], rounds[round + 1][2 * i + 1], rounds[round][i], rounds[round][i + 4]);
    }
    HALF16_UNROLL
    for (size_t i = 0; i < side; ++i) std::memcpy(to + i * to_stride, &rounds[3][i], sizeof rounds[3][i]);
  }
};

template <class H>
HALF16_HOST_FUNCTION matrix_view<const uint16> view_of_bits(matrix_view<const H> view) {
  return {reinterpret_cast<const uint16*>(view.data()), view.rows(), view.cols(), view.row_stride()};
}

}  // namespace h16::detail
