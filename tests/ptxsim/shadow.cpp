#include "shadow.hpp"

namespace ptxsim {

void Shadow::find_chunk(u64 index) {
  recent_index_ = index;
  recent_ = &chunks_[index];
}

void Shadow::refine(Page& page, u64 width) {
  const std::size_t old_count = page.cells.size();
  page.shift = static_cast<unsigned>(__builtin_ctzll(width));
  page.cells.resize(page_size / width);
  if (old_count == 0) return used_.push_back(&page);

  // Downwards, so that each wide cell is copied before its place is taken.
  const std::size_t parts = page.cells.size() / old_count;
  for (std::size_t i = page.cells.size(); i-- > 0;) {
    Cell& cell = page.cells[i] = page.cells[i / parts];
    if (cell.contention == 0 || i % parts == 0) continue;
    contentions_.push_back(contention(cell));
    cell.contention = static_cast<u32>(contentions_.size());
  }
}

Contention& Shadow::contention(Cell& cell) {
  if (cell.contention == 0) {
    contentions_.emplace_back();
    cell.contention = static_cast<u32>(contentions_.size());
  }
  return contentions_[cell.contention - 1];
}

void Shadow::clear() {
  for (Page* page : used_) {
    page->shift = Page().shift;
    page->cells.clear();
  }
  used_.clear();
  contentions_.clear();
}

}  // namespace ptxsim
