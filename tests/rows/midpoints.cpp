#include "rows/midpoints.hpp"

namespace rows {
namespace {

template <class Operation, class... Arguments>
Real finely(Operation operation, const Arguments&... arguments) {
  return with_precision(1408, MPFR_RNDN, operation, arguments...);
}

double roughly(const Real& x) { return mpfr_get_d(x.get(), MPFR_RNDN); }
void subtract(Real& from, const Real& x) { mpfr_sub(from.get(), from.get(), x.get(), MPFR_RNDN); }

// The two values of the format around x, the one toward `direction` first.
std::array<Bits, 2> around(Format format, double x, double direction) {
  const Bits inner = format.truncated(x), outer = inner + 1;
  return (x < 0) == (direction < 0) ? std::array{outer, inner} : std::array{inner, outer};
}

double nearest_midpoint(Format format, double x) {
  return std::copysign(format.midpoint_above(format.magnitude(format.truncated(x))), x);
}

// The first midpoint past x in a direction.
double next_midpoint(Format format, double x, double direction) {
  const double near = nearest_midpoint(format, x);
  if ((near - x) * direction > 0) return near;
  const Bits passed = around(format, x, direction)[0];
  const bool is_outward = (x < 0) == (direction < 0);
  return std::copysign(format.midpoint_above(format.magnitude(passed) - (is_outward ? 0 : 1)), x);
}

Straddle checked(const Straddle& rows, std::size_t target) {
  if (right_results(rows[0])[target] == right_results(rows[1])[target]) {
    throw std::logic_error("two rows of " + rows[0].name() + " do not straddle a boundary");
  }
  return rows;
}

}  // namespace

Straddle straddle_with_terms(CountedRow row, std::size_t target, int depth) {
  const double top = top_of(row);
  const auto term = [&](Bits x) { return finely(mpfr_exp, exponent_of(row, x, top)); };
  Real total = finely(mpfr_set, Real(0));
  for (std::size_t i = 0; i < row.in.size(); ++i) {
    mpfr_fma(total.get(), term(row.in[i]).get(), Real(static_cast<double>(row.counts[i])).get(), total.get(),
             MPFR_RNDN);
  }

  // More terms lower every output, so the midpoint is the next one down.
  const bool is_log = row.function == Function::log_softmax;
  const Real share = finely(mpfr_div, term(row.in[target]), total);
  const double midpoint = next_midpoint(row.output, roughly(is_log ? finely(mpfr_log, share) : share), -1);
  const Real wanted_share = is_log ? finely(mpfr_exp, Real(midpoint)) : Real(midpoint);
  Real lacking = finely(mpfr_sub, finely(mpfr_div, term(row.in[target]), wanted_share), total);
  const double log_of_enough = std::log(roughly(total) * (is_log ? -midpoint : 1)) - depth * std::log(2.0);

  while (true) {
    const double log_of_gap = roughly(reference::evaluate(mpfr_log, lacking));
    const auto [smaller, larger] =
        around(row.input, top + std::min(log_of_gap, std::log(0.99)) / row.parameter, -row.parameter);
    if (log_of_gap < log_of_enough) {
      CountedRow past = row;
      past.append(larger);
      return checked({row, past}, target);
    }
    row.append(smaller);
    subtract(lacking, term(smaller));
  }
}

Straddle straddle_with_squares(CountedRow row, std::size_t target, int depth, Boundary boundary) {
  const std::size_t first_spare = row.in.size();
  for (int pair = 0; pair < depth / 4; ++pair) {
    row.append(0);
    row.append(0);
  }
  row.weight.resize(row.in.size(), row.columns.one());
  if (!row.bias.empty()) row.bias.resize(row.in.size(), 0);

  // More squares bring every output nearer its bias.
  const Moments moments(row);
  const Real product =
      exactly(mpfr_mul, moments.deviation(row.in[target]), Real(row.columns.value(row.weight[target])));
  const double scaled = roughly(product) / std::sqrt(roughly(moments.spread));
  if (boundary == Boundary::cancellation) row.bias[target] = row.columns.truncated(-scaled);
  const double bias = row.bias.empty() ? 0 : row.columns.value(row.bias[target]);
  const double goal = boundary == Boundary::cancellation ? 0 : next_midpoint(row.output, scaled + bias, -scaled);
  const Real wanted_root = finely(mpfr_div, product, exactly(mpfr_sub, Real(goal), Real(bias)));
  Real lacking = finely(mpfr_div, finely(mpfr_sub, finely(mpfr_sqr, wanted_root), moments.spread), moments.length);
  const double enough = std::ldexp(roughly(moments.spread) / roughly(moments.length), 24 - depth);

  for (std::size_t i = first_spare; i < row.in.size() && roughly(lacking) > enough; i += 2) {
    row.in[i] = row.input.truncated(std::sqrt(roughly(lacking) / 2.001));  // Something must be left for epsilon.
    row.in[i + 1] = row.input.negated(row.in[i]);
    subtract(lacking, Real(2 * row.input.value(row.in[i]) * row.input.value(row.in[i])));
  }
  const Real epsilon = finely(mpfr_div, lacking, moments.length);
  CountedRow past = row;
  row.parameter = std::max(std::nextafter(mpfr_get_flt(epsilon.get(), MPFR_RNDU), 0.0F), 0.0F);
  past.parameter = std::nextafter(mpfr_get_flt(epsilon.get(), MPFR_RNDD), HUGE_VALF);
  return checked({row, past}, target);
}

void aim_at_midpoints(CountedRow& row) {
  const Format format = row.output;
  const Moments moments(row);
  const double root = std::sqrt(roughly(moments.spread));
  for (std::size_t i = 0; i < row.in.size(); ++i) {
    const double normalized = roughly(moments.deviation(row.in[i])) / root;
    const auto lacking = [&](double weight) {
      const double output = normalized * weight;
      return std::fabs(output) < format.beyond_range() ? nearest_midpoint(format, output) - output : HUGE_VAL;
    };
    const Bits first = format.nearest(row.columns.value(row.weight[i]));
    double least = HUGE_VAL;
    for (Bits step = first; step != first + 24 && format.is_finite(step); ++step) {
      // A weight of float can also go the rest of the way.
      const double coarse = format.value(step);
      const bool is_moved = row.columns != format && normalized != 0;
      const Bits weight = row.columns.nearest(is_moved ? coarse + lacking(coarse) / normalized : coarse);
      const double distance = std::fabs(lacking(row.columns.value(weight)));
      if (distance < least) row.weight[i] = weight;
      least = std::min(least, distance);
    }
    if (!row.bias.empty() && least != HUGE_VAL)
      row.bias[i] = row.columns.nearest(lacking(row.columns.value(row.weight[i])));
  }
}

}  // namespace rows
