// The command lines of GCC and Clang, and the plain subset of them that any `cc` takes.
#include "toolchain/dialect.hpp"

#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

/// Makes a program find our shared libraries beside itself.
Words beside_the_program(const Compiler& compiler, const LinkLine& line) {
  const std::string& os = compiler.target.os;
  if (os == "windows")
    return {};
  const bool apple = is_one_of(os, {"macos", "ios"});
  const std::string naming = apple ? "-Wl,-install_name,@rpath/" : "-Wl,-soname,";
  const std::string finding = apple ? "-Wl,-rpath,@loader_path" : "-Wl,-rpath,$ORIGIN";
  if (line.shared)
    return {naming + line.output};
  if (!line.inputs.empty() && contains_any(line.inputs.back(), {".so", ".dylib"}))
    return {finding};
  return {};
}

class GnuDialect final : public Dialect {
public:
  Words compile_arguments(const Compiler& compiler, Depth depth, const Words& flags, const std::string& source,
                          const std::string& object) const override {
    if (depth == Depth::preprocess)
      return concat(flags, {"-E", source});
    if (depth == Depth::syntax && info_of(compiler).has_gnu_driver)
      return concat(flags, {"-fsyntax-only", source});
    return concat(flags, {"-c", source, "-o", object});
  }

  Words link_arguments(const Compiler& compiler, const LinkLine& line) const override {
    // A link gives one file, and Emscripten would write a script and a module.
    if (compiler.target.os == "emscripten" && !line.shared)
      return gnu_link_arguments(line, {"-sSINGLE_FILE=1"});
    return gnu_link_arguments(line, beside_the_program(compiler, line));
  }

  std::string object_suffix() const override { return ".o"; }

  Words optimisation_flags(const std::string& build_type) const override {
    const std::string type = to_lower(build_type);
    if (type == "release")
      return {"-O3"};
    if (type == "relwithdebinfo")
      return {"-O2"};
    return type == "minsizerel" ? Words{"-Os"} : Words{};
  }

  Words standard_flags(Language language, int standard) const override {
    const std::string option = language == Language::c ? "-std=gnu" : "-std=gnu++";
    return {option + std::to_string(standard)};
  }

  Words quiet_flags() const override { return {"-w"}; }

  Words position_independent_flags(const Compiler& compiler) const override {
    return compiler.target.os == "windows" ? Words{} : Words{"-fPIC"};
  }
};

} // namespace

Words Dialect::with_anchored_paths(const Words& flags, FlagsFor /*tool*/, const std::string& folder) const {
  return anchor_paths(flags, folder);
}

/// Link flags follow the objects, so that a library named among them is searched for what the objects need.
Words gnu_link_arguments(const LinkLine& line, const Words& own_flags) {
  Words arguments = line.flags;
  if (line.shared)
    arguments.emplace_back("-shared");
  append(arguments, own_flags);
  append(arguments, line.inputs);
  append(arguments, {"-o", line.output});
  append(arguments, line.link_flags);
  for (const std::string& library : line.libraries)
    arguments.push_back("-l" + library);
  return arguments;
}

const Dialect& gnu_dialect() {
  static const GnuDialect dialect;
  return dialect;
}

const Dialect& dialect_of(const Compiler& compiler) {
  if (compiler.dialect == DialectId::cl)
    return cl_dialect();
  return compiler.dialect == DialectId::nvcc ? nvcc_dialect() : gnu_dialect();
}

} // namespace buildprobe
