#pragma once

// Runs a parallel region, and returns how many threads it had.
int start_threads_in_other_library(int count);
