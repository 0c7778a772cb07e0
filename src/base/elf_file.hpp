#pragma once
// The 32-bit and 64-bit forms of ELF differ in the width of addresses and offsets, here called a word, so most fields
// lie at a fixed number of bytes plus some words. They are read one by one, because the file may be for a target of
// either width and byte order, and macOS and Windows have no <elf.h>. Names such as `e_shoff` are those of elf(5).

#include "base/elf.hpp"

#include <algorithm>

namespace buildprobe {

class ElfFile {
public:
  struct Table {
    std::string entries;
    std::uint64_t strings = 0; ///< Where its names lie in the file.
  };

  struct Segment {
    std::uint64_t type = 0, offset = 0, address = 0, size = 0, flags = 0, size_in_memory = 0;
  };

  /// `read` must outlive it. Nothing but `is_elf` may be asked of another kind of file.
  explicit ElfFile(const ReadBytes& read) : read_(read), header_(read(0, header_size)) {}

  bool is_elf() const { return header_.size() == header_size && header_.starts_with("\177ELF"); }
  bool is_64_bit() const { return header_[ei_class] == class_64; }
  bool is_big_endian() const { return header_[ei_data] == data_big_endian; }
  std::size_t word() const { return is_64_bit() ? 8 : 4; }

  /// In the file's byte order; 0 if it lies outside `bytes`.
  std::uint64_t number(std::string_view bytes, std::uint64_t offset, std::size_t size) const {
    const bool big_endian = is_big_endian();
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < size && offset + size <= bytes.size(); ++index) {
      const std::size_t place = big_endian ? index : size - 1 - index;
      value = value << 8 | static_cast<unsigned char>(bytes[offset + place]);
    }
    return value;
  }

  std::uint64_t header_field(std::size_t offset, std::size_t size) const { return number(header_, offset, size); }

  std::string name(const Table& table, std::uint64_t offset) const {
    std::string text = read_(table.strings + offset, usual_name);
    if (text.find('\0') == std::string::npos)
      text = read_(table.strings + offset, longest_name);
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

  /// The class, the byte order and `e_machine`.
  std::string machine() const { return header_.substr(ei_class, 2) + header_.substr(e_machine, 2); }

  std::vector<Segment> segments() const {
    const std::size_t e_phoff = 24 + word();
    const std::size_t e_phnum = 32 + 3 * word();
    const std::size_t p_offset = word(), p_vaddr = 2 * word(), p_filesz = 4 * word(), p_memsz = 5 * word();
    const std::size_t p_flags = is_64_bit() ? 4 : 24;
    const std::size_t entry_size = 8 + 6 * word();
    const std::string entries = read_(number(header_, e_phoff, word()), entry_size * number(header_, e_phnum, 2));
    std::vector<Segment> found;
    for (std::size_t at = 0; at + entry_size <= entries.size(); at += entry_size)
      found.push_back({number(entries, at, 4), number(entries, at + p_offset, word()),
                       number(entries, at + p_vaddr, word()), number(entries, at + p_filesz, word()),
                       number(entries, at + p_flags, 4), number(entries, at + p_memsz, word())});
    return found;
  }

private:
  static constexpr std::size_t header_size = 64;
  static constexpr std::size_t ei_class = 4, ei_data = 5, e_machine = 18;
  static constexpr char class_64 = 2, data_big_endian = 2;
  static constexpr std::size_t usual_name = 128;
  /// These bound what a damaged file can make us read.
  static constexpr std::size_t longest_name = 64 << 10;
  static constexpr std::uint64_t largest_section = 16 << 20;

  const ReadBytes& read_;
  std::string header_;
};

} // namespace buildprobe
