// Raw binary16 files in the machine's byte order, as numpy.tofile writes them. Failures throw, and name the file.
#pragma once

#include <string>

#include "common/samples.hpp"

namespace demo {

samples::Values read_raw_file(const std::string& path);

// The file ends up holding either all the values or what it held before.
void write_raw_file(const std::string& path, const samples::Values& values);

}  // namespace demo
