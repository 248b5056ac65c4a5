// Shadow memory: who last wrote and read each place. races.cpp gives the records their meaning.
#pragma once
#include <deque>
#include <unordered_map>

#include "ordering.hpp"

namespace ptxsim {

// The PTX ISA calls an access strong if it is atomic, volatile, relaxed, acquiring or releasing. It has a scope.
enum class Strength { plain, block, device };

struct ScopedAccess {
  Access access;
  Strength strength;
};

// A strong read of a place's present value, or a write that left that value as it was.
struct Witness : ScopedAccess {
  bool is_read;
};

// What few places need: those that strong accesses reach, or that several threads give the same value.
struct Contention {
  ScopedAccess strong_write{};  // the last, if it came after the last plain write
  std::vector<Witness> witnesses;
  Released released;
};

// Stands for bytes that have only ever been accessed together.
struct Cell {
  Access write;     // the last plain one
  Access reads[2];  // two of the plain ones since then
  u32 contention;   // 0 for none
};

class Shadow {
 public:
  struct Cells {
    Cell* first;
    Cell* last;
    Cell* begin() const { return first; }
    Cell* end() const { return last; }
  };

  explicit Shadow(bool is_shared) : is_shared_(is_shared) {}
  bool is_shared() const { return is_shared_; }

  // The size is a power of two that divides the address.
  Cells cells(u64 address, u64 size) {
    if (address / chunk_size != recent_index_) find_chunk(address / chunk_size);
    Page& page = (*recent_)[address % chunk_size / page_size];
    if (size >> page.shift == 0) refine(page, size);
    Cell* const first = page.cells.data() + (address % page_size >> page.shift);
    return {first, first + (size >> page.shift)};
  }

  Contention& contention(Cell& cell);
  void clear();

 private:
  static constexpr u64 page_size = 512;
  static constexpr u64 chunk_size = 256 * page_size;

  // Its cells are as wide as its narrowest access so far, so a vector load mostly costs one check.
  struct Page {
    unsigned shift = 63;  // log2 of that width
    std::vector<Cell> cells;
  };
  using Chunk = std::array<Page, chunk_size / page_size>;

  void find_chunk(u64 index);
  void refine(Page& page, u64 width);

  bool is_shared_;
  std::unordered_map<u64, Chunk> chunks_;
  u64 recent_index_ = ~u64{0};
  Chunk* recent_ = nullptr;
  std::vector<Page*> used_;
  std::deque<Contention> contentions_;
};

}  // namespace ptxsim
