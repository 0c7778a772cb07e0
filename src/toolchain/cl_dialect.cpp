// The command lines of MSVC and clang-cl.
#include "toolchain/dialect.hpp"

namespace buildprobe {
namespace {

/// LDFLAGS are the linker's own in this dialect, but these mean something only to the driver.
bool is_for_cl_driver(const std::string& flag) {
  return starts_with_any(flag, {"-fuse-ld=", "-fsanitize", "/fsanitize", "-flto", "--target=", "/clang:", "-B"}) ||
         is_one_of(flag, {"-m32", "-m64", "/MD", "/MDd", "/MT", "/MTd"});
}

/// Builds that are shared with GCC spell these as GCC does.
std::string as_cl_link_flag(const std::string& flag) {
  if (flag.starts_with("-L") && !to_lower(flag).starts_with("-libpath:") &&
      flag.find_first_of("/\\.") != std::string::npos)
    return "/LIBPATH:" + flag.substr(2);
  return flag;
}

class ClDialect final : public Dialect {
public:
  Words compile_arguments(const Compiler& compiler, Depth depth, const Words& flags, const std::string& source,
                          const std::string& object) const override {
    Words arguments{"/nologo"};
    // CMake and Meson both turn exceptions on; without them the standard library warns.
    if (compiler.language == Language::cxx)
      arguments.emplace_back("/EHsc");
    append(arguments, flags);
    if (depth == Depth::object)
      append(arguments, {"/c", "/Fo" + object});
    else
      arguments.emplace_back(depth == Depth::preprocess ? "/E" : "/Zs");
    // Joined to its option, a path such as /Users/x.c is not taken for /U.
    arguments.push_back((compiler.language == Language::c ? "/Tc" : "/Tp") + source);
    return arguments;
  }

  Words link_arguments(const Compiler& /*compiler*/, const LinkLine& line) const override {
    Words driver = concat(concat({"/nologo"}, line.inputs), {"/Fe" + line.output});
    if (line.shared)
      driver.emplace_back("/LD");
    append(driver, line.flags);
    Words linker;
    for (const std::string& flag : line.link_flags) {
      if (is_for_cl_driver(flag))
        driver.push_back(flag);
      else if (!is_one_of(flag, {"/link", "-link"}))
        linker.push_back(as_cl_link_flag(flag));
    }
    for (const std::string& library : line.libraries)
      linker.push_back(library.ends_with(".lib") ? library : library + ".lib");
    return linker.empty() ? driver : concat(concat(driver, {"/link"}), linker);
  }

  std::string object_suffix() const override { return ".obj"; }

  Words optimisation_flags(const std::string& build_type) const override {
    const std::string type = to_lower(build_type);
    if (type == "release")
      return {"/O2", "/Ob2", "/DNDEBUG"};
    if (type == "relwithdebinfo")
      return {"/O2", "/Ob1", "/DNDEBUG"};
    if (type == "minsizerel")
      return {"/O1", "/Ob1", "/DNDEBUG"};
    return type == "debug" ? Words{"/Od", "/Ob0"} : Words{};
  }

  Words standard_flags(Language language, int standard) const override {
    const bool last_century = standard > 80;
    if (language == Language::c)
      return {last_century || standard <= 11 ? "/std:c11" : standard <= 17 ? "/std:c17" : "/std:clatest"};
    if (last_century || standard <= 14)
      return {"/std:c++14"};
    return {standard <= 20 ? "/std:c++" + std::to_string(standard) : "/std:c++latest"};
  }

  Words quiet_flags() const override { return {"/w"}; }

  /// MSVC's D9002 cannot be turned off.
  Words candid_flags(const Compiler& compiler) const override {
    if (compiler.id != "clang-cl")
      return {};
    return {"-Wunknown-argument", "-Wunknown-warning-option", "-Wunused-command-line-argument"};
  }

  Words literal_flags(const Compiler& compiler) const override {
    return compiler.id == "clang-cl" ? Words{"/Oi-", "-fno-lto"} : Words{"/Oi-", "/GL-"};
  }

  Words position_independent_flags(const Compiler& /*compiler*/) const override { return {}; }
};

} // namespace

const Dialect& cl_dialect() {
  static const ClDialect dialect;
  return dialect;
}

} // namespace buildprobe
