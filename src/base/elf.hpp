#pragma once

#include "base/text.hpp"

#include <cstdint>
#include <functional>

// The two facts about ELF files that are needed too often to start a tool for. Damaged files give short lists.
namespace buildprobe {

/// Gives at most `size` bytes of a file from `offset`.
using ReadBytes = std::function<std::string(std::uint64_t offset, std::size_t size)>;

struct ElfNeeds {
  Words libraries, run_paths;
};
ElfNeeds elf_needs(const ReadBytes& read);
/// The symbols that an object file defines for others; nothing if it is not ELF.
std::optional<Words> elf_defined_symbols(std::string_view object);

} // namespace buildprobe
