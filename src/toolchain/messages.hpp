#pragma once

#include "base/escapes.hpp"
#include "exec/command.hpp"
#include "model/result.hpp"
#include "model/toolchain.hpp"

// Reads what compilers, assemblers, linkers and loaders of every dialect print under LC_ALL=C. No other code looks for
// a phrase in a tool's output: this header and the files of messages/ are the one place to teach a new tool's words.
// All of it is pure, and is tested on recorded output.
namespace buildprobe {

// Why a compile or link failed.

/// What a failure says about its input.
enum class Failure {
  verdict,      ///< It is about the input: located in a source, about one of the flags, or of a cause that we know.
  unexplained,  ///< It says that something is wrong, but not that the input is. It may be a passing fault.
  crash,        ///< A bug of the tool's, which the input may have set off.
  machine_fault ///< The tool was killed, lacked memory, disk or a licence, or said nothing at all.
};
/// `words` are the command's.
Failure kind_of_failure(std::string_view output, Stage stage, const Words& words);
/// Whether it is a crash or a machine's fault.
bool shows_tool_fault(std::string_view output);
/// Whether Make or Ninja says that a signal ended one of its commands.
bool shows_stopped_build(std::string_view output);
Cause classify_failure(std::string_view output, Stage stage);
/// The line that best says why it failed.
std::string decisive_line(std::string_view output);
/// The same without a position in one of our sources, which depends on what else was asked in that source.
std::string decisive_words(std::string_view output);
/// Whether a message about a missing header is about this one, rather than one that it includes.
bool names_missing_header(std::string_view words, const std::string& header);
/// The text of the `#error` line that starts with `start`, if the compiler reports one.
std::optional<std::string> error_directive(std::string_view output, std::string_view start);

// Who is to blame in a batch, whose members each have a file name of their own.

/// The message of the first error located in that file, from the word "error" on; empty if there is none.
std::string_view first_error_in(std::string_view output, std::string_view file);
/// Whether any message, a note included, is located in that file.
bool mentions_file(std::string_view output, std::string_view file);
/// Whether the error says that an identifier is undeclared or a type incomplete.
bool says_undeclared(std::string_view error);
/// The same, or that a type or member does not exist. Never true of a warning that a flag made an error.
bool says_name_is_missing(std::string_view error);
/// Whether the error says that the name is that of several functions, which Clang allows in C too.
bool says_name_is_overloaded(std::string_view error);
/// Whether it says that the name is a function of the compiler's own, which has no address.
bool says_name_is_builtin(std::string_view error);
/// Whether the source used a name that `#pragma GCC poison` forbids.
bool reports_poisoned_name(std::string_view output);
/// For one run of GCC on several `sources`: whether it failed, but only on others than `source`.
bool blames_only_other_sources(std::string_view output, const Words& sources, const std::string& source);

// Flags.

/// The warnings that are not about a place in the source.
Words general_warnings(std::string_view output);
/// Those of them that say that a flag is unknown, ignored or in conflict.
Words flag_complaints(std::string_view output);
/// The lines that `flags` added to the output of a control without them, but for warnings about the source.
Words added_messages(std::string_view output, std::string_view control_output, const Words& flags);
/// What one of those says of the flag that drew it.
enum class MessageWeight { harmless, unclear, complaint };
MessageWeight weigh_added_message(std::string_view message, Stage stage);
/// Whether it says only that a flag is unused. Clang says so of every compile flag in a link, which no build minds.
bool says_flag_is_unused(std::string_view complaint);
/// `unknown_flag` or `ignored_flag`.
Cause cause_of_complaint(std::string_view complaint);
/// Whether the compiler says outright that it does not know this flag.
bool calls_flag_unknown(std::string_view output, const std::string& flag);
bool says_flag_is_for_another_language(std::string_view complaint);
/// Whether a message is about this flag.
bool quotes_flag(std::string_view output, const std::string& flag);
/// Whether a warning says that this flag enabled it.
bool credits_warning_to(std::string_view output, const std::string& flag);

// Links.

/// As C spells them; `leading_underscore` is for targets whose linker adds one.
Words undefined_symbols(std::string_view output, bool leading_underscore);
/// The file that `--trace-symbol` names first as defining it, without an archive's member; empty if there is none.
std::string traced_definition(std::string_view output, const std::string& symbol);
/// Whether the linker refuses an object for not being position-independent.
bool wants_position_independent_code(std::string_view output);
bool has_leading_underscore(const Target& target);
/// Whether a version script names a symbol that the link lacks, which lld refuses from version 17 on.
bool lacks_versioned_symbol(std::string_view output);
/// Whether the linker warns that this function of glibc always fails; with an empty name, that any does.
bool warns_of_stub(std::string_view output, const std::string& function);
/// The link met an object that holds only GCC's intermediate code, and had no plug-in to compile it with.
bool needs_lto_plugin(std::string_view output);

// Versions.

/// From what the linker prints when asked for its version: "bfd 2.40", or "" if it is none that we know.
std::string read_linker_identity(std::string_view output);
/// Whether a linker of that identity takes GNU ld's options.
bool is_gnu_compatible_linker(std::string_view identity);
/// From `nvcc --version`; empty if it names none.
std::string read_nvcc_version(std::string_view output);

// Programs that were run.

/// As `Step::end` spells it.
std::string describe_end(const Outcome& outcome);
/// Whether it died of a signal, even if a shell or an emulator reported that as a status.
bool ended_by_signal(const Step& step, int signal);
/// Whether the program never started, for lack of a library.
bool loader_failed(const Outcome& outcome, const Target& target);
/// Whether the step ended on an instruction that the CPU does not have.
bool hit_illegal_instruction(const Step& step, const Target& target);
/// Whether a line of standard error comes from the emulator rather than the program.
bool is_emulator_remark(std::string_view line);

} // namespace buildprobe
