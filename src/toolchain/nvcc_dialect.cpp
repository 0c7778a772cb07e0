// The command lines of nvcc.
#include "toolchain/dialect.hpp"

namespace buildprobe {
namespace {

/// CMake gives this to every nvcc command, so users' flags count on it, as do the host flags of a probe's needs.
constexpr const char* forward_to_host = "-forward-unknown-to-host-compiler";

class NvccDialect final : public Dialect {
public:
  Words compile_arguments(const Compiler& /*compiler*/, Depth depth, const Words& flags, const std::string& source,
                          const std::string& object) const override {
    const Words arguments = concat({forward_to_host}, flags);
    if (depth == Depth::preprocess)
      return concat(arguments, {"-x", "cu", "-E", source});
    // nvcc cannot stop after the syntax.
    return concat(arguments, {"-x", "cu", "-c", source, "-o", object.empty() ? "probe.o" : object});
  }

  Words link_arguments(const Compiler& /*compiler*/, const LinkLine& line) const override {
    return concat({forward_to_host}, gnu_link_arguments(line, {}));
  }

  std::string object_suffix() const override { return ".o"; }
  std::string plan_flag() const override { return "--dryrun"; }

  Words optimisation_flags(const std::string& build_type) const override {
    const std::string type = to_lower(build_type);
    if (type == "release")
      return {"-O3", "-DNDEBUG"};
    if (type == "relwithdebinfo")
      return {"-O2", "-DNDEBUG"};
    return type == "minsizerel" ? Words{"-O1", "-DNDEBUG"} : Words{};
  }

  Words standard_flags(Language /*language*/, int standard) const override {
    return {"-std=c++" + std::to_string(standard)};
  }

  Words quiet_flags() const override { return {"-w"}; }

  Words position_independent_flags(const Compiler& compiler) const override {
    return compiler.target.os == "windows" ? Words{} : Words{"-Xcompiler=-fPIC"};
  }
};

} // namespace

const Dialect& nvcc_dialect() {
  static const NvccDialect dialect;
  return dialect;
}

} // namespace buildprobe
