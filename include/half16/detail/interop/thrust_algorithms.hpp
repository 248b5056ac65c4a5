// The parts of Thrust that would count or scale in a 16-bit type. Each rounds once instead, or is refused.
#pragma once

#include <thrust/iterator/counting_iterator.h>

#include <iterator>
#include <type_traits>

#include "../scalar/functions.hpp"
#include "../sum/accumulator.hpp"

namespace h16 {
namespace detail {

template <class T>
struct refused_distribution {
  template <class... Parameters>
  HALF16_FUNCTION explicit refused_distribution(Parameters...) {
    static_assert(!is_single<T>,
                  "half16: Thrust's distributions overflow in 16 bits. Draw a float, and convert it with half16(x)");
  }
  template <class... Arguments>
  HALF16_HOST_DEVICE T operator()(Arguments&&...);
};

template <class T>
struct sequence_element {
  HALF16_FUNCTION T operator()(int64 i) const { return h16::fma(step, i, first); }

  T first;
  T step;
};

namespace bases {

// thrust::sequence finds this by argument-dependent lookup, as it would a system's own version. Thrust's would round
// i * step and then the sum. From Thrust 3.1 on, a call with no first value or no step arrives here as it was written.
HALF16_CALLS_EITHER_SIDE
template <class System, class Iterator, class T = typename ::std::iterator_traits<Iterator>::value_type,
          only_if<is_single<T>> = 0>
HALF16_FUNCTION void sequence(System& system, Iterator begin, Iterator end, T first = 0, T step = 1) {
  tabulate(system, begin, end, sequence_element<T>{first, step});
}

}  // namespace bases
}  // namespace detail

// thrust::inner_product multiplies in the type of its initial value.
template <class T, detail::only_if<detail::is_accumulator<T>> = 0>
HALF16_FUNCTION T operator*(const T& a, const T& /*b*/) {
  static_assert(!detail::is_accumulator<T>,
                "half16: an accumulator only adds. For an exact inner product, use h16::dot, h16::device::dot "
                "or product_accumulator::add_product");
  return a;
}

}  // namespace h16

THRUST_NAMESPACE_BEGIN

// Counting in half16 stalls at 2,048, so that a loop never meets its end.
template <class T, class System, class Difference>
class counting_iterator<T, System, ::std::enable_if_t<h16::detail::is_single<T>, use_default>, Difference>
    : public iterator_adaptor<counting_iterator<T, System, use_default, Difference>,
                              counting_iterator<double, System, use_default, Difference>, T, use_default, use_default,
                              T> {
  friend class iterator_core_access;

 public:
  counting_iterator() = default;
  HALF16_FUNCTION explicit counting_iterator(T first)
      : counting_iterator::iterator_adaptor(typename counting_iterator::base_type(double(first))) {}
  template <class Other, class = ::std::enable_if_t<
                             ::std::is_convertible_v<counting_iterator<double, Other, use_default, Difference>,
                                                     counting_iterator<double, System, use_default, Difference>>>>
  HALF16_FUNCTION counting_iterator(const counting_iterator<T, Other, use_default, Difference>& other)
      : counting_iterator::iterator_adaptor(other.base()) {}

 private:
  HALF16_FUNCTION T dereference() const { return T(*this->base()); }
};

THRUST_NAMESPACE_END
