#pragma once

#include "model/toolchain.hpp"

#include <span>

// The table of languages. Code that treats them alike loops over `languages()` and reads a row, so that a new language
// is an enumerator, its two fields in `ToolchainRequest`, and a row in language.cpp.
namespace buildprobe {

struct LanguageInfo {
  Language language = Language::c;
  std::string name;        ///< In probe files: "c++".
  std::string key;         ///< Under `compilers` in JSON and conditions: "cxx".
  std::string title;       ///< In sentences: "C++".
  std::string cmake_name;  ///< As in CMAKE_CXX_FLAGS.
  std::string meson_name;  ///< As in cpp_args.
  std::string driver_name; ///< After `-x`.
  Words suffixes;          ///< Of its sources. Ours get the first.

  std::string compiler_variable, flags_variable; ///< CXX and CXXFLAGS.
  std::string autoconf_flags_variable;           ///< FCFLAGS, where Autoconf has a name of its own. It wins.
  std::string compiler_option, flags_option;     ///< --cxx and --cxxflags; empty if only the variables choose.
  Words usual_compilers;                         ///< Tried in this order if the user names none.
  Words ToolchainRequest::*command = nullptr;
  Words ToolchainRequest::*flags = nullptr;

  /// Set if its compiler hands host code and links to the compiler of this other language, as nvcc does. Such a
  /// language is optional: it has no sanity check, and where its compiler is missing, its probes are a "no".
  std::optional<Language> host;

  /// Many machines lack its compiler. That is looked for only if a question needs it or the user names one, and where
  /// there is none, its questions are a "no".
  bool on_request = false;

  /// Has a date for its value, such as 201703L.
  std::string standard_macro;
  /// A program that needs no library at all.
  std::string empty_program;
  /// Programs that print `@`, with the language's library, and with it but without its headers.
  std::string greeting_program, greeting_program_without_headers;

  // The sources of controls. The defaults are both C and C++.
  std::string trivial_unit = "int buildprobe_real = 0;\n";
  std::string faulty_unit = "int buildprobe_real = buildprobe_made_up;\n";
  /// It compiles, and calls a function that exists nowhere.
  std::string unlinkable_program = "#ifdef __cplusplus\nextern \"C\"\n#endif\nint buildprobe_made_up_function(void);\n"
                                   "int main(void) { return buildprobe_made_up_function(); }\n";
  /// It exits with 1.
  std::string failing_program = "int main(void) { return 1; }\n";
};

/// In the order of the enumerators. A program of several languages is linked by the last one's compiler, but by
/// Fortran's only if it is all Fortran.
std::span<const LanguageInfo> languages();
const LanguageInfo& info_of(Language language);
/// Whether it has a compiler that needs no other: see `LanguageInfo::host`.
bool is_standalone(Language language);
/// Whether sources in C can be given to its compiler as they are.
bool is_c_or_cxx(Language language);
/// The language of a source file, by the suffix of its name.
std::optional<Language> language_of_file(std::string_view path);
/// `stem` with the language's suffix, such as probe.cpp.
std::string source_name(Language language, std::string_view stem = "probe");

} // namespace buildprobe
