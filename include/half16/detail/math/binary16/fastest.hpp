// Which form of a function an array target runs. All give the same results.
#pragma once

#include "kernels.hpp"
#include "piece_tables.hpp"
#include "refined.hpp"

namespace h16::detail {

template <class Kernel, class Target, class = void>
struct fastest {
  using kernel = conditional<Target::has_estimates && is_refinable<Kernel>, refined<Kernel>, Kernel>;
};

template <class Kernel, class Target>
struct fastest<Kernel, Target, decltype(void(piece_table<Kernel, Target::lookup_size>::values))> {
  using kernel = in_pieces<Kernel, Target::lookup_size>;
};

}  // namespace h16::detail
