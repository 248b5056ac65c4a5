// The passes that only read rows: for their extents, and for their sums.
#pragma once

#include <algorithm>
#include <cstring>

#include "../../base/cache_hints.hpp"
#include "../../exact/key_search.hpp"
#include "../../exact/widening.hpp"
#include "../../executor/cpu/isa.hpp"
#include "../../simd/batch.hpp"
#include "../../view/matrix_view.hpp"
#include "../row_operation.hpp"

namespace h16::detail {

// A copy of fewer than Size elements, filled up, so that no byte beyond a row is read.
template <class T, int Size>
HALF16_HOST_INLINE void fill_block(numbers<T, Size>& block, const T* from, size_t count, bits_type<T> padding) {
  const T filler = from_element_bits<T>(padding);
  for (T& item : block.items) item = filler;
  if (count != 0) std::memcpy(static_cast<void*>(&block), from, count * sizeof(T));
}

// What is left of each of some rows after its whole blocks, filled up. Copying a whole block takes no call, and no
// branch on the length, so where the row has one it is copied up against the padding.
template <class T, int Size>
class last_block {
 public:
  HALF16_HOST_INLINE last_block(size_t n, bits_type<T> padding) : n_(n) {
    if (n % Size != 0) std::fill_n(&items_[0], 2 * Size, padding);
  }

  // The block of this row. It lasts until the next call.
  HALF16_HOST_INLINE const T* of(const T* row) {
    if (n_ < Size) return static_cast<const T*>(std::memcpy(&items_[0], row, n_ * sizeof(T)));
    if (n_ % Size != 0) std::memcpy(&items_[0], row + (n_ - Size), Size * sizeof(T));
    return reinterpret_cast<const T*>(&items_[0] + (Size - n_ % Size));
  }

 private:
  bits_type<T> items_[2 * size_t{Size}];
  size_t n_;
};

struct extent_loop {
  template <class F, class T, class Extent>
  HALF16_HOST_INLINE static void run(matrix_view<const T> in, Extent* extents) {
    for (size_t row = 0; row < in.rows(); ++row) extents[row] = find_keys<F, Extent>(in.row(row), in.cols());
  }
};

struct sum_loop {
  // A lane's sum is passed on after a chain of terms, and the chains' after a run of those, which keeps the bound on
  // the error small. For outputs of float, that bound decides how many rows need the stage in pairs.
  static constexpr size_t chain = 128;
  template <class Op>
  static constexpr size_t chains_in_run = gives_floats<Op> ? 32 : 1;
  template <class Op>
  static constexpr size_t terms_in_chain = gives_floats<Op> ? 32 : chain;

  // The most additions that a term passes through: those of its lane's chain, and of its run; one for each later run or
  // thread, which has at least a run's elements; and 16 for the padding and for joining the lanes, those of G below.
  template <class Op>
  HALF16_HOST_INLINE static size_t depth(isa set, size_t n) {
    const size_t terms = set == isa::avx512 ? n / 32 : set == isa::avx2 ? n / 16 : set == isa::neon ? n / 8 : n;
    const size_t chains = terms / terms_in_chain<Op>;
    return clamped(terms, size_t{1}, terms_in_chain<Op>) + (std::min)(chains, chains_in_run<Op> - 1) +
           chains / chains_in_run<Op> + 16;
  }

  // Unless it is empty, each row of `saved` has room for whole blocks.
  template <class F, class Op, class T>
  HALF16_HOST_INLINE static void run(const Op& op, matrix_view<const T> in, const typename Op::extent* extents,
                                     sums_of<Op>* sums, [[maybe_unused]] matrix_view<float> saved) {
    using G = conditional<F::size == 1, F, floats<typename F::target, 0, 1>>;
    using D = decltype(load_as_doubles<G>(in.data()));
    const size_t n = in.cols();
    constexpr int block = Op::saves_terms ? F::size : G::size;  // The first stage reads whole blocks of saved terms.
    const size_t whole = n / block * block;
    const size_t padded = whole == n ? n : whole + block;
    last_block<T, block> padded_end(n, Op::padding);
    for (size_t row = 0; row < in.rows(); ++row) {
      const T* const x = in.row(row);
      const typename Op::summer summer(op, extents[row]);
      const T* const last = padded_end.of(x);
      sums_of<Op> total;
      for (size_t i = 0; i < padded;) {
        sums_of<Op> of_run;
        for (size_t k = 0; k < chains_in_run<Op> && i < padded; ++k) {
          typename Op::template sums<D> lanes;
          for (const size_t end = (std::min)(padded, i + terms_in_chain<Op> * G::size); i < end; i += G::size) {
            prefetch<1>(x + i, 2048);
            [[maybe_unused]] const D terms =
                summer.add(load_as_doubles<G>(i < whole ? x + i : last + (i - whole)), lanes);
            if constexpr (Op::saves_terms && F::size > 1) {
              if (!saved.empty()) nearest_floats<G>(terms).store(saved.row(row) + i);
            }
          }
          of_run.add(lanes.map([](const D& sum) HALF16_ALWAYS { return bit_cast<double>(total_of_lanes(sum)); }));
        }
        total.add(of_run);
      }
      sums[row] = total;
    }
  }
};

}  // namespace h16::detail
