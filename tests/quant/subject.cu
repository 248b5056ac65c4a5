// The same subject, on the device.
#include "quant/subject.cpp"  // NOLINT(bugprone-suspicious-include)
