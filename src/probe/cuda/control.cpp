#include "probe/cuda/control.hpp"

namespace buildprobe {

Probe cuda_control_probe() {
  return {.builtin = true, .language = Language::cuda, .stage = Stage::run, .code = R"(#include <cstdio>
__global__ void nothing() {}
int main() {
  nothing<<<1, 1>>>();
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error == cudaSuccess) return 0;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return 77;
}
)"};
}

} // namespace buildprobe
