// The same subject, on the device.
#include "rows/subject.cpp"  // NOLINT(bugprone-suspicious-include)
