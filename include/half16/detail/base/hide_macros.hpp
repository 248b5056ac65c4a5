// Each public header begins with this and ends with restore_macros.hpp, so there is no #pragma once.

// The user's min and max macros are set aside, because the standard headers cannot bear them. NVRTC has neither those
// headers nor the pragmas.
#if !defined(__CUDACC_RTC__)
#include <cstddef>  // The first header of libstdc++ removes both for good, and later ones count on that.

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#endif

// nvcc sees the ABI tag of a member template once for the class and once for the call, and warns of a second tag.
#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 2648
#endif
