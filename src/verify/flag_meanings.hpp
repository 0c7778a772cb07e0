#pragma once
// What flags mean is asked of the compiler: -mavx2, -march=haswell and -mavx512f all define __AVX2__, and a later
// -mno-avx2 takes it away again. A build has thousands of commands, but few that differ in flags that bear on this.

#include "base/memo.hpp"
#include "invoke/invoker.hpp"
#include "model/probe.hpp"
#include "model/report.hpp"
#include "verify/configured_build.hpp"

namespace buildprobe::verify {

struct Meaning {
  Compiler compiler;    ///< With its identity, its target and its macros under the flags.
  Words features;       ///< The instruction-set probes that the flags allow.
  std::string obstacle; ///< Why the compiler did not tell; the rest is then incomplete.

  /// Of the Fortran compilers only gfortran can be asked for its `features`, by way of C.
  bool tells_features() const { return compiler.language != Language::fortran || compiler.macros.contains("__STDC__"); }
};

/// Safe for threads.
class FlagMeanings {
public:
  FlagMeanings(Invoker& invoker, const Catalog& catalog, const Toolchain& probed)
      : invoker_(invoker), catalog_(catalog), probed_(probed) {}

  /// Of a whole command, with `more` flags after its own.
  const Meaning& of(const CompileUnit& unit, const Words& more = {});
  /// Of these flags after the user's, for a probed compiler.
  const Meaning& of_probed(const Words& flags);

  const Catalog& catalog() const { return catalog_; }
  int jobs() const { return invoker_.settings().jobs; }

private:
  Meaning ask(Compiler compiler, const Words& flags);

  Invoker& invoker_;
  const Catalog& catalog_;
  const Toolchain& probed_;
  Memo<Meaning> meanings_;
};

/// The compiler of a command, whose `arguments` are all its flags.
Compiler compiler_of(const CompileUnit& unit);
/// Whether a flag may change the target or the features that macros announce. None that does writes a file.
bool bears_on_target(const Words& group);

/// Those of `words` that `others` lacks.
Words except(Words words, const Words& others);
bool has_all(const Words& words, const Words& wanted);

} // namespace buildprobe::verify
