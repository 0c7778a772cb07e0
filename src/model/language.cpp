#include "model/language.hpp"

#include <algorithm>

namespace buildprobe {

std::span<const LanguageInfo> languages() {
  constexpr const char* fortran_greeting = "      program control\n      write (*, '(a)') '@'\n      end program\n";
  static const LanguageInfo rows[] = {
      {.language = Language::c,
       .name = "c",
       .key = "c",
       .title = "C",
       .cmake_name = "C",
       .meson_name = "c",
       .driver_name = "c",
       .suffixes = {".c", ".s", ".S"},
       .compiler_variable = "CC",
       .flags_variable = "CFLAGS",
       .compiler_option = "--cc",
       .flags_option = "--cflags",
       .usual_compilers = {"cc", "gcc", "clang"},
       .command = &ToolchainRequest::cc,
       .flags = &ToolchainRequest::cflags,
       .standard_macro = "__STDC_VERSION__",
       .empty_program = "int main(void) { return 0; }\n",
       .greeting_program = "#include <stdio.h>\nint main(void) { return puts(\"@\") < 0; }\n",
       .greeting_program_without_headers = "int puts(const char *);\nint main(void) { return puts(\"@\") < 0; }\n"},
      {.language = Language::cxx,
       .name = "c++",
       .key = "cxx",
       .title = "C++",
       .cmake_name = "CXX",
       .meson_name = "cpp",
       .driver_name = "c++",
       .suffixes = {".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP"},
       .compiler_variable = "CXX",
       .flags_variable = "CXXFLAGS",
       .compiler_option = "--cxx",
       .flags_option = "--cxxflags",
       .usual_compilers = {"c++", "g++", "clang++"},
       .command = &ToolchainRequest::cxx,
       .flags = &ToolchainRequest::cxxflags,
       .standard_macro = "__cplusplus",
       .empty_program = "int main() { return 0; }\n",
       .greeting_program = "#include <cstdio>\n"
                           "int main() { int *volatile cell = new int; delete cell; return std::puts(\"@\") < 0; }\n",
       .greeting_program_without_headers =
           "extern \"C\" int puts(const char *);\nint main() { return puts(\"@\") < 0; }\n"},
      {.language = Language::cuda,
       .name = "cuda",
       .key = "cuda",
       .title = "CUDA",
       .cmake_name = "CUDA",
       .meson_name = "cuda",
       .driver_name = "cu",
       .suffixes = {".cu"},
       .compiler_variable = "CUDACXX",
       .flags_variable = "CUDAFLAGS",
       .usual_compilers = {"nvcc"},
       .command = &ToolchainRequest::cuda,
       .flags = &ToolchainRequest::cudaflags,
       .host = Language::cxx},
      // Our Fortran is right in both source forms, since the user's flags may choose either.
      {.language = Language::fortran,
       .name = "fortran",
       .key = "fortran",
       .title = "Fortran",
       .cmake_name = "Fortran",
       .meson_name = "fortran",
       .driver_name = "f95-cpp-input",
       .suffixes = {".F90", ".f90", ".F", ".f", ".F95", ".f95", ".F03", ".f03", ".F08", ".f08", ".FOR", ".for", ".FPP",
                    ".fpp"},
       .compiler_variable = "FC",
       .flags_variable = "FFLAGS",
       .autoconf_flags_variable = "FCFLAGS",
       .compiler_option = "--fc",
       .flags_option = "--fflags",
       .usual_compilers = {"gfortran", "flang", "flang-new"},
       .command = &ToolchainRequest::fc,
       .flags = &ToolchainRequest::fflags,
       .on_request = true,
       .empty_program = "      program control\n      end program\n",
       .greeting_program = fortran_greeting,
       .greeting_program_without_headers = fortran_greeting,
       .trivial_unit = "      subroutine buildprobe_real\n      end subroutine\n",
       .faulty_unit = "      subroutine buildprobe_real\n      use buildprobe_made_up\n      end subroutine\n",
       .unlinkable_program = "      program control\n      external buildprobe_made_up_function\n"
                             "      call buildprobe_made_up_function\n      end program\n",
       .failing_program = "      program control\n      stop 1\n      end program\n"}};
  return rows;
}

const LanguageInfo& info_of(Language language) { return languages()[static_cast<std::size_t>(language)]; }

bool is_standalone(Language language) { return !info_of(language).host; }

bool is_c_or_cxx(Language language) { return language == Language::c || language == Language::cxx; }

std::optional<Language> language_of_file(std::string_view path) {
  const std::string_view suffix = path.substr(std::min(path.rfind('.'), path.size()));
  for (const LanguageInfo& row : languages())
    if (has_word(row.suffixes, suffix))
      return row.language;
  return std::nullopt;
}

std::string source_name(Language language, std::string_view stem) {
  return std::string(stem) + info_of(language).suffixes.front();
}

} // namespace buildprobe
