#include "half16/rows.hpp"
// Second, since rows.hpp must work for a format that it has not met.
#include "half16/bfloat16.hpp"
#include "products/device_calls.hpp"

namespace products {
namespace {

template <class T>
h16::matrix_view<T> view_of(View m) {
  return {static_cast<T*>(m.data), m.rows, m.cols, m.stride};
}

template <bool IsLinear, class Product>
h16::status launch_with(Tile tile, const h16::gpu& on, const Product& p) {
  namespace tiles = h16::detail::gpu_product;
  if (tile == Tile::square) return tiles::launch_tiles<tiles::square_tile, IsLinear>(on, p);
  if (tile == Tile::flat) return tiles::launch_tiles<tiles::flat_tile, IsLinear>(on, p);
  if (tile == Tile::one_row && !IsLinear) return tiles::launch_tiles<tiles::one_row_tile, false>(on, p);
  return tiles::launch_tiles<tiles::four_output_tile, IsLinear>(on, p);
}

template <class Ours, class Cudas, class Out>
cudaError_t launch_as(const DeviceRequest& request) {
  const Call& call = request.call;
  const auto a = view_of<Ours>(call.a);
  const auto b = view_of<const Cudas>(call.b);
  const auto out = view_of<Out>(call.out);
  const auto* const bias = static_cast<const Ours*>(call.bias);
  const auto stream = static_cast<cudaStream_t>(request.stream);
  if (request.tile == Tile::chosen) {
    return call.is_linear ? h16::device::linear(a, b, out, bias, stream) : h16::device::matmul(a, b, out, stream);
  }
  const auto p = h16::detail::product_of(a, b, out, bias, call.is_linear);
  const h16::gpu on(stream);
  return h16::detail::as_cuda_error(call.is_linear ? launch_with<true>(request.tile, on, p)
                                                   : launch_with<false>(request.tile, on, p));
}

template <class Ours, class Cudas>
cudaError_t launch_in_format(const DeviceRequest& request) {
  return request.call.gives_floats ? launch_as<Ours, Cudas, float>(request) : launch_as<Ours, Cudas, Cudas>(request);
}

cudaError_t launch(const DeviceRequest& request) {
  const bool is_bfloat16 = request.call.format.digits == bfloat16.digits;
  return is_bfloat16 ? launch_in_format<h16::bfloat16, __nv_bfloat16>(request)
                     : launch_in_format<h16::half16, __half>(request);
}

}  // namespace

template <int Architecture>
std::string multiply_on_device(const DeviceRequest& request) {
  const cudaError_t error = launch(request);
  return std::string(cudaGetErrorName(error)) + ": " + h16::describe(h16::device::last_status());
}
template std::string multiply_on_device<__CUDA_ARCH_LIST__>(const DeviceRequest& request);

}  // namespace products
