#include "operands/subject.hpp"

#include <stdexcept>

#include "half16/array.hpp"
#include "operands/scalar_call.hpp"

namespace {

using tested::Half;
using tested::Pair;
using Results = std::vector<std::uint16_t>;

Results row_by_row(std::uint16_t (*call)(const Row&), const std::vector<Row>& rows) {
  Results results(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) results[i] = call(rows[i]);
  return results;
}

using OnArrays = void (*)(const Half* x, const Half* y, const Row& first, Half* out);

Results run_by_run(OnArrays call, const std::vector<Row>& rows) {
  Results results;
  for (std::size_t first = 0; first < rows.size(); first += rows_in_a_run) {
    Half x[rows_in_a_run], y[rows_in_a_run], out[rows_in_a_run];
    for (std::size_t i = 0; i < rows_in_a_run; ++i)
      x[i] = Half::from_bits(rows[first + i].x), y[i] = Half::from_bits(rows[first + i].y);
    call(x, y, rows[first], out);
    for (const Half result : out) results.push_back(result.bits());
  }
  return results;
}

}  // namespace

Results run_call(const std::string& name, Path path, const std::vector<Row>& rows) {
#define ON_SINGLE_VALUES(call, ...) \
  if (name == #call && path == Path::single_values) return row_by_row(tested::call<Half>, rows);
#define ON_ARRAYS(callable, Type, ...)                                                                              \
  run_by_run(                                                                                                       \
      [](const Half* x, [[maybe_unused]] const Half* y, const Row& first, Half* out) {                              \
        [[maybe_unused]] const Type s = tested::number_from<Type>(first.s), t = tested::number_from<Type>(first.t); \
        h16::apply(callable, __VA_ARGS__, out, rows_in_a_run);                                                      \
      },                                                                                                            \
      rows)
#define ON_OTHER_PATHS(call, function, Type, ...)                                        \
  if (name == #call && path == Path::pairs) return row_by_row(tested::call<Pair>, rows); \
  if (name == #call && path == Path::arrays) return ON_ARRAYS(h16::op::function, Type, __VA_ARGS__);
#define FUSED(call, function, Type, ...) \
  if (name == #call && path == Path::fused) return ON_ARRAYS(h16::fuse(h16::op::function), Type, __VA_ARGS__);
  CALLS_IN_FUSE(FUSED)
  CALLS_ON_SINGLE_VALUES(ON_SINGLE_VALUES)
  CALLS_ON_EVERY_PATH(ON_SINGLE_VALUES)
  CALLS_ON_EVERY_PATH(ON_OTHER_PATHS)
  throw std::invalid_argument("no call is named " + name);
}
