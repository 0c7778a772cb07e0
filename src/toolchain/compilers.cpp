#include "toolchain/compilers.hpp"

#include "base/files.hpp"
#include "base/format.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

struct Launcher {
  std::string_view program, message_prefix;
};

constexpr Launcher launchers[] = {{"ccache", "ccache"},
                                  {"sccache", "sccache"},
                                  {"distcc", "distcc"},
                                  {"icecc", "ICECC"},
                                  {"buildcache", "BuildCache"}};

std::string macro_value(const Compiler& compiler, const std::string& name) {
  const auto found = compiler.macros.find(name);
  return found == compiler.macros.end() ? "" : found->second;
}

/// 193833130 is 19.38.33130.
std::string msvc_version(const Compiler& compiler) {
  const std::string digits = macro_value(compiler, "_MSC_FULL_VER");
  return digits.size() > 4 ? join({digits.substr(0, 2), digits.substr(2, 2), digits.substr(4)}, ".") : "";
}

/// 927 is 0.9.27.
std::string tcc_version(const Compiler& compiler) {
  const auto number = parse_integer(macro_value(compiler, "__TINYC__"));
  return number ? format_text("0.{}.{}", *number / 100, *number % 100) : "";
}

CompilerInfo clang() {
  return {.id = "clang",
          .cmake_id = "Clang",
          .family = CompilerFamily::clang,
          .macros = {"__clang__"},
          .version_macros = {"__clang_major__", "__clang_minor__", "__clang_patchlevel__"},
          .has_gnu_driver = true,
          .borrows_libstdcxx = true,
          .no_error_flags = {"-Wno-error"},
          .complaint_flags = {"-Wunknown-warning-option", "-Wunused-command-line-argument",
                              "-Wignored-optimization-argument"},
          .no_builtin_flags = {"-fno-builtin", "-fno-lto"},
          .all_errors_flags = {"-ferror-limit=0"},
          .no_libc_header_flags = {"-Xclang", "-ffreestanding"}};
}

CompilerInfo apple_clang() {
  CompilerInfo row = clang();
  row.id = "apple-clang";
  row.cmake_id = "AppleClang";
  row.macros.emplace_back("__apple_build_version__");
  row.borrows_libstdcxx = false;
  return row;
}

CompilerInfo clang_cl() {
  CompilerInfo row = clang();
  row.id = "clang-cl";
  row.dialect = DialectId::cl;
  row.has_gnu_driver = false;
  row.borrows_libstdcxx = false;
  row.complaint_flags = {"-Wunknown-argument", "-Wunknown-warning-option", "-Wunused-command-line-argument"};
  row.no_builtin_flags = {"/Oi-", "-fno-lto"};
  return row;
}

} // namespace

std::span<const CompilerInfo> known_compilers() {
  // Many compilers define the macros of the one that they imitate, so an imitator comes before its model.
  static const CompilerInfo rows[] = {
      clang_cl(),
      apple_clang(),
      clang(),
      // Its complaint, D9002, cannot be turned off.
      {.id = "msvc",
       .cmake_id = "MSVC",
       .macros = {"_MSC_FULL_VER"},
       .read_version = msvc_version,
       .defines_feature_macros = false,
       .names_triple = false,
       .cxx_standard_macro = "_MSVC_LANG",
       .no_builtin_flags = {"/Oi-", "/GL-"}},
      {.id = "tcc",
       .cmake_id = "TinyCC",
       .macros = {"__TINYC__"},
       .read_version = tcc_version,
       .complaint_flags = {"-Wunsupported"}},
      // Neither defines macros for instruction sets in Fortran sources.
      {.id = "gfortran",
       .cmake_id = "GNU",
       .family = CompilerFamily::gcc,
       .macros = {"__GFORTRAN__"},
       .version_macros = {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"},
       .has_gnu_driver = true,
       .defines_feature_macros = false,
       .hides_unknown_silencers = true,
       .checks_every_warning_value = true,
       .has_external_assembler = true,
       .no_error_flags = {"-Wno-error"}},
      {.id = "flang",
       .cmake_id = "LLVMFlang",
       .macros = {"__flang__"},
       .version_macros = {"__flang_major__", "__flang_minor__", "__flang_patchlevel__"},
       .has_gnu_driver = true,
       .defines_feature_macros = false},
      {.id = "gcc",
       .cmake_id = "GNU",
       .family = CompilerFamily::gcc,
       .macros = {"__GNUC__"},
       .foreign_macros = {"__INTEL_COMPILER", "__NVCOMPILER", "__PCC__"},
       .version_macros = {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"},
       .has_gnu_driver = true,
       .hides_unknown_silencers = true,
       .checks_every_warning_value = true,
       .has_external_assembler = true,
       // Enough to spare most starts of the driver, and few enough to keep all cores busy. Clang gains nothing: it
       // compiles one source in its own process, and several in a process each.
       .sources_per_command = 6,
       .no_error_flags = {"-Wno-error"},
       .no_builtin_flags = {"-fno-builtin", "-fno-lto"},
       .all_errors_flags = {"-fmax-errors=0"}},
      {.id = "nvcc", .cmake_id = "NVIDIA"},
      {.id = "cc", .names_triple = false}};
  return rows;
}

const CompilerInfo& info_of(const Compiler& compiler) {
  for (const CompilerInfo& row : known_compilers())
    if (row.id == compiler.id)
      return row;
  return known_compilers().back();
}

std::string version_by(const CompilerInfo& row, const Compiler& compiler) {
  if (row.read_version != nullptr)
    return row.read_version(compiler);
  Words parts;
  for (const std::string& name : row.version_macros)
    parts.push_back(macro_value(compiler, name));
  return join(parts, ".");
}

std::span<const DriverNames> driver_names() {
  constexpr Language c = Language::c;
  constexpr Language cxx = Language::cxx;
  constexpr Language fortran = Language::fortran;
  // A name comes before those that are part of it: mpicc holds icc, and mpicxx icx.
  static const DriverNames rows[] = {{{c, "clang-cl"}, {cxx, "clang-cl"}},
                                     {{c, "clang"}, {cxx, "clang++"}, {fortran, "flang"}},
                                     {{c, "gcc"}, {cxx, "g++"}, {fortran, "gfortran"}},
                                     {{c, "mpicc"}, {cxx, "mpicxx"}, {fortran, "mpifort"}},
                                     {{c, "icx"}, {cxx, "icpx"}, {fortran, "ifx"}},
                                     {{c, "icc"}, {cxx, "icpc"}, {fortran, "ifort"}},
                                     {{c, "emcc"}, {cxx, "em++"}},
                                     {{c, "cc"}, {cxx, "c++"}},
                                     {{c, "cl"}, {cxx, "cl"}}};
  return rows;
}

bool is_launcher(std::string_view program) {
  const std::string name = path_text(to_path(program).stem());
  return std::any_of(std::begin(launchers), std::end(launchers),
                     [&](const Launcher& row) { return row.program == name; });
}

bool is_launcher_message(std::string_view line) {
  return std::any_of(std::begin(launchers), std::end(launchers),
                     [&](const Launcher& row) { return line.starts_with(row.message_prefix); });
}

} // namespace buildprobe
