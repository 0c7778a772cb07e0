#!/bin/bash -e
# The CUDA kernels are right when the CPU plays their threads one by one.
. "$(dirname "$0")/../prelude.bash"

write mock/cuda_runtime.h <<'EOF'
#define __global__
#define __device__
enum cudaError_t { cudaSuccess, cudaErrorDevicesUnavailable, cudaErrorMemoryAllocation, cudaErrorOfTheDriver };
enum { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
static struct { unsigned x; } blockIdx, blockDim, threadIdx;
static int launches;
#define EACH_THREAD(blocks, threads) for (++launches, blockDim.x = threads, blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) \
                                     for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x)
inline cudaError_t cudaGetLastError() {
  const char* first_bad = getenv("FIRST_BAD_LAUNCH");
  return first_bad && launches >= atoi(first_bad) ? cudaErrorOfTheDriver : cudaSuccess;
}
inline cudaError_t cudaMalloc(void** to, size_t size) { *to = memset(malloc(size), 0xff, size); return cudaSuccess; }
inline void cudaFree(void* block) { free(block); }
inline cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t pitch, size_t width, size_t rows, int) {
  for (size_t row = 0; row < rows; ++row) memcpy((char*)to + row * to_pitch, (const char*)from + row * pitch, width);
  return cudaSuccess;
}
EOF

cp -r "$SOURCE_DIR/probes/kernels" .
sed -i -E 's/([a-z_]+)<<<(.*)>>>/EACH_THREAD(\2) \1/' kernels/cuda.hpp kernels/*/cuda.cu
for family in sgemm spconv; do
  g++ -fsanitize=address -Imock -I"$SOURCE_DIR/probes/include" -x c++ "kernels/$family"/{cuda.cu,check.cpp} -o check
  exits 0 ./check
  contains "$stdout" 'cases right'
  # A driver that launches nothing is no verdict on the kernel, whatever its error. One that launches others is.
  FIRST_BAD_LAUNCH=1 exits 77 ./check
  FIRST_BAD_LAUNCH=2 exits 1 ./check
done
