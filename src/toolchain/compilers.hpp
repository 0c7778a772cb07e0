#pragma once

#include "model/toolchain.hpp"

#include <span>

// The table of compilers: how each is recognised, and its quirks. Code asks for the quirk that it depends on rather
// than for a compiler's name, so that a new compiler is a row in compilers.cpp. The defaults assume nothing.
namespace buildprobe {

/// Whose options and messages a compiler shares.
enum class CompilerFamily { other, gcc, clang };

struct CompilerInfo {
  std::string id;       ///< As in `Compiler::id`.
  std::string cmake_id; ///< CMAKE_<LANG>_COMPILER_ID
  CompilerFamily family = CompilerFamily::other;

  /// It is this compiler if it defines all of `macros` and none of `foreign_macros`, and speaks `dialect` if that is
  /// set. The first row that fits decides. A row without macros is chosen by other means.
  Words macros, foreign_macros;
  std::optional<DialectId> dialect;
  /// The macros that hold the parts of its version, in order.
  Words version_macros;
  /// Reads a version that is spelt in another way from `Compiler::macros`; empty if they hold none.
  std::string (*read_version)(const Compiler&) = nullptr;

  /// It has GCC's command line in full: -fsyntax-only, -g0, -Wl, and target attributes on functions. Only such
  /// compilers get batches of flags and of instruction sets.
  bool has_gnu_driver = false;
  /// It defines a macro for each instruction set that the flags enable.
  bool defines_feature_macros = true;
  /// Its plan names the target triple.
  bool names_triple = true;
  /// It says that a -Wno-X is unknown only when it has something else to say.
  bool hides_unknown_silencers = false;
  /// It checks each value of a warning option that is given twice, and not only the last.
  bool checks_every_warning_value = false;
  /// It starts a program to assemble, whatever the flags.
  bool has_external_assembler = false;
  /// It takes libstdc++ from whichever installation of GCC it finds.
  bool borrows_libstdcxx = false;
  /// How many sources are worth giving to one run of its driver, which goes on after one that fails.
  std::size_t sources_per_command = 1;
  /// Holds the date of the C++ standard, where `__cplusplus` does not.
  std::string cxx_standard_macro;

  Words no_error_flags;       ///< Undo a -Werror that a wrapper adds.
  Words complaint_flags;      ///< Make it say so when it ignores a flag, whatever came before.
  Words no_builtin_flags;     ///< Keep it from knowing library functions, and from leaving code generation to the link.
  Words all_errors_flags;     ///< Keep it from stopping after some errors.
  Words no_libc_header_flags; ///< Keep its headers of intrinsics from including the C library's.
};

std::span<const CompilerInfo> known_compilers();
/// The row of `compiler.id`, or that of an unknown `cc`.
const CompilerInfo& info_of(const Compiler& compiler);
/// The version in `compiler.macros`, if it is the compiler of this row; otherwise perhaps empty.
std::string version_by(const CompilerInfo& row, const Compiler& compiler);

/// What one suite of compilers calls its driver for each language.
using DriverNames = std::map<Language, std::string>;
/// A name comes before any that is part of it.
std::span<const DriverNames> driver_names();

/// Whether this program goes in front of a compiler to cache or distribute its work, as ccache does.
bool is_launcher(std::string_view program);
/// Whether a tool's message comes from such a program, by the way that it starts.
bool is_launcher_message(std::string_view line);

} // namespace buildprobe
