// A library that uses OpenMP, and knows nothing of half16.
#include "other_library.hpp"

int start_threads_in_other_library(int count) {
  int started = 0;
#pragma omp parallel num_threads(count) reduction(+ : started)
  ++started;
  return started;
}
