// What each build of uses.cpp gives to mixed_main.cpp.
#pragma once

struct Results {
  int erf;
  int plus_one;
  int highest;
  int quantized;
  int every_function;
};

Results built_for_baseline(unsigned short bits);
Results built_for_avx512(unsigned short bits);
Results built_for_haswell(unsigned short bits);
