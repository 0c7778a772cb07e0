#include "diagnose/environment.hpp"

#include "base/host.hpp"
#include "cache/binary_closure.hpp"

namespace buildprobe {

std::map<std::string, std::string> toolchain_environment() {
  Words names{"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CUDACXX", "CUDAHOSTCXX", "CUDAFLAGS"};
  Fingerprint read_by_tools;
  add_tool_environment(read_by_tools);
  for (const auto& [label, digest] : read_by_tools)
    names.push_back(label.substr(1));
  std::map<std::string, std::string> environment;
  for (const std::string& name : names)
    if (const auto value = environment_variable(name))
      environment[name] = *value;
  return environment;
}

} // namespace buildprobe
