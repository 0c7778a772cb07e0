#include "portable_tile.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<PortableTile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
