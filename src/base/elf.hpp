#pragma once

#include "base/text.hpp"

#include <cstdint>
#include <functional>

// The two facts about ELF files that are needed too often to start a tool for. Damaged files give short lists.
namespace buildprobe {

/// Gives at most `size` bytes of a file from `offset`.
using ReadBytes = std::function<std::string(std::uint64_t offset, std::size_t size)>;
/// The bytes must outlive the result.
ReadBytes bytes_in_memory(std::string_view bytes);

struct ElfNeeds {
  Words libraries, run_paths;
  std::string loader;  ///< Of a program.
  std::string machine; ///< Equal for files that can be loaded together.
};
/// Reads what the loader reads, so the file needs no section headers.
ElfNeeds elf_needs(const ReadBytes& read);
/// The symbols that an object file defines for others; nothing if it is not ELF.
std::optional<Words> elf_defined_symbols(std::string_view object);

} // namespace buildprobe
