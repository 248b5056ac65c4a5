// The team and the memory with which a CPU runs the last two stages. See exact_stage.hpp.
#pragma once

#include <optional>

#include "../../products/cpu/aligned_memory.hpp"
#include "../key_order.hpp"

namespace h16::detail {

struct one_thread {
  static constexpr size_t rank = 0;
  static constexpr size_t size = 1;

  HALF16_INLINE static void synchronize() {}
  HALF16_INLINE static bool all(bool condition) { return condition; }
};

class HALF16_PER_FLAGS heap_memory {
 public:
  static constexpr size_t most_ranked_keys = size_t{1} << 21;
  static constexpr size_t most_bytes = size_t{1} << 28;
  static constexpr int longest = greatest_length;

  HALF16_HOST_FUNCTION ranked_key* take_ranked_keys(size_t count) {
    return keys_.emplace(count * sizeof(ranked_key)).as<ranked_key>();
  }
  HALF16_HOST_FUNCTION void* take(size_t bytes) { return rest_.emplace(bytes).as<void>(); }

 private:
  std::optional<aligned_memory> keys_, rest_;
};

}  // namespace h16::detail
