#pragma once

#include "model/toolchain.hpp"

// The table of command-line options: all that buildprobe knows about the spelling of a flag.
//
// The same flag matters to many parts. The search for culprits must keep `-isystem DIR` together, a scratch folder
// must not change what a relative DIR means, the cache must watch DIR, and a batch must know whether the flag can hide
// another's fault. Each of them reads one row here, so they cannot disagree. The defaults of a row, which are also what
// an unknown flag gets, are the careful ones: it is not batched, and the driver is asked what it does with it.
namespace buildprobe {

enum class FlagRole {
  other,
  enables_warning, ///< -Wall, -pedantic, /W4
  hides_warning,   ///< -w, -Wno-shadow, -Qunused-arguments
  makes_errors,    ///< -Werror, -pedantic-errors, /WX, -Wl,--fatal-warnings
  standard,        ///< -std=c99, -ansi
  optimisation,    ///< -O2
  link_time_optimisation,
  sanitizer,
  allows_undefined,  ///< -undefined dynamic_lookup, --unresolved-symbols=ignore-all
  selects_toolchain, ///< --target=, --sysroot, -arch, -B, -m32, -fuse-ld=
  library,           ///< -lm, libfoo.a
};

/// The tool that acts on an option. The driver may pass its own on to any of the others.
enum class Tool { driver, preprocessor, compiler, assembler, linker };

/// Whether the next word belongs to an option.
enum class NextWord {
  never,
  if_bare,         ///< `-I DIR`, but not `-IDIR`.
  unless_assigned, ///< `-Xcompiler FLAG`, but not `-Xcompiler=FLAG`.
};

/// What an option's argument is.
enum class Argument {
  unknown, ///< It may have none, or name a file.
  text,    ///< Never a path.
  definition,
  include_folder,
  forced_include, ///< A header, which is looked for in the working folder and then in the include folders.
  library_folder,
  run_path, ///< A library folder that is read when the program starts, from whatever folder that is.
  library,
  framework,
  sysroot,
  folder, ///< Any other.
  file,   ///< Any other. It may also be a name that the tool looks up.
  response_file,
  options, ///< For another tool.
};

/// Whether the cache may look past an option, and use the plan that the driver gives without it. That spares a run of
/// the driver for each set of flags. The places that the option itself names are watched either way.
enum class PlanEffect {
  may_change,
  none,
  none_on_hosted_targets, ///< Toolchains for boards, MinGW, 32-bit Arm and RISC-V keep libraries for each kind of CPU.
  none_with_glibc,        ///< With other C libraries the driver may add a runtime.
};

/// How a flag under test bears on others in the same command; `sharing_of` gives the verdict.
enum class Sharing {
  alone,
  warning,           ///< Can add messages, and never removes one.
  warning_level,     ///< The same, but of two values for one option the last counts.
  warning_group,     ///< Also enables what a `dependent_warning` needs.
  dependent_warning, ///< GCC complains of it unless a `warning_group` is there too.
  silencer,          ///< Removes messages about the source, but none about other flags.
  code,              ///< Changes the code in a way that no other flag of this kind minds.
};

/// Rarer properties, of which an option may have several.
enum OptionTrait : unsigned {
  adds_code = 1U << 0U,           ///< It may put text in front of the source.
  makes_no_object = 1U << 1U,     ///< Or makes one of another name or language than the build expects.
  selects_target = 1U << 2U,      ///< Without it the compiler builds for another machine or system.
  names_cpu = 1U << 3U,           ///< It may allow more instructions.
  hides_headers = 1U << 4U,       ///< The standard headers may be missing.
  system_library = 1U << 5U,      ///< Part of the C library on most systems.
  for_cl_driver = 1U << 6U,       ///< In LDFLAGS of the cl dialect, it goes before /link.
  takes_any_value = 1U << 7U,     ///< A compiler is right to accept a made-up word after it.
  silences_all = 1U << 8U,        ///< No warning gets through, even one that was made an error.
  sees_unused_macros = 1U << 9U,  ///< It warns of a macro that nothing uses.
  sees_folders = 1U << 10U,       ///< It warns of an include folder that does not exist.
  sees_system_headers = 1U << 11U ///< It lets warnings through from system headers.
};

struct Option {
  DialectId dialect = DialectId::gnu;
  Tool tool = Tool::driver;
  NextWord next_word = NextWord::never;
  Argument argument = Argument::unknown;
  FlagRole role = FlagRole::other;
  PlanEffect plan = PlanEffect::may_change;
  Sharing sharing = Sharing::alone;
  unsigned traits = 0;
};

/// A word, and the row that it fits.
struct OptionMatch : Option {
  /// The length of the option's name. The rest of the word is its argument. Zero for an unknown word.
  std::size_t name_length = 0;

  bool has(OptionTrait trait) const { return (traits & trait) != 0; }
  bool takes_next_word(std::string_view word) const;
};

/// The row with the longest spelling that fits a word of a compiler's command line. Dialects are told apart by their
/// spellings alone, since flags are read before the compiler is known.
OptionMatch find_option(std::string_view word);
/// The same for what a driver hands to the linker. `options` are separated by commas, as after `-Wl,`.
OptionMatch find_linker_option(std::string_view options);

/// Whether a warning option concerns the command line rather than the source, and so the link as well.
bool warns_of_command_line(std::string_view flag);
/// Whether a -Wno- option may hide the complaint that another flag is unknown or ignored.
bool may_hide_complaints(std::string_view flag);
/// Whether a word such as `--version-script=x` has a file after its `=`, to judge by how the option's name ends.
bool assigns_file(std::string_view word);

} // namespace buildprobe
