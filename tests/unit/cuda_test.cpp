#include "support/test.hpp"
#include "toolchain/cuda_architectures.hpp"
#include "toolchain/messages/nvcc_plan.hpp"

namespace buildprobe {
namespace {

TEST_CASE("CUDA architectures become the flags that CMake gives") {
  const auto flags = [](DialectId dialect, const char* value) {
    return join(cuda_architecture_flags({.dialect = dialect}, parse_cuda_architectures(value)), " ");
  };
  CHECK(flags(DialectId::nvcc, "70-real;;90a-virtual") ==
        "-gencode arch=compute_70,code=sm_70 -gencode arch=compute_90a,code=compute_90a");
  CHECK(flags(DialectId::gnu, "70-real;80") ==
        "--cuda-gpu-arch=sm_70 --no-cuda-include-ptx=sm_70 --cuda-gpu-arch=sm_80");
  CHECK(flags(DialectId::nvcc, "all-major") == "-arch=all-major");
  CHECK(flags(DialectId::nvcc, "Off").empty());
  for (const char* refused : {"8.6", "sm_80", "70 80", "all;80", "80-"})
    CHECK_THROWS_AS(parse_cuda_architectures(refused), InputError);
}

TEST_CASE("nvcc's plan names its toolkit and its host's link") {
  const NvccLinkPlan plan = read_nvcc_link_plan(R"(#$ _HERE_=/my cuda/bin
#$ NVVMIR_LIBRARY_DIR=/my cuda/bin/../targets/x86_64-linux/nvvm/libdevice
#$ nvlink -m64 --arch=sm_52 "-L/my cuda/lib" "probe.o"  -lcudadevrt  -o "probe_dlink.sm_52.cubin"
#$ "/usr/bin"/g++ -D__CUDA_ARCH_LIST__=520 -m64 -Wl,--start-group "probe_dlink.o" "probe.o"   "-L/my cuda/lib"  -lcudart  -Wl,--end-group -o "probe"
)");
  CHECK(plan.toolkit == "/my cuda");
  CHECK(plan.device_library_root == "/my cuda/targets/x86_64-linux");
  CHECK(plan.default_architecture == "52");
  CHECK(plan.linker == "/usr/bin/g++");
  CHECK(plan.link_flags == Words{"-m64", "-L/my cuda/lib", "-lcudart"});
  CHECK(read_nvcc_link_plan("nvcc fatal   : Unsupported gpu architecture 'compute_1'\n").linker.empty());
}

} // namespace
} // namespace buildprobe
