// A call of attention whose arguments have been checked, as plain data that a kernel can take.
//
// A query gives each key that it sees the score s = scale q·k + addend, and each of its outputs is
//
//   y = Σ e^s v / Σ e^s.
//
// Four stages decide how y rounds: estimate_stage.hpp in double, pair_stage.hpp in pairs of doubles, long_stage.hpp in
// 384 bits, and exact_stage.hpp in as many as it takes. The first writes NaN where it leaves an output open, and the
// others replace those.
#pragma once

#include "../exact/element_bits.hpp"
#include "../exact/one_lane.hpp"
#include "../number/dtype.hpp"

namespace h16::detail {

inline constexpr size_t widest_head = 256;
inline constexpr uint64 most_keys = uint64{1} << 40;

// The bits of -infinity, which is the addend of a key that is hidden.
inline constexpr uint64 hiding_addend = binary64::sign | binary64::infinity;

template <class T>
struct head_row {
  [[nodiscard]] HALF16_INLINE T& operator[](size_t column) const { return data[column * stride]; }

  T* data;
  size_t stride;
};

// [batch, heads, rows, columns]
template <class T>
struct head_array {
  [[nodiscard]] HALF16_INLINE size_t offset_of(size_t batch, size_t head, size_t index) const {
    return batch * batch_stride + head * head_stride + index * row_stride;
  }
  [[nodiscard]] HALF16_INLINE head_row<T> row(size_t batch, size_t head, size_t index) const {
    return {data + offset_of(batch, head, index), column_stride};
  }

  T* data;
  size_t batch_stride, head_stride, row_stride, column_stride;
};

struct key_range {
  [[nodiscard]] HALF16_INLINE size_t size() const { return end - first; }
  [[nodiscard]] HALF16_INLINE bool has(size_t key) const { return key >= first && key < end; }
  [[nodiscard]] HALF16_INLINE key_range within(key_range other) const {
    return {clamped(first, other.first, other.end), clamped(end, other.first, other.end)};
  }
  // At most `length` keys from `start` on.
  [[nodiscard]] HALF16_INLINE key_range tile_at(size_t start, size_t length) const {
    return {start, end - start < length ? end : start + length};
  }
  // One of `parts` even parts, each of whole tiles. Some may be empty.
  [[nodiscard]] HALF16_INLINE key_range part(size_t index, size_t parts, size_t tile) const {
    const size_t tiles = (size() + tile - 1) / tile;
    return key_range{first + tiles * index / parts * tile, first + tiles * (index + 1) / parts * tile}.within(*this);
  }

  size_t first, end;
};

// The mask, as what it adds to each score.
struct mask_array {
  // The bits of `count` doubles, for the keys from `key` on in the row at `offset`.
  HALF16_INLINE void read(size_t offset, size_t key, size_t count, uint64* addends) const {
    const size_t first = offset + key * array.column_stride;
    if (array.data == nullptr) {
      for (size_t j = 0; j < count; ++j) addends[j] = 0;
    } else if (type == dtype::boolean) {
      for (size_t j = 0; j < count; ++j)
        addends[j] = array.data[first + j * array.column_stride] != 0 ? 0 : hiding_addend;
    } else if (type == dtype::float16) {
      read_numbers<binary16>(first, count, addends);
    } else if (type == dtype::bfloat16) {
      read_numbers<bfloat16_format>(first, count, addends);
    } else {
      read_numbers<binary32>(first, count, addends);
    }
  }

  head_array<const uint8> array;  // Its strides count elements of the type.
  dtype type;

 private:
  template <class Format>
  HALF16_INLINE void read_numbers(size_t first, size_t count, uint64* addends) const {
    const auto* const numbers = reinterpret_cast<const typename Format::bits*>(array.data) + first;
    for (size_t j = 0; j < count; ++j) {
#if HALF16_DEVICE
      const typename Format::bits x = numbers[j * array.column_stride];
#else
      typename Format::bits x = 0;
      HALF16_COPY_BYTES(&x, numbers + j * array.column_stride, sizeof x);
#endif
      addends[j] = x == (Format::sign | Format::largest) ? hiding_addend : widen<binary64, Format>(x);
    }
  }
};

struct count_array {
  [[nodiscard]] HALF16_INLINE size_t at(size_t batch, size_t keys) const {
    if (data == nullptr) return keys;
    if (type == dtype::int32) return read<int>(batch, keys);
    if (type == dtype::uint32) return read<uint32>(batch, keys);
    return type == dtype::int64 ? read<int64>(batch, keys) : read<uint64>(batch, keys);
  }

  const uint8* data;
  size_t stride;
  dtype type;

 private:
  template <class Integer>
  [[nodiscard]] HALF16_INLINE size_t read(size_t batch, size_t keys) const {
    Integer count = 0;
    HALF16_COPY_BYTES(&count, data + batch * stride * sizeof count, sizeof count);
    return size_t(clamped<uint64>(saturated<uint64>(count), 0, keys));
  }
};

// One query, and where its keys are.
struct query_place {
  size_t batch, key_head, head, index;
  size_t key_count;    // of its sequence
  key_range keys;      // those that only the mask can still hide
  size_t mask_offset;  // of its row
};

// A group is the queries that share a key head. Its rows go query by query, and within that head by head, so that
// neighbouring rows see nearly the same keys.
template <class H>
struct attention_problem {
  [[nodiscard]] HALF16_INLINE size_t groups() const { return batches * key_heads; }
  [[nodiscard]] HALF16_INLINE size_t rows_in_group() const { return queries * heads_in_group; }

  [[nodiscard]] HALF16_FUNCTION query_place place_of(size_t group, size_t row) const {
    query_place at{};
    at.batch = group / key_heads;
    at.key_head = group % key_heads;
    at.head = at.key_head * heads_in_group + row % heads_in_group;
    at.index = row / heads_in_group;
    at.key_count = key_counts.at(at.batch, keys);
    const size_t later_queries = is_causal ? queries - 1 - at.index : 0;
    at.keys.end = at.key_count > later_queries ? at.key_count - later_queries : 0;
    at.keys.first = window != 0 && at.keys.end > window ? at.keys.end - window : 0;
    at.mask_offset = mask.array.offset_of(at.batch, at.head, at.index);
    return at;
  }

  [[nodiscard]] HALF16_INLINE head_row<const H> query_row(const query_place& at) const {
    return q.row(at.batch, at.head, at.index);
  }
  [[nodiscard]] HALF16_INLINE head_row<const H> key_row(const query_place& at, size_t key) const {
    return k.row(at.batch, at.key_head, key);
  }
  [[nodiscard]] HALF16_INLINE head_row<const H> value_row(const query_place& at, size_t key) const {
    return v.row(at.batch, at.key_head, key);
  }
  [[nodiscard]] HALF16_INLINE head_row<H> output_row(const query_place& at) const {
    return out.row(at.batch, at.head, at.index);
  }

  // The bits of a double.
  [[nodiscard]] HALF16_FUNCTION uint64 addend(const query_place& at, size_t key) const {
    uint64 bits = hiding_addend;
    if (at.keys.has(key)) mask.read(at.mask_offset, key, 1, &bits);
    return bits;
  }

  head_array<const H> q, k, v;
  head_array<H> out;
  mask_array mask;
  count_array key_counts;
  size_t batches, key_heads, heads_in_group, queries, keys;
  size_t width, value_width;
  size_t window;
  double scale;  // a float's value
  bool is_causal;
};

template <class H>
HALF16_INLINE bool is_open_output(const H& output) {
  return (element_bits_at(&output) & format_of<H>::magnitude) > format_of<H>::infinity;
}

// As in element_bits_at, a CPU's array may really hold CUDA's type.
template <class H>
HALF16_INLINE void write_output(H& output, uint16 bits) {
#if HALF16_DEVICE
  output = H::from_bits(bits);
#else
  HALF16_COPY_BYTES(static_cast<void*>(&output), &bits, sizeof bits);
#endif
}

// The score in lanes of double, times any factor that `scale` and `addend` share. A key whose score is -infinity is
// hidden, and one that the addend hides is so even if its q·k is NaN.
template <class D>
HALF16_INLINE D rounded_score(const D& dot, const D& scale, const D& addend) {
  return D::select(addend == D::from_bits(hiding_addend), addend, fma(dot, scale, addend));
}

}  // namespace h16::detail
