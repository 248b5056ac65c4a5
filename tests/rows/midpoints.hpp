// Rows that are built to put outputs on and beside midpoints.
#pragma once

#include <array>

#include "rows/exact.hpp"

namespace rows {

// Two rows that differ in their last step. One output lies just above a boundary in one, and just below in the other.
using Straddle = std::array<CountedRow, 2>;

// Appends terms to a row of softmax or log_softmax, each the largest that fits, until output `target` is within
// 2^-depth of a midpoint, relative to its size. That output must be finite, and not the least that the format has.
// The depth may be up to 1,300.
Straddle straddle_with_terms(CountedRow row, std::size_t target, int depth);

enum class Boundary { midpoint, cancellation };

// The same for a norm with weights and no epsilon: appends pairs of opposite elements, and finishes with epsilon, as
// far as the format's least element allows. For `cancellation` it sets the bias, and the boundary is zero.
Straddle straddle_with_squares(CountedRow row, std::size_t target, int depth, Boundary boundary);

// Moves each weight of a norm a few steps, to where its output is nearest a midpoint. Where the row has a bias, sets
// that to what is still lacking. Normalized values that are simple fractions so give exact ties.
void aim_at_midpoints(CountedRow& row);

}  // namespace rows
