// Numbers as text: to_chars, from_chars, to_string, streams, std::format and {fmt}; and std::hash. Host only.
// There is no #pragma once, so that including this file again after {fmt} adds the formatter for it.

#include "detail/base/hide_macros.hpp"

#include "detail/text/formatter.hpp"
#include "detail/text/from_chars.hpp"
#include "detail/text/hash.hpp"
#include "detail/text/streams.hpp"
#include "detail/text/to_chars.hpp"
#include "half16.hpp"

#if defined(FMT_VERSION)
#include "detail/text/fmt.hpp"
#endif

#include "detail/base/restore_macros.hpp"
