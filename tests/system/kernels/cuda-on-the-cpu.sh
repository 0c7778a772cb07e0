#!/bin/bash -e
# The CUDA kernels are right when the CPU plays their threads one by one.
. "$(dirname "$0")/../prelude.bash"

write mock/cuda_runtime.h <<'EOF'
#define __global__
#define __device__
enum cudaError_t { cudaSuccess, cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion,
                   cudaErrorDevicesUnavailable, cudaErrorMemoryAllocation };
enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
static struct { unsigned x; } blockIdx, blockDim, threadIdx;
#define EACH_THREAD(blocks, threads) for (blockDim.x = threads, blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) \
                                     for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x)
inline cudaError_t cudaGetDeviceCount(int* count) { *count = !getenv("NO_GPU"); return cudaSuccess; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaMalloc(void** to, size_t size) { *to = memset(malloc(size), 0xff, size); return cudaSuccess; }
inline void cudaFree(void* block) { free(block); }
inline cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t pitch, size_t width, size_t rows, int) {
  for (size_t row = 0; row < rows; ++row) memcpy((char*)to + row * to_pitch, (const char*)from + row * pitch, width);
  return cudaSuccess;
}
EOF

for family in sgemm spconv; do
  folder=$SOURCE_DIR/probes/kernels/$family
  sed -E 's/([a-z_]+)<<<(.*)>>>/EACH_THREAD(\2) \1/' "$folder/cuda.cu" >kernel.cpp
  g++ -fsanitize=address -Imock -I"$folder" -I"$SOURCE_DIR/probes/include" kernel.cpp "$folder/check.cpp" -o check
  exits 0 ./check
  contains "$stdout" 'cases right'
  NO_GPU=1 exits 77 ./check
done
