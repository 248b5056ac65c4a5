// Calls of h16::device, for tests that nvcc does not compile. Those that return a string give the name of CUDA's
// status.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

struct Arrays {
  std::size_t n;
  std::uint16_t* out;
  const std::uint16_t *x, *y, *z;
};

// Those with a way of their own in device::apply.
#define FUNCTIONS_THAT_DIVIDE(X) X(tanh) X(erf) X(sigmoid) X(silu) X(gelu) X(gelu_tanh)
#define PAIRS_WITH_SHORTCUTS(X) X(pow) X(atan2) X(atan2pi)

// Applies one of those, lgamma, sub or fma as an op:: object, or div as a function object.
std::string device_apply(const std::string& function, const Arrays& arrays);

// Each doubles x, with another kind of callable or input. Way is below ways_to_double.
inline constexpr int ways_to_double = 10;
std::string device_double(int way, const Arrays& arrays);

// Returns how many of the calls that spell a null array in some way, with no elements, fail.
int failures_with_null_arrays();

// Applies an expression of x and y as a whole, or else by scalar calls. PAIRS_WITH_SHORTCUTS count as expressions.
std::vector<std::string> expression_names();
std::string device_evaluate(const std::string& expression, bool as_a_whole, const Arrays& arrays);

// Makes each call once, but for those on dtypes, in 64 KiB of zeros. One source is built twice, with different flags.
void calls_of_plain_file(unsigned char* memory);
void calls_of_per_thread_file(unsigned char* memory);
