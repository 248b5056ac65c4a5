// The paths on which a program can run the library, by name, for tests that must not include it. They are the CPU's
// instruction sets, or in a program that links half16_device_paths, the ways to reach a device.
#pragma once

#include <string>
#include <vector>

namespace support {

std::vector<std::string> paths();

// False where this machine lacks it.
bool use_path(const std::string& name);

}  // namespace support
