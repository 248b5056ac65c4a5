// The last stages alone, in less memory than a GPU's block has, so that small cases reach its limits.
#include <gtest/gtest.h>

#include "attention/trial.hpp"
#include "half16/detail/attention/cpu/heap_memory.hpp"
#include "half16/detail/attention/exact_stage.hpp"
#include "half16/half16.hpp"

namespace attention {
namespace {

namespace detail = h16::detail;

struct LittleMemory : detail::heap_memory {
  static constexpr std::size_t most_ranked_keys = 20;
  static constexpr int longest = 40;
};

// For one query, whose outputs are all taken to be open.
Values outputs_in_little_memory(const Case& c) {
  const auto rows = [](const Values& values, std::size_t width) {
    return detail::head_array<const h16::half16>{reinterpret_cast<const h16::half16*>(values.data()), 0, 0, width, 1};
  };
  Values out(c.value_width);
  detail::attention_problem<h16::half16> p{};
  p.q = rows(c.q, c.width);
  p.k = rows(c.k, c.width);
  p.v = rows(c.v, c.value_width);
  p.out = {reinterpret_cast<h16::half16*>(out.data()), 0, 0, 0, 1};
  p.mask = {{reinterpret_cast<const std::uint8_t*>(c.mask.data()), 0, 0, 0, 1}, h16::dtype::float32};
  p.batches = p.key_heads = p.heads_in_group = p.queries = 1;
  p.keys = c.keys;
  p.width = c.width;
  p.value_width = c.value_width;
  p.scale = exact::to_double(exact::types[exact::float32], c.scale.value_or(0));

  detail::open_columns open{};
  for (std::size_t column = 0; column < c.value_width; ++column) open.start<detail::binary16>(column, true);
  const detail::query_place at = p.place_of(0, 0);
  LittleMemory memory;
  detail::exact_stage(p, at, open, detail::one_thread{}, memory).write_outputs();
  return out;
}

// 40 digits reach about 2^-1080. Of the binomials, only that of order 8 cancels further, and its tie needs no digits.
TEST(LittleMemory, AnOutputIsRightOrElseNaN) {
  std::size_t nans = 0;
  for (const Case& c : cases_of("cancelling")) {
    const Values out = outputs_in_little_memory(c);
    for (std::size_t i = 0; i < out.size(); ++i) {
      if (c.type().is_nan(out[i])) {
        ++nans;
      } else {
        EXPECT_EQ(out[i], c.right[i]) << c.name << ", column " << i;
      }
    }
  }
  EXPECT_EQ(nans, 6U);
}

}  // namespace
}  // namespace attention
