// The arrays of one family of cases, and what each must hold after a call.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <vector>

#include "support/bits.hpp"
#include "support/machine.hpp"

namespace executors {

using h16::status;

// A range in the executor's memory.
template <class T>
struct Span {
  T* data() const { return first; }
  std::size_t size() const { return count; }

  T* first;
  std::size_t count;
};

// The arrays that a call must fill with their right values. It must leave all others as they were.
using Written = std::vector<const void*>;

class Arrays {
 public:
  // These take an integer for each element, whose low bytes are its bits.
  template <class T, class Bits>
  Span<const T> input(const std::vector<Bits>& bits) {
    const Bytes values = packed(bits, sizeof(T));
    return {static_cast<const T*>(add(values, values)), bits.size()};
  }
  template <class T, class Bits>
  Span<T> output(const std::vector<Bits>& right) {
    return {static_cast<T*>(add(Bytes(right.size() * sizeof(T), 0x5A), packed(right, sizeof(T)))), right.size()};
  }

  void clear() {
    mirror_ = {};
    arrays_.clear();
  }

 protected:
  // Judges a call that has finished, and puts every array back for the next.
  void judge(status got, status wanted, const Written& written) {
    EXPECT_STREQ(describe(got), describe(wanted));
    mirror_.read_back();
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      Array& array = arrays_[i];
      const bool is_written = std::count(written.begin(), written.end(), array.place) != 0;
      const Bytes& right = is_written ? array.right : array.before;
      EXPECT_TRUE(array.now == right) << "array " << i << (is_written ? " is wrong" : " has changed") << " at byte "
                                      << std::mismatch(right.begin(), right.end(), array.now.begin()).first -
                                             right.begin();
      std::copy(array.before.begin(), array.before.end(), array.now.begin());
    }
    mirror_.write();
  }

 private:
  using Bytes = std::vector<unsigned char>;

  struct Array {
    Bytes before, right, now;
    void* place;
  };

  template <class Bits>
  static Bytes packed(const std::vector<Bits>& values, std::size_t size) {
    Bytes bytes(values.size() * size);
    for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&bytes[i * size], &values[i], size);
    return bytes;
  }

  void* add(const Bytes& before, const Bytes& right) {
    Array& array = arrays_.emplace_back(Array{before, right, before, nullptr});
    return array.place = mirror_.add(array.now.data(), array.now.size());
  }

  std::deque<Array> arrays_;
  support::Mirror mirror_;
};

}  // namespace executors
