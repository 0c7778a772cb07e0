// The 32-bit and 64-bit forms of ELF differ in the width of addresses and offsets, here called a word, so most fields
// lie at a fixed number of bytes plus some words. They are read one by one, because the file may be for a target of
// either width and byte order, and macOS and Windows have no <elf.h>. Names such as `e_shoff` are those of elf(5).
#include "base/elf.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

class ElfFile {
public:
  struct Table {
    std::string entries;
    std::uint64_t strings = 0; ///< Where its names lie in the file.
  };

  explicit ElfFile(const ReadBytes& read) : read_(read), header_(read(0, header_size)) {}

  bool is_elf() const { return header_.size() == header_size && header_.starts_with("\177ELF"); }
  bool is_64_bit() const { return header_[ei_class] == class_64; }
  std::size_t word() const { return is_64_bit() ? 8 : 4; }

  /// In the file's byte order; 0 if it lies outside `bytes`.
  std::uint64_t number(std::string_view bytes, std::uint64_t offset, std::size_t size) const {
    const bool big_endian = header_[ei_data] == data_big_endian;
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < size && offset + size <= bytes.size(); ++index) {
      const std::size_t place = big_endian ? index : size - 1 - index;
      value = value << 8 | static_cast<unsigned char>(bytes[offset + place]);
    }
    return value;
  }

  std::string name(const Table& table, std::uint64_t offset) const {
    const std::string text = read_(table.strings + offset, longest_name);
    return text.substr(0, text.find('\0'));
  }

  /// The first section of this type.
  Table table(std::uint64_t type) const {
    const std::size_t e_shoff = 24 + 2 * word();
    const std::size_t e_shnum = 36 + 3 * word();
    const std::size_t sh_type = 4;
    const std::size_t sh_offset = 8 + 2 * word();
    const std::size_t sh_size = 8 + 3 * word();
    const std::size_t sh_link = 8 + 4 * word();
    const std::size_t entry_size = 16 + 6 * word();
    const std::string sections = read_(number(header_, e_shoff, word()), entry_size * number(header_, e_shnum, 2));
    const auto field = [&](std::uint64_t section, std::size_t offset, std::size_t size) {
      return number(sections, section * entry_size + offset, size);
    };
    for (std::size_t section = 0; section < sections.size() / entry_size; ++section) {
      if (field(section, sh_type, 4) != type)
        continue;
      const std::uint64_t size = std::min(field(section, sh_size, word()), largest_section);
      const std::uint64_t string_section = field(section, sh_link, 4);
      return {read_(field(section, sh_offset, word()), size), field(string_section, sh_offset, word())};
    }
    return {};
  }

private:
  static constexpr std::size_t header_size = 64;
  static constexpr std::size_t ei_class = 4, ei_data = 5;
  static constexpr char class_64 = 2, data_big_endian = 2;
  /// These bound what a damaged file can make us read.
  static constexpr std::size_t longest_name = 4096;
  static constexpr std::uint64_t largest_section = 16 << 20;

  const ReadBytes& read_;
  std::string header_;
};

} // namespace

ElfNeeds elf_needs(const ReadBytes& read) {
  constexpr std::uint64_t dynamic_section = 6, needed_tag = 1, rpath_tag = 15, runpath_tag = 29;
  const ElfFile file(read);
  if (!file.is_elf())
    return {};
  ElfNeeds needs;
  const ElfFile::Table dynamic = file.table(dynamic_section);
  // Each entry is two words: a tag and its value.
  for (std::size_t at = 0; at < dynamic.entries.size(); at += 2 * file.word()) {
    const std::uint64_t tag = file.number(dynamic.entries, at, file.word());
    const std::uint64_t value = file.number(dynamic.entries, at + file.word(), file.word());
    if (tag == needed_tag)
      needs.libraries.push_back(file.name(dynamic, value));
    else if (tag == rpath_tag || tag == runpath_tag)
      needs.run_paths.push_back(file.name(dynamic, value));
  }
  return needs;
}

std::optional<Words> elf_defined_symbols(std::string_view object) {
  constexpr std::uint64_t symbol_section = 2;
  const ReadBytes read = [&](std::uint64_t offset, std::size_t size) {
    if (offset >= object.size())
      return std::string();
    return std::string(object.substr(offset, size));
  };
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
