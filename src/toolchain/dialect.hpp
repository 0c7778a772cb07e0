#pragma once

#include "model/result.hpp"
#include "model/toolchain.hpp"

namespace buildprobe {

/// How far a source is taken. Preprocessed text goes to standard output.
enum class Depth { preprocess, syntax, object };

struct LinkLine {
  Words flags;      ///< Those that the objects were compiled with, which a build also gives to the link.
  Words inputs;     ///< Objects, then our own shared libraries.
  Words link_flags; ///< LDFLAGS and the probe's own.
  Words libraries;  ///< Without `-l` or `.lib`.
  std::string output;
  bool shared = false;
};

/// Whom a list of the user's flags is for: CFLAGS or LDFLAGS.
enum class FlagsFor { compiler, linker };

/// Spells command lines for one family of compilers. Each list of arguments follows the compiler's own words.
class Dialect {
public:
  virtual ~Dialect() = default;

  virtual Words compile_arguments(const Compiler& compiler, Depth depth, const Words& flags, const std::string& source,
                                  const std::string& object) const = 0;
  virtual Words link_arguments(const Compiler& compiler, const LinkLine& line) const = 0;
  virtual std::string object_suffix() const = 0;
  /// Makes the driver print its plan and run nothing.
  virtual std::string plan_flag() const { return "-###"; }
  /// Makes what this dialect's tools take for relative paths start at `folder`. Gives a word for each word.
  virtual Words with_anchored_paths(const Words& flags, FlagsFor tool, const std::string& folder) const;

  /// As CMake's build type of this name optimises.
  virtual Words optimisation_flags(const std::string& build_type) const = 0;
  /// Asks for a standard such as 17.
  virtual Words standard_flags(Language language, int standard) const = 0;
  /// Silences every warning.
  virtual Words quiet_flags() const = 0;
  /// For objects of a shared library.
  virtual Words position_independent_flags(const Compiler& compiler) const = 0;
};

/// The year of a standard that is named by two digits, as 99 and 11 are.
constexpr int year_of_standard(int standard) { return standard > 80 ? 1900 + standard : 2000 + standard; }

/// A link as GCC spells it, which nvcc takes too. `own_flags` come before the inputs.
Words gnu_link_arguments(const LinkLine& line, const Words& own_flags);

const Dialect& dialect_of(const Compiler& compiler);
const Dialect& gnu_dialect();
const Dialect& cl_dialect();
const Dialect& nvcc_dialect();

} // namespace buildprobe
