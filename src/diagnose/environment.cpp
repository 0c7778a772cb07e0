#include "diagnose/environment.hpp"

#include "base/host.hpp"
#include "model/language.hpp"
#include "toolchain/variables.hpp"

namespace buildprobe {

std::map<std::string, std::string> toolchain_environment() {
  Words names = concat({"CPPFLAGS", "LDFLAGS", "LIBS", "AR", "RANLIB", "CUDAHOSTCXX", "FCFLAGS"}, tool_variables());
  append(names, {"CUDAARCHS", "CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"});
  append(names, library_variables());
  for (const LanguageInfo& row : languages())
    append(names, {row.compiler_variable, row.flags_variable});
  std::map<std::string, std::string> environment;
  for (const std::string& name : names)
    if (const auto value = environment_variable(name))
      environment[name] = *value;
  return environment;
}

} // namespace buildprobe
