// A function of floats from registers to registers, by the protocol of ../../math/binary32/binary32_kernel.hpp. A
// standard_mode must live meanwhile, since the instructions would otherwise flush subnormal floats.
#pragma once

#include "../../simd/doubles.hpp"
#include "../float_batch.hpp"
#include "sources.hpp"

namespace h16::detail {

// An operand is lanes F, a float or an integer.
template <class Kernel>
struct float_lanes_call {
  using K = for_floats<Kernel>;

  template <class F, class X, class... Rest>
  HALF16_INLINE static F run(const X& x, const Rest&... rest) {
    if constexpr (is_integer<X> || (is_integer<Rest> || ...)) {
      if (HALF16_UNLIKELY(!are_representable<float>(x, rest...))) return redone(F(), F(1), x, rest...);
    }
    if (f32::is_square<Kernel>(x, rest...)) return spread<F>(x) * spread<F>(x);
    if constexpr (K::kind == float_method::basic) {
      return K::evaluate(spread<F>(x), spread<F>(rest)...);
    } else {
      const auto y = K::evaluate(as_doubles(K::limited(spread<F>(x))), as_doubles(spread<F>(rest))...);
      F inner = nearest_floats<F>(K::inner(y));
      F outer = nearest_floats<F>(K::outer(y));
      if (HALF16_UNLIKELY(any_bit(inner ^ outer))) {
        K::close_known_lanes(inner, outer, spread<F>(x), spread<F>(rest)...);
        if (any_bit(inner ^ outer)) return redone(inner, outer, x, rest...);
      }
      return inner;
    }
  }

 private:
  template <class F, class T>
  HALF16_INLINE static F spread(const T& x) {
    if constexpr (is_same<T, F>) {
      return x;
    } else {
      return as_float_lanes<F>(x);
    }
  }

  template <class F>
  HALF16_INLINE static bool any_bit(const F& x) {
    using Target = typename F::target;
    using packed = typename Target::packed_halves;
    typename Target::packed_flags flags{};
    Target::flag_unequal(flags, packed(x.part[0] | x.part[1] | x.part[2] | x.part[3]), packed{});
    return Target::any(flags);
  }

  template <class T, class F>
  HALF16_INLINE static auto stored(const F& x) {
    if constexpr (is_integer<F> || is_same<F, float>) {
      return repeated<F>{x};
    } else {
      numbers<T, F::size> elements;
      x.store(&elements.items[0]);
      return elements;
    }
  }

  // `inner`, with the scalar call's result wherever `outer` differs.
  template <class F, class... A>
  HALF16_INLINE static F redone(const F& inner, const F& outer, const A&... a) {
    auto results = stored<uint32>(inner);
    redo_where_unequal(results, stored<uint32>(outer), stored<float>(a)...);
    return F::load(&results.items[0]);
  }

  template <int Size, class... Stored>
  HALF16_PER_FLAGS HALF16_NOINLINE static void redo_where_unequal(numbers<uint32, Size>& inner,
                                                                  const numbers<uint32, Size>& outer,
                                                                  const Stored&... a) {
    for (size_t i = 0; i < Size; ++i) {
      if (inner[i] != outer[i]) inner.items[i] = f32::on_operands<Kernel>(a[i]...);
    }
  }
};

template <class Op>
inline constexpr bool is_basic_on_floats = false;
template <class Kernel>
inline constexpr bool is_basic_on_floats<function<Kernel>> = for_floats<Kernel>::kind == float_method::basic;

template <class Op>
struct float_step : float_function<Op> {
  static constexpr bool has_lanes = true;
  static constexpr bool outruns_memory = is_basic_on_floats<Op>;

  template <class F, class... A>
  HALF16_HOST_INLINE F on_lanes(const A&... a) const {
    return this->template on<F>(a...);
  }
};

}  // namespace h16::detail
