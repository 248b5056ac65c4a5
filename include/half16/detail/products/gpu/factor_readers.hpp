// How a lane reads its part of a few lines. A line is a row of a, or what b has for a column of out. Lines past the
// last repeat an earlier one, and their sums are never used. If it is_aligned(), a reader takes a run of Length terms
// of each line at once.
//
// 16-bit factors are a quarter the size of the doubles that they become, so the L1 cache can feed the tensor cores
// directly. Warps then share nothing, and wait at no barrier, until their sums are done.
#pragma once

#include "../../view/matrix_view.hpp"
#include "double_terms.hpp"

namespace h16::detail::gpu_product {

__device__ inline size_t at_most_last(size_t index, size_t count) { return index < count ? index : count - 1; }

template <class H, class Vector>
__device__ double element_as_double(Vector elements, int i) {
  struct words {
    uint32 items[sizeof(Vector) / 4];
  };
  return half_as_double<format_of<H>>(bit_cast<words>(elements).items[i / 2], i % 2);
}

// For lines that are rows of the matrix.
template <class H, int Lines, int Length>
class row_reader {
  using vector = conditional<Length == 8, uint4, uint2>;

 public:
  struct run {
    __device__ double operator()(int line, int k) const { return element_as_double<H>(of_lines[line], k); }
    vector of_lines[size_t{Lines}];
  };

  __device__ row_reader(matrix_view<const H> matrix, size_t first, unsigned spacing = 1) {
#pragma unroll
    for (unsigned i = 0; i < Lines; ++i)
      rows_[i] = matrix.row(at_most_last(first + size_t{i} * spacing, matrix.rows()));
  }

  __device__ bool is_aligned() const {
    size_t addresses = 0;
#pragma unroll
    for (const H* row : rows_) addresses |= reinterpret_cast<size_t>(row);
    return addresses % sizeof(vector) == 0;
  }

  __device__ const H* address(int line, size_t k) const { return rows_[line] + k; }

  __device__ run read_run(size_t k) const {
    run found;
#pragma unroll
    for (int i = 0; i < Lines; ++i) found.of_lines[i] = ::__ldg(reinterpret_cast<const vector*>(address(i, k)));
    return found;
  }

 private:
  const H* rows_[size_t{Lines}];
};

// For lines that are four neighbouring columns of the matrix, from a multiple of four.
template <class H, int Length>
class column_reader {
 public:
  struct run {
    __device__ double operator()(int line, int k) const { return element_as_double<H>(of_terms[k], line); }
    uint2 of_terms[size_t{Length}];
  };

  __device__ column_reader(matrix_view<const H> matrix, size_t first) : stride_(matrix.row_stride()) {
    if (first >= matrix.cols()) first = 0;
    start_ = matrix.data() + first;
    last_line_ = int(at_most_last(3, matrix.cols() - first));
  }

  __device__ bool is_aligned() const {
    return (reinterpret_cast<size_t>(start_) | stride_ * sizeof(H)) % sizeof(uint2) == 0 && last_line_ == 3;
  }

  __device__ const H* address(int line, size_t k) const { return start_ + k * stride_ + ::min(line, last_line_); }

  __device__ run read_run(size_t k) const {
    run found;
    const H* row = start_ + k * stride_;
#pragma unroll
    for (uint2& words : found.of_terms) {
      words = ::__ldg(reinterpret_cast<const uint2*>(row));
      row += stride_;
    }
    return found;
  }

 private:
  const H* start_;
  size_t stride_;
  int last_line_;
};

}  // namespace h16::detail::gpu_product
