// What the CPU suites share: their arrays, the choice of instruction set, and memcpy as a contender.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <tuple>
#include <vector>

#include <half16/array.hpp>

#include "common/isa_name.hpp"
#include "common/samples.hpp"
#include "harness.hpp"

namespace bench {

// Room for n values, already paged in. It starts on a page, since speed, memcpy's above all, varies with the offset
// between an input and an output.
template <class T>
class PageAligned {
 public:
  explicit PageAligned(std::size_t n) : data_(static_cast<T*>(::operator new(n * sizeof(T), page))) {
    std::uninitialized_fill_n(data_, n, T{1});
  }
  PageAligned(const PageAligned&) = delete;
  ~PageAligned() { ::operator delete(data_, page); }

  T* data() const { return data_; }

 private:
  static constexpr std::align_val_t page{4096};
  T* data_;
};

// Made on first use and kept, because the repetitions of all benchmarks are interleaved.
inline const h16::half16* input(samples::Domain domain, std::size_t n, unsigned seed = 0) {
  static std::map<std::tuple<samples::Domain, std::size_t, unsigned>, PageAligned<h16::half16>> made;
  const auto [entry, is_new] = made.try_emplace({domain, n, seed}, n);
  if (is_new) {
    const samples::Values values = samples::normal(domain, n, seed);
    std::copy(values.begin(), values.end(), entry->second.data());
  }
  return entry->second.data();
}

// Shared by all benchmarks.
template <class T = h16::half16>
T* output(std::size_t n) {
  static std::map<std::size_t, PageAligned<T>> made;
  return made.try_emplace(n, n).first->second.data();
}

template <class Call>
samples::Values on_every_value(const Call& call) {
  samples::Values values = samples::every_value();
  call(values.data(), values.data(), values.size());
  return values;
}

// An instruction set and a length to measure with.
struct Setting {
  h16::isa isa;
  std::size_t n;

  std::string table(const std::string& group) const {
    return group + "/" + isa_name(isa) + (n == in_cache ? "/8192" : "/128MiB");
  }
};

// Selects an instruction set until the end of the scope.
class UsingIsa {
 public:
  explicit UsingIsa(h16::isa isa) { h16::use_isa(isa); }
  ~UsingIsa() { h16::use_isa(before_); }

 private:
  h16::isa before_ = h16::active_isa();
};

// The best instruction set in and out of cache, and AVX2 in cache as well where AVX-512 is the best.
inline std::vector<Setting> settings() {
  const h16::isa best = h16::active_isa();
  std::vector<Setting> list{{best, in_cache}, {best, in_memory}};
  if (best == h16::isa::avx512) {
    list.push_back({h16::isa::avx2, in_cache});
  }
  return list;
}

// Moves as many bytes as a function that reads and writes `bytes_moved` in all for each of n elements.
inline Contender memcpy_contender(std::size_t n, std::size_t bytes_moved) {
  return {"memcpy", [=](benchmark::State& state) {
            const std::size_t halves = n * bytes_moved / 2 / sizeof(h16::half16);
            const h16::half16* in = input(samples::Domain::all, halves);
            h16::half16* out = output(halves);
            measure(state, n, [&] { std::memcpy(out, in, halves * sizeof(h16::half16)); });
          }};
}

}  // namespace bench
