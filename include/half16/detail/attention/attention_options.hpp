// h16::attention_options: the scale, and which keys each query sees.
#pragma once

#include <optional>

#include "../number/dtype.hpp"
#include "../view/tensor_arguments.hpp"
#include "../view/tensor_view.hpp"

namespace h16 {
namespace detail {

// A view whose element type is known only at run time, or no view. With it the options are one plain type, and a
// program compiles attention once, whatever its masks hold.
template <class Rule>
class any_tensor {
 public:
  HALF16_HOST_FUNCTION any_tensor() {}

  template <class View, if_views<View> = 0>
  HALF16_HOST_FUNCTION any_tensor(const View& view)
      : layout_(bit_cast<tensor_view<const uint8>>(input_tensor(view))),
        memory_(input_tensor(view)),
        type_(Rule::template type_of<element_in<View>>()),
        is_given_(true) {}

  template <class T>
  HALF16_HOST_FUNCTION any_tensor(T* /*pointer*/) {
    static_assert(!is_same<T, T>,
                  "half16: a mask and key counts are views, such as tensor_view<const int>(p, {batch})");
  }

  // No view has no axes, and so broadcasts to any shape.
  [[nodiscard]] HALF16_HOST_FUNCTION axis_list sizes() const { return is_given_ ? layout_.sizes() : axis_list(); }
  [[nodiscard]] HALF16_HOST_FUNCTION dtype type() const { return type_; }
  [[nodiscard]] HALF16_HOST_FUNCTION const footprint& memory() const { return memory_; }
  // Its strides count the real elements, not bytes.
  [[nodiscard]] HALF16_HOST_FUNCTION const tensor_view<const uint8>& layout() const { return layout_; }

 private:
  tensor_view<const uint8> layout_;
  footprint memory_{layout_};
  dtype type_ = dtype::boolean;
  bool is_given_ = false;
};

struct mask_elements {
  template <class T>
  HALF16_HOST_FUNCTION static constexpr dtype type_of() {
    static_assert(is_one_of<T, bool, float> || is_half<T>,
                  "half16: a mask holds bool, where true is seen, or half16, bfloat16 or float, which is added");
    if (is_one_of<T, bool, float>) return is_same<T, bool> ? dtype::boolean : dtype::float32;
    return is_same<format_of<T>, binary16> ? dtype::float16 : dtype::bfloat16;
  }
};

struct count_elements {
  template <class T>
  HALF16_HOST_FUNCTION static constexpr dtype type_of() {
    static_assert(is_integer<T> && sizeof(T) >= 4, "half16: key counts are integers of 32 or 64 bits");
    if (sizeof(T) == 4) return std::is_signed_v<T> ? dtype::int32 : dtype::uint32;
    return std::is_signed_v<T> ? dtype::int64 : dtype::uint64;
  }
};

}  // namespace detail

// The views are in the executor's memory. A key that is hidden, in any of these ways, has no effect.
struct attention_options {
  // Multiplies each q·k. By default it is the float nearest 1 / sqrt(d).
  std::optional<float> scale;

  // The last query sees the last key, the query before it one key fewer, and so on.
  bool causal = false;

  // Unless it is 0, a query sees only this many of the latest keys that `causal` and `key_counts` leave it.
  detail::size_t window = 0;

  // Broadcasts to [batch, heads, queries, keys]. Of bool, false hides a key. Of numbers, each is added to its score,
  // but -infinity and the lowest finite value of its type hide the key.
  detail::any_tensor<detail::mask_elements> mask;

  // Broadcasts to [batch]: how many keys each sequence has. A count outside 0 to `keys` is taken as the nearer of them.
  detail::any_tensor<detail::count_elements> key_counts;
};

}  // namespace h16
