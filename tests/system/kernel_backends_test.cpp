// Every backend is verified, then mutated in a copy of its sources and seen to fail.
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

struct KernelMutation {
  std::string kernel; ///< The id after "kernel.".
  std::string file;   ///< Under probes/kernels.
  std::string from, to;
};

void verify_and_mutate(const std::string& toolchain, const std::vector<KernelMutation>& mutations) {
  const Sandbox box;
  REQUIRE(box.sh("cp -R \"$SOURCE_DIR/probes/kernels\" kernels").exited(0));
  std::string check = "buildprobe check --json --probes kernels " + toolchain;
  for (const KernelMutation& mutation : mutations)
    check += " kernel." + mutation.kernel;

  const ShellResult intact = box.sh(check);
  REQUIRE(intact.exited(0));
  REQUIRE(intact.satisfies(R"(all(.probes[]; .runs == "yes"))"));

  for (const KernelMutation& mutation : mutations) {
    const std::string file = "kernels/" + mutation.file;
    REQUIRE_THAT(box.read(file), ContainsSubstring(mutation.from));
    box.write(file, replace_all(box.read(file), mutation.from, mutation.to));
  }
  const ShellResult mutated = box.sh(check);
  CHECK(mutated.exited(1));
  CHECK(mutated.satisfies(R"(all(.probes[]; .builds == "yes" and .runs == "wrong" and .cause == "wrong-result"))"));
  CHECK(mutated.satisfies(R"(all(.probes[]; .reason | test("=[0-9]+.*\\] is .*, expected ")))"));
}

std::string under_qemu(const std::string& triple, const std::string& emulator) {
  return "--cc " + triple + "-gcc --runner '" + emulator + " -L /usr/" + triple + "'";
}

bool cpu_runs(const std::string& probe) {
  return Sandbox().sh("buildprobe check --cc gcc 'runs(" + probe + ")'").status == 0;
}

} // namespace

TEST_CASE("the scalar kernels are right, and their mutants are caught") {
  verify_and_mutate("--cc gcc", {{"sgemm.scalar", "sgemm/portable_tile.hpp", "add ? c[j] + sums[r][j] : ", ""},
                                 {"qgemm.scalar", "qgemm/blocking.hpp", " + half)", ")"},
                                 {"conv.scalar", "conv/scalar.cpp", "line[j + 2]", "line[j + 1]"},
                                 {"spconv.scalar", "spconv/steps.hpp", "from[c] > to[c]", "from[c] > 0"}});
}

TEST_CASE("the OpenMP kernels are right, and their mutants are caught") {
  verify_and_mutate("--cc gcc", {{"sgemm.openmp", "sgemm/openmp.cpp", "band.a += first * problem.a_stride;", ""},
                                 {"spconv.openmp", "spconv/openmp.cpp", "share_start(pairs, part, parts)",
                                  "share_start(pairs, part, parts) + (part == 6)"}});
}

TEST_CASE("the AVX2 kernels are right, and their mutants are caught") {
  NEEDS_TOOLS("qemu-x86_64");
  verify_and_mutate(cpu_runs("x86.avx2") ? "--cc gcc" : "--cc gcc --runner 'qemu-x86_64 -cpu Haswell'",
                    {{"sgemm.avx2", "sgemm/avx2.cpp", "_fmadd_ps", "_fnmadd_ps"},
                     {"qgemm.avx2", "qgemm/avx2.cpp", "_mm256_add_epi32", "_mm256_adds_epi16"},
                     {"conv.avx2", "conv/avx2.cpp", "line + tap + 8", "line + 8"}});
}

TEST_CASE("the AVX-512 kernels build, and where they can run are right and their mutants are caught") {
  if (!cpu_runs("x86.avx512_vnni")) {
    const auto result = Sandbox().sh("buildprobe check --json --cc gcc 'kernel.*.avx512*'");
    CHECK(result.satisfies(R"([.probes[] | select(.builds == "yes" and .runs != "wrong")] | length == 4)"));
    return;
  }
  verify_and_mutate("--cc gcc", {{"sgemm.avx512", "sgemm/avx512.cpp", "_mm512_fmadd_ps", "_mm512_fmsub_ps"},
                                 {"qgemm.avx512", "qgemm/avx512.cpp", "_mm512_madd_epi16", "_mm512_mullo_epi16"},
                                 {"qgemm.avx512_vnni", "qgemm/avx512_vnni.cpp", "sums, a, b", "sums, b, a"},
                                 {"conv.avx512", "conv/avx512.cpp", "tap < 3", "tap < 2"}});
}

TEST_CASE("the Arm kernels are right under QEMU, and their mutants are caught") {
  NEEDS_TOOLS("aarch64-linux-gnu-g++", "qemu-aarch64");
  // Twelve lanes do not divide the tile, which only code for any vector length survives.
  verify_and_mutate(under_qemu("aarch64-linux-gnu", "qemu-aarch64 -cpu max,sve384=on"),
                    {{"sgemm.neon", "sgemm/neon.cpp", "vld1q_f32(", "vld1q_dup_f32("},
                     {"sgemm.sve", "sgemm/sve.cpp", "s7 = svmla", "s7 = svmls"},
                     {"qgemm.neon", "qgemm/neon.cpp", "vmlal_s16", "vmlsl_s16"},
                     {"qgemm.dotprod", "qgemm/dotprod.cpp", "a_offset = 128", "a_offset = 0"},
                     {"qgemm.i8mm", "qgemm/i8mm.cpp", "vget_high_s32", "vget_low_s32"},
                     {"conv.neon", "conv/neon.cpp", "index * 3 + tap", "index * 3"}});
}

TEST_CASE("the RISC-V kernel is right under QEMU, and its mutant is caught") {
  NEEDS_TOOLS("clang-19", "riscv64-linux-gnu-g++", "qemu-riscv64");
  verify_and_mutate("--cc 'clang-19 --target=riscv64-linux-gnu' --cxx 'clang++-19 --target=riscv64-linux-gnu' "
                    "--runner 'qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0 -L /usr/riscv64-linux-gnu'",
                    {{"sgemm.rvv", "sgemm/rvv.cpp", "s5 = __riscv_vfmacc", "s5 = __riscv_vfnmsac"}});
}

TEST_CASE("the POWER kernel is right under QEMU, and its mutant is caught") {
  NEEDS_TOOLS("powerpc64le-linux-gnu-g++", "qemu-ppc64le");
  verify_and_mutate(under_qemu("powerpc64le-linux-gnu", "qemu-ppc64le"),
                    {{"sgemm.vsx", "sgemm/vsx.cpp", "vec_madd", "vec_msub"}});
}

TEST_CASE("the IBM Z kernel is right under QEMU, and its mutant is caught") {
  NEEDS_TOOLS("s390x-linux-gnu-g++", "qemu-s390x");
  verify_and_mutate(under_qemu("s390x-linux-gnu", "qemu-s390x"),
                    {{"sgemm.vxe", "sgemm/vxe.cpp", "s390_vfmasb", "s390_vfmssb"}});
}

TEST_CASE("the CUDA kernels build, and need no GPU for that") {
  NEEDS_NVCC();
  const auto result = Sandbox().sh("buildprobe check --json --cc gcc 'kernel.*.cuda'");
  CHECK(result.exited(0));
  CHECK(result.satisfies(R"([.probes[] | select(.builds == "yes" and .runs != "wrong")] | length == 2)"));
}

TEST_CASE("the CUDA kernels are right when the CPU plays their threads one by one") {
  const Sandbox box;
  box.write("mock/cuda_runtime.h", R"(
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
)");
  const std::string family = GENERATE("sgemm", "spconv");
  CHECK(box.sh("folder=$SOURCE_DIR/probes/kernels/" + family + R"sh(
sed -E 's/([a-z_]+)<<<(.*)>>>/EACH_THREAD(\2) \1/' "$folder/cuda.cu" >kernel.cpp
g++ -fsanitize=address -Imock -I"$folder" -I"$SOURCE_DIR/probes/include" kernel.cpp "$folder/check.cpp" -o check
./check | grep 'cases right'
NO_GPU=1 ./check)sh")
            .exited(77));
}

} // namespace buildprobe::test
