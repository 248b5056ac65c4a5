// The product of a few rows with a matrix that is read once, where it lies, and not packed.
#pragma once

#include "../../exact/key_search.hpp"
#include "packed_product.hpp"
#include "streaming_loops.hpp"

namespace h16::detail {

// The unit of each row of a matrix, or of each column, if it has a multiple of two registers of those.
struct units_loop {
  template <class F, class H>
  HALF16_HOST_INLINE static void run(matrix_view<const H> m, bool of_rows, double* units) {
    using least = least_magnitude<format_of<H>>;
    using lanes = keys_in_lanes<typename F::target, least>;
    for (size_t i = 0; of_rows && i < m.rows(); ++i) units[i] = find_keys<F, least>(m.row(i), m.cols()).unit();
    for (size_t j = 0; !of_rows && j < m.cols(); j += lanes::size) {
      lanes found(&m(0, j));
      for (size_t k = 0; k < m.rows(); ++k) {
        prefetch<1>(&m(k, j), 2 * cache_line);
        found.include(&m(k, j));
      }
      for (size_t n = 0; n < lanes::size; ++n) units[j + n] = found.of_lane(n).unit();
    }
  }
};

template <class H, class R>
class streamed_product {
 public:
  HALF16_HOST_FUNCTION static bool suits(isa set, const product<H, R>& p) {
    return set != isa::scalar && p.out.rows() <= most_streamed_rows && p.out.cols() >= multiple_of_cols(set, p) &&
           p.depth() >= 2 * register_width(set) && p.depth() >= down_columns_loop::run_length &&
           p.depth() <= most_elements / p.out.rows();
  }

  HALF16_HOST_FUNCTION streamed_product(isa set, const product<H, R>& p, exact_outputs<H, R>& exact)
      : set_(set), p_(p), exact_(exact), x_{runs_for(set, p), {}, {}} {}

  HALF16_HOST_FUNCTION void write() {
    const size_t rows = p_.a.rows();
    const size_t values = x_.cut.count * x_.cut.length;
    const size_t totals = x_.cut.count * register_width(set_);
    const aligned_memory memory(rows * (values + totals) * sizeof(float));
    x_.values = {memory.as<float>(), rows, values};
    x_.totals = {memory.as<float>() + rows * values, rows, totals};
    if (p_.b_is_transposed) {
      run<row_widening_loop<true>>(p_.a, x_);
    } else {
      run<row_widening_loop<false>>(p_.a, x_);
    }

    const size_t multiple = multiple_of_cols(set_, p_);
    const size_t whole = p_.out.cols() / multiple * multiple;
    const size_t most = p_.b_is_transposed ? 256 : capacity / p_.out.rows() / multiple * multiple;
    const size_t piece = even_piece(whole, most, multiple);
    for (size_t col = 0; col < whole; col += piece) write_block(col, clamped(whole - col, multiple, piece));
    if (whole != p_.out.cols()) write_block(p_.out.cols() - multiple, multiple);
  }

 private:
  static constexpr size_t capacity = 2048;  // outputs

  // Of x. It bounds the memory. And there are then at most 2^16 runs, whose anchors add up in float to within
  // 2^16 v, less than the 1% that a size may lack.
  static constexpr size_t most_elements = size_t{1} << 20;

  // Shorter runs take longer, and are more precise.
  static constexpr size_t run_along_rows = is_same<R, float> ? 16 : 128;

  HALF16_HOST_FUNCTION static size_t register_width(isa set) {
    return set == isa::avx512 ? 16 : set == isa::avx2 ? 8 : 4;
  }

  HALF16_HOST_FUNCTION static size_t multiple_of_cols(isa set, const product<H, R>& p) {
    return p.b_is_transposed ? along_rows_loop::together : 4 * register_width(set);
  }

  HALF16_HOST_FUNCTION static runs runs_for(isa set, const product<H, R>& p) {
    if (p.b_is_transposed) return {p.depth(), run_along_rows * register_width(set), 2 * register_width(set)};
    return {p.depth(), down_columns_loop::run_length, down_columns_loop::run_length};
  }

  template <class Loop, class... Args>
  HALF16_HOST_INLINE void run(Args... args) const {
    run_on<on_one_register<Loop>>(set_, args...);
  }

  HALF16_HOST_FUNCTION void write_block(size_t first, size_t cols) {
    const product<H, R> part = columns_of(p_, first, cols);
    const matrix_view<double> sums(&sums_[0], part.out.rows(), cols);
    const matrix_view<double> sizes(&sizes_[0], part.out.rows(), cols);
    if (p_.b_is_transposed) {
      run<along_rows_loop>(x_, part.b, sums, sizes);
    } else {
      run<down_columns_loop>(x_, part.b, sums, sizes, &anchors_[0]);
    }

    const size_t outputs = sums.rows() * cols;
    const size_t many = outputs / 16;
    const size_t unknown = sign_zeros(part, sums);
    if (unknown > many) return packed_product<H, R>(set_, p_, first, cols, exact_).write();

    // Only ties need the units, so they are not found until many outputs are open. A unit of 0 shows no sum exact
    // but one of zeros.
    for (size_t j = 0; j < cols; ++j) col_units_[j] = 0;
    double row_units[most_streamed_rows]{};
    size_t count = round_sums(part, sums, row_units);
    if (count > many) {
      run<units_loop>(part.a, true, &row_units[0]);
      run<units_loop>(part.b, p_.b_is_transposed, &col_units_[0]);
      for (double& unit : row_units) unit *= bound().unit_scale();
      count = round_sums(part, sums, row_units);
    }
    for (size_t n = 0; n < count; ++n) exact_.add(open_[n].row, first + open_[n].col);
    for (size_t n = 0; unknown != 0 && n < outputs; ++n) {
      if (is_unknown(sums_[n])) exact_.add(n / cols, first + n % cols);
    }
  }

  [[nodiscard]] HALF16_HOST_FUNCTION anchored_bound bound() const {
    return {p_.b_is_transposed ? run_along_rows : down_columns_loop::run_length};
  }

  HALF16_HOST_FUNCTION size_t round_sums(const product<H, R>& part, matrix_view<double> sums, const double* row_units) {
    static constexpr double ones[most_streamed_rows] = {1, 1, 1, 1, 1, 1, 1, 1};
    const estimates block{
        sums, {&ones[0], row_units}, {&sizes_[0], &col_units_[0]}, sums.cols(), bound().additions(p_.depth())};
    return run_on<rounding_loop>(set_, block, part.bias, part.out, &open_[0]);
  }

  // An anchored sum that is not finite says nothing about the exact one.
  HALF16_HOST_INLINE static bool is_unknown(const double& sum) {
    return (opaque(bit_cast<uint64>(sum)) & binary64::infinity) == binary64::infinity;
  }

  HALF16_HOST_FUNCTION static bool starts_negative(const product<H, R>& p, size_t row, size_t col) {
    for (size_t k = 0; k < 64 && k < p.depth(); ++k) {
      const H* const b = p.b_is_transposed ? &p.b(col, k) : &p.b(k, col);
      if ((bits_at(&p.a(row, k)) ^ bits_at(b)) < format_of<H>::sign) return false;
    }
    return true;
  }

  // Anchored sums lose the sign of a zero. The first few products nearly always show that it is +0, and otherwise this
  // makes the sum unknown. Returns how many are.
  HALF16_HOST_FUNCTION static size_t sign_zeros(const product<H, R>& part, matrix_view<double> sums) {
    size_t unknown = 0;
    for (size_t i = 0; i < sums.rows(); ++i) {
      for (size_t j = 0; j < sums.cols(); ++j) {
        if (opaque(bit_cast<uint64>(sums(i, j))) == 0 && starts_negative(part, i, j)) {
          sums(i, j) = bit_cast<double>(opaque(binary64::nan));
        }
        unknown += size_t{is_unknown(sums(i, j))};
      }
    }
    return unknown;
  }

  isa set_;
  product<H, R> p_;
  exact_outputs<H, R>& exact_;
  widened_rows x_;
  alignas(cache_line) double sums_[capacity];
  double sizes_[capacity];
  double col_units_[capacity];
  float anchors_[capacity / 4];
  place_in_block open_[capacity];
};

}  // namespace h16::detail
