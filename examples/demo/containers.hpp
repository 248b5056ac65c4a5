// Text, and file formats that hold more than raw values, which the demo would misread or destroy.
#pragma once

#include <string>

namespace demo {

// Why the file is taken for one of them, or "". Its first bytes count, and its name, even if it does not exist.
std::string container_evidence(const std::string& path);

// Why a file with no such evidence may still be of a format that the demo does not know, or "".
std::string doubt_about(const std::string& path);

}  // namespace demo
