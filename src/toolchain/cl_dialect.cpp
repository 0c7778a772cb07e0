// The command lines of MSVC and clang-cl.
#include "toolchain/dialect.hpp"

#include "base/files.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Whether it is written as link.exe's options are: a word in capitals, or any word before a colon. In `-LC:/lib` the
/// colon follows a drive.
bool has_form_of_link_option(std::string_view flag) {
  constexpr std::size_t shortest_name = 3;
  const std::size_t colon = flag.find(':');
  const std::string_view name = flag.substr(0, colon).substr(1);
  const auto is_letter = [&](char letter) {
    return (letter >= 'A' && letter <= 'Z') || (colon != std::string_view::npos && letter >= 'a' && letter <= 'z');
  };
  return name.size() >= shortest_name && std::all_of(name.begin(), name.end(), is_letter);
}

/// Builds that are shared with GCC spell these as GCC does.
std::string as_cl_link_flag(const std::string& flag) {
  if (flag.starts_with("-L") && !has_form_of_link_option(flag) && flag.find_first_of("/\\.") != std::string::npos)
    return "/LIBPATH:" + flag.substr(2);
  return flag;
}

/// cl and link.exe take a dash for the slash, and then their options start as GCC's -I, -L, -F or -B do. So a word
/// that only GCC's rows fit has a path in it only if that path exists. cl's -I is the same as GCC's.
bool is_option_without_path(const std::string& flag, FlagsFor tool, const std::string& folder) {
  const OptionMatch option = find_option(flag);
  if (!flag.starts_with('-') || (option.dialect == DialectId::cl && option.tool == Tool::linker))
    return false;
  if (tool == FlagsFor::linker && has_form_of_link_option(flag))
    return true;
  if (option.dialect == DialectId::cl || option.name_length != 2)
    return false;
  if (tool == FlagsFor::compiler && option.argument == Argument::include_folder)
    return false;
  return file_state(path_text(to_path(folder) / to_path(argument_of({flag})))).kind == FileState::Kind::absent;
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

  Words with_anchored_paths(const Words& flags, FlagsFor tool, const std::string& folder) const override {
    Words anchored = anchor_paths(flags, folder);
    for (std::size_t index = 0; index < flags.size(); ++index)
      if (is_option_without_path(flags[index], tool, folder))
        anchored[index] = flags[index];
    return anchored;
  }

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
