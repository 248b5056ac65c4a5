// Runs an operation over an array on the CPU, giving each element the parameters of its channel.
#pragma once

#include "../array/cpu/walk.hpp"
#include "lane_operations.hpp"

namespace h16::detail {

template <class Operation, class Parameters>
struct same_parameters_step {
  static constexpr bool has_lanes = true;
  static constexpr bool outruns_memory = true;

  HALF16_HOST_INLINE same_parameters_step(Operation chosen, Parameters p)
      : operation(chosen), parameters(p), words(Operation::words(p)) {}

  template <class In>
  HALF16_HOST_INLINE auto operator()(In x) const {
    return operation(x, parameters);
  }
  template <class F, class X>
  HALF16_HOST_INLINE F on_lanes(const X& x) const {
    return operation.on_lanes(x, integer_lanes<F>::each(words.first), integer_lanes<F>::each(words.second));
  }

  Operation operation;
  Parameters parameters;
  parameter_words words;
};

// Takes each element's parameter_words as two more inputs. It is for SIMD only.
template <class Operation>
struct own_parameters_step {
  static constexpr bool outruns_memory = false;

  template <class F, class X>
  HALF16_HOST_INLINE F on_lanes(const X& x, const F& first, const F& second) const {
    return operation.on_lanes(x, first, second);
  }

  Operation operation;
};

// For channels that change too often to get a loop each. The parameters repeat with every step along the outer axis,
// so a tile of them is spelled out once, element by element, and then used wherever it recurs.
template <class Operation, class Table, class Out, class In>
HALF16_HOST_FUNCTION void walk_tiles(isa set, Operation operation, Table table, quant::layout shape, size_t begin,
                                     size_t n, const In* in, Out* out) {
  constexpr size_t capacity = 1024;
  const size_t block = block_size_of(set);
  size_t period = shape.channels * shape.inner;
  // A short period is repeated, to whole blocks if it can be, and then as far as the array repays the filling.
  const size_t worthwhile = clamped(n / 32, 2 * block, capacity);
  while (period % block != 0 && period <= worthwhile / 2) period *= 2;
  if (period < worthwhile) period *= worthwhile / period;
  if (period > n) period = n;

  alignas(cache_line) uint32 tile[2][capacity];
  const size_t end = begin + n;
  for (size_t start = begin; start < begin + period; start += capacity) {
    const size_t length = clamped<size_t>(begin + period - start, 1, capacity);
    channel_cursor cursor(shape, start);
    for (size_t i = 0; i < length; ++i) {
      const parameter_words words = Operation::words(table[cursor.next()]);
      tile[0][i] = words.first;
      tile[1][i] = words.second;
    }
    for (size_t i = start; i < end; i += period) {
      walk_blocks(set, own_parameters_step<Operation>{operation}, clamped<size_t>(end - i, 1, length), out + i, in + i,
                  static_cast<const uint32*>(tile[0]), static_cast<const uint32*>(tile[1]));
    }
  }
}

template <class Operation, class Table, class Out, class In>
HALF16_HOST_FUNCTION void walk_runs(isa set, Operation operation, Table table, quant::layout shape, size_t begin,
                                    size_t n, const In* in, Out* out) {
  size_t channel = begin / shape.inner % shape.channels;
  size_t left_in_run = shape.inner - begin % shape.inner;
  for (size_t i = begin; i < begin + n; left_in_run = shape.inner) {
    const size_t count = clamped<size_t>(begin + n - i, 1, left_in_run);
    walk(serial, set, same_parameters_step(operation, table[channel]), count, out + i, in + i);
    i += count;
    if (++channel == shape.channels) channel = 0;
  }
}

// Calls run(lanes), with the operation's form for SIMD.
template <class Q, class Real, class Table, class Run>
HALF16_HOST_INLINE void with_lanes(quantizing<Q, Real> operation, Table /*table*/, size_t /*channels*/, Run run) {
  run(quantizing_lanes<Q, Real>{operation});
}
template <class R, class Q, class Table, class Run>
HALF16_HOST_INLINE void with_lanes(dequantizing<R, Q> /*operation*/, Table /*table*/, size_t /*channels*/, Run run) {
  run(dequantizing_lanes<R, Q>{});
}
template <class Q, class Run>
HALF16_HOST_INLINE void with_lanes(requantizing<Q> operation, const quant::multiplier* table, size_t channels,
                                   Run run) {
  using quant::scheme;
  bool shifts_left = false;
  for (size_t channel = 0; channel < channels; ++channel) shifts_left |= table[channel].shift >= 0;
  if (operation.how == scheme::tflite) return run(requantizing_lanes<Q, scheme::tflite>{operation, shifts_left});
  if (operation.how == scheme::upward) return run(requantizing_lanes<Q, scheme::upward>{operation, shifts_left});
  run(requantizing_lanes<Q, scheme::to_nearest>{operation, shifts_left});
}

template <class Lanes, class Table>
HALF16_HOST_FUNCTION isa isa_that_suits(const Lanes& lanes, Table table, size_t channels) {
  for (size_t channel = 0; channel < channels; ++channel) {
    if (!lanes.suits(table[channel])) return isa::scalar;
  }
  return active_isa();
}

// With one set of parameters. The arguments have been checked.
template <class Executor, class Operation, class Parameters, class Out, class In>
HALF16_HOST_FUNCTION status run_tensor(Executor on, Operation operation, const Parameters parameters, size_t n,
                                       const In* in, Out* out) {
  with_lanes(operation, &parameters, 1, [&](auto lanes) {
    walk(on, isa_that_suits(lanes, &parameters, 1), same_parameters_step(lanes, parameters), n, out, in);
  });
  return status::ok;
}

// With a table of them, which is still to be checked.
template <class Executor, class Operation, class Table, class Out, class In>
HALF16_HOST_FUNCTION status run_channels(Executor on, Operation operation, Table table, quant::layout shape,
                                         const In* in, Out* out, status* outcome) {
  status found = status::ok;
  for (size_t channel = 0; channel < shape.channels && found == status::ok; ++channel) {
    found = operation.check(table[channel]);
  }
  if (outcome != nullptr) *outcome = found;
  if (found != status::ok || elements_of(shape) == 0) return found;
  with_lanes(operation, table, shape.channels, [&](auto lanes) {
    const isa set = isa_that_suits(lanes, table, shape.channels);
    // A tile pays only if it is used again, or if the channels are very short.
    const bool by_tiles = set != isa::scalar && shape.inner < (shape.outer == 1 ? 1 : 8) * block_size_of(set);
    spread(on, elements_of(shape), [&](size_t first, size_t count) {
      if (by_tiles) return walk_tiles(set, lanes, table, shape, first, count, in, out);
      walk_runs(set, lanes, table, shape, first, count, in, out);
    });
  });
  return status::ok;
}

}  // namespace h16::detail
