#include "toolchain/cuda_architectures.hpp"

#include "base/format.hpp"

namespace buildprobe {
namespace {

struct GpuCode {
  std::string name; ///< Such as "90a".
  bool has_machine_code = true, has_ptx = true;
};

std::optional<GpuCode> parse_gpu_code(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('-'));
  const std::string_view kind = text.substr(name.size());
  const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
  if (digits == 0 || !is_one_of(name.substr(digits), {"", "a", "f"}) || !is_one_of(kind, {"", "-real", "-virtual"}))
    return std::nullopt;
  return GpuCode{std::string(name), kind != "-virtual", kind != "-real"};
}

/// CMake's false constants, with which it adds no flags.
bool is_switched_off(const Words& architectures) {
  return architectures.size() == 1 && is_one_of(to_lower(architectures[0]), {"off", "no", "false", "n", "0", "ignore"});
}

Words nvcc_code_flags(const GpuCode& code) {
  Words flags;
  if (code.has_ptx)
    append(flags, {"-gencode", format_text("arch=compute_{0},code=compute_{0}", code.name)});
  if (code.has_machine_code)
    append(flags, {"-gencode", format_text("arch=compute_{0},code=sm_{0}", code.name)});
  return flags;
}

/// Clang always makes machine code.
Words clang_code_flags(const GpuCode& code) {
  Words flags{"--cuda-gpu-arch=sm_" + code.name};
  if (!code.has_ptx)
    flags.push_back("--no-cuda-include-ptx=sm_" + code.name);
  return flags;
}

} // namespace

bool is_architecture_set(const Words& architectures) {
  return architectures.size() == 1 && is_one_of(architectures[0], {"all", "all-major", "native"});
}

Words parse_cuda_architectures(std::string_view value) {
  Words architectures;
  for (const std::string_view element : split(value, ';'))
    if (!element.empty())
      architectures.emplace_back(element);
  if (is_architecture_set(architectures) || is_switched_off(architectures))
    return architectures;
  for (const std::string& element : architectures)
    if (!parse_gpu_code(element))
      throw InputError(format_text("CUDAARCHS or CMAKE_CUDA_ARCHITECTURES is '{}', which CMake refuses; write a list "
                                   "such as '80-real;90', or one of all, all-major, native and OFF",
                                   value));
  return architectures;
}

Words cuda_architecture_flags(const Compiler& compiler, const Words& architectures) {
  const bool is_nvcc = compiler.dialect == DialectId::nvcc;
  if (is_switched_off(architectures))
    return {};
  if (is_architecture_set(architectures))
    return {format_text("{}={}", is_nvcc ? "-arch" : "--cuda-gpu-arch", architectures[0])};
  Words flags;
  for (const std::string& element : architectures)
    if (const std::optional<GpuCode> code = parse_gpu_code(element))
      append(flags, is_nvcc ? nvcc_code_flags(*code) : clang_code_flags(*code));
  return flags;
}

} // namespace buildprobe
