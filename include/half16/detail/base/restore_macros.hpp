// Undoes hide_macros.hpp.

#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#pragma nv_diagnostic pop
#endif

#if !defined(__CUDACC_RTC__)
#pragma pop_macro("max")
#pragma pop_macro("min")
#endif
