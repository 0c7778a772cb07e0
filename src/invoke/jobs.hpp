#pragma once

#include "invoke/invocation.hpp"
#include "toolchain/dialect.hpp"

// A compile and a link as callers ask for them, and the invocations that they become in a compiler's dialect.
namespace buildprobe {

struct CompileJob {
  Depth depth = Depth::object;
  /// Everything after the compiler's program, the user's flags included: none are added.
  Words flags;
  std::string code; ///< Compiled as probe.c, probe.F90 or the like, unless there is a `path`.
  std::string path; ///< An absolute path, or `Invoker::builtin_path` of a built-in file.
  Words more_code;  ///< Further translation units for the same command; only for `Depth::syntax` with GCC or Clang.
  std::vector<Artifact> modules; ///< Fortran module files of other compiles, which it may USE.
};

struct LinkJob {
  Words flags, link_flags, libraries; ///< As in LinkLine, the user's included.
  std::vector<Artifact> inputs;
  std::string shared_name;   ///< If set, makes the shared library of this name rather than a program.
  bool keeps_output = false; ///< Without it the artifact is empty.
  /// The artifact is the import library that Microsoft's linkers write beside the shared one.
  bool gives_import_library = false;
};

/// All that tells how to call a compiler, without the user's flags and the bulk of its macros.
Compiler command_of(const Compiler& compiler);

/// Flags that mean in any folder what these mean in the compiler's working folder. Response files are expanded, so
/// that their content is part of the command and the paths in them are anchored too.
Words anchored_flags(const Compiler& compiler, const Words& flags, FlagsFor tool = FlagsFor::compiler);
CompileJob anchored_job(const Compiler& compiler, CompileJob job);
LinkJob anchored_job(const Compiler& compiler, LinkJob job);

/// The names that the job's `code` and then its `more_code` are compiled under.
Words source_names(Language language, const CompileJob& job);

/// The jobs must be anchored.
Invocation invocation_of(const Compiler& compiler, const CompileJob& job);
Invocation invocation_of(const Compiler& compiler, const LinkJob& job);

} // namespace buildprobe
