// The command lines of MSVC and clang-cl.
#include "toolchain/dialect.hpp"

#include "toolchain/options.hpp"

namespace buildprobe {
namespace {

/// Builds that are shared with GCC spell these as GCC does.
std::string as_cl_link_flag(const std::string& flag) {
  if (flag.starts_with("-L") && find_option(flag).dialect == DialectId::gnu &&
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
    else if (depth == Depth::syntax)
      arguments.emplace_back("/Zs");
    else
      arguments.emplace_back("/E");
    // Joined to its option, a path such as /Users/x.c is not taken for /U.
    const std::string source_option = compiler.language == Language::c ? "/Tc" : "/Tp";
    arguments.push_back(source_option + source);
    return arguments;
  }

  Words link_arguments(const Compiler& /*compiler*/, const LinkLine& line) const override {
    Words driver = concat(concat({"/nologo"}, line.inputs), {"/Fe" + line.output});
    if (line.shared)
      driver.emplace_back("/LD");
    append(driver, line.flags);
    Words linker;
    for (const std::string& flag : line.link_flags) {
      // LDFLAGS are the linker's own in this dialect, but some mean something only to the driver.
      if (find_option(flag).has(for_cl_driver))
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
    // It has no option for the older standards, which the oldest that it has includes.
    const int year = year_of_standard(standard);
    if (language == Language::c) {
      if (year <= 2011)
        return {"/std:c11"};
      return {year <= 2017 ? "/std:c17" : "/std:clatest"};
    }
    if (year <= 2014)
      return {"/std:c++14"};
    return {year <= 2020 ? "/std:c++" + std::to_string(standard) : "/std:c++latest"};
  }

  Words quiet_flags() const override { return {"/w"}; }

  Words position_independent_flags(const Compiler& /*compiler*/) const override { return {}; }
};

} // namespace

const Dialect& cl_dialect() {
  static const ClDialect dialect;
  return dialect;
}

} // namespace buildprobe
