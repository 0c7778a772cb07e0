#pragma once
// Reads binaries, mostly through GNU's or LLVM's tools. Nothing is ever loaded or run.

#include "diagnose/audit/binary.hpp"
#include "diagnose/log/line_stream.hpp"
#include "exec/command.hpp"

#include <optional>

namespace buildprobe {

/// What the names of GNU's cross tools for an architecture may start with.
Words gnu_triples(const std::string& arch);
/// Enough of a file to tell its kind. Empty if it is no regular file.
std::string leading_bytes(const std::string& path);
/// By the first bytes; nothing for a file that is absent or of another kind.
std::optional<BinaryFormat> sniff_format(const std::string& path);

/// LLVM's is the second choice, for a file with instructions that GNU's does not know.
enum class Disassembler { usual, llvm };
/// Whether the two are different programs for this file.
bool has_second_disassembler(const Binary& binary);

/// A tool that is not installed is a SystemError, and a file that it cannot read an InputError.
class BinaryTools {
public:
  explicit BinaryTools(CommandRunner& runner) : runner_(runner) {}

  /// One for each architecture in the file. Refuses objects, archives and all else that no loader takes.
  std::vector<Binary> read(const std::string& path);
  /// Gives each line of the disassembly, with encodings.
  void disassemble(const Binary& binary, const LineSink& sink, Disassembler which = Disassembler::usual);
  void disassemble(const Binary& binary, AddressRange range, const LineSink& sink);

  /// The ELF functions whose implementation a resolver picks at load time, local ones included.
  Words indirect_functions(const Binary& binary);

  /// Commands for the user to run.
  static Words disassembly_command(const Binary& binary, Disassembler which = Disassembler::usual);
  static Words disassembly_command(const Binary& binary, AddressRange range);
  static Words imports_command(const Binary& binary);
  static Words segments_command(const Binary& binary); ///< ELF only.

private:
  void stream(const Words& command, const LineSink& sink);
  Words lines_of(const Words& command);
  std::vector<Binary> read_mach_o(const std::string& path);

  CommandRunner& runner_;
};

} // namespace buildprobe
