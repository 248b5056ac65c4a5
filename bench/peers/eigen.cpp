// Eigen's own functions on arrays of Eigen::half.
#define EIGEN_HAS_FP16_C  // Eigen 3.4.0 fails to detect F16C under GCC, and would convert in software.

#include <Eigen/Core>
#include <cstring>
#include <unsupported/Eigen/SpecialFunctions>

#include "peers/peers.hpp"

namespace peers::PEER_ISA {

Unary eigen(const char* wanted) {
  using Array = Eigen::Array<Eigen::half, Eigen::Dynamic, 1>;
#define FIND_AS(name, method)                                                  \
  if (std::strcmp(wanted, #name) == 0) {                                       \
    return [](const h16::half16* in, h16::half16* out, std::size_t n) {        \
      const auto size = static_cast<Eigen::Index>(n);                          \
      Array::Map(reinterpret_cast<Eigen::half*>(out), size) =                  \
          Array::Map(reinterpret_cast<const Eigen::half*>(in), size).method(); \
    };                                                                         \
  }
#define FIND(name) FIND_AS(name, name)

  // clang-format off
  FIND(sqrt) FIND(rsqrt) FIND_AS(rcp, inverse) FIND(exp) FIND(log) FIND(log2) FIND(log10) FIND(sin) FIND(cos) FIND(tanh)
  FIND(erf) FIND_AS(sigmoid, logistic) FIND(expm1) FIND(log1p) FIND(tan) FIND(asin) FIND(acos) FIND(atan) FIND(sinh)
  FIND(cosh) FIND(erfc) FIND(lgamma)
  return nullptr;
  // clang-format on
}

}  // namespace peers::PEER_ISA
