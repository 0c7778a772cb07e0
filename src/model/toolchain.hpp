#pragma once

#include "base/environment.hpp"

#include <map>

namespace buildprobe {

/// model/language.hpp has a row for each.
enum class Language { c, cxx, cuda, fortran };
/// How a compiler's command line is spelt.
enum class DialectId { gnu, cl, nvcc };

/// What the user asked for, from flags, toolchain files and the environment. Words are as typed.
struct ToolchainRequest {
  Words cc, cxx, cuda, cuda_host;    ///< Whole commands, such as {"ccache", "gcc", "--sysroot=/x"}; empty if not given.
  Words cflags, cxxflags, cudaflags; ///< With CPPFLAGS.
  Words ldflags;
  Words fc, fflags; ///< Without CPPFLAGS, which CMake and Meson do not give to Fortran.
  Words libs;       ///< LIBS, or CMake's standard libraries: what ends every link.
  Words ar, ranlib; ///< Whole commands; empty if not given.
  /// Meson puts a machine file's link flags after the objects. Autoconf and CMake put LDFLAGS before them.
  bool ldflags_follow_objects = false;
  std::string cuda_architectures; ///< As CUDAARCHS has them.
  std::string cuda_toolkit;       ///< CUDAToolkit_ROOT.
  Words runner;
  bool compile_only = false;
  std::string build_type = "Release";
  std::string toolchain_file; ///< The absolute path of the CMake toolchain file that it came from, if any.
  WorkingContext context;     ///< What its relative paths and bare names are meant in.
};

struct Target {
  std::string arch;   ///< x86, x86_64, arm, aarch64, riscv64, ppc64le, s390x, ... or "unknown".
  std::string os;     ///< linux, macos, windows, freebsd, none, ...
  std::string endian; ///< little or big.
  std::string libc;   ///< glibc, musl, mingw, msvcrt, newlib, apple, bionic, ... or "unknown".
  int pointer_size = 0;
  bool operator==(const Target&) const = default;
};

struct Compiler {
  Language language = Language::c;
  Words launcher;   ///< ccache and its kin.
  Words program;    ///< An absolute path, and any subcommand, as in `zig cc`.
  Words arguments;  ///< The flags that came inside CC, as typed.
  Words flags;      ///< CPPFLAGS and CFLAGS, as typed.
  Words link_flags; ///< LDFLAGS and then LIBS, as typed.
  Words libs;       ///< The part of `link_flags` that is LIBS. A link puts it after a probe's own libraries.

  std::string id = "cc"; ///< A row of toolchain/compilers.cpp; cc is one that we do not know.
  std::string version;
  DialectId dialect = DialectId::gnu;
  Target target;
  std::string triple;      ///< As the compiler reports it; may be empty.
  std::string cxx_library; ///< libstdc++, libc++, msvc, or empty.
  std::string linker;      ///< Such as "bfd 2.40" or "lld 19.1.7"; empty if unknown.
  /// Those of the macros we asked about that it defines under the user's flags: its identity and its instruction sets.
  std::map<std::string, std::string> macros;
  WorkingContext context; ///< Its commands behave as if they were typed there.

  Words user_flags() const { return concat(arguments, flags); }
  /// `link_flags` without `libs`.
  Words ldflags() const;
};

/// What the CUDA compiler works with.
struct CudaSetup {
  std::string toolkit;                 ///< The folder that holds bin/nvcc.
  Words architectures;                 ///< For CMAKE_CUDA_ARCHITECTURES; empty for the compiler's default.
  Words architecture_flags;            ///< The same, as they stand in the compiler's `arguments`.
  Words library_folders, libraries;    ///< Of the runtime.
  std::optional<Compiler> host_linker; ///< What nvcc would have link, where it tells.
  std::string obstacle;                ///< Why no build could use it, if that is known without a compile.
};

struct Toolchain {
  ToolchainRequest request;
  std::map<Language, Compiler> compilers; ///< Those that were needed or given.
  Target target;
  std::string folder; ///< Where the user's relative paths start.
  CudaSetup cuda;
};

} // namespace buildprobe
