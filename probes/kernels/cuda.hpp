// What the CUDA backends share. Their arguments are in host memory, like those of every backend.
#ifndef KERNELS_CUDA_HPP
#define KERNELS_CUDA_HPP

#include "kernel.hpp"

#include <cuda_runtime.h>

namespace kernels {
namespace KERNEL_BACKEND {

constexpr unsigned threads_per_block = 128;

inline unsigned blocks_for(size_t threads) {
  return static_cast<unsigned>((threads + threads_per_block - 1) / threads_per_block);
}

__device__ inline size_t thread_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

static __global__ void do_nothing() {}

// A launch that cannot be wrong. It fails without a GPU, without code for this GPU, and with a driver that cannot
// compile the PTX, whichever error each of those gives.
static bool kernels_can_run() {
  static const bool launched = [] {
    cudaGetLastError(); // Forgets the caller's.
    do_nothing<<<1, 1>>>();
    return cudaGetLastError() == cudaSuccess;
  }();
  return launched;
}

// Keeps the first error of a sequence of CUDA calls.
class Device {
public:
  explicit Device(bool usable) : status_(usable ? Status::Done : Status::NoDevice) {}

  bool ok() const { return status_ == Status::Done; }
  Status status() const { return status_; }

  void note(cudaError_t error) {
    if (error == cudaSuccess || !ok())
      return;
    // A GPU that is busy or full says nothing about the kernel.
    const bool unusable = error == cudaErrorDevicesUnavailable || error == cudaErrorMemoryAllocation;
    status_ = unusable ? Status::NoDevice : Status::Failed;
  }

private:
  Status status_;
};

// A matrix on the device, with no gaps between its rows.
template <typename T>
class DeviceMatrix {
public:
  DeviceMatrix(Device& device, size_t rows, size_t columns)
      : device_(device), rows_(rows), width_(columns * sizeof(T)) {
    if (usable())
      device_.note(cudaMalloc(&data_, rows_ * width_));
  }
  ~DeviceMatrix() {
    if (data_ != nullptr)
      cudaFree(data_);
  }
  DeviceMatrix(const DeviceMatrix&) = delete;
  DeviceMatrix& operator=(const DeviceMatrix&) = delete;

  T* data() const { return static_cast<T*>(data_); }

  void upload(const T* from, size_t stride) {
    if (usable())
      device_.note(cudaMemcpy2D(data_, width_, from, stride * sizeof(T), width_, rows_, cudaMemcpyHostToDevice));
  }
  // Waits for the kernels that were launched before it.
  void download(T* to, size_t stride) {
    device_.note(cudaGetLastError());
    if (usable())
      device_.note(cudaMemcpy2D(to, stride * sizeof(T), data_, width_, width_, rows_, cudaMemcpyDeviceToHost));
  }

private:
  bool usable() const { return device_.ok() && rows_ * width_ > 0; }

  Device& device_;
  size_t rows_, width_;
  void* data_ = nullptr;
};

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
