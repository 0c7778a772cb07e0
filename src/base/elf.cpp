#include "base/elf.hpp"

#include "base/elf_file.hpp"

#include <algorithm>

namespace buildprobe {

ReadBytes bytes_in_memory(std::string_view bytes) {
  return [bytes](std::uint64_t offset, std::size_t size) {
    if (offset >= bytes.size())
      return std::string();
    return std::string(bytes.substr(offset, size));
  };
}

ElfNeeds elf_needs(const ReadBytes& read) {
  constexpr std::uint64_t loaded_segment = 1, dynamic_segment = 2, loader_segment = 3;
  constexpr std::uint64_t needed_tag = 1, strings_tag = 5, rpath_tag = 15, runpath_tag = 29;
  constexpr std::uint64_t largest_dynamic_segment = 16 << 10; // A thousand entries, where fifty are many.
  const ElfFile file(read);
  if (!file.is_elf())
    return {};
  ElfNeeds needs{.machine = file.machine()};
  const std::vector<ElfFile::Segment> segments = file.segments();
  const auto first_of = [&](std::uint64_t type) {
    return std::find_if(segments.begin(), segments.end(), [&](const auto& segment) { return segment.type == type; });
  };
  if (const auto loader = first_of(loader_segment); loader != segments.end())
    needs.loader = file.name({}, loader->offset);
  ElfFile::Table dynamic;
  if (const auto segment = first_of(dynamic_segment); segment != segments.end())
    dynamic.entries = read(segment->offset, std::min(segment->size, largest_dynamic_segment));
  // Each entry is two words: a tag and its value.
  const auto values_of = [&](std::uint64_t tag) {
    std::vector<std::uint64_t> values;
    for (std::size_t at = 0; at < dynamic.entries.size(); at += 2 * file.word())
      if (file.number(dynamic.entries, at, file.word()) == tag)
        values.push_back(file.number(dynamic.entries, at + file.word(), file.word()));
    return values;
  };
  for (const std::uint64_t address : values_of(strings_tag))
    for (const ElfFile::Segment& segment : segments)
      if (segment.type == loaded_segment && address >= segment.address && address - segment.address < segment.size)
        dynamic.strings = segment.offset + (address - segment.address);
  for (const std::uint64_t name : values_of(needed_tag))
    needs.libraries.push_back(file.name(dynamic, name));
  for (const std::uint64_t tag : {rpath_tag, runpath_tag})
    for (const std::uint64_t name : values_of(tag))
      needs.run_paths.push_back(file.name(dynamic, name));
  return needs;
}

std::optional<Words> elf_defined_symbols(std::string_view object) {
  constexpr std::uint64_t symbol_section = 2;
  const ReadBytes read = bytes_in_memory(object);
  const ElfFile file(read);
  if (!file.is_elf())
    return std::nullopt;
  const ElfFile::Table symbols = file.table(symbol_section);
  const std::size_t st_info = file.is_64_bit() ? 4 : 12; // Its upper four bits are the binding, with 0 for local.
  const std::size_t st_shndx = st_info + 2;              // The section that defines the symbol, with 0 for none.
  const std::size_t entry_size = 8 + 2 * file.word();
  Words names;
  for (std::size_t at = 0; at < symbols.entries.size(); at += entry_size) {
    const bool is_local = file.number(symbols.entries, at + st_info, 1) >> 4 == 0;
    const bool is_defined = file.number(symbols.entries, at + st_shndx, 2) != 0;
    if (!is_local && is_defined)
      names.push_back(file.name(symbols, file.number(symbols.entries, at, 4)));
  }
  return names;
}

} // namespace buildprobe
