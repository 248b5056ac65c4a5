// A version of CUB that half16 does not know: only a histogram of our numbers may fail to compile.
#include <cub/version.cuh>
#undef CUB_VERSION
#define CUB_VERSION 990000
#define THRUST_IGNORE_CUB_VERSION_CHECK

#include <cub/device/device_histogram.cuh>
#include <half16/thrust.hpp>

#if !defined(SAMPLE)
#define SAMPLE float
#endif

cudaError_t count(std::size_t bytes, const SAMPLE* x, int* counts) {
  return cub::DeviceHistogram::HistogramEven(nullptr, bytes, x, counts, 101, 0.0F, 1.0F, 1000);
}
